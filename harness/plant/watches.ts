// A watch is a condition that a task or a monitor waits on. A plant may evaluate watches itself, and so run through
// many cycles in one call. Otherwise `plain/watches.ts` evaluates them in each cycle.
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
  /** What readers see. */
  read(variable: VariableId): number;
  /** The true value, under any failure. */
  readActual(variable: VariableId): number;
}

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

/** The conditions that tasks and monitors wait on. Ids are part of a snapshot. */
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
