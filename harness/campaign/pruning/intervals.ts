// Evaluates formulas and conditions over ranges of values. Rounding is monotonic, so an operation on the ends of its
// operands' ranges bounds every result that the simulation could compute from values within them.
import { nearlyEqual } from '../../core/arithmetic.ts';
import type { Condition, Formula, Test } from '../../goal/check/condition.ts';
import type { ArithmeticOperator, Comparison } from '../../model/check/plant.ts';
import { quorumOf } from '../../plant/conditions/evaluate.ts';

/** A truth or a discrete lies between 0 and 1. Both ends are NaN if the value may not be finite. */
export type Interval = readonly [low: number, high: number];

export const [FALSE, TRUE, EITHER, BROKEN] = [
  [0, 0],
  [1, 1],
  [0, 1],
  [NaN, NaN],
] as const satisfies Interval[];

/** No failure may show a larger number than this, so that arithmetic on any value stays finite. */
export const ANY_VALUE: Interval = [-1e30, 1e30];

export const isBroken = ([low, high]: Interval): boolean => !(Number.isFinite(low) && Number.isFinite(high));

export const isExactly = ([low, high]: Interval, value: number): boolean => low === value && high === value;

export const hull = (a: Interval, b: Interval): Interval => [Math.min(a[0], b[0]), Math.max(a[1], b[1])];

export const negate = ([low, high]: Interval): Interval => [-high, -low];

export const not = ([low, high]: Interval): Interval => [1 - high, 1 - low];

export const least = (a: Interval, b: Interval): Interval => [Math.min(a[0], b[0]), Math.min(a[1], b[1])];

export const greatest = (a: Interval, b: Interval): Interval => [Math.max(a[0], b[0]), Math.max(a[1], b[1])];

export function abs(range: Interval): Interval {
  return greatest(greatest(range, negate(range)), FALSE);
}

export function calculate(operator: ArithmeticOperator, a: Interval, b: Interval): Interval {
  const around = (...corners: number[]): Interval => [Math.min(...corners), Math.max(...corners)];
  if (isBroken(a) || isBroken(b)) return BROKEN;
  switch (operator) {
    case '+':
      return [a[0] + b[0], a[1] + b[1]];
    case '-':
      return [a[0] - b[1], a[1] - b[0]];
    case '*':
      return around(a[0] * b[0], a[0] * b[1], a[1] * b[0], a[1] * b[1]);
    case '/':
      return b[0] <= 0 && b[1] >= 0 ? BROKEN : around(a[0] / b[0], a[0] / b[1], a[1] / b[0], a[1] / b[1]);
    case '**':
      return BROKEN;
  }
}

/** For each comparison, whether it is true of a number below the other, of an equal one, and of one above. */
const TRUTHS: Readonly<Record<Comparison, readonly [number, number, number]>> = {
  '<': [1, 0, 0],
  '<=': [1, 1, 0],
  '=': [0, 1, 0],
  '!=': [1, 0, 1],
  '>=': [0, 1, 1],
  '>': [0, 0, 1],
};

/** `areEqual` says when two numbers count as equal. It may allow for rounding, as GOAL does. */
export function compare(operator: Comparison, a: Interval, b: Interval, areEqual = nearlyEqual): Interval {
  if (isBroken(a) || isBroken(b)) return BROKEN;
  const side = (x: number, y: number) => (areEqual(x, y) ? 1 : x < y ? 0 : 2);
  let [from, to] = [side(a[0], b[1]), side(a[1], b[0])];
  // The allowance is wider at zero, so a range that holds zero may be equal where its ends are not.
  if ((holdsZero(a) && b.some((end) => areEqual(0, end))) || (holdsZero(b) && a.some((end) => areEqual(0, end))))
    [from, to] = [Math.min(from, 1), Math.max(to, 1)];
  if (a[0] < a[1] || b[0] < b[1]) {
    // For the same reason, ends that are equal only because one is zero say nothing of the numbers beside them.
    if (from === 1 && a[0] < b[1]) from = 0;
    if (to === 1 && a[1] > b[0]) to = 2;
  }
  const truths = TRUTHS[operator].slice(from, to + 1);
  return [Math.min(...truths), Math.max(...truths)];
}

const holdsZero = ([low, high]: Interval) => low <= 0 && high >= 0;

/** The ranges of all that a condition can read. */
export interface Ranges {
  read(leaf: Extract<Formula, { kind: 'variable' | 'builtin' }>): Interval;
  readonly isCounting: boolean;
}

/** Gives `BROKEN` if any part may be so, even one that would not be read. */
export function truthOf(condition: Condition, locals: readonly number[], ranges: Ranges): Interval {
  if ('wording' in condition) return truthOfTest(condition, (formula) => rangeOf(formula, locals, ranges), ranges);
  if (condition.kind === 'not') return not(truthOf(condition.operand, locals, ranges));
  let [surely, maybe] = [0, 0];
  for (const operand of condition.operands) {
    const [low, high] = truthOf(operand, locals, ranges);
    [surely, maybe] = [surely + low, maybe + high];
  }
  const needed = quorumOf(condition);
  return Number.isNaN(surely + maybe) ? BROKEN : [Number(surely >= needed), Number(maybe >= needed)];
}

function truthOfTest(test: Test, of: (formula: Formula) => Interval, { isCounting }: Ranges): Interval {
  switch (test.kind) {
    case 'state': {
      const isOn = compare('!=', of(test.subject), FALSE, (a, b) => a === b);
      return test.on ? isOn : not(isOn);
    }
    case 'order':
      return compare(test.operator, of(test.subject), of(test.limit));
    case 'range': {
      const [value, low, high] = [of(test.subject), of(test.low), of(test.high)];
      if (!isExactly(compare('>', low, high), 0)) return BROKEN;
      return least(compare('>=', value, low), compare('<=', value, high));
    }
    case 'clock': {
      const hasCome = compare('>=', of({ kind: 'builtin', name: test.clock }), of(test.time));
      return least(hasCome, test.clock === 'ELAPSED' || isCounting ? TRUE : FALSE);
    }
  }
}

function rangeOf(formula: Formula, locals: readonly number[], ranges: Ranges): Interval {
  switch (formula.kind) {
    case 'number':
      return [formula.value, formula.value];
    case 'local':
      return [locals[formula.local]!, locals[formula.local]!];
    case 'variable':
    case 'builtin':
      return ranges.read(formula);
    case 'negate':
      return negate(rangeOf(formula.operand, locals, ranges));
    case 'abs':
      return abs(rangeOf(formula.operand, locals, ranges));
    case 'arithmetic':
      return calculate(formula.operator, rangeOf(formula.left, locals, ranges), rangeOf(formula.right, locals, ranges));
  }
}
