import type { Unit } from './units.ts';

/** The units that read each variable, in rising order. Variable `v` has the entries from `starts[v]` to `starts[v + 1]`. */
export interface Readers {
  readonly starts: Int32Array;
  readonly units: Int32Array;
  /** What to set in each unit's mask. */
  readonly bits: Int32Array;
}

export function findReaders(allUnits: readonly Unit[], variables: number): Readers {
  const starts = new Int32Array(variables + 1);
  const lastReader = new Int32Array(variables).fill(-1);
  allUnits.forEach(({ members }, unit) => {
    for (const { wired } of members)
      for (const variable of wired.inputs) {
        if (lastReader[variable] !== unit) starts[variable + 1]!++;
        lastReader[variable] = unit;
      }
  });
  for (let variable = 0; variable < variables; variable++) starts[variable + 1]! += starts[variable]!;

  const [units, bits] = [new Int32Array(starts[variables]!), new Int32Array(starts[variables]!)];
  const ends = starts.slice();
  lastReader.fill(-1);
  allUnits.forEach(({ members }, unit) => {
    for (const { wired, bit, stirBit } of members)
      for (const variable of wired.inputs) {
        if (lastReader[variable] !== unit) units[ends[variable]!++] = unit;
        lastReader[variable] = unit;
        bits[ends[variable]! - 1]! |= bit | stirBit;
      }
  });
  return { starts, units, bits };
}

export function readersOf({ starts, units, bits }: Readers, variable: number): { unit: number; bits: number }[] {
  const first = starts[variable]!;
  return Array.from(units.subarray(first, starts[variable + 1]), (unit, index) => ({
    unit,
    bits: bits[first + index]!,
  }));
}
