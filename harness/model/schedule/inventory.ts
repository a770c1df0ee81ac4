import type { WiredPlant } from '../check/wired.ts';
import { at } from '../../core/at.ts';
import { remember } from '../../core/remember.ts';
import type { FlowPlace } from '../codegen/compiled.ts';
import type { FormOperandKind, FormTimer } from '../lower/form.ts';
import type { CompileOptions } from '../codegen/options.ts';
import { firstProbes } from './probes.ts';
import { findReaders, type Readers } from './readers.ts';
import { type FormedSegment, operandOf } from './segments.ts';
import type { Node } from './nodes.ts';

/** An `XX` local that a timer assigns, which therefore has an id after the variables'. */
export interface TimedLocal {
  readonly discrete: boolean;
  readonly node: number;
  readonly offset: number;
}

export interface PlannedTimer {
  readonly variable: number;
  readonly tap?: { readonly line: number; readonly delay: number; readonly insistent: boolean };
}

export interface PlannedLine {
  capacity: number;
  readonly firstTap: number;
  taps: number;
}

/** Where a segment's timers and lines begin among the plant's. */
export interface Timekeeping {
  readonly firstTimer: number;
  readonly firstLine: number;
}

/** All that needs a place in memory, collected while the nodes are shaped. */
export class Inventory {
  readonly plant: WiredPlant;
  readonly options: CompileOptions;
  readonly readers: Readers;
  /** For each variable, the node in whose frame it lies, next to the state that goes with it, or -1; and where. */
  readonly homes: { readonly nodes: Int32Array; readonly offsets: Int32Array };
  /** The variables that lie side by side, in this order, and in no frame. */
  readonly together = new Set<number>();
  readonly timedLocals: TimedLocal[] = [];
  readonly timers: PlannedTimer[] = [];
  readonly lines: PlannedLine[] = [];
  readonly flows: FlowPlace[] = [];
  /** The arrays lie end to end; this is the first element of each, and then the total. */
  readonly arrayStarts = [0];
  /** The `LOOKUP` tables, end to end: each is its number of points, and then the points. */
  readonly tables: number[] = [];
  /** The first probe of each segment. Empty unless profiling. */
  readonly probes = new Map<FormedSegment, number>();
  readonly probeCount: number = 0;
  readonly #knownTables = new Map<string, number>();

  constructor(plant: WiredPlant, segments: readonly FormedSegment[], nodes: readonly Node[], options: CompileOptions) {
    const { length } = plant.variables;
    this.plant = plant;
    this.options = options;
    this.readers = findReaders(nodes, length);
    this.homes = { nodes: new Int32Array(length).fill(-1), offsets: new Int32Array(length) };
    if (options.profiling) {
      const probes = firstProbes({ segments: segments.map(({ form }) => form) });
      segments.forEach((segment, index) => this.probes.set(segment, at(probes, index)));
      this.probeCount = at(probes, segments.length);
    }
    let elements = 0;
    for (const { rows, columns } of plant.arrays) this.arrayStarts.push((elements += rows * columns));
  }

  /** The segment's state starts at `firstState` in the node's frame. */
  addTimers(segment: FormedSegment, node: number, firstState: number): Timekeeping {
    const { timers, lines, timedLocals } = this;
    const starts = { firstTimer: timers.length, firstLine: lines.length };
    if (segment.form.timers.length === 0) return starts;
    const locals = new Map<number, number>();
    const idOf = (target: FormTimer['target']) =>
      'output' in target
        ? at(segment.wired.outputs, target.output)
        : remember(locals, target.frame, () => {
            const local = { discrete: target.discrete, node, offset: firstState + target.frame };
            return this.plant.variables.length + timedLocals.push(local) - 1;
          });

    for (const { target, tap } of segment.form.timers) {
      if (!tap) {
        timers.push({ variable: idOf(target) });
        continue;
      }
      const [line, delay] = [starts.firstLine + tap.line, operandOf(segment, tap.delay)];
      const planned = (lines[line] ??= { capacity: 0, firstTap: timers.length, taps: 0 });
      // One change for each cycle of the delay, and the one that the last tap still shows.
      planned.capacity = Math.max(planned.capacity, delay + 2);
      planned.taps++;
      const isShared = 'output' in target && segment.shared.includes(target.output);
      const insistent = !this.options.skipping || tap.contested || isShared;
      timers.push({ variable: idOf(target), tap: { line, delay, insistent } });
    }
    return starts;
  }

  /** An operand of a segment's form, in the plant's numbering. */
  resolve(
    { section }: FormedSegment,
    kind: FormOperandKind,
    value: number,
    { firstTimer, firstLine }: Timekeeping,
  ): number {
    const { firstArray } = section;
    switch (kind) {
      case 'number':
      case 'count':
        return value;
      case 'timer':
        return firstTimer + value;
      case 'line':
        return firstLine + value;
      case 'array':
        return firstArray + value;
      case 'element':
        return at(this.arrayStarts, firstArray) + value;
      case 'table':
        return this.#table(at(section.tables, value));
      case 'flow': {
        const { conductances, heads, pressures, flows, ...sizes } = at(section.flows, value);
        const arrays = {
          conductances: firstArray + conductances,
          heads: firstArray + heads,
          pressures: firstArray + pressures,
          flows: firstArray + flows,
        };
        return this.flows.push({ ...sizes, ...arrays }) - 1;
      }
    }
  }

  #table(points: readonly (readonly [number, number])[]): number {
    return remember(this.#knownTables, points.join(), () => {
      const start = this.tables.length;
      this.tables.push(points.length, ...points.flat());
      return start;
    });
  }
}
