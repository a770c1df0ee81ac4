// Collects and numbers what the nodes need in memory besides their frames: timers, delay lines, arrays and tables.
import { at } from '../../core/at.ts';
import { remember } from '../../core/remember.ts';
import type { WiredPlant } from '../check/wired.ts';
import type { OperandKind, Timer } from '../lower/ir.ts';
import { type LoweredSegment, operandOf } from '../lower/lower.ts';
import type { FlowNetwork, LookupTable } from '../lower/section-ir.ts';
import type { BuildOptions } from '../options.ts';
import type { FrameOffset } from './kernel.ts';
import type { SchedulePolicy } from './policy.ts';
import { firstProbes } from './probes.ts';

/**
 * An `XX` local that a timer assigns. A timer names its target by id, so such a local gets an id after the variables'.
 */
interface TimedLocal {
  readonly discrete: boolean;
  readonly node: number;
  readonly offset: FrameOffset;
}

interface PlantTimer {
  readonly variable: number;
  readonly tap?: { readonly line: number; readonly delay: number; readonly everyCycle: boolean };
}

interface DelayLine {
  /** How many changes it can hold. */
  capacity: number;
  /** Its taps are consecutive timers. */
  readonly firstTap: number;
  taps: number;
}

/** Where a segment's timers and delay lines begin among the plant's. */
interface Starts {
  readonly firstTimer: number;
  readonly firstLine: number;
}

/** It is filled while the nodes are linked, and only read afterward. */
export class Resources {
  /** For each variable, the node whose frame holds it or else -1, and its offset in that frame. */
  readonly owners: { readonly nodes: Int32Array; readonly offsets: Int32Array };
  /** The variables that lie side by side in this order, and in no frame. */
  readonly adjacent: ReadonlySet<number>;
  readonly timedLocals: TimedLocal[] = [];
  readonly timers: PlantTimer[] = [];
  readonly lines: DelayLine[] = [];
  readonly flows: FlowNetwork[] = [];
  /** The arrays lie end to end. This has the first element of each, and then the total. */
  readonly arrayStarts = [0];
  /** The `LOOKUP` tables lie end to end. Each is its number of points, and then the points. */
  readonly tables: number[] = [];
  /** The first probe of each segment. It is empty unless profiling. */
  readonly probes = new Map<LoweredSegment, number>();
  readonly probeCount: number = 0;
  readonly #variables: number;
  readonly #knownTables = new Map<string, number>();

  constructor(
    plant: WiredPlant,
    segments: readonly LoweredSegment[],
    options: BuildOptions,
    adjacent: Iterable<number>,
  ) {
    const { length } = plant.variables;
    this.#variables = length;
    this.owners = { nodes: new Int32Array(length).fill(-1), offsets: new Int32Array(length) };
    this.adjacent = new Set(adjacent);
    if (options.profiling) {
      const probes = firstProbes({ segments: segments.map(({ ir }) => ir) });
      segments.forEach((segment, index) => this.probes.set(segment, at(probes, index)));
      this.probeCount = at(probes, segments.length);
    }
    let elements = 0;
    for (const { rows, columns } of plant.arrays) this.arrayStarts.push((elements += rows * columns));
  }

  /** Adds the timers and delay lines of a segment, whose state starts at `firstState` in the frame of `node`. */
  addTimers(segment: LoweredSegment, node: number, firstState: FrameOffset, policy: SchedulePolicy): Starts {
    const { timers, lines, timedLocals } = this;
    const starts = { firstTimer: timers.length, firstLine: lines.length };
    if (segment.ir.timers.length === 0) return starts;
    const locals = new Map<number, number>();
    const idOf = (target: Timer['target']) =>
      'output' in target
        ? at(segment.wired.outputs, target.output)
        : remember(locals, target.state, () => {
            const local = { discrete: target.discrete, node, offset: firstState + target.state };
            return this.#variables + timedLocals.push(local) - 1;
          });

    for (const { target, tap } of segment.ir.timers) {
      if (!tap) {
        timers.push({ variable: idOf(target) });
        continue;
      }
      const [line, delay] = [starts.firstLine + tap.line, operandOf(segment, tap.delay)];
      const delayLine = (lines[line] ??= { capacity: 0, firstTap: timers.length, taps: 0 });
      // A line holds one change for each cycle of its delay, and the one that its last tap still shows.
      delayLine.capacity = Math.max(delayLine.capacity, delay + 2);
      delayLine.taps++;
      const hasOtherWriter = tap.contested || ('output' in target && segment.sharedOutputs.includes(target.output));
      const everyCycle = policy.assignsEveryCycle({ hasOtherWriter });
      timers.push({ variable: idOf(target), tap: { line, delay, everyCycle } });
    }
    return starts;
  }

  /** Turns the value of an operand from the numbering of its segment or section into the plant's. */
  resolve({ section }: LoweredSegment, kind: OperandKind, value: number, { firstTimer, firstLine }: Starts): number {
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
        return this.#addTable(at(section.tables, value));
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

  #addTable(points: LookupTable): number {
    return remember(this.#knownTables, points.join(), () => {
      const start = this.tables.length;
      this.tables.push(points.length, ...points.flat());
      return start;
    });
  }
}
