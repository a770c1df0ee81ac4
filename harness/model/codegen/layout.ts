// Gives everything in a plant its address.
import { at } from '../../core/at.ts';
import type { BuildOptions } from '../options.ts';
import type { NodeOperandKind } from '../schedule/kernel.ts';
import type { Schedule } from '../schedule/schedule.ts';
import {
  COUNTS,
  DRIFT,
  ENTRY,
  FAILURE,
  HEADER,
  LINE,
  NODE,
  READER,
  type Regions,
  SPOKES,
  TIMER,
  VARIABLE,
} from './memory.ts';
import { scratchSizeOf } from './pieces.ts';

/** A block of memory for an extension. A checkpoint copies `state`. The image holds `state` and `constant`. */
export interface MemoryRequest {
  readonly kind: 'state' | 'constant' | 'scratch';
  readonly bytes: number;
}

/** The addresses in one plant. */
export interface Layout {
  readonly regions: Regions;
  /** By node. */
  readonly frames: readonly number[];
  /** By the id of a variable or a timed local. */
  readonly values: Int32Array;
  /** By delay line. */
  readonly lines: readonly number[];
  readonly arrays: number;
  readonly tables: number;
  readonly readers: number;
  readonly imageSize: number;
  /** The address of a block that an extension asked for. */
  addressOf(request: MemoryRequest): number;
}

const CACHE_LINE = 64;
const VECTOR = 16;

/** Lays out the plant and the requested blocks. */
export function layOut(schedule: Schedule, { profiling }: BuildOptions, requests: readonly MemoryRequest[]): Layout {
  const { plant, kernels, instances, resources } = schedule;
  let end: number = HEADER.size;
  const take = (bytes: number, alignment = 8) => {
    const start = Math.ceil(end / alignment) * alignment;
    end = start + bytes;
    return start;
  };
  const granted = new Map<MemoryRequest, number>();
  const grant = (kind: MemoryRequest['kind']) => {
    for (const request of requests) if (request.kind === kind) granted.set(request, take(request.bytes, CACHE_LINE));
  };
  const nodeWords = Math.ceil(instances.length / 128) * 2;
  const timerWords = Math.ceil(resources.timers.length / 64);

  const frames = instances.map(({ kernel: { frameSize } }) => take(frameSize, frameSize > 2 * VECTOR ? VECTOR : 8));
  const adjacent = new Map([...resources.adjacent].map((variable) => [variable, take(8)]));
  const { owners, timedLocals } = resources;
  const values = new Int32Array(owners.nodes.length + timedLocals.length);
  owners.nodes.forEach((node, id) => {
    values[id] = node < 0 ? (adjacent.get(id) ?? take(8)) : frames[node]! + owners.offsets[id]!;
  });
  values.set(
    timedLocals.map(({ node, offset }) => at(frames, node) + offset),
    owners.nodes.length,
  );
  const valuesEnd = end;
  const state = {
    queue: take(nodeWords * 8, CACHE_LINE),
    nodeWheel: take(SPOKES * nodeWords * 8),
    timerWheel: take(SPOKES * timerWords * 8),
    nodes: take(instances.length * NODE.size, CACHE_LINE),
    timers: take(resources.timers.length * TIMER.size),
    watchedNodes: take(instances.length),
  };
  const lines = resources.lines.map(({ capacity }) => take(LINE.entries + capacity * ENTRY.size));
  const arrays = take(at(resources.arrayStarts, plant.arrays.length) * 8);
  grant('state');
  const stateSize = end;

  const variables = take(values.length * VARIABLE.size);
  const readers = take(schedule.readers.nodes.length * READER.size);
  const tables = take(resources.tables.length * 8);
  grant('constant');
  const imageSize = end;

  // These pages are not written unless something fails, so they cost no real memory.
  const failures = take(valuesEnd * FAILURE.spread);
  const drifts = take(values.length * DRIFT.size);
  const scratchSizes = kernels.map(({ segments }) => segments.reduce((sum, each) => sum + scratchSizeOf(each), 0));
  const scratch = take(scratchSizes.reduce((most, size) => Math.max(most, size), 0));
  grant('scratch');
  const counts = take(resources.probeCount * COUNTS.size);
  const changes = take(profiling ? valuesEnd : 0);
  const watches = take(0, CACHE_LINE);
  return {
    regions: {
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
      watches,
    },
    frames,
    values,
    lines,
    arrays,
    tables,
    readers,
    imageSize,
    addressOf(request) {
      const address = granted.get(request);
      if (address === undefined) throw new Error('this memory was not requested');
      return address;
    },
  };
}

/** The value of an operand as the code uses it: an id becomes an address. */
export function resolveOperand(layout: Layout, kind: NodeOperandKind, value: number): number {
  switch (kind) {
    case 'variable':
      return at(layout.values, value);
    case 'element':
      return layout.arrays + value * 8;
    case 'table':
      return layout.tables + value * 8;
    case 'line':
      return at(layout.lines, value);
    case 'number':
    case 'count':
      return value;
  }
}
