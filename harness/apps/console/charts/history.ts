// Keeps the page's copy of the server's history of the charted variables, and asks only for what it lacks.
import type { CountStretch, History, Series } from '../../live/protocol.ts';

/** Past this many points the copy is dropped, since the server's is thinned and so is shorter. */
const MAX_POINTS = 12_000;

export class ChartHistory {
  time = 0;
  count: readonly CountStretch[] = [];
  #series = new Map<string, Series>();

  /** The time from which the server must be asked, for a chart that starts at `start`. */
  neededFrom(start: number): number {
    const isUsable =
      this.#series.size > 0 && [...this.#series.values()].every(({ times }) => times.length < MAX_POINTS);
    return isUsable ? Math.max(start, this.time) : start;
  }

  /** Takes the server's answer, and forgets what a chart that starts at `start` does not show. */
  take({ time, count, series }: History, start: number): void {
    this.time = time;
    this.count = count;
    for (const [name, fresh] of Object.entries(series)) {
      const { times, values } = this.#series.get(name) ?? { times: [], values: [] };
      const end = times.findLastIndex((earlier) => earlier < fresh.times[0]!) + 1;
      const first =
        fresh.times[0]! <= start
          ? end
          : Math.max(
              0,
              times.findLastIndex((earlier) => earlier <= start),
            );
      this.#series.set(name, {
        times: [...times.slice(first, end), ...fresh.times],
        values: [...values.slice(first, end), ...fresh.values],
      });
    }
  }

  /** Gives the times and the values, with the latest value carried on to the present. */
  table(name: string): [number[], number[]] {
    const { times = [], values = [] } = this.#series.get(name) ?? {};
    const isBehind = times.length > 0 && times.at(-1)! < this.time;
    return isBehind
      ? [
          [...times, this.time],
          [...values, values.at(-1)!],
        ]
      : [[...times], [...values]];
  }
}
