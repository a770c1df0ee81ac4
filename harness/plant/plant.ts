import type { FailureKind } from '../core/failures.ts';
import type { VariableId } from '../model/check/variable.ts';
import type { Condition } from '../goal/check/condition.ts';
import type { Location } from '../core/location.ts';
import type { Timebase } from '../core/time.ts';

/** A model broke a rule while running. The machine can still be read, but must be restored before it runs again. */
export class ModelError extends Error {
  readonly at: Location;

  constructor(message: string, at: Location) {
    super(message);
    this.at = at;
  }
}

/** A copy of all of a machine's state, its watches included. It fits any machine of the same compiled plant. */
export interface MachineCheckpoint {
  readonly byteLength: number;
}

/**
 * A running plant: the WebAssembly module and its memory. It knows values, failures, the queue, the plant's own timers,
 * the countdown clock and the watched conditions. It knows nothing of tasks, pulses or when a failure ends.
 * A new machine is in step 1 of cycle 0, with every segment queued.
 */
export interface Machine {
  readonly timebase: Timebase;
  /** The present cycle. */
  readonly cycle: number;
  readonly watches: Watches;

  /** What readers see. */
  read(variable: VariableId): number;
  /** The true value, under any failure. */
  readActual(variable: VariableId): number;

  /** Like the two after it, this queues the readers and runs nothing: `settle` follows. */
  command(variable: VariableId, value: number): void;
  /** Replaces any failure of the variable. `amount` is the value, the offset or the rate per second. */
  fail(variable: VariableId, kind: FailureKind, amount: number): void;
  endFailure(variable: VariableId): void;

  /**
   * Runs the queue until it is empty. The first call in a cycle first ends step 1: drifts, delayed assignments, taps and due CMODs.
   * @throws ModelError
   */
  settle(): void;

  /**
   * Leaves the present cycle and runs the ones after it, skipping all it can. It returns either
   * - true, after step 2 of a cycle before `until` in which a watch's `state` changed or, with `eachChange`, in which anything ran; or
   * - false, at the very start of cycle `until`, where the caller makes its timed changes and calls `settle`.
   * @throws ModelError
   */
  advance(until: number, eachChange?: boolean): boolean;

  /** Of a settled plant: tells whether a variable is sure to keep its value until something is done to the plant. */
  rest(): (variable: VariableId) => boolean;

  /** `<CDT>` in seconds. */
  readonly countdownTime: number;
  readonly countdownState: 'unstarted' | 'running' | 'held';
  startCountdown(seconds: number): void;
  /** Neither of these does anything to a count that has not started. */
  holdCountdown(): void;
  resumeCountdown(): void;

  checkpoint(): MachineCheckpoint;
  restore(checkpoint: MachineCheckpoint): void;
}

/** All that a condition can read. */
export type Readings = Pick<Machine, 'read' | 'readActual' | 'cycle' | 'timebase' | 'countdownTime' | 'countdownState'>;

export type WatchId = number;

/** `broken`: a formula was not finite, or a range was empty. The caller evaluates it again to say which. */
export type WatchState = 'true' | 'false' | 'broken';

/**
 * A condition's margin is how far it is from changing, positive while it is true and negative while false:
 * the distance to the limit for `order` (`-|a - b|` for `=`), to the nearer end for `range`, the time past for `clock`,
 * and Infinity or -Infinity for `state` and for a clock that stands. `not` negates it, `and` takes the least,
 * `or` the greatest, and `atLeast` k the k-th greatest. An operand that is never read and is not finite counts for nothing.
 */
export interface Extreme {
  readonly margin: number;
  /** The first cycle that had it. */
  readonly cycle: number;
  /** Which of the condition's tests gave the margin, counted from 0 in the order written, and its subject's value then. */
  readonly test: number;
  readonly value: number;
}

/** Conditions that the module evaluates by itself, so that `advance` returns only when one changes. Ids are part of a checkpoint. */
export interface Watches {
  /**
   * Evaluates it at once. The values of `locals` are copied: call `rebind` when they change.
   * `track` keeps the least or the greatest margin seen at the end of a cycle, that is, by `advance` and by `sample`.
   */
  open(condition: Condition, locals: ArrayLike<number>, track?: 'least' | 'greatest'): WatchId;
  rebind(watch: WatchId, locals: ArrayLike<number>): void;
  close(watch: WatchId): void;
  /** As of now: all watches are evaluated again, quickly, if anything has changed since they last were. */
  state(watch: WatchId): WatchState;
  /** Counts the present values toward the extreme. `advance` does so for every cycle that it leaves, so call this only before closing a watch or ending a run. */
  sample(watch: WatchId): void;
  /** Undefined before the first sample. */
  extreme(watch: WatchId): Extreme | undefined;
}
