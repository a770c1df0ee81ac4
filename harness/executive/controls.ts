// Declares what a caller may ask of a simulation. Times are in seconds, values are in the variable's unit, and a
// discrete is 1 or 0.
import type { FailureKind } from '../core/failures.ts';
import type { Entry, Slip } from '../core/slips.ts';
import type { PlantNames, VariableId } from '../model/check/variable.ts';
import type { Instruction } from '../goal/bytecode/instruction.ts';
import type { Condition } from '../goal/check/condition.ts';
import type { ExpectedVerdict } from '../goal/check/header.ts';
import type { CheckedProgram } from '../goal/check/program.ts';
import type { Location } from '../core/location.ts';
import type { Plant } from '../plant/plant.ts';
import type { ChainLink, RunEvent, StatementId, TaskId } from './record.ts';

export interface SimulationParts {
  /** With no program, the plant runs until the caller stops it. */
  readonly program?: CheckedProgram | undefined;
  readonly names: PlantNames;
  /**
   * It must have the program's cycle. A plant with snapshots may be reused, and the earlier simulation can then no
   * longer be run or read.
   */
  readonly plant: Plant;
}

/** A value to give to a variable. */
export interface Setting {
  readonly variable: VariableId;
  readonly value: number;
}

/** A failure to inject. */
export interface FailureRequest {
  readonly variable: VariableId;
  readonly failure: FailureKind;
  /** The value, the offset, the rate per second or the sigma. A kind with no number needs none. */
  readonly amount?: number | undefined;
  /** Makes it intermittent: it is there only for the first half of each period. */
  readonly period?: number | undefined;
  /** With no duration, the failure is permanent. */
  readonly duration?: number | undefined;
  /** It begins as it would be after this many seconds, so a drift has already come some way. */
  readonly age?: number | undefined;
}

export interface ScheduledFailure extends FailureRequest {
  readonly onset: number;
  /** The place of the warning that is given if the failure never begins. The default is the program. */
  readonly at?: Location | undefined;
}

/** A slip to inject. It takes hold of the step when that is asked at `onset` or later. */
export interface ScheduledSlip {
  readonly step: string;
  readonly slip: Slip;
  readonly onset: number;
}

/**
 * Who answers operator steps. Any but the `simulated` one is a person, whose prompts the caller gets from
 * `Simulation.prompts` and answers with an `answer` command. Nothing of a step is then read from the plant. When a person
 * at a `console` says that a `DIRECT` is done, its commands are given. At a real `stand` they are not, since it has been
 * done by hand.
 */
export type Operator = 'simulated' | 'console' | 'stand';

/** Is shown every state of the plant that the procedure may read. It may read the simulation, but not run it. */
export interface ReadListener {
  /** `isSettled` is false for a timed command, which reads the plant before the models have run in that cycle. */
  beforeStatement(instruction: Instruction, locals: readonly number[], isSettled: boolean): void;
  /** Called whenever the plant's values, or the conditions that are awaited, may have changed. */
  afterChange(): void;
  /** While this is false, the plant may pass through cycles that the listener is not shown. */
  readonly needsEachChange: boolean;
}

/** A condition that a task or a monitor waits on. */
export interface AwaitedCondition {
  readonly condition: Condition;
  readonly locals: readonly number[];
  readonly isAlways: boolean;
}

export interface SimulationOptions {
  /** They are applied as if an `APPLY` for each stood first in the program, before `failures`. */
  readonly values?: readonly Setting[] | undefined;
  /** They are scheduled as if `FAIL ... AT` statements stood first in the program, in this order. */
  readonly failures?: readonly ScheduledFailure[] | undefined;
  /** They are scheduled as if `FAIL OPERATOR ... AT` statements stood first in the program. */
  readonly slips?: readonly ScheduledSlip[] | undefined;
  /** Who answers at first. By default it is `simulated`. */
  readonly operator?: Operator | undefined;
  /** The seconds that the operator takes at these steps, in place of any `OPERATOR TAKES`. */
  readonly operatorTimes?: ReadonlyMap<string, number> | undefined;
  /** Takes the place of the program's `NOISE SEED`. */
  readonly noiseSeed?: number | undefined;
  readonly timeLimit?: number | undefined;
  /** Takes the place of the program's `EXPECT`, its text included. */
  readonly expected?: readonly ExpectedVerdict[] | undefined;
  /** Whether the run must have tested something to pass. By default, whether the program is in a `*.test.goal` file. */
  readonly isTest?: boolean | undefined;
  /**
   * If it is false, a test may pass with no check of its own, because its caller checks. It must still do all that it
   * states.
   */
  readonly needsCheck?: boolean | undefined;
  readonly onEvent?: ((event: RunEvent) => void) | undefined;
  /**
   * It is asked when a `VERIFY` passes at once. If it gives false, the event is `checkRepeated`, which saves describing
   * the check.
   */
  readonly wantsCheck?: ((task: TaskId, statement: StatementId, margin: number) => boolean) | undefined;
  /** It is called at the end of every cycle in which anything may have changed. It may read the simulation. */
  readonly onCycle?: ((cycle: number) => void) | undefined;
  readonly readListener?: ReadListener | undefined;
  /**
   * Visits every cycle and evaluates conditions in JavaScript. This slow mode is a reference for testing the usual one.
   */
  readonly everyCycle?: boolean | undefined;
  /**
   * Reports the aftermath to `onEvent` and `onCycle` as it runs. By default only its events are reported, and only if
   * it changes the verdict.
   */
  readonly showsAftermath?: boolean | undefined;
  /**
   * If it is false, the aftermath runs to its end even when nothing can change. This is a reference for testing the
   * early stop.
   */
  readonly stopsAftermathEarly?: boolean | undefined;
  /**
   * Pauses for controllers after the plant has settled and before the tasks' turns. It does so in cycle 0, once in each
   * of `periods`, and when one of `interrupts` has gone ON.
   */
  readonly exchanges?: { readonly periods: readonly number[]; readonly interrupts: readonly VariableId[] } | undefined;
}

/** A run stops at the first of these that it meets. With none, it runs to its verdict. */
export interface RunLimits {
  /** Stop when this cycle has ended. The aftermath belongs to the procedure's last cycle, so this does not stop it. */
  readonly toCycle?: number | undefined;
  /** Stop, as at `toCycle`, when a cycle has ended and the run has scrubbed. */
  readonly toScrub?: boolean | undefined;
  /** Stop, as at `toCycle`, when a cycle has ended and this gives true. */
  readonly until?: (() => boolean) | undefined;
  /** Stop after about this many statements and cycles together, even in the middle of a cycle. */
  readonly budget?: number | undefined;
  /** Let this many statements start, and stop before the next. */
  readonly statements?: number | undefined;
  /** Stop before any of these statements starts. The next call to `run` goes past it. */
  readonly breakpoints?: ReadonlySet<StatementId> | undefined;
}

/**
 * Why `Simulation.run` returned. With `exchange`, the controllers must be given their turn. With `advancing`, the plant
 * is advancing asynchronously, and the caller must await `Simulation.pendingAdvance`.
 */
export type Stop = 'ended' | 'cycle' | 'budget' | 'statement' | 'breakpoint' | 'exchange' | 'advancing';

/** Why a run has paused for outside controllers. */
export interface Exchange {
  /** The indices of the `periods` that are due. */
  readonly due: readonly number[];
  readonly interrupts: readonly VariableId[];
}

/** A command that comes from outside the program, such as from the console, the API or a controller. */
export type OutsideCommand =
  | {
      readonly kind: 'set';
      readonly sets: readonly Setting[];
      readonly pulse?: number | undefined;
      readonly controller?: string;
    }
  | ({ readonly kind: 'fail' } & FailureRequest)
  | { readonly kind: 'reset'; readonly variables: readonly VariableId[] | 'all' }
  /** `by` names who gave it. `task` picks one of several prompts that have the same step, and by default it is the oldest. */
  | {
      readonly kind: 'answer';
      readonly step: string;
      readonly entry: Entry;
      readonly by: string;
      readonly task?: TaskId | undefined;
    }
  /** Acts as `OPERATOR IS LIVE` or `OPERATOR IS SIMULATED`. */
  | { readonly kind: 'operator'; readonly isLive: boolean }
  | { readonly kind: 'startCountdown'; readonly time: number }
  | { readonly kind: 'holdCountdown' | 'resumeCountdown' }
  /** Starts a program, checked against the same plant, as `MEANWHILE` would. Its statements join the end of the table. */
  | { readonly kind: 'perform'; readonly program: CheckedProgram };

/** A task as a debugger shows it. */
export interface TaskView {
  readonly id: TaskId;
  /** A `running` task has the turn, and its statement is the next to start. */
  readonly status: 'running' | 'ready' | 'waiting';
  /** The chain of `PERFORM`s, from the task's own statement outward. */
  readonly chain: readonly ChainLink[];
  /** The locals of the program that the task is in. */
  readonly locals: readonly LocalView[];
  /** The programs that wait in this task for a `PERFORM` to return, innermost first. */
  readonly callers: readonly { readonly program: string; readonly locals: readonly LocalView[] }[];
  /**
   * It is set while the task waits. `until` is the time at which the wait runs out, if it does, and `isMet` is true
   * during the `FOR` of a check.
   */
  readonly wait: { readonly until: number | null; readonly isMet: boolean } | null;
}

export interface LocalView {
  readonly name: string;
  readonly value: number;
  readonly unit: string | null;
  /** Only a state has these words for 1 and 0. */
  readonly states?: readonly [on: string, off: string];
}
