// Says how well a least-squares minimum fixes each parameter, from the singular values of its Jacobian.
import { Matrix, SingularValueDecomposition } from 'ml-matrix';
import { dot } from './least-squares.ts';

export interface Spread {
  /** The standard error of each parameter. It is infinite if the data does not bound it. */
  readonly errors: readonly number[];
  /** The correlation of two parameters' errors. It is 1 in size if a change of one can be undone by the other. */
  readonly correlation: (one: number, other: number) => number;
}

/** A combination of parameters that has less than this share of their separate effects is lost in the differencing. */
const NO_EFFECT = 1e-3;
/** A parameter takes part in such a combination if it has this much of it. */
const PART = 1e-3;

/** `slopes` has a column for each parameter, and is in units of the noise. */
export function spreadOf(slopes: readonly Float64Array[]): Spread {
  const sizes = slopes.map((column) => Math.sqrt(dot(column, column)));
  const cosines = slopes.map((one, i) => slopes.map((other, j) => dot(one, other) / (sizes[i]! * sizes[j]!) || 0));
  const { diagonal: squares, rightSingularVectors: directions } = new SingularValueDecomposition(new Matrix(cosines));
  const sum = (i: number, j: number, weigh: (square: number) => number) =>
    squares.reduce((total, square, k) => total + directions.get(i, k) * directions.get(j, k) * weigh(square), 0);
  const lost = (i: number, j: number) => sum(i, j, (square) => Number(square < NO_EFFECT ** 2));
  const covariance = (i: number, j: number) => sum(i, j, (square) => (square < NO_EFFECT ** 2 ? 0 : 1 / square));
  const isLost = (i: number) => lost(i, i) > PART;
  return {
    errors: sizes.map((size, i) => (isLost(i) ? Infinity : Math.sqrt(covariance(i, i)) / size)),
    correlation(i, j) {
      if (isLost(i) || isLost(j))
        return isLost(i) && isLost(j) && Math.abs(lost(i, j)) > PART ? Math.sign(lost(i, j)) : 0;
      return covariance(i, j) / Math.sqrt(covariance(i, i) * covariance(j, j));
    },
  };
}

/**
 * Gives how many residuals in a row are worth one independent sample: their integrated autocorrelation time, summed
 * until the correlation dies. Filtered noise and a wrong model both raise it, and would otherwise make a fit look sure.
 */
export function correlationTime(residuals: Float64Array): number {
  const total = dot(residuals, residuals);
  let time = 1;
  for (let lag = 1; lag < residuals.length / 2; lag++) {
    const correlation = dot(residuals.subarray(lag), residuals) / total;
    if (!(correlation > 1 / Math.sqrt(residuals.length))) break;
    time += 2 * correlation;
  }
  return time;
}

/** The 97.5th percentile of Student's t, which is within 2% of this series from two degrees of freedom up. */
export function coverageFactor(freedom: number): number {
  return freedom < 2 ? 12.71 : 1.96 + 2.372 / freedom + 2.823 / freedom ** 2 + 2.556 / freedom ** 3;
}
