// Limits the simulated time of a campaign's runs.
import { NEVER, toSeconds, type Timebase } from '../core/time.ts';
import type { CheckedProgram } from '../goal/check/program.ts';

/** Gives a run's limit in simulated seconds: the stated one, or else 10 times the fault-free run plus an hour. */
export function timeLimitOf({ header }: CheckedProgram, timebase: Timebase, faultFreeTime: number): number {
  return header.timeLimit ?? Math.min(Math.ceil(10 * faultFreeTime + 3600), Math.floor(toSeconds(NEVER - 1, timebase)));
}
