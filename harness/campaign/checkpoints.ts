import type { Checkpoint } from '../executive/simulation.ts';

const MAX_BYTES = 64 * 2 ** 20;
const MAX_CHECKPOINTS = 256;

/** Checkpoints of one fault-free run, gathered as they are passed. Which are kept changes the speed, never a result. */
export class Checkpoints {
  /** In the order of their cycles. */
  readonly #kept: { readonly checkpoint: Checkpoint; readonly cost: number }[] = [];

  /** The last one at or before a cycle, with the wall time that it takes to get there from cycle 0. */
  latest(cycle: number): { readonly checkpoint: Checkpoint; readonly cost: number } | undefined {
    return this.#kept.findLast(({ checkpoint }) => checkpoint.cycle <= cycle);
  }

  add(checkpoint: Checkpoint, cost: number): void {
    const kept = this.#kept;
    kept.splice(kept.findLastIndex((each) => each.checkpoint.cycle <= checkpoint.cycle) + 1, 0, { checkpoint, cost });
    if (kept.length <= Math.max(2, Math.min(MAX_CHECKPOINTS, MAX_BYTES / checkpoint.plant.byteLength))) return;
    const savings = kept.map((each, index) => each.cost - (kept[index - 1]?.cost ?? 0));
    kept.splice(savings.indexOf(Math.min(...savings)), 1);
  }
}
