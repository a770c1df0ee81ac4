// Measures a condition's margin, which is how far it is from changing.
import type { Condition, Test } from '../../goal/check/condition.ts';
import { limitsOf, subjectOf } from '../../goal/bytecode/survey.ts';
import type { Extreme, Readings } from '../watches.ts';
import { clockRuns, compute, type Locals } from './evaluate.ts';

/** Gives the present margin, as `Extreme` defines it, or undefined if no test of the condition is finite. */
export function marginOf(condition: Condition, locals: Locals, plant: Readings): Extreme | undefined {
  let tests = 0;

  function measure(part: Condition): Extreme | undefined {
    if ('wording' in part) {
      const test = tests++;
      const value = compute(subjectOf(part), locals, plant);
      const limits = limitsOf(part).map((limit) => compute(limit, locals, plant));
      if (!Number.isFinite(value) || !limits.every(Number.isFinite)) return undefined;
      return { margin: distance(part, value, limits, plant), cycle: plant.cycle, test, value };
    }
    if (part.kind === 'not') {
      const inner = measure(part.operand);
      return inner && { ...inner, margin: -inner.margin };
    }
    const margins = part.operands.flatMap((operand) => measure(operand) ?? []);
    const order = part.kind === 'and' ? 1 : -1;
    margins.sort((a, b) => (a.margin === b.margin ? 0 : order * (a.margin - b.margin)));
    if (part.kind !== 'atLeast') return margins[0];
    return margins[part.count - 1] ?? { margin: -Infinity, cycle: plant.cycle, test: tests - 1, value: 0 };
  }

  return measure(condition);
}

function distance(test: Test, value: number, [limit = 0, high = 0]: readonly number[], plant: Readings): number {
  switch (test.kind) {
    case 'state':
      return (value !== 0) === test.on ? Infinity : -Infinity;
    case 'range':
      return Math.min(value - limit, high - value);
    case 'clock':
      return clockRuns(test.clock, plant) ? value - limit : -Infinity;
    case 'order':
      if (test.operator === '=') return -Math.abs(value - limit);
      if (test.operator === '!=') return Math.abs(value - limit);
      return test.operator === '<' || test.operator === '<=' ? limit - value : value - limit;
  }
}
