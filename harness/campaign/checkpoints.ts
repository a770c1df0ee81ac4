// Keeps checkpoints of a campaign's fault-free run, so that a run with failures can start just before its first one.
import type { Checkpoint } from '../executive/simulation.ts';

const MAX_CHECKPOINTS = 1024;

/** Checkpoints are added as runs pass them. Which ones are kept changes the speed, but never a result. */
export class Checkpoints {
  /** They are sorted by cycle. */
  readonly #kept: { readonly checkpoint: Checkpoint; readonly cost: number }[] = [];
  readonly #maxBytes: number;

  constructor(maxBytes: number) {
    this.#maxBytes = maxBytes;
  }

  /**
   * Gives the last checkpoint at or before a cycle. Its `cost` is the wall time that it takes to reach it from cycle 0.
   */
  latest(cycle: number): { readonly checkpoint: Checkpoint; readonly cost: number } | undefined {
    return this.#kept.findLast(({ checkpoint }) => checkpoint.cycle <= cycle);
  }

  add(checkpoint: Checkpoint, cost: number): void {
    const kept = this.#kept;
    kept.splice(kept.findLastIndex((each) => each.checkpoint.cycle <= checkpoint.cycle) + 1, 0, { checkpoint, cost });
    if (kept.length <= Math.max(2, Math.min(MAX_CHECKPOINTS, this.#maxBytes / checkpoint.plant.byteLength))) return;
    const savings = kept.map((each, index) => each.cost - (kept[index - 1]?.cost ?? 0));
    kept.splice(savings.indexOf(Math.min(...savings)), 1);
  }
}
