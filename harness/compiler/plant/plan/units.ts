import { claimMemory } from '../../../core/memory.ts';
import type { CompileOptions } from '../options.ts';
import type { StudiedSegment } from './study.ts';

export interface Member extends StudiedSegment {
  /** The bit of its unit's mask that queues it. */
  readonly bit: number;
  /** For a segment with an `UPDATE`, a second bit that says an input changed; else 0. */
  readonly stirBit: number;
}

/**
 * What the queue holds.
 * - `single`: one segment that is in no feedback loop.
 * - `loop`: a whole feedback loop, which settles inside one function without going back to the queue.
 * - `strand`: one segment of a loop that is too large for that, or whose order among other segments matters.
 */
export interface Unit {
  readonly kind: 'single' | 'loop' | 'strand';
  readonly members: readonly Member[];
}

/** Each takes up to two bits of a mask. */
export const LARGEST_LOOP = 15;

/** An engine takes time with the square of a function's size, and refuses one past a limit. So a longer segment is compiled in pieces. */
export const LONGEST_PIECE = 200;
export const isLong = ({ statements }: { readonly statements: readonly unknown[] }): boolean =>
  statements.length > LONGEST_PIECE;

function unitOf(kind: Unit['kind'], segments: readonly StudiedSegment[]): Unit {
  let used = 0;
  const members = segments.map(({ segment, entangled, restless, contested }) => {
    claimMemory(segment.at);
    const bit = 1 << used++;
    const stirBit = segment.statements.some(({ kind }) => kind === 'update') ? 1 << used++ : 0;
    return { segment, entangled, restless, contested, bit, stirBit };
  });
  return { kind, members };
}

/**
 * The units, in the order of the queue. Segments of one level that are not in one loop and not entangled cannot affect
 * each other, so a loop may be gathered at the place of its first segment and nothing that can be seen changes.
 */
export function groupIntoUnits(segments: readonly StudiedSegment[], { skipping }: CompileOptions): Unit[] {
  const loops = new Map<number, StudiedSegment[]>();
  for (const studied of segments) {
    const { loop } = studied.segment;
    if (loop === undefined) continue;
    if (!loops.get(loop)?.push(studied)) loops.set(loop, [studied]);
  }
  const units: Unit[] = [];
  for (const studied of segments) {
    const loop = studied.segment.loop === undefined ? undefined : loops.get(studied.segment.loop);
    if (!loop) units.push(unitOf('single', [studied]));
    else if (
      !skipping ||
      loop.length > LARGEST_LOOP ||
      loop.some(({ entangled, segment }) => entangled || isLong(segment))
    )
      units.push(unitOf('strand', [studied]));
    else if (loop[0] === studied) units.push(unitOf('loop', loop));
  }
  return units;
}

/** For each variable, the units that read it and the bits to set in their masks, as pairs in rising order of unit. */
export function findReaders(units: readonly Unit[], variables: number): (readonly number[] | undefined)[] {
  const readers = new Array<number[] | undefined>(variables).fill(undefined);
  units.forEach(({ members }, unit) => {
    for (const { segment, bit, stirBit } of members)
      for (const variable of segment.inputs) {
        const pairs = readers[variable];
        if (!pairs) readers[variable] = [unit, bit | stirBit];
        else if (pairs.at(-2) === unit) pairs.push((pairs.pop() ?? 0) | bit | stirBit);
        else pairs.push(unit, bit | stirBit);
      }
  });
  return readers;
}
