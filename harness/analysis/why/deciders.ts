import type { Element, ModelExpression, ModelFunction, Scalar } from '../../model/check/plant.ts';
import type { VariableId } from '../../model/check/variable.ts';
import { calculate, HOST_MATH } from '../../core/arithmetic.ts';

/** A value, and the variables that decided it. The value is NaN where it rests on state that no trace shows. */
export interface Decided {
  readonly value: number;
  readonly by: readonly VariableId[];
}

export type Reader = (place: Scalar | Element) => Decided;

export const UNKNOWN: Decided = { value: NaN, by: [] };

export function decidedBy(value: number, parts: readonly Decided[]): Decided {
  return { value, by: [...new Set(parts.flatMap(({ by }) => by))] };
}

/** A state that is worked out from an unknown is unknown too. */
function stateOf(on: boolean, parts: readonly Decided[]): Decided {
  return decidedBy(parts.some(({ value }) => Number.isNaN(value)) ? NaN : Number(on), parts);
}

/** Operands that have `value` settle the result by themselves, as a zero does in a product. */
function dominated(value: number, operands: readonly Decided[]): Decided | undefined {
  const dominant = operands.filter((operand) => operand.value === value);
  return dominant.length > 0 ? decidedBy(value, dominant) : undefined;
}

const COMPARISONS = {
  '<': (a: number, b: number) => a < b,
  '<=': (a: number, b: number) => a <= b,
  '=': (a: number, b: number) => a === b,
  '!=': (a: number, b: number) => a !== b,
  '>=': (a: number, b: number) => a >= b,
  '>': (a: number, b: number) => a > b,
};

const FUNCTIONS: Readonly<Record<ModelFunction, (...args: number[]) => number>> = {
  ...HOST_MATH,
  CLAMP: (x, low, high) => Math.min(Math.max(x, low), high),
  BAND: (a, b) => (a & b) >>> 0,
  BOR: (a, b) => (a | b) >>> 0,
  BXOR: (a, b) => (a ^ b) >>> 0,
  ABS: Math.abs,
  SQRT: Math.sqrt,
  MIN: Math.min,
  MAX: Math.max,
  INT: Math.trunc,
};

/** Evaluates an expression to learn which inputs mattered: not the branch untaken, nor what a zero or an OFF has masked. */
export function decide(expression: ModelExpression, read: Reader): Decided {
  const of = (operand: ModelExpression) => decide(operand, read);
  switch (expression.kind) {
    case 'variable':
    case 'local':
    case 'element':
      return read(expression);
    case 'number':
      return { value: expression.value, by: [] };
    case 'state':
      return { value: Number(expression.on), by: [] };
    case 'negate':
    case 'not': {
      const { value, by } = of(expression.operand);
      return { value: (expression.kind === 'not' ? 1 : 0) - value, by };
    }
    case 'arithmetic': {
      const { operator } = expression;
      const [left, right] = [of(expression.left), of(expression.right)];
      const factors = operator === '*' ? [left, right] : operator === '/' ? [left] : [];
      return dominated(0, factors) ?? decidedBy(calculate(operator, left.value, right.value), [left, right]);
    }
    case 'compare': {
      const [left, right] = [of(expression.left), of(expression.right)];
      return stateOf(COMPARISONS[expression.operator](left.value, right.value), [left, right]);
    }
    case 'logic': {
      const { operator } = expression;
      const both = [of(expression.left), of(expression.right)] as const;
      if (operator === 'and') return dominated(0, both) ?? stateOf(true, both);
      if (operator === 'or') return dominated(1, both) ?? stateOf(false, both);
      return stateOf((both[0].value === both[1].value) === (operator === 'same'), both);
    }
    case 'switch': {
      const test = of(expression.test);
      if (Number.isNaN(test.value)) return decidedBy(NaN, [test, of(expression.on), of(expression.off)]);
      const taken = of(test.value ? expression.on : expression.off);
      return decidedBy(taken.value, [test, taken]);
    }
    case 'call': {
      const args = expression.args.map(of);
      const value = FUNCTIONS[expression.name](...args.map((arg) => arg.value));
      if (expression.name === 'CLAMP')
        return decidedBy(
          value,
          args.filter((arg, index) => index === 0 || arg.value === value),
        );
      // A constant that wins, as in MAX(P, 0), wins because of the others.
      const winner = expression.name === 'MIN' || expression.name === 'MAX' ? dominated(value, args) : undefined;
      return winner?.by.length ? winner : decidedBy(value, args);
    }
    case 'lookup': {
      const x = of(expression.x);
      return { value: interpolate(expression.points, x.value), by: x.by };
    }
    case 'inside': {
      const [x, low, high] = [of(expression.x), of(expression.low), of(expression.high)];
      if (x.value < low.value) return stateOf(false, [x, low]);
      return x.value > high.value ? stateOf(false, [x, high]) : stateOf(true, [x, low, high]);
    }
    case 'bit': {
      const [bit, word] = [of(expression.bit), of(expression.word)];
      return stateOf(Math.floor(word.value / 2 ** Math.trunc(bit.value)) % 2 !== 0, [word, bit]);
    }
  }
}

function interpolate(points: readonly (readonly [number, number])[], x: number): number {
  if (Number.isNaN(x)) return NaN;
  const [before, after] = [points.findLast(([at]) => at <= x), points.find(([at]) => at > x)];
  if (!before || !after) return (before ?? after)?.[1] ?? NaN;
  return before[1] + ((x - before[0]) / (after[0] - before[0])) * (after[1] - before[1]);
}
