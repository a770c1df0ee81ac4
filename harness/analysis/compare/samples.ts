// Gathers the samples of a data link into the table that `goal compare` reads.
import type { Timebase } from '../../core/time.ts';
import { grouped } from '../../core/words.ts';
import { TICKS_PER_SECOND, ticksPerCycle, UnreadablePacket } from '../../formats/wires/chapter10.ts';

const MAX_CELLS = 10_000_000;
const MAX_ROWS = 1_000_000;

/**
 * A sample belongs to the cycle in which it was sent, and a cycle's samples make one row. If a variable has different
 * values within a cycle, each gets a row, so that no spike is lost.
 */
export class SampleTable {
  readonly #headings: readonly string[];
  readonly #cycleTicks: number;
  readonly #cycles = new Map<number, (number | undefined)[][]>();
  #rows = 0;

  constructor(headings: readonly string[], timebase: Timebase) {
    this.#headings = headings;
    this.#cycleTicks = ticksPerCycle(timebase);
  }

  /** Makes sure that the table reaches this time, so that a dropout at either end shows as a gap. */
  reach(ticks: number): void {
    this.#rowsAt(ticks);
  }

  add(ticks: number, column: number, value: number): void {
    const rows = this.#rowsAt(ticks);
    const last = rows.findLastIndex((row) => row[column] !== undefined);
    if (!Object.is(rows[last]?.[column], value)) (rows[last + 1] ??= this.#newRow())[column] = value;
  }

  toCsv(): string {
    const header = ['time (s)', ...this.#headings].map((heading) => `"${heading.replaceAll('"', '""')}"`);
    const lines = [...this.#cycles]
      .sort(([a], [b]) => a - b)
      .flatMap(([cycle, rows]) =>
        rows.map((row) => `${(cycle * this.#cycleTicks) / TICKS_PER_SECOND},${row.join(',')}`),
      );
    return `${[header.join(','), ...lines].join('\n')}\n`;
  }

  #rowsAt(ticks: number): (number | undefined)[][] {
    const cycle = Math.floor(ticks / this.#cycleTicks);
    return this.#cycles.get(cycle) ?? this.#cycles.set(cycle, [this.#newRow()]).get(cycle)!;
  }

  #newRow(): (number | undefined)[] {
    const most = Math.min(MAX_ROWS, Math.floor(MAX_CELLS / this.#headings.length));
    if (++this.#rows > most)
      throw new UnreadablePacket(
        `it has more than ${grouped(most)} rows of ${grouped(this.#headings.length)} variables`,
      );
    return new Array<number | undefined>(this.#headings.length);
  }
}
