// Stores the samples of the charted variables, and thins out the older ones.

const MAX_SAMPLES = 6000;

export class History {
  times: number[] = [];
  readonly columns = new Map<string, (number | null)[]>();

  add(name: string): void {
    this.columns.set(
      name,
      this.times.map(() => null),
    );
  }

  /**
   * A time that is not after the latest means a rewind, or newer values for the same cycle. The samples that it
   * replaces are dropped.
   */
  sample(time: number, valueOf: (name: string) => number | null): void {
    const kept = this.times.findLastIndex((earlier) => earlier < time) + 1;
    this.times.splice(kept, Infinity, time);
    for (const [name, column] of this.columns) column.splice(kept, Infinity, valueOf(name));
    if (this.times.length <= MAX_SAMPLES) return;
    const stays = (_: unknown, at: number) => at % 2 === 0 || at > MAX_SAMPLES / 2;
    this.times = this.times.filter(stays);
    for (const [name, column] of this.columns) this.columns.set(name, column.filter(stays));
  }
}
