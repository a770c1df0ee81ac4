// The meaning of each operator and function of the model language, in plain TypeScript. It is for code that works out a
// value without compiling the plant. test/model/evaluate.test.ts holds it to what the compiled plant computes.
import { calculate, HOST_MATH } from '../core/arithmetic.ts';
import type { Comparison, Element, ModelExpression, ModelFunction, Scalar } from './check/plant.ts';

/** An expression that reads no variable, local or array itself. */
export type Operation = Exclude<ModelExpression, Scalar | Element>;

/** A model compares exactly, unlike a procedure. */
const COMPARISONS: Readonly<Record<Comparison, (a: number, b: number) => boolean>> = {
  '<': (a, b) => a < b,
  '<=': (a, b) => a <= b,
  '=': (a, b) => a === b,
  '!=': (a, b) => a !== b,
  '>=': (a, b) => a >= b,
  '>': (a, b) => a > b,
};

const LOGIC: Readonly<Record<Extract<Operation, { kind: 'logic' }>['operator'], (a: number, b: number) => boolean>> = {
  and: (a, b) => a !== 0 && b !== 0,
  or: (a, b) => a !== 0 || b !== 0,
  same: (a, b) => a === b,
  differs: (a, b) => a !== b,
};

const bitwise = (operate: (a: number, b: number) => number) => (a: number, b: number) =>
  Number.isFinite(a) && Number.isFinite(b) ? operate(a, b) >>> 0 : NaN;

const FUNCTIONS: Readonly<Record<ModelFunction, (...args: number[]) => number>> = {
  ...HOST_MATH,
  CLAMP: (x, low, high) => (x < low ? low : x > high ? high : x),
  BAND: bitwise((a, b) => a & b),
  BOR: bitwise((a, b) => a | b),
  BXOR: bitwise((a, b) => a ^ b),
  ABS: Math.abs,
  SQRT: Math.sqrt,
  MIN: Math.min,
  MAX: Math.max,
  INT: Math.trunc,
  // The seed and the cycle are not known here.
  NOISE: () => NaN,
};

/** The value of an operation, given those of its operands in the order of `operandsOf`. A discrete is 1 or 0. */
export function evaluate(operation: Operation, operands: readonly number[]): number {
  const [first = NaN, second = NaN, third = NaN] = operands;
  switch (operation.kind) {
    case 'number':
      return operation.value;
    case 'state':
      return Number(operation.on);
    case 'negate':
      return -first;
    case 'not':
      return 1 - first;
    case 'arithmetic':
      return calculate(operation.operator, first, second);
    case 'compare':
      return Number(COMPARISONS[operation.operator](first, second));
    case 'logic':
      return Number(LOGIC[operation.operator](first, second));
    case 'switch':
      return first ? second : third;
    case 'call':
      return FUNCTIONS[operation.name](...operands);
    case 'lookup':
      return interpolate(operation.points, first);
    case 'inside':
      return Number(first >= second && first <= third);
    case 'bit':
      // A negative word is read in two's complement.
      return Number(Math.floor(Math.trunc(second) / 2 ** Math.trunc(first)) % 2 !== 0);
  }
}

/** Interpolates linearly between the points, and holds the end values beyond them. */
function interpolate(points: readonly (readonly [number, number])[], x: number): number {
  if (Number.isNaN(x)) return NaN;
  const [before, after] = [points.findLast(([at]) => at <= x), points.find(([at]) => at > x)];
  if (!before || !after) return (before ?? after)?.[1] ?? NaN;
  return before[1] + ((x - before[0]) / (after[0] - before[0])) * (after[1] - before[1]);
}
