// Lays the errors of all the fitted columns end to end, as the one vector that least squares works on.
import type { Column } from '../compare/columns.ts';
import { dot } from './least-squares.ts';

/** The samples of one column of one recording. */
export interface Series {
  readonly column: Column;
  /** Its place in the vector. */
  readonly from: number;
  readonly to: number;
  readonly rows: Uint32Array;
}

/** A longer column is averaged in this many blocks, which keeps what all its samples say and bounds the algebra. */
const MAX_POINTS = 5000;
/** An error below this share of a column's own size is rounding, and is no reason to trust it over the others. */
const ROUNDING = 1e-9;

export function seriesOf(columns: readonly Column[]): Series[] {
  let to = 0;
  return columns.map((column) => {
    const rows = Uint32Array.from(column.values.keys()).filter((row) => !Number.isNaN(column.values[row]));
    const from = to;
    to += Math.min(rows.length, MAX_POINTS);
    return { column, from, to, rows };
  });
}

/** `simulated` has the model's value in each row, for each series. */
export function errorsOf(all: readonly Series[], simulated: readonly Float64Array[]): Float64Array {
  const errors = new Float64Array(all.at(-1)!.to);
  all.forEach(({ column, from, to, rows }, index) => {
    const [model, size] = [simulated[index]!, rows.length / (to - from)];
    for (let point = from, sample = 0; point < to; point++) {
      const [start, end] = [sample, Math.round((point - from + 1) * size)];
      for (; sample < end; sample++) errors[point]! += model[rows[sample]!]! - column.values[rows[sample]!]!;
      errors[point]! /= end - start;
    }
  });
  return errors;
}

/** The root mean square of a column's values about their mean or, if it is steady, about 0. */
export function sizeOf({ column: { values }, rows }: Series): number {
  const mean = rows.reduce((sum, row) => sum + values[row]!, 0) / rows.length;
  const spread = Math.sqrt(rows.reduce((sum, row) => sum + (values[row]! - mean) ** 2, 0) / rows.length);
  return spread > ROUNDING * Math.abs(mean) ? spread : Math.abs(mean) || 1;
}

/** Takes what is left of a column's errors for its noise. */
export function noiseOf(series: Series, errors: Float64Array): number {
  const own = errors.subarray(series.from, series.to);
  return Math.max(Math.sqrt(dot(own, own) / own.length), ROUNDING * sizeOf(series));
}

/** Divides the errors of each series by its scale. */
export function scaled(all: readonly Series[], errors: Float64Array, scales: readonly number[]): Float64Array {
  const result = errors.slice();
  all.forEach(({ from, to }, index) => {
    for (let point = from; point < to; point++) result[point]! /= scales[index]!;
  });
  return result;
}
