// The numbers of a scenario, one by one, for those who move them: the shrinker and the search.
import type { Range } from '../goal/check/header.ts';
import { clamp, type FailureSpace } from './space.ts';
import type { Scenario } from './trial.ts';

export type Axis =
  | { readonly kind: 'amount' | 'onset' | 'duration'; readonly mode: number; readonly range: Range }
  | { readonly kind: 'value'; readonly index: number; readonly range: Range };

/** Those that have room to move, in a run that lasts until `end`. */
export function axesOf(space: FailureSpace, { faults, values }: Scenario, end = space.horizon): Axis[] {
  const axes = faults.flatMap(({ mode, onset }): Axis[] => [
    { kind: 'amount', mode, range: space.amounts(mode) },
    { kind: 'onset', mode, range: space.onsets(mode, Math.max(end, onset)) },
    { kind: 'duration', mode, range: space.mode(mode).duration ?? { low: 0, high: 0 } },
  ]);
  values.forEach((_, index) => axes.push({ kind: 'value', index, range: space.header.dispersions[index]!.range }));
  return axes.filter(({ range }) => range.low < range.high);
}

/** NaN if the scenario does not have that fault. */
export function valueOn(axis: Axis, { faults, values }: Scenario): number {
  return (
    (axis.kind === 'value' ? values[axis.index] : faults.find(({ mode }) => mode === axis.mode)?.[axis.kind]) ?? NaN
  );
}

export function moved(scenario: Scenario, axis: Axis, value: number): Scenario {
  const { faults, values } = scenario;
  if (axis.kind === 'value') return { faults, values: values.with(axis.index, value) };
  return { faults: faults.map((old) => (old.mode === axis.mode ? { ...old, [axis.kind]: value } : old)), values };
}

export const LEVELS_OF_ROUNDNESS = 8;

/**
 * The values to try in place of `value`, the best first. At level 0 they are the plainest that the axis has; at each
 * level after it they have one more digit. If `value` is among them, it is round enough, and none after it is better.
 */
export function rounder(space: FailureSpace, axis: Axis, value: number, level: number): number[] {
  const { low, high } = axis.range;
  if (level === 0) {
    if (axis.kind === 'value') return [space.nominal[axis.index]!];
    const plainest = clamp(0, axis.range);
    return axis.kind === 'amount' ? [...new Set([plainest, value - low < high - value ? low : high])] : [plainest];
  }
  const step = 10 ** (Math.floor(Math.log10(Math.abs(value) || 1)) + 1 - level);
  const near = [Math.floor, Math.ceil].map((round) => Number((round(value / step) * step).toPrecision(12)));
  if (near.includes(value)) return [value];
  return near.filter((each) => each >= low && each <= high).sort((a, b) => Math.abs(a - value) - Math.abs(b - value));
}
