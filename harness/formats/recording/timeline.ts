// Puts the samples of channels that have clocks of their own on one line of time.
import { toMicroseconds } from '../../core/time.ts';
import type { Times } from './times.ts';

export interface Timeline {
  /** The time of each row, in seconds from the first. */
  readonly times: Float64Array;
  readonly lines: readonly number[];
  /** Moves the values of a column that has the clock at `index` to their rows. The other rows get NaN. */
  readonly place: (index: number, values: Float64Array) => Float64Array;
}

/** `lines` has the line in the file of each row that the clocks count. */
export function mergeClocks(clocks: readonly Times[], lines: readonly number[]): Timeline {
  if (clocks.length === 1 && !clocks[0]!.seconds.some(Number.isNaN))
    return { times: clocks[0]!.seconds, lines, place: (_, values) => values };

  const origin = Math.min(...clocks.map((clock) => clock.origin));
  const cursors = clocks.map(({ seconds, origin: own }) => {
    const shifted = seconds.map((time) => toMicroseconds(time + own - origin));
    return { shifted, next: 0, rows: new Int32Array(seconds.length).fill(-1) };
  });
  const [times, mergedLines]: [number[], number[]] = [[], []];
  for (;;) {
    for (const cursor of cursors) while (Number.isNaN(cursor.shifted[cursor.next])) cursor.next++;
    const time = cursors.reduce((least, { shifted, next }) => Math.min(least, shifted[next] ?? Infinity), Infinity);
    if (time === Infinity) break;
    const due = cursors.filter(({ shifted, next }) => shifted[next] === time);
    mergedLines.push(lines[due[0]!.next]!);
    for (const cursor of due) cursor.rows[cursor.next++] = times.length;
    times.push(time / 1e6);
  }
  return {
    times: Float64Array.from(times),
    lines: mergedLines,
    place(index, values) {
      const placed = new Float64Array(times.length).fill(NaN);
      cursors[index]!.rows.forEach((row, from) => row >= 0 && (placed[row] = values[from]!));
      return placed;
    },
  };
}
