// Predicts what a node usually does when some of its integrals are due: they move, the continuous values that depend on
// them change, and no discrete does. The prediction is a fixed order of runs, from which a fast path is made.
import { at } from '../../../core/at.ts';
import { once } from '../../../core/remember.ts';
import type { Timebase } from '../../../core/time.ts';
import { SPOKES } from '../../codegen/memory.ts';
import { isLong } from '../../codegen/pieces.ts';
import type { Value } from '../../lower/ir.ts';
import { hasPart } from '../../lower/walk.ts';
import { constantOf, type Kernel, type KernelSegment, type LinkedCell } from '../../schedule/kernel.ts';
import { MAX_MEMBERS } from '../../schedule/nodes.ts';
import type { Schedule } from '../../schedule/schedule.ts';
import { FastPath } from './fast-path.ts';
import type { PredictedRun } from './run.ts';
import { canTrace, valuesIn } from './traceable.ts';

/** A kernel that has fast paths. */
export interface Speculation {
  readonly kernel: Kernel;
  /** The nodes that are its instances. */
  readonly nodes: readonly number[];
  /** The fast paths are traced when they are first asked for, since many kernels end up without them. */
  readonly paths: () => readonly FastPath[];
  /** The `T` in cycles of all the segments that are due in any path, if that is one constant and within the wheel. */
  readonly period: number | undefined;
}

/** The runs that follow when the segments with the bits `due` are due. */
interface Prediction {
  readonly due: number;
  readonly runs: readonly PredictedRun[];
}

const MAX_RUNS = 12;
/** A larger fast path would cost more to compile than it saves. */
const MAX_PARTS = 600;
/** With more segments that integrate than this, there is a path only for each alone and for all together. */
const MAX_COMBINED = 3;

/** The most fast paths that one kernel can have. */
export const MAX_FAST_PATHS = MAX_MEMBERS + 1;

const reads = (value: Value, cells: ReadonlySet<number>) =>
  hasPart(value, (part) => part.kind === 'cell' && cells.has(part.cell));

function isSmall(runs: readonly PredictedRun[]): boolean {
  let parts = 0;
  const values = runs.flatMap(({ segment }) => segment.ir.statements.flatMap((step) => valuesIn(step) ?? []));
  return !values.some((value) => hasPart(value, () => ++parts > MAX_PARTS));
}

const offsetOf = ({ storage }: LinkedCell) => (storage && 'frame' in storage ? storage.frame : undefined);

/** The cells that a run is expected to change. `fresh` has the offsets in the frame that changed since its last run. */
function predictChanges({ ir, cells }: KernelSegment, isDue: boolean, fresh: ReadonlySet<number | undefined>) {
  const changes = new Set(isDue ? ir.integrals : []);
  const moving = new Set([...changes, ...cells.flatMap((cell, number) => (fresh.has(offsetOf(cell)) ? [number] : []))]);
  for (const step of ir.statements)
    if (step.kind === 'assign' && !at(cells, step.cell).discrete && reads(step.value, moving)) {
      moving.add(step.cell);
      changes.add(step.cell);
    }
  return changes;
}

/** Follows the node's mask as its general function would, if just the expected changes were made. */
function predict({ segments }: Kernel, due: number): Prediction | undefined {
  const runs: PredictedRun[] = [];
  const fresh = new Map(segments.map((segment) => [segment, new Set<number | undefined>()]));
  for (let mask = due; mask !== 0;) {
    const segment = segments.find(({ bit }) => (mask & bit) !== 0);
    if (!segment || runs.length === MAX_RUNS || !canTrace(segment.ir)) return undefined;
    const cause = runs.some((run) => run.segment === segment) ? 'again' : due & segment.bit ? 'due' : 'input';
    const changes = predictChanges(segment, cause === 'due', fresh.get(segment) ?? new Set());
    mask &= ~segment.bit;
    for (const cell of [...changes].map((number) => at(segment.cells, number))) {
      mask |= cell.output?.innerReaders ?? 0;
      if (cell.storage) for (const offsets of fresh.values()) offsets.add(offsetOf(cell));
    }
    fresh.get(segment)?.clear();
    runs.push({ segment, cause, isDue: (due & segment.bit) !== 0, changes });
  }
  return isSmall(runs) ? { due, runs } : undefined;
}

function predictionsOf(kernel: Kernel): Prediction[] {
  if (kernel.kind === 'loopMember' || kernel.segments.some(isLong)) return [];
  const bits = kernel.segments.filter(({ ir }) => ir.integrals.length > 0).map(({ bit }) => bit);
  const combinations =
    bits.length <= MAX_COMBINED
      ? bits.reduce((masks, bit) => [...masks, ...masks.map((mask) => mask | bit)], [0]).slice(1)
      : [...bits, bits.reduce((all, bit) => all | bit)];
  return combinations.flatMap((due) => predict(kernel, due) ?? []);
}

function commonPeriod(kernel: Kernel, predictions: readonly Prediction[]): number | undefined {
  const periods = kernel.segments
    .filter(({ bit }) => predictions.some(({ due }) => due & bit))
    .map(({ period }) => (period && constantOf(kernel, period.cycles)) ?? Infinity);
  const longest = Math.max(...periods);
  return longest < SPOKES && longest === Math.min(...periods) ? longest : undefined;
}

/** Finds the kernels for which a fast path can be made. */
export function predictKernels({ kernels, instances }: Schedule, timebase: Timebase): Speculation[] {
  const nodesOf = kernels.map((): number[] => []);
  instances.forEach(({ kernel }, node) => at(nodesOf, kernel.index).push(node));
  return kernels.flatMap((kernel) => {
    const predictions = predictionsOf(kernel);
    if (predictions.length === 0) return [];
    return {
      kernel,
      nodes: at(nodesOf, kernel.index),
      paths: once(() => predictions.map(({ due, runs }) => new FastPath(kernel, due, runs, timebase))),
      period: commonPeriod(kernel, predictions),
    };
  });
}
