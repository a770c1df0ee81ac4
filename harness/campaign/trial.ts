// Declares a trial, which is a campaign's request for one run, and its result. Both are small plain JSON. A result is a
// pure function of the sources and the trial, so it does not matter which worker makes a run, when, or how often.
import type { VariableId } from '../model/check/variable.ts';
import type { Diagnostic } from '../core/diagnostic.ts';
import type { Location } from '../core/location.ts';
import type { AlwaysMargin, Moment, StatementId, Verdict } from '../executive/record.ts';
import type { Survey } from './plan/survey.ts';

/** One failure of a scenario. Times are in seconds, and amounts are in the variable's unit. */
export interface Fault {
  /** An index into the campaign's `modes`. */
  readonly mode: number;
  /** The value, the offset or the rate per second. It is 0 for a kind with no number. */
  readonly amount: number;
  readonly onset: number;
  /** It is null if the failure is permanent. */
  readonly duration: number | null;
}

/** One point of a failure space. */
export interface Scenario {
  /** No two faults are on the same variable. */
  readonly faults: readonly Fault[];
  /**
   * There is one value for each `MAY VARY`, or none at all, as in the fault-free run. A run with a noise seed of its own
   * has that as one more.
   */
  readonly values: readonly number[];
}

/** A scenario, and how to run it. */
export interface Trial extends Scenario {
  /** The limit in simulated seconds. The default is the program's own. */
  readonly timeLimit?: number | undefined;
  /** Makes the steps this many times shorter. */
  readonly refinement?: number | undefined;
  /** The text of a test, to be run in place of the campaign's program. */
  readonly replay?: string | undefined;
  /** Asks for the result's `trace`, which costs a little time. */
  readonly observe?: boolean | undefined;
  /** Asks for the result's `survey`. The run then starts from cycle 0. */
  readonly survey?: boolean | undefined;
  /** The discretes whose changes are to be traced. That is slow, so only runs from which the first order is planned have any. */
  readonly watch?: readonly VariableId[] | undefined;
  /** Judges the run as a test, by the program's own `EXPECT`. */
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

/** The statement at which a run first did what the fault-free run does not. It is where a failure was detected. */
export interface Departure {
  readonly statement: StatementId;
  readonly time: number;
  /** If the run's only fault is a slip, this is when it met its step. Its onset may be long before that. */
  readonly slipTime?: number | undefined;
}

/** Where a run lies beside the fault-free one. */
export interface Placement {
  readonly departure: Departure | null;
  /** For each fault, the time at which the fault-free run had come as far as this run had at the onset. */
  readonly filedAt: readonly number[];
}

/** The result of one trial. If the run went on past a violation and then ended well, that violation is its ending. */
export interface TrialResult extends TrialEnding, Placement {
  /** Two runs have the same path if they end alike, and reach and trip the same statements that the fault-free run does not. */
  readonly path: string;
  /** It is null unless the trial asked. */
  readonly survey: Survey | null;
  /** It is true if the run gives no finding. The fault-free run and a replay are judged as tests. */
  readonly passed: boolean;
  /** The other violations that it went on past. */
  readonly others: readonly TrialEnding[];
  /** The time at which the procedure ended. No failure begins after that. */
  readonly end: number;
  /** An `ALWAYS` or a `FINALLY` judged the state in which the procedure left the plant. */
  readonly endJudged: boolean;
  /** Each `VERIFY` of the campaign's own that passed after the last command. */
  readonly finalChecks: readonly StatementId[];
  /** For the fault-free run, the checks and failures that the campaign states and that the run did not reach. */
  readonly missed: readonly StatementId[];
  readonly scrub: { readonly time: number; readonly statement: StatementId; readonly reason: string } | null;
  /**
   * The least margin of each `ALWAYS` that tests a number or has a `WITHIN`. `distance` is how far it was from being
   * violated: its margin while that was positive, plus the seconds that were left of its `WITHIN`.
   */
  readonly margins: readonly (readonly [statement: StatementId, distance: number, margin: number | null])[];
  /** The same margins as the run gave them, for reports. */
  readonly closest: readonly AlwaysMargin[];
  /** One character for each statement: `0` not reached, `1` reached, `2` tripped, `3` reached but never decided. */
  readonly coverage: string;
  /** The tagged checks that gave evidence. */
  readonly proven: readonly StatementId[];
  readonly warnings: readonly Diagnostic[];
  /** A bounded number of events from the first failure on. It is empty unless the trial set `observe`. */
  readonly trace: readonly TraceEvent[];
  /**
   * The run took too much wall time or could not be started, so its verdict of `error` says nothing of the procedure.
   */
  readonly stopped: boolean;
}

/** All that a worker needs in order to run trials, besides a snapshot of the project. */
export interface TrialSettings {
  readonly file: string;
  readonly program: string;
  /** The limit on one run's wall time, in milliseconds. */
  readonly runTimeout?: number | undefined;
  /** If it is false, every run starts from cycle 0. */
  readonly checkpoints?: boolean | undefined;
  /** False gives every cell of the plan a run of its own. */
  readonly pruning?: boolean | undefined;
}

/** Splits a result into one result for each way in which the run failed. */
export function splitEndings(result: TrialResult): TrialResult[] {
  return result.passed ? [] : [result, ...result.others.map((other) => ({ ...result, ...other, others: [] }))];
}
