// Reduces a signal to as many points as a plot can show, by keeping the extremes of each column of pixels.
/** A signal has this value from this time until its next point. */
export type Point = readonly [time: number, value: number];

/** The width of a plot's time axis in pixels, which is as many columns as a curve needs. */
export const PLOT_COLUMNS = 746;

interface Column {
  readonly index: number;
  readonly first: Point;
  lowest: Point;
  highest: Point;
  last: Point;
}

/**
 * Decimates a signal as it streams by. Of each column of the picture it keeps the first, the lowest, the highest and
 * the last point, so memory is bounded and a spike of one cycle still shows at its full height.
 */
export class Decimator {
  private readonly columns: Column[] = [];
  private readonly from: number;
  private readonly columnsPerSecond: number;
  private latest: number | undefined;

  constructor(from: number, to: number, columns: number) {
    this.from = from;
    this.columnsPerSecond = to > from ? columns / (to - from) : 0;
  }

  /** Times must not fall. A value from before the start is the value at the start. */
  add(time: number, value: number): void {
    if (value === this.latest || !Number.isFinite(value)) return;
    this.latest = value;
    if (time < this.from) this.columns.length = 0;
    const point: Point = [Math.max(time, this.from), value];
    const index = Math.floor((point[0] - this.from) * this.columnsPerSecond);
    const column = this.columns[this.columns.length - 1];
    if (column?.index !== index) {
      this.columns.push({ index, first: point, lowest: point, highest: point, last: point });
      return;
    }
    if (value < column.lowest[1]) column.lowest = point;
    if (value > column.highest[1]) column.highest = point;
    column.last = point;
  }

  points(): Point[] {
    return this.columns.flatMap(({ first, lowest, highest, last }) => {
      const extremes = lowest[0] <= highest[0] ? [lowest, highest] : [highest, lowest];
      return [...new Set([first, ...extremes, last])];
    });
  }
}
