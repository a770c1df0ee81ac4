// Tells `claimMemory` when the JavaScript heap is nearly full. It sets no V8 flag, so the library may use it in any process.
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

/** The share of the heap that was live at the last collection, or less if it has since been seen lower. */
let liveShare = 0;

function gauge(): number | undefined {
  const used = usedShare();
  liveShare = Math.min(liveShare, used);
  if (used < Math.max(USABLE_SHARE, liveShare + SHARE_BETWEEN_COLLECTIONS)) return undefined;
  // Much of it may be garbage, and nothing must be refused for that.
  collector()();
  const live = usedShare();
  liveShare = live < USABLE_SHARE ? live : 0;
  return live < USABLE_SHARE ? undefined : Math.round(limit() / 2 ** 20);
}

/** `gc` is there only under `--expose-gc`, which the `goal` executable sets for itself and its threads. */
const collector = once(() => (runInNewContext('globalThis.gc') as (() => void) | undefined) ?? collectWithoutFlag);

/** V8 collects all garbage before it gives up on an allocation, and no machine can give a petabyte. This is slower than `gc`. */
function collectWithoutFlag(): void {
  try {
    new ArrayBuffer(2 ** 50);
  } catch {
    // The allocation is meant to fail.
  }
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
