// Declares watches, which are the conditions that tasks and monitors wait on. A plant may evaluate watches itself, and
// so run through many cycles in one call. Otherwise `plain/watches.ts` evaluates them in each cycle.
import type { Timebase } from '../core/time.ts';
import type { Condition } from '../goal/check/condition.ts';
import type { VariableId } from '../model/check/variable.ts';
import type { Countdown } from './countdown.ts';

/** All that a condition can read. */
export interface Readings {
  readonly timebase: Timebase;
  readonly cycle: number;
  /** `<CDT>` in seconds. */
  readonly countdownTime: number;
  readonly countdownState: Countdown['state'];
  /** As `Plant.lacksReadings`. */
  readonly lacksReadings?: boolean | undefined;
  /** Gives the value that readers see, which a failure may have changed. */
  read(variable: VariableId): number;
  /** Gives the true value, whatever failure is in force. */
  readActual(variable: VariableId): number;
}

export type WatchId = number;

/**
 * A watch is `broken` if a formula was not finite or a range was empty. The caller evaluates it again to learn which.
 */
export type WatchState = 'true' | 'false' | 'broken';

/**
 * The least or greatest margin that a condition has had. A margin is how far the condition is from changing. It is
 * positive while the condition is true, and negative while it is false.
 *
 * For `order` it is the distance to the limit (`-|a - b|` for `=`), for `range` the distance to the nearer end, and for
 * `clock` the time past. For `state`, and for a clock that is stopped, it is Infinity or -Infinity. `not` negates it,
 * `and` takes the least, `or` the greatest, and `atLeast` k the k-th greatest. An operand that is never read and is not
 * finite is ignored.
 */
export interface Extreme {
  readonly margin: number;
  /** The first cycle that had this margin. */
  readonly cycle: number;
  /** Which of the condition's tests gave the margin, counted from 0 in the order written, and its subject's value then. */
  readonly test: number;
  readonly value: number;
}

/** The conditions that tasks and monitors wait on. Ids are part of a snapshot. */
export interface Watches {
  /**
   * Evaluates it at once. The values of `locals` are copied: call `rebind` when they change.
   * `track` keeps the least or the greatest margin seen at the end of a cycle, that is, by `advance` and by `sample`.
   */
  open(condition: Condition, locals: ArrayLike<number>, track?: 'least' | 'greatest'): WatchId;
  rebind(watch: WatchId, locals: ArrayLike<number>): void;
  close(watch: WatchId): void;
  /** Gives the present state. All watches are evaluated again if anything has changed since they last were. */
  state(watch: WatchId): WatchState;
  /** Counts the present values toward the extreme. `advance` does so for every cycle that it leaves, so call this only before closing a watch or ending a run. */
  sample(watch: WatchId): void;
  /** Gives undefined before the first sample. */
  extreme(watch: WatchId): Extreme | undefined;
}
