import type { ArithmeticOperator, Element, ModelExpression, Scalar } from '../../../harness/model/check/plant.ts';

export const ARITHMETIC: Record<ArithmeticOperator, (a: number, b: number) => number> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
  '**': (a, b) => a ** b,
};

const BINARY = {
  '<': (a: number, b: number) => a < b,
  '<=': (a: number, b: number) => a <= b,
  '=': (a: number, b: number) => a === b,
  '!=': (a: number, b: number) => a !== b,
  '>=': (a: number, b: number) => a >= b,
  '>': (a: number, b: number) => a > b,
  and: (a: number, b: number) => a && b,
  or: (a: number, b: number) => a || b,
  same: (a: number, b: number) => a === b,
  differs: (a: number, b: number) => a !== b,
};

export const clamp = (x: number, low: number, high: number) => Math.min(Math.max(x, low), high);

/** What is not finite has no bits. */
const bitwise = (operate: (a: number, b: number) => number) => (a: number, b: number) =>
  Number.isFinite(a) && Number.isFinite(b) ? operate(a, b) >>> 0 : NaN;

const FUNCTIONS: Record<string, (...args: number[]) => number> = {
  CLAMP: clamp,
  BAND: bitwise((a, b) => a & b),
  BOR: bitwise((a, b) => a | b),
  BXOR: bitwise((a, b) => a ^ b),
  MOD: (a, b) => a % b,
  INT: Math.trunc,
  ABS: Math.abs,
  SQRT: Math.sqrt,
  EXP: Math.exp,
  LOG: Math.log,
  LOG10: Math.log10,
  SIN: Math.sin,
  COS: Math.cos,
  TAN: Math.tan,
  ASIN: Math.asin,
  ACOS: Math.acos,
  ATAN: Math.atan,
  ATAN2: Math.atan2,
  MIN: Math.min,
  MAX: Math.max,
};

interface Context {
  read(place: Scalar | Element): number;
  /** Refuses a value that is not finite. */
  finite(value: number): number;
  /** The present sample of a `NOISE`, for a sigma of 1. */
  noise(place: number): number;
}

export function evaluate(expression: ModelExpression, context: Context): number {
  const of = (part: ModelExpression) => evaluate(part, context);
  switch (expression.kind) {
    case 'variable':
    case 'local':
    case 'element':
      return context.read(expression);
    case 'number':
      return expression.value;
    case 'state':
      return Number(expression.on);
    case 'negate':
      return -of(expression.operand);
    case 'not':
      return 1 - of(expression.operand);
    case 'arithmetic':
      return ARITHMETIC[expression.operator](of(expression.left), of(expression.right));
    case 'compare':
    case 'logic':
      return Number(BINARY[expression.operator](of(expression.left), of(expression.right)));
    case 'switch':
      return of(expression.test) ? of(expression.on) : of(expression.off);
    case 'call': {
      const args = expression.args.map(of);
      return expression.name === 'NOISE' ? args[0] * context.noise(args[1]) : FUNCTIONS[expression.name](...args);
    }
    case 'lookup':
      return lookUp(of(expression.x), expression.points);
    case 'inside': {
      const [x, low, high] = [expression.x, expression.low, expression.high].map(of);
      return Number(low <= x && x <= high);
    }
    case 'bit':
      return (context.finite(of(expression.word)) >>> of(expression.bit)) & 1;
  }
}

function lookUp(x: number, points: readonly (readonly [number, number])[]): number {
  if (Number.isNaN(x)) return NaN;
  const above = points.findIndex(([knot]) => knot > x);
  if (above <= 0) return points.at(above)![1];
  const [[x1, y1], [x2, y2]] = [points[above - 1], points[above]];
  return y1 + ((y2 - y1) * (x - x1)) / (x2 - x1);
}
