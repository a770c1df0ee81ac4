// Declares the public types. Times are in seconds, numbers are in their variable's own unit, and a discrete is a
// boolean.
import type { FailureOption, ValueOption } from '../../core/failures.ts';
import type { Arbitrary } from 'fast-check';
import type { NamedFault } from '../../campaign/result.ts';
import type { Diagnostic } from '../../core/diagnostic.ts';
import type { Location } from '../../core/location.ts';
import type { LogEntry, Verdict } from '../../executive/record.ts';
import type { Lockstep } from '../../links/controller/lockstep.ts';

export type Value = number | boolean;

/** A description of a plant's variables, such as `interface Tank { LEVEL: number; VALVE: boolean }`. */
export type Values<Plant> = { [Name in keyof Plant]: Value };

export type AnyPlant = Record<string, Value>;

export type NameOf<Plant> = keyof Plant & string;

export interface RunSettings {
  /** By default, the first `PROGRAM` without parameters. */
  readonly program?: string;
  /** Picks among the program's `CASES`, as in `{ BURN: '3 s' }`. */
  readonly case?: Readonly<Record<string, string | number>>;
  /** Milliseconds of wall time, after which the run is stopped and the promise rejected. By default, two minutes. */
  readonly timeout?: number;
  readonly signal?: AbortSignal;
}

export interface GoalProject<Plant extends Values<Plant> = AnyPlant> {
  /** Every error and warning, as `goal check` reports them. */
  check(): Diagnostic[];
  /** Runs a program of one of the project's files to its verdict. Rejects with an `InvalidSourceError` if it has errors. */
  run(file: string, settings?: RunSettings): Promise<RunResult<Plant>>;
  /** Runs GOAL text in the same way. It may perform the project's programs. */
  runText(text: string, settings?: RunSettings): Promise<RunResult<Plant>>;
  /**
   * Starts a plant with no program, and stops at the end of cycle 0. `plant` is needed only if the project has several.
   */
  simulate(settings?: { readonly plant?: string; readonly cycle?: number }): PlantSimulation<Plant>;
  /** Starts a program, and stops at the end of cycle 0. A program with an `ATTACH` must use `run` instead. */
  start(file: string, settings?: Pick<RunSettings, 'program' | 'case'>): PlantSimulation<Plant>;
  /**
   * Gives the failures that a campaign's header allows, for your own properties. It makes the fault-free run, to learn
   * its length.
   */
  failureSpace(file: string, settings?: RunSettings): Promise<FailureSpace<Plant>>;
}

/** One choice of failures and of `MAY VARY` values. fast-check prints it as its `statements`. */
export interface Scenario {
  readonly faults: readonly NamedFault[];
  readonly values: readonly { readonly name: string; readonly value: number }[];
  /** The same scenario, written as `APPLY` and `FAIL` statements. */
  readonly statements: readonly string[];
}

export interface FailureSpace<Plant extends Values<Plant> = AnyPlant> {
  /** Draws evenly, and shrinks to fewer failures and then to rounder numbers. */
  readonly arbitrary: Arbitrary<Scenario>;
  /**
   * Runs the campaign's program under a scenario. The result has `passed` if the campaign would not count it as a
   * finding.
   */
  run(
    scenario: Pick<Scenario, 'statements'>,
    settings?: Omit<RunSettings, 'program' | 'case'>,
  ): Promise<RunResult<Plant>>;
}

export interface RunResult<Plant extends Values<Plant> = AnyPlant> {
  readonly program: string;
  readonly verdict: Verdict;
  /** The verdict is one that the program expects and, if it is a test, it tested something. */
  readonly passed: boolean;
  readonly time: number;
  /** `<CDT>`, or null if the count never started. */
  readonly countdown: number | null;
  /** Both are null for `go`. */
  readonly reason: string | null;
  readonly location: Location | null;
  /** How the run ended, in the words of a failed test's message. */
  readonly explanation: string;
  readonly log: readonly LogEntry[];
  /** Each variable's value at the end, as readers see it. */
  readonly values: Readonly<Plant>;
  readonly warnings: readonly Diagnostic[];
  /**
   * If several `CASES` were run, the result of each. The other fields are then those of the first that failed, or else of
   * the first.
   */
  readonly cases?: readonly RunResult<Plant>[];
  /** How its controllers kept up, if it attaches any. */
  readonly lockstep: Lockstep | undefined;
  /**
   * Runs the program again to find the chains of causes behind a failed check, a scrub or an endless wait. The
   * likeliest comes first.
   */
  why(): Promise<string[]>;
}

/**
 * Stuck `to` a value, biased `by` an offset, `drifting` at a rate per second, `noisy` with a sigma, or frozen with none of
 * them. With `intermittent`, it is there only for the first half of each such period.
 */
export type Failure<Type extends Value = Value> = { readonly for?: number; readonly intermittent?: number } & {
  [Given in FailureOption]: { readonly [Key in Given]?: Given extends ValueOption ? Type : Type & number } & {
    readonly [Key in Exclude<FailureOption, Given>]?: never;
  };
}[FailureOption];

export interface SimulationCheckpoint {
  readonly time: number;
}

/**
 * A simulation that the caller advances. A method that changes it throws if a model breaks a rule, or if the program
 * has ended.
 */
export interface PlantSimulation<Plant extends Values<Plant> = AnyPlant> {
  /** The length of a cycle. */
  readonly cycle: number;
  readonly time: number;
  readonly countdown: number | null;
  /** Undefined until its program has ended. */
  readonly verdict: Verdict | undefined;
  readonly log: readonly LogEntry[];

  /** Gives the value that readers see, which a failure may have changed. */
  read<Name extends NameOf<Plant>>(name: Name): Plant[Name];
  /** Gives the true value, whatever failure is in force. */
  readActual<Name extends NameOf<Plant>>(name: Name): Plant[Name];
  /** Takes effect at once, and the plant settles. `for` makes a pulse of a discrete. */
  set<Name extends NameOf<Plant>>(name: Name, value: Plant[Name], options?: { readonly for?: number }): void;
  fail<Name extends NameOf<Plant>>(name: Name, failure?: Failure<Plant[Name]>): void;
  /** Ends the failure of one variable or, with no name, of all. */
  reset(name?: NameOf<Plant>): void;

  /** Runs one cycle. */
  step(): void;
  /** Runs for this long, rounded up to whole cycles, or until its program ends. */
  advance(seconds: number): void;
  /** Runs until the condition is true, now or at the end of a cycle. It gives false if `seconds` pass first. */
  advanceUntil(condition: (simulation: PlantSimulation<Plant>) => boolean, seconds: number): boolean;

  checkpoint(): SimulationCheckpoint;
  restore(checkpoint: SimulationCheckpoint): void;
}
