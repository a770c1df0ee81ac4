// Keeps the countdown clock, which procedures read as `<CDT>`.
import type { Timebase } from '../core/time.ts';

/** The clock is kept in whole microseconds, so that it reads exactly after any number of cycles. */
export interface Countdown {
  readonly state: 'unstarted' | 'running' | 'held';
  /** Its reading in the cycle `since`. */
  readonly microseconds: number;
  readonly since: number;
}

export const UNSTARTED: Countdown = { state: 'unstarted', microseconds: 0, since: 0 };

export function microsecondsAt({ state, microseconds, since }: Countdown, cycle: number, timebase: Timebase): number {
  return microseconds + (state === 'running' ? (cycle - since) * timebase.cycleMicroseconds : 0);
}
