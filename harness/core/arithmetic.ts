// The arithmetic and the test of equality that the checker, the executive and the compiled plant must agree on.

export function calculate(operator: '+' | '-' | '*' | '/' | '**', left: number, right: number): number {
  switch (operator) {
    case '+':
      return left + right;
    case '-':
      return left - right;
    case '*':
      return left * right;
    case '/':
      return left / right;
    case '**':
      return left ** right;
  }
}

/** Two numbers that differ by no more than this share of the larger are equal. */
export const EQUAL_SHARE = 1e-9;
/** A relative tolerance is useless at 0, so a number equals 0 if it is no farther from it than this. */
export const EQUAL_TO_ZERO = 1e-12;

/** Every test of equality uses this, so that rounding error decides nothing. */
export function nearlyEqual(a: number, b: number): boolean {
  const allowed = a === 0 || b === 0 ? EQUAL_TO_ZERO : EQUAL_SHARE * Math.max(Math.abs(a), Math.abs(b));
  return Math.abs(a - b) <= allowed;
}

/** The functions of the model language that WebAssembly has no instruction for. */
export const HOST_MATH = {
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
  MOD: (dividend: number, divisor: number) => dividend % divisor,
};
