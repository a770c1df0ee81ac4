// An engine that runs out of heap aborts the process, and names no cause. So the loops whose memory grows with the sources
// ask now and then whether there is still room, and give up while there is enough left to say where.
import type { Diagnostic } from './diagnostic.ts';
import { outOfMemory } from './diagnostics/project.ts';
import type { Location } from './location.ts';

/** Gives the heap's limit in megabytes once it is nearly reached. */
export type MemoryGauge = () => number | undefined;

/**
 * This is thrown and not reported, because it says nothing about the sources. No cache may keep it, and no verdict may
 * follow from it.
 */
export class OutOfMemoryError extends Error {
  readonly diagnostic: Diagnostic;

  constructor(diagnostic: Diagnostic) {
    super(`${diagnostic.file}:${diagnostic.line}: ${diagnostic.message} ${diagnostic.hint}`);
    this.diagnostic = diagnostic;
  }
}

const STEPS_BETWEEN_READINGS = 4096;

let gauge: MemoryGauge | undefined;
let steps = 0;
let latest: Location = { file: '.', line: 1, column: 1 };

export function watchMemoryWith(newGauge: MemoryGauge): void {
  gauge = newGauge;
}

/**
 * Call this before building `count` small objects, such as the nodes of a tree. `at` is the text that they stand for,
 * and defaults to that of the last call.
 */
export function claimMemory(at = latest, count = 1): void {
  latest = at;
  if ((steps += count) < STEPS_BETWEEN_READINGS) return;
  steps = 0;
  const megabytes = gauge?.();
  if (megabytes !== undefined) throw new OutOfMemoryError(outOfMemory(at, megabytes));
}
