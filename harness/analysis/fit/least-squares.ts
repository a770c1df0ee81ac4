// Minimises a sum of squares over the unit cube. Each step is one of `ml-levenberg-marquardt`. That library keeps a step
// that made things worse and cannot tell when it has converged, so the choice of damping and the stop are made here.
import { levenbergMarquardt } from 'ml-levenberg-marquardt';

export type Point = readonly number[];
/** Gives the residuals at a point, or undefined if the model cannot be run there. */
export type Residuals = (point: Point) => Float64Array | undefined;

export interface Minimum {
  readonly point: Point;
  /** The sum of the squared residuals. */
  readonly cost: number;
  readonly converged: boolean;
}

/** The widths of a finite difference. A delay moves by whole cycles, so a narrow one may show no effect at all. */
const STEPS = [0.002, 0.02, 0.1];
const MAX_ITERATIONS = 60;
/** It has converged when a step gains less than this share of one residual's mean square. */
const GAIN = 0.01;
/** The damping is a share of the greatest curvature. */
const [LEAST_DAMPING, FIRST_DAMPING, MAX_DAMPING] = [1e-12, 1e-4, 100];
const SCATTERED_PER_PARAMETER = 8;
const FURTHER_STARTS = 2;

export function costOf(residuals: Float64Array | undefined): number {
  return residuals ? dot(residuals, residuals) : Infinity;
}

export function dot(one: Float64Array, other: Float64Array): number {
  return one.reduce((sum, value, index) => sum + value * other[index]!, 0);
}

/** Descends from `start` and from the best of some points spread over the cube. Gives what it found, the least first. */
export function minima(residuals: Residuals, start: Point): Minimum[] {
  const scattered = spread(SCATTERED_PER_PARAMETER * start.length, start.length)
    .map((point) => ({ point, cost: costOf(residuals(point)) }))
    .sort(byCost)
    .slice(0, FURTHER_STARTS);
  return [start, ...scattered.map(({ point }) => point)]
    .flatMap((point) => descend(residuals, point) ?? [])
    .sort(byCost);
}

function byCost(one: { cost: number }, other: { cost: number }): number {
  return one.cost - other.cost || 0;
}

export function descend(residuals: Residuals, start: Point): Minimum | undefined {
  let [point, here] = [start, residuals(start)];
  if (!here) return undefined;
  const data = { x: Array.from(here.keys()), y: new Float64Array(here.length) };
  let damping = FIRST_DAMPING;
  for (let iteration = 0; iteration < MAX_ITERATIONS; iteration++) {
    const [from, centre, cost]: [Point, Float64Array, number] = [point, here, costOf(here)];
    // A parameter that is pressed against an end of its range is left out, so that the others take their true step.
    const slopes = jacobian(residuals, from, centre).map((column, index) => {
      const gradient = dot(column, centre);
      return from[index] === (gradient > 0 ? 0 : 1) ? column.fill(0) : column;
    });
    const curvature = Math.max(...slopes.map((column) => dot(column, column)));
    while (point === from) {
      if (curvature === 0 || damping > MAX_DAMPING) return { point, cost, converged: true };
      let tried: Float64Array | undefined;
      const { parameterValues, parameterError } = levenbergMarquardt(
        data,
        (values) => {
          const at = (tried = values.every((value, index) => value === from[index]) ? centre : residuals(values));
          return (row) => at?.[row] ?? NaN;
        },
        {
          initialValues: [...from],
          minValues: from.map(() => 0),
          maxValues: from.map(() => 1),
          jacobianFunction: () => (row) => slopes.map((column) => column[row]!),
          damping: damping * curvature,
          maxIterations: 1,
          errorTolerance: 0,
        },
      );
      if (tried && parameterError < cost) [point, here] = [parameterValues, tried];
      else damping = Math.max(damping * 10, FIRST_DAMPING / 1000);
    }
    // A small gain under heavy damping may only mean that the step was short.
    const isSettled =
      cost - costOf(here) < (GAIN * cost) / here.length ||
      from.every((value, index) => Math.abs(value - point[index]!) < 1e-9);
    if (isSettled && iteration > 2) return { point, cost: costOf(here), converged: true };
    damping = Math.max(damping / 30, LEAST_DAMPING);
  }
  return { point, cost: costOf(here), converged: false };
}

/** Gives the slope of the residuals along each axis, by differences that stay inside the cube. */
export function jacobian(residuals: Residuals, point: Point, centre: Float64Array): Float64Array[] {
  return point.map((value, axis) => {
    const side = (to: number) => {
      const inside = Math.min(1, Math.max(0, to));
      const there = inside === value ? undefined : residuals(point.with(axis, inside));
      return there ? { at: inside, there } : { at: value, there: centre };
    };
    for (const step of STEPS) {
      const [low, high] = [side(value - step), side(value + step)];
      const slope = high.there.map((residual, row) => (residual - low.there[row]!) / (high.at - low.at) || 0);
      if (slope.some(Boolean)) return slope;
    }
    return new Float64Array(centre.length);
  });
}

/** Spreads points evenly over the cube, by Martin Roberts's additive recurrence. It needs no seed. */
function spread(count: number, dimensions: number): Point[] {
  let ratio = 2;
  for (let round = 0; round < 30; round++) ratio = (1 + ratio) ** (1 / (dimensions + 1));
  return Array.from({ length: count }, (_, index) =>
    Array.from({ length: dimensions }, (_, axis) => (0.5 + (index + 1) / ratio ** (axis + 1)) % 1),
  );
}
