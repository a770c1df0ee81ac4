// Tells `claimMemory` when the JavaScript heap is nearly full. It only reads the heap's statistics, and sets no V8 flag.
import { getHeapStatistics } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { watchMemoryWith } from '../core/memory.ts';
import { once } from '../core/remember.ts';

/** The rest is for the steps between two readings, and for the collector, which crawls in a heap that is nearly full. */
const USABLE_SHARE = 0.7;
/** A collection is forced only after this much growth since the last. */
const SHARE_BETWEEN_COLLECTIONS = 0.1;
/** The limit that V8 states includes its young generation, where nothing stays. It is at least this large. */
const YOUNG_BYTES = 48 * 2 ** 20;

/** Makes sources that do not fit in the heap an `out-of-memory` error in this thread. Each entry point calls it. */
export function watchHeap(): void {
  watchMemoryWith(gauge);
}

const limit = once(() => Math.min(getHeapStatistics().heap_size_limit - YOUNG_BYTES, limitOfFlags()));

/** The collector is there only under `--expose-gc`, which the `goal` executable sets for itself and its threads. */
const collector = once(() => runInNewContext('globalThis.gc') as (() => void) | undefined);

/** The least share of the heap that was in use since the last refusal, or since it was last within the usable share. */
let lowShare = 0;

function gauge(): number | undefined {
  const used = usedShare();
  if (used < USABLE_SHARE) {
    lowShare = 0;
    return undefined;
  }
  // Much of what is in use may be garbage, and nothing must be refused for that.
  const collect = collector();
  if (!(collect ? isFullAfter(collect, used) : hasOutlivedCollection(used))) return undefined;
  lowShare = 0;
  return Math.round(limit() / 2 ** 20);
}

function isFullAfter(collect: () => void, used: number): boolean {
  if (used < lowShare + SHARE_BETWEEN_COLLECTIONS) return false;
  collect();
  lowShare = usedShare();
  return lowShare >= USABLE_SHARE;
}

/**
 * V8 collects by itself before the heap has grown halfway from what was live to its limit. A heap that has grown further
 * than that, and never fell back within the usable share, is therefore full of live data.
 */
function hasOutlivedCollection(used: number): boolean {
  lowShare = Math.min(lowShare || used, used);
  return used > (lowShare + 1) / 2;
}

function usedShare(): number {
  return getHeapStatistics().used_heap_size / limit();
}

/** V8 does not tell the old generation's limit, which matters when it has been set low. */
function limitOfFlags(): number {
  try {
    const flags = [process.env['Deno' in globalThis ? 'DENO_V8_FLAGS' : 'NODE_OPTIONS'], ...process.execArgv].join(' ');
    const megabytes = [...flags.matchAll(/max[-_]old[-_]space[-_]size=(\d+)/g)].at(-1)?.[1];
    return Number(megabytes) * 2 ** 20 || Infinity;
  } catch {
    // Deno may not allow a look at the environment.
    return Infinity;
  }
}
