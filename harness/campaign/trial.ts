// How a campaign has its runs made. A trial and its result are small plain JSON, and a result is a pure function of
// the sources and the trial, so it does not matter who makes a run, when, or how often.
import type { VariableId } from '../model/check/variable.ts';
import type { Diagnostic } from '../core/diagnostic.ts';
import type { Location } from '../core/location.ts';
import type { Moment, StatementId, Verdict } from '../executive/record.ts';

/** Times are in seconds, and amounts in the variable's unit. */
export interface Fault {
  /** An index into the campaign's `modes`. */
  readonly mode: number;
  /** The value, the offset or the rate per second; 0 for a frozen variable. */
  readonly amount: number;
  readonly onset: number;
  /** Null if it lasts. */
  readonly duration: number | null;
}

/** One point of a failure space. */
export interface Scenario {
  /** Each on another variable. */
  readonly faults: readonly Fault[];
  /** One for each `MAY VARY`, or none at all, as in the fault-free run. */
  readonly values: readonly number[];
}

export interface Trial extends Scenario {
  /** In simulated seconds. With none, the program's own. */
  readonly timeLimit?: number | undefined;
  /** Makes the steps this many times shorter. */
  readonly refinement?: number | undefined;
  /** The text of a test, to be run in place of the campaign's program. */
  readonly replay?: string | undefined;
  /** Asks for the result's `trace`, which cost a little time. */
  readonly observe?: boolean | undefined;
  /** Discretes whose changes are to be among the events. That costs much time, so only the fault-free run has any. */
  readonly watch?: readonly VariableId[] | undefined;
  /** Judges it as a test, by the program's own `EXPECT`. */
  readonly asTest?: boolean | undefined;
}

/** A moment at which the procedure commanded or decided something, or a discrete of the plant changed. */
export interface TraceEvent extends Moment {
  readonly statement: StatementId | null;
  readonly kind: 'command' | 'reading' | 'change';
  /** What it commanded, or the variables that decided it, with their values. */
  readonly variables: readonly (readonly [variable: VariableId, value: number])[];
}

/** How a run ended, or a violation that it went on past. */
export interface TrialEnding extends Moment {
  readonly verdict: Verdict;
  readonly reason: string | null;
  readonly location: Location | null;
  readonly statement: StatementId | null;
  readonly tags: readonly string[];
  /** An `ACCEPT` let the run go on past it. */
  readonly wentOn: boolean;
}

/** A run that went on past a violation, and then ended well, has that violation as its ending. */
export interface TrialResult extends TrialEnding {
  /** Whether it is no finding. The fault-free run and a replay are judged as tests. */
  readonly passed: boolean;
  /** The other violations that it went on past. */
  readonly others: readonly TrialEnding[];
  /** When the procedure ended. No failure begins after that. */
  readonly end: number;
  /** An `ALWAYS` or a `FINALLY` judged the state in which the procedure left the plant. */
  readonly endJudged: boolean;
  /** Of the fault-free run: the checks and failures that the campaign states, and that it did not reach. */
  readonly missed: readonly StatementId[];
  readonly scrub: { readonly time: number; readonly statement: StatementId; readonly reason: string } | null;
  /**
   * The least margin of each `ALWAYS` that tests a number or has a `WITHIN`. `distance` is how far it was from being
   * violated: its margin while that was positive, plus the seconds that were left of its `WITHIN`.
   */
  readonly margins: readonly (readonly [statement: StatementId, distance: number, margin: number | null])[];
  /** One character for each statement: `0` not reached, `1` reached, `2` tripped, `3` reached but never decided. */
  readonly coverage: string;
  /** The tagged checks that gave evidence. */
  readonly proven: readonly StatementId[];
  readonly warnings: readonly Diagnostic[];
  /** From the first failure on, and bounded in number. Empty unless the trial asked. */
  readonly trace: readonly TraceEvent[];
  /** It has no verdict of its own, only `error`: it took too much wall time, or could not be started. */
  readonly stopped: boolean;
}

export interface BatchOptions {
  /** Once it is aborted, the batch rejects with its reason, soon. */
  readonly signal?: AbortSignal | undefined;
  /** For a progress bar: so many more trials are done. */
  readonly onProgress?: ((trials: number) => void) | undefined;
}

/** Makes runs, here or elsewhere. A campaign hands it one batch at a time. */
export interface TrialRunner {
  /**
   * Gives exactly one result for each trial, in their order. A lost run is made again; if it cannot be, this rejects,
   * and the campaign ends with what it has and does not pass.
   */
  run(trials: readonly Trial[], options?: BatchOptions): Promise<TrialResult[]>;
}

/** Beside a snapshot of the project, all that a worker needs in order to serve trials. */
export interface TrialSettings {
  readonly file: string;
  readonly program: string;
  /** Milliseconds of wall time for one run. */
  readonly runTimeout?: number | undefined;
  /** False starts every run from cycle 0. */
  readonly checkpoints?: boolean | undefined;
}

/** The run once for each way in which it failed. */
export function failingsOf(result: TrialResult): TrialResult[] {
  return result.passed ? [] : [result, ...result.others.map((other) => ({ ...result, ...other, others: [] }))];
}
