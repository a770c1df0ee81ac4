import type { CheckedPlant, Segment } from '../../../checker/plant/plant.ts';
import type { FlowPlace } from '../compiled.ts';
import type { CompileOptions } from '../options.ts';
import { firstProbes } from './probes.ts';
import { findReaders, type Unit } from './units.ts';

/** A variable, or an `XX` local that a timer assigns, which therefore has an id after the variables'. */
export interface StoredValue {
  readonly discrete: boolean;
  readonly initial: number;
  /** The unit in whose frame it lies, next to the state that goes with it; -1 for none. */
  unit: number;
  offset: number;
}

export interface PlannedTimer {
  readonly variable: number;
  readonly tap?: { readonly line: number; readonly delay: number; readonly insistent: boolean };
}

export interface PlannedLine {
  readonly capacity: number;
  readonly firstTap: number;
  readonly taps: number;
}

/** One segment that assigns one variable. Offsets are within its unit's frame, and -1 stands for none. */
export interface PlannedWriter {
  readonly variable: number;
  readonly unit: number;
  readonly bits: number;
  readonly period: number;
  readonly clock: number;
  readonly loop: number;
  rate: number;
  lastValue: number;
  tap: number;
  keepsState: boolean;
}

/** All that needs a place in memory, collected while the units are shaped. */
export class Inventory {
  readonly plant: CheckedPlant;
  readonly options: CompileOptions;
  readonly readers: readonly (readonly number[] | undefined)[];
  readonly values: StoredValue[];
  readonly timers: PlannedTimer[] = [];
  readonly lines: PlannedLine[] = [];
  readonly writers: PlannedWriter[] = [];
  readonly flows: FlowPlace[] = [];
  /** The arrays lie end to end; this is the first element of each, and then the total. */
  readonly arrayStarts = [0];
  /** The `LOOKUP` tables, end to end: each is its number of points, and then the points. */
  readonly tables: number[] = [];
  /** Empty unless profiling. */
  readonly probes: ReadonlyMap<Segment, number>;
  /** The variables that lie side by side, in this order, and in no frame. */
  readonly together = new Set<number>();
  readonly #knownTables = new Map<string, number>();

  constructor(plant: CheckedPlant, units: readonly Unit[], options: CompileOptions) {
    this.plant = plant;
    this.options = options;
    this.readers = findReaders(units, plant.variables.length);
    this.values = plant.variables.map(({ type, initial }) => ({
      discrete: type === 'D',
      initial,
      unit: -1,
      offset: 0,
    }));
    this.probes = new Map(
      options.profiling
        ? firstProbes(plant).flatMap((probe, index) => (plant.segments[index] ? [[plant.segments[index], probe]] : []))
        : [],
    );
    let elements = 0;
    for (const { rows, columns } of plant.arrays) this.arrayStarts.push((elements += rows * columns));
  }

  keepTogether(variables: readonly number[]): void {
    for (const variable of variables) this.together.add(variable);
  }

  table(points: readonly (readonly [number, number])[]): number {
    const key = points.join();
    let start = this.#knownTables.get(key);
    if (start === undefined) {
      this.#knownTables.set(key, (start = this.tables.length));
      this.tables.push(points.length, ...points.flat());
    }
    return start;
  }
}
