// Announces the runs of the API, so that `goal test` and the night can collect their warnings and see that their
// verdicts are read. A diagnostics channel also reaches a listener that has loaded another copy of the package.
import { channel } from 'node:diagnostics_channel';
import type { Outcome } from '../../executive/record.ts';
import type { RunResult } from './types.ts';

export type Announcement =
  | { readonly kind: 'run'; readonly result: Promise<RunResult> }
  /** The program of a stepped simulation has ended. `simulation` is the object that the caller holds. */
  | { readonly kind: 'stepped'; readonly simulation: object; readonly outcome: Outcome };

export const RUNS = channel('goal-harness:runs');

export function announce(announcement: Announcement): void {
  RUNS.publish(announcement);
}

/**
 * Announces a run. The caller gets a promise of its own, so that a rejection which it ignores is still reported as
 * unhandled.
 */
export async function announced<Result>(result: Promise<Result>): Promise<Result> {
  announce({ kind: 'run', result: result as Promise<RunResult> });
  return await result;
}
