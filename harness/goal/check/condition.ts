// Defines checked formulas and conditions, in which names and units are resolved.
import type { ArithmeticOperator, Comparison } from '../../model/check/plant.ts';
import type { VariableId } from '../../model/check/variable.ts';

/** Units are settled: every conversion is plain arithmetic in the tree, and a discrete or a state is 1 or 0. */
export type Formula =
  | { readonly kind: 'number'; readonly value: number }
  /** `actual` reads the true value. It is false for a `physical` variable, whose failed value is the truth. */
  | { readonly kind: 'variable'; readonly variable: VariableId; readonly actual: boolean }
  | { readonly kind: 'local'; readonly local: number }
  | { readonly kind: 'builtin'; readonly name: 'CDT' | 'ELAPSED' | 'HOLDING' }
  | { readonly kind: 'negate' | 'abs'; readonly operand: Formula }
  | {
      readonly kind: 'arithmetic';
      readonly operator: ArithmeticOperator;
      readonly left: Formula;
      readonly right: Formula;
    };

/** How a report speaks of one test. */
export interface TestWording {
  /** The whole test, as written, with single blanks: `<LEVEL> .GT. 5 GAL`. */
  readonly text: string;
  /** What is tested, as written: `<LEVEL>`. */
  readonly subject: string;
  /** The unit that both sides have been converted to. */
  readonly unit: string | undefined;
  /** For a state test, the subject's words for ON and OFF. */
  readonly states?: readonly [on: string, off: string];
}

export type Test = { readonly wording: TestWording } & (
  | { readonly kind: 'state'; readonly subject: Formula; readonly on: boolean }
  /** Numbers that are `nearlyEqual` count as equal. */
  | { readonly kind: 'order'; readonly operator: Comparison; readonly subject: Formula; readonly limit: Formula }
  /** `BETWEEN` and `+/-`, inclusive. `IS NOT BETWEEN` is a `not` around it. */
  | { readonly kind: 'range'; readonly subject: Formula; readonly low: Formula; readonly high: Formula }
  /** The clock is running, and has reached `time` (seconds) or passed it. */
  | { readonly kind: 'clock'; readonly clock: 'CDT' | 'ELAPSED'; readonly time: Formula }
);

/** A condition is evaluated from the left, and only until it is decided. */
export type Condition =
  | Test
  | { readonly kind: 'not'; readonly operand: Condition }
  | { readonly kind: 'and' | 'or'; readonly operands: readonly Condition[] }
  | { readonly kind: 'atLeast'; readonly count: number; readonly operands: readonly Condition[] };
