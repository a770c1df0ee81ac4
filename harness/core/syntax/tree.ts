// The parts of a syntax tree that GOAL and the model language share.
import type { Location } from '../location.ts';

/** A name in capitals, with single blanks and without its brackets. `at` underlines it as written. */
export interface Name {
  readonly name: string;
  readonly at: Location;
}

/** Offsets into the source text; `end` is past the last character. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

/** `.LT.` and `IS LESS THAN` are both `<`, and so on. */
export type Comparison = '<' | '<=' | '=' | '!=' | '>=' | '>';
export type ArithmeticOperator = '+' | '-' | '*' | '/' | '**';
