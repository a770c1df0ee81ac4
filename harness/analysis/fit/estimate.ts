// Finds the values of some parameters that make a model's errors least, and says how far each can be trusted.
import { costOf, descend, jacobian, minima, type Minimum, type Point, type Residuals } from './least-squares.ts';
import { shareOf, valueAt, type Parameter } from './parameters.ts';
import { noiseOf, scaled, sizeOf, type Series } from './samples.ts';
import { correlationTime, coverageFactor, spreadOf } from './uncertainty.ts';

export interface Estimate extends Parameter {
  readonly fitted: number;
  /** Half the width of its 95% confidence interval. It is infinite if the recordings do not bound it. */
  readonly uncertainty: number;
  /** Why the value cannot be used as it is. */
  readonly doubt: 'no-effect' | 'confounded' | 'undetermined' | 'at-limit' | undefined;
}

export interface Estimates {
  readonly parameters: readonly Estimate[];
  /** Each group has parameters that the recordings cannot tell apart. */
  readonly confounded: readonly (readonly string[])[];
  readonly converged: boolean;
  /** The errors of these columns follow a pattern, and so are more than noise. */
  readonly patterned: readonly string[];
  /** The parameters move these columns, and yet the model misses much of what they do. */
  readonly missed: readonly string[];
}

const REWEIGHTINGS = 2;
const CORRELATED = 0.95;
/** Errors follow a pattern if this many in a row are worth one. */
const PATTERNED = 5;
/** A model misses a column if its errors are this share of the column's variation: with a pattern, and with none. */
const [MISSED_PATTERN, MISSED] = [0.2, 1.5];
/** Another minimum fits as well if its chi-square is less than this much greater. */
const AS_GOOD = 4;

/** `errorsAt` gives undefined for values with which the model cannot be run. So does this, if it found no others. */
export function estimate(
  parameters: readonly Parameter[],
  series: readonly Series[],
  errorsAt: (values: readonly number[]) => Float64Array | undefined,
): Estimates | undefined {
  const errorsOf = (point: Point) => errorsAt(parameters.map((parameter, axis) => valueAt(parameter, point[axis]!)));
  const inUnitsOf =
    (scales: readonly number[]): Residuals =>
    (point) => {
      const errors = errorsOf(point);
      return errors && scaled(series, errors, scales);
    };
  const found = minima(
    inUnitsOf(series.map(sizeOf)),
    parameters.map((parameter) => shareOf(parameter, parameter.value)),
  );
  if (found.length === 0) return undefined;
  // Each column then counts by its own noise, so neither its unit nor a poor sensor decides the fit.
  const refine = (minimum: Minimum): Minimum => {
    for (let round = 0; round < REWEIGHTINGS && series.length > 1; round++) {
      const errors = errorsOf(minimum.point)!;
      minimum = descend(inUnitsOf(series.map((each) => noiseOf(each, errors))), minimum.point)!;
    }
    return minimum;
  };
  const { point, converged } = refine(found[0]!);

  const errors = errorsOf(point)!;
  const times = series.map(({ from, to }) => correlationTime(errors.subarray(from, to)));
  const residuals = inUnitsOf(series.map((each, index) => noiseOf(each, errors) * Math.sqrt(times[index]!)));
  const centre = residuals(point)!;
  const slopes = jacobian(residuals, point, centre);
  const spread = spreadOf(slopes);
  // A column that no parameter moves says nothing of how well the noise of the others is known.
  const informative = series.map(({ from, to }) => slopes.some((column) => column.subarray(from, to).some(Boolean)));
  const independent = series.reduce(
    (sum, { from, to }, index) => sum + (informative[index] ? (to - from) / times[index]! : 0),
    0,
  );
  const freedom = independent - parameters.length;
  const factor = freedom < 1 ? Infinity : coverageFactor(freedom) * Math.sqrt(independent / freedom);
  const reaches = spread.errors.map((error, axis) => beyondPlateau(residuals, point, centre, axis, error * factor));

  // Two lags in a row can change places. The slopes at one minimum cannot show that, but another minimum does.
  const isApart = (other: Point, axis: number) => Math.abs(other[axis]! - point[axis]!) > 2 * reaches[axis]! + 1e-4;
  const rivals = [...found.slice(1).map((other) => other.point), ...exchanges(parameters, point)]
    .filter((other) => other.some((_, axis) => isApart(other, axis)))
    .map((other) =>
      found.some((minimum) => minimum.point === other) ? refine({ point: other, cost: NaN, converged }).point : other,
    )
    .filter((other) => costOf(residuals(other)) < costOf(centre) + AS_GOOD);
  const widths = parameters.map((parameter, axis) => {
    const value = valueAt(parameter, point[axis]!);
    const slope =
      (valueAt(parameter, point[axis]! * (1 - 1e-6) + 1e-6) - valueAt(parameter, point[axis]! * (1 - 1e-6))) / 1e-6;
    const toRivals = rivals
      .filter((other) => isApart(other, axis))
      .map((other) => Math.abs(valueAt(parameter, other[axis]!) - value));
    return { value, uncertainty: Math.max(slope * reaches[axis]!, ...toRivals), hasRival: toRivals.length > 0 };
  });
  const isLoose = (axis: number) =>
    reaches[axis]! > 0.25 || widths[axis]!.uncertainty > Math.abs(widths[axis]!.value) / 2;
  const groups = groupsOf(
    parameters.length,
    (one, other) =>
      (isLoose(one) && isLoose(other) && Math.abs(spread.correlation(one, other)) >= CORRELATED) ||
      rivals.some((rival) => isApart(rival, one) && isApart(rival, other)),
  );

  const doubtOf = (axis: number): Estimate['doubt'] => {
    if (!slopes[axis]!.some(Boolean)) return 'no-effect';
    if (groups.some((group) => group.includes(axis))) return 'confounded';
    if (point[axis] === 0 || point[axis] === 1) return 'at-limit';
    // A wide range must not make a value look sure. Only one that may be 0, such as a bias, has no size to judge by.
    const { low, high } = parameters[axis]!;
    const isVague = low * high > 0 ? isLoose(axis) : reaches[axis]! > 0.25;
    return isVague || widths[axis]!.hasRival ? 'undetermined' : undefined;
  };
  const columnsWhere = (test: (share: number, isPatterned: boolean, index: number) => boolean) => {
    const found = series.filter((each, index) =>
      test(noiseOf(each, errors) / sizeOf(each), times[index]! > PATTERNED, index),
    );
    return [...new Set(found.map(({ column }) => column.name))];
  };
  return {
    parameters: parameters.map((parameter, axis) => {
      const { value, uncertainty } = widths[axis]!;
      const doubt = doubtOf(axis);
      const isIdle =
        doubt === 'no-effect' &&
        costOf(residuals(point.with(axis, shareOf(parameter, parameter.value)))) <= costOf(centre);
      const fitted = isIdle ? valueAt(parameter, shareOf(parameter, parameter.value)) : value;
      return { ...parameter, fitted: rounded(fitted, doubt ? Infinity : uncertainty), uncertainty, doubt };
    }),
    confounded: groups.map((group) => group.map((axis) => parameters[axis]!.name)),
    converged,
    patterned: columnsWhere((share, isPatterned) => isPatterned && share > 1e-3),
    missed: columnsWhere(
      (share, isPatterned, index) => informative[index]! && share > (isPatterned ? MISSED_PATTERN : MISSED),
    ),
  };
}

/** A delay is rounded to whole cycles, so the values within one cycle fit alike, however steep the slope across them. */
function beyondPlateau(residuals: Residuals, point: Point, centre: Float64Array, axis: number, reach: number): number {
  const isFlat = (share: number) =>
    share >= 0 && share <= 1 && residuals(point.with(axis, share))?.every((value, row) => value === centre[row]);
  let width = Math.max(reach, 1e-9);
  while (isFlat(point[axis]! - width) || isFlat(point[axis]! + width)) width *= 2;
  return width;
}

/** Gives the points at which two parameters have each other's values. */
function exchanges(parameters: readonly Parameter[], point: Point): Point[] {
  const values = parameters.map((parameter, axis) => valueAt(parameter, point[axis]!));
  return parameters.flatMap((one, i) =>
    parameters
      .slice(0, i)
      .map((other, j) => point.with(i, shareOf(one, values[j]!)).with(j, shareOf(other, values[i]!))),
  );
}

/** Gives the sets of two or more that `areLinked` joins, directly or not. */
function groupsOf(count: number, areLinked: (one: number, other: number) => boolean): number[][] {
  let groups: number[][] = [];
  for (let axis = 0; axis < count; axis++) {
    const linked = groups.filter((group) => group.some((other) => areLinked(axis, other)));
    groups = [...groups.filter((group) => !linked.includes(group)), [...linked.flat(), axis]];
  }
  return groups.filter(({ length }) => length > 1);
}

/** Keeps the digits down to the second one of the uncertainty, or six if that is not known. */
function rounded(value: number, uncertainty: number): number {
  const digits = Math.floor(Math.log10(Math.abs(value))) - Math.floor(Math.log10(uncertainty)) + 2;
  return Number(value.toPrecision(Number.isFinite(digits) ? Math.min(12, Math.max(1, digits)) : 6));
}
