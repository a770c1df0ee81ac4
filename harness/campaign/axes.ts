// Treats each number of a scenario as an axis, so that the shrinker and the search can change one number at a time.
import type { Range } from '../goal/check/header.ts';
import { clamp, type FailureSpace } from './space.ts';
import type { Scenario } from './trial.ts';

/** One number of a scenario: a fault's amount, onset or duration, or the value of a `MAY VARY`. */
export type Axis =
  | { readonly kind: 'amount' | 'onset' | 'duration'; readonly mode: number; readonly range: Range }
  | { readonly kind: 'value'; readonly index: number; readonly range: Range };

/** Lists the axes whose range holds more than one value, in a run that lasts until `end`. */
export function axesOf(space: FailureSpace, { faults, values }: Scenario, end = space.horizon): Axis[] {
  const axes = faults.flatMap(({ mode, onset }): Axis[] => [
    { kind: 'amount', mode, range: space.amounts(mode) },
    { kind: 'onset', mode, range: space.onsets(mode, Math.max(end, onset)) },
    { kind: 'duration', mode, range: space.mode(mode).duration ?? { low: 0, high: 0 } },
  ]);
  if (values.length > 0)
    space.header.dispersions.forEach(({ range }, index) => axes.push({ kind: 'value', index, range }));
  return axes.filter(({ range }) => range.low < range.high);
}

/** Gives the scenario's number on an axis, or NaN if the scenario does not have that fault. */
export function valueOn(axis: Axis, { faults, values }: Scenario): number {
  return (
    (axis.kind === 'value' ? values[axis.index] : faults.find(({ mode }) => mode === axis.mode)?.[axis.kind]) ?? NaN
  );
}

/** Copies a scenario with another value on one axis. */
export function moved(scenario: Scenario, axis: Axis, value: number): Scenario {
  const { faults, values } = scenario;
  if (axis.kind === 'value') return { faults, values: values.with(axis.index, value) };
  return { faults: faults.map((old) => (old.mode === axis.mode ? { ...old, [axis.kind]: value } : old)), values };
}

export const LEVELS_OF_ROUNDNESS = 8;

/**
 * Lists rounder values to try in place of `value`, the best first. Level 0 gives the simplest values of the axis, and
 * each later level allows one more digit. If `value` itself is listed, it is already round enough.
 */
export function rounder(space: FailureSpace, axis: Axis, value: number, level: number): number[] {
  const { low, high } = axis.range;
  if (level === 0) {
    if (axis.kind === 'value') return [space.nominal[axis.index]!];
    const simplest = clamp(0, axis.range);
    return axis.kind === 'amount' ? [...new Set([simplest, value - low < high - value ? low : high])] : [simplest];
  }
  const step = 10 ** (Math.floor(Math.log10(Math.abs(value) || 1)) + 1 - level);
  const near = [Math.floor, Math.ceil].map((round) => Number((round(value / step) * step).toPrecision(12)));
  if (near.includes(value)) return [value];
  return near.filter((each) => each >= low && each <= high).sort((a, b) => Math.abs(a - value) - Math.abs(b - value));
}
