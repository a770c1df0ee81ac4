// What a caller may ask of a simulation. Times are in seconds, values are in the variable's unit, and a discrete is 1 or 0.
import type { FailureKind } from '../core/failures.ts';
import type { PlantNames, VariableId } from '../model/check/variable.ts';
import type { ExpectedVerdict } from '../goal/check/header.ts';
import type { CheckedProgram } from '../goal/check/program.ts';
import type { Location } from '../core/location.ts';
import type { Plant } from '../plant/plant.ts';
import type { ChainLink, RunEvent, StatementId, TaskId } from './record.ts';

export interface SimulationParts {
  /** With none, the plant just runs until it is told otherwise. */
  readonly program?: CheckedProgram | undefined;
  readonly names: PlantNames;
  /** It must have the program's cycle. If it has snapshots, an earlier simulation may have used it, which can then no longer run or be read. */
  readonly plant: Plant;
}

export interface Setting {
  readonly variable: VariableId;
  readonly value: number;
}

export interface FailureOrder {
  readonly variable: VariableId;
  readonly failure: FailureKind;
  /** The value, the offset or the rate per second; a frozen variable needs none. */
  readonly amount?: number | undefined;
  /** With none, it lasts. */
  readonly duration?: number | undefined;
}

export interface ScheduledFailure extends FailureOrder {
  readonly onset: number;
  /** Where a warning points if it never begins; by default, at the program. */
  readonly at?: Location | undefined;
}

export interface SimulationOptions {
  /** Applied as if an `APPLY` for each stood first in the program, before `failures`. */
  readonly values?: readonly Setting[] | undefined;
  /** Scheduled as if `FAIL ... AT` statements stood first in the program, in this order. */
  readonly failures?: readonly ScheduledFailure[] | undefined;
  readonly timeLimit?: number | undefined;
  /** Takes the place of the program's `EXPECT`, its text included. */
  readonly expected?: readonly ExpectedVerdict[] | undefined;
  /** Whether the run must have tested something to pass. By default, whether the program is in a `*.test.goal` file. */
  readonly isTest?: boolean | undefined;
  /** False lets a test pass that makes no check, because its caller makes them. It must still do all that it states. */
  readonly needsCheck?: boolean | undefined;
  readonly onEvent?: ((event: RunEvent) => void) | undefined;
  /** Asked of a `VERIFY` that passes at once. On false, its event is `checkRepeated`, and the cost of wording it is saved. */
  readonly wantsCheck?: ((task: TaskId, statement: StatementId, margin: number) => boolean) | undefined;
  /** Called at the end of every cycle in which anything may have changed. It may read the simulation. */
  readonly onCycle?: ((cycle: number) => void) | undefined;
  /** Visits every cycle and evaluates conditions in JavaScript. It is slow, and is there to check the usual way against. */
  readonly everyCycle?: boolean | undefined;
  /** Tells `onEvent` and `onCycle` of the aftermath as it goes. By default they hear only its events, and only if it changes the verdict. */
  readonly showsAftermath?: boolean | undefined;
  /** False runs the aftermath to its end even when nothing can change. It is there to check the usual way against. */
  readonly stopsAftermathEarly?: boolean | undefined;
  /** Pauses between steps 2 and 3: in cycle 0 and once in each of `periods`, and when one of `interrupts` has gone ON. */
  readonly exchanges?: { readonly periods: readonly number[]; readonly interrupts: readonly VariableId[] } | undefined;
}

/** A run stops at the first of these that it meets. With none, it runs to its verdict. */
export interface RunLimits {
  /** Stop when this cycle has ended. The aftermath belongs to the procedure's last cycle, so this does not stop it. */
  readonly toCycle?: number | undefined;
  /** Stop after about this many statements and cycles together, even in the middle of a cycle. */
  readonly budget?: number | undefined;
  /** Let this many statements start, and stop before the next. */
  readonly statements?: number | undefined;
  /** Stop before any of these starts. The next run goes past it. */
  readonly breakpoints?: ReadonlySet<StatementId> | undefined;
}

/** `exchange`: the controllers must be given their turn. `advancing`: the plant is on its way, and `Simulation.arrival` tells when it is there. */
export type Stop = 'ended' | 'cycle' | 'budget' | 'statement' | 'breakpoint' | 'exchange' | 'advancing';

/** Why a run has paused for outside controllers. */
export interface Exchange {
  /** The indices of the `periods` that are due. */
  readonly due: readonly number[];
  readonly interrupts: readonly VariableId[];
}

export type OutsideCommand =
  | {
      readonly kind: 'set';
      readonly sets: readonly Setting[];
      readonly pulse?: number | undefined;
      readonly controller?: string;
    }
  | ({ readonly kind: 'fail' } & FailureOrder)
  | { readonly kind: 'reset'; readonly variables: readonly VariableId[] | 'all' }
  | { readonly kind: 'startCountdown'; readonly time: number }
  | { readonly kind: 'holdCountdown' | 'resumeCountdown' }
  /** Starts a program, checked against the same plant, as `MEANWHILE` would. Its statements join the end of the table. */
  | { readonly kind: 'perform'; readonly program: CheckedProgram };

export interface TaskView {
  readonly id: TaskId;
  /** `running`: it is in its turn, and its statement is the next to start. */
  readonly status: 'running' | 'ready' | 'waiting';
  /** From its own statement outward. */
  readonly chain: readonly ChainLink[];
  /** Those of the program that it is in. */
  readonly locals: readonly { readonly name: string; readonly value: number; readonly unit: string | null }[];
}
