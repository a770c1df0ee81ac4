import { at } from '../../core/at.ts';
import {
  BATCH,
  COUNTS,
  DRIFT,
  ENTRY,
  FAILURE,
  HEADER,
  LINE,
  READER,
  type Regions,
  SPOKES,
  TIMER,
  NODE,
  VARIABLE,
} from './memory.ts';
import type { PackedFamily } from '../optimize/packs/plan.ts';
import { MAX_COURSES } from '../schedule/courses.ts';
import type { ShapedNode } from '../schedule/families.ts';
import type { Inventory } from '../schedule/inventory.ts';
import type { OperandKind, Shape } from '../schedule/shape.ts';
import type { Troops } from '../schedule/troops.ts';
import { isLong } from '../schedule/nodes.ts';

/** The address of everything. */
export interface Layout {
  readonly regions: Regions;
  readonly frames: readonly number[];
  readonly values: Int32Array;
  readonly lines: readonly number[];
  readonly arrays: number;
  readonly tables: number;
  readonly readers: number;
  /** For each node in a troop, the address of the troop's mask for its own word of the queue; and the masks. */
  readonly troops: number;
  readonly troopMasks: number;
  /** One to gather nodes in, and one for each course. */
  readonly batches: number;
  /** For each packed node, its address in its pack; and the packs. */
  readonly members: number;
  readonly packs: number;
  readonly imageSize: number;
}

/** Three doubles for each cell, two for each integral, and a few for the run itself. */
function scratchSize({ segments }: Shape): number {
  return segments
    .filter(isLong)
    .reduce((size, { cells, statements }) => size + (cells.length * 3 + statements.length * 2 + 32) * 8, 0);
}

export function layOut(
  nodes: readonly ShapedNode[],
  inventory: Inventory,
  { masks }: Troops,
  packed: readonly PackedFamily[],
): Layout {
  let end: number = HEADER.size;
  const take = (bytes: number, alignment = 8) => {
    const start = Math.ceil(end / alignment) * alignment;
    end = start + bytes;
    return start;
  };
  const nodeWords = Math.ceil(nodes.length / 128) * 2;
  const timerWords = Math.ceil(inventory.timers.length / 64);

  const frames = nodes.map(({ family }) => take(family.frameSize, family.courses.length > 0 ? 16 : 8));
  const together = new Map([...inventory.together].map((variable) => [variable, take(8)]));
  const { homes, timedLocals } = inventory;
  const values = new Int32Array(homes.nodes.length + timedLocals.length);
  homes.nodes.forEach((node, id) => {
    values[id] = node < 0 ? (together.get(id) ?? take(8)) : frames[node]! + homes.offsets[id]!;
  });
  values.set(
    timedLocals.map(({ node, offset }) => at(frames, node) + offset),
    homes.nodes.length,
  );
  const valuesEnd = end;
  const state = {
    queue: take(nodeWords * 8, 64),
    nodeWheel: take(SPOKES * nodeWords * 8),
    timerWheel: take(SPOKES * timerWords * 8),
    nodes: take(nodes.length * NODE.size, 64),
    timers: take(inventory.timers.length * TIMER.size),
    watchedNodes: take(nodes.length),
  };
  const lines = inventory.lines.map(({ capacity }) => take(LINE.entries + capacity * ENTRY.size));
  const arrays = take(at(inventory.arrayStarts, inventory.plant.arrays.length) * 8);
  const stateSize = end;

  const variables = take(values.length * VARIABLE.size);
  const readers = take(inventory.readers.nodes.length * READER.size);
  const tables = take(inventory.tables.length * 8);
  const troops = take(masks.length > 0 ? nodes.length * 4 : 0);
  const troopMasks = take(masks.length * 4);
  const imageSize = end;

  // These pages are never touched unless something fails, so they cost no real memory.
  const failures = take(valuesEnd * FAILURE.spread);
  const drifts = take(values.length * DRIFT.size);
  const scratch = take(nodes.reduce((most, { family }) => Math.max(most, scratchSize(family.shape)), 0));
  const batches = take((1 + MAX_COURSES) * BATCH.capacity * 4);
  const members = take(packed.length > 0 ? nodes.length * 4 : 0);
  const packs = take(
    packed.flatMap((family) => family.packs).reduce((sum, { size }) => sum + 2 * size, 0),
    64,
  );
  const counts = take(inventory.probeCount * COUNTS.size);
  const changes = take(inventory.options.profiling ? valuesEnd : 0);
  const regions = {
    nodeWords,
    timerWords,
    ...state,
    stateSize,
    variables,
    failures,
    drifts,
    scratch,
    counts,
    changes,
    watches: take(0, 64),
  };
  return {
    regions,
    frames,
    values,
    lines,
    arrays,
    tables,
    readers,
    troops,
    troopMasks,
    batches,
    members,
    packs,
    imageSize,
  };
}

export function resolveOperand(layout: Layout, kind: OperandKind, value: number): number {
  switch (kind) {
    case 'variable':
      return at(layout.values, value);
    case 'element':
      return layout.arrays + value * 8;
    case 'table':
      return layout.tables + value * 8;
    case 'line':
      return at(layout.lines, value);
    default:
      return value;
  }
}
