// Structure-of-arrays loops. A node that takes the same fast path time after time, and queues no other node, needs no
// place in the queue. While the plant runs by itself, such nodes become members of a loop: their values are copied side
// by side, and one tight loop steps them all. A member leaves as soon as anything queues it, and the host empties every
// loop before anything else can look at the plant. This module decides which fast paths get a loop.
import { constantOf } from '../../schedule/kernel.ts';
import type { OptimizationReport } from '../optimizations.ts';
import type { FastPath } from '../speculation/fast-path.ts';
import type { Speculation } from '../speculation/predict.ts';
import { keyOfStorage, type Load, neededFor } from '../speculation/terms.ts';

/**
 * The header of a loop: its members, the cycle of its last step, and the offset of the newer of its two sets of values.
 * After the header comes a row of fields for each pair of members. A field has a lane of eight bytes for either member.
 */
export const LOOP = { count: 0, lastRun: 4, latest: 8, rows: 16, fieldSize: 16 } as const;

/** The loop for one fast path. */
export interface LoopPlan {
  readonly path: FastPath;
  /** The cycles from one step to the next. */
  readonly period: number;
  /** What the path reads and does not change. */
  readonly fixed: readonly Load[];
  /** The bytes of one row, and of the whole loop. */
  readonly rowSize: number;
  readonly size: number;
}

/** A kernel that has loops. */
export interface LoopedKernel extends Speculation {
  readonly loops: readonly LoopPlan[];
}

const MIN_MEMBERS = 8;
/** Every loop is looked at in every busy cycle, so only the kernels with the most instances have any. */
const MAX_KERNELS = 8;
const MAX_BYTES = 32 * 2 ** 20;

function planLoop({ kernel, nodes }: Speculation, path: FastPath, period: number): LoopPlan | undefined {
  const { terms, stores, changedOutputs, staysActive } = path.trace;
  const needed = neededFor(terms.all, path.results);
  // After a step, each clock must be known without a look at the member.
  const hasKnownClocks = [...staysActive].every(
    ([segment, stays]) =>
      stays === terms.off ||
      (stays === terms.on && segment.period && constantOf(kernel, segment.period.cycles) === period),
  );
  const dueAgain = [...staysActive].reduce((bits, [{ bit }, stays]) => bits | (stays === terms.on ? bit : 0), 0);
  if (changedOutputs.size > 0 || !hasKnownClocks || dueAgain !== path.due) return undefined;
  if (needed.some((term) => term.kind === 'scalar' && term.readsFrame)) return undefined;

  const loads = needed.filter((term) => term.kind === 'load');
  const fixed = loads.filter(({ storage }) => !stores.has(keyOfStorage(storage)));
  const rowSize = (1 + fixed.length + 2 * stores.size) * LOOP.fieldSize;
  const size = LOOP.rows + Math.ceil(nodes.length / 2) * rowSize;
  return size > MAX_BYTES ? undefined : { path, period, fixed, rowSize, size };
}

/** Gives those of the kernels that get loops. */
export function planSoaLoops(batched: readonly Speculation[]): LoopedKernel[] {
  const looped: LoopedKernel[] = [];
  for (const speculation of batched.toSorted((left, right) => right.nodes.length - left.nodes.length)) {
    const { kernel, nodes, period } = speculation;
    // What such a segment reads may change without queuing it, and then the loop's copy would be out of date.
    if (kernel.segments.some(({ alwaysActive }) => alwaysActive)) continue;
    if (period === undefined || nodes.length < MIN_MEMBERS || looped.length === MAX_KERNELS) continue;
    const loops = speculation.paths().flatMap((path) => planLoop(speculation, path, period) ?? []);
    if (loops.length > 0) looped.push({ ...speculation, loops });
  }
  return looped;
}

/** Counts the loops. */
export function reportSoaLoops(looped: readonly LoopedKernel[]): OptimizationReport['soaLoops'] {
  return {
    loops: looped.reduce((sum, { loops }) => sum + loops.length, 0),
    nodes: looped.reduce((sum, { nodes }) => sum + nodes.length, 0),
  };
}
