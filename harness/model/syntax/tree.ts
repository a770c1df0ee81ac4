// The syntax tree of a model file.
import type { Diagnostic } from '../../core/diagnostic.ts';
import type { FailureKind } from '../../core/failures.ts';
import type { Location } from '../../core/location.ts';
import type { ArithmeticOperator, Comparison, Name } from '../../core/syntax/tree.ts';

export type { Name } from '../../core/syntax/tree.ts';

/** A `*.model` file, as plain data. A statement that did not parse is left out, and marks what holds it as `broken`. */
export interface ModelFile {
  readonly file: string;
  /** Missing only in a broken file, or in one with no statements at all. */
  readonly databank?: Name;
  /** In seconds, as stated; its range is not checked. */
  readonly cycle?: { readonly value: number; readonly at: Location };
  readonly systems: readonly System[];
  /** There was a syntax error somewhere in the file: its plant must not run. */
  readonly broken: boolean;
  readonly diagnostics: readonly Diagnostic[];
}

/** A parameter of a template. */
export interface Parameter extends Name {
  /** The unit that its argument must be in. */
  readonly unit?: string;
}

/** All from `:SYS` to `:SYSEND`. */
export interface System extends Name {
  /** Present, even if empty, for a template. */
  readonly parameters?: readonly Parameter[];
  readonly inits: readonly Init[];
  readonly copies: readonly Copy[];
  readonly arrays: readonly Dim[];
  readonly failures: readonly Fail[];
  /** In a tree from the cache, each reading of this may unpack them again. */
  readonly segments: readonly Segment[];
  /** How many segments and statements it has. */
  readonly bodySize: number;
  /** A declaration or a statement of it was lost, so a name or label that seems to be missing may not be. */
  readonly broken: boolean;
}

/** `:INIT C name /value/ unit;` */
export interface Init extends Name {
  readonly type: 'C' | 'D';
  /** A number or a name (`ON`, a state word, a parameter), perhaps negated. */
  readonly value: Expression;
  /** The unit or the states after the value, as typed: `PSIA`, `GAL/MIN`, `OPEN/CLOSED`. */
  readonly words?: Name;
}

/** `:SUBSYS system AS copy (args);` */
export interface Copy {
  readonly system: Name;
  readonly copy: Name;
  readonly args: readonly Expression[];
  readonly at: Location;
}

/** `:DIM .A(n, m);` The name has its dot. There are one or two bounds. */
export interface Dim extends Name {
  readonly bounds: readonly Expression[];
}

/** `low THRU high`, or one value. */
export interface Bounds {
  readonly low: Expression;
  readonly high?: Expression;
}

/** `:FAIL A, B "words" TO low THRU high FOR low THRU high RATE r PER HOUR;` */
export interface Fail {
  readonly targets: readonly Reference[];
  readonly words: string;
  readonly failure: FailureKind;
  /** `TO ANY` has the name `ANY` as its `low`. */
  readonly amount?: Bounds;
  readonly duration?: Bounds;
  readonly perHour?: Expression;
  readonly at: Location;
}

/** A DMOD is one segment here, with all its statements. What each kind may hold is not checked. */
export interface Segment {
  readonly kind: 'BMOD' | 'CMOD' | 'DMOD';
  readonly name?: Name;
  /** Only a CMOD has one. */
  readonly period?: Expression;
  /** The `step` of `(T, step)`. */
  readonly step?: Expression;
  readonly oncePerCycle: boolean;
  readonly statements: readonly Statement[];
  readonly at: Location;
}

/** A variable, `COPY:NAME`, a parameter, an `XX` local, or `ON`, `OFF`, `IN` or `OUT`: no word is reserved. */
export interface Reference extends Name {
  readonly kind: 'name';
}

/** `.A(i, j)`. The name has its dot. The indices are not counted. */
export interface Element extends Name {
  readonly kind: 'element';
  readonly indices: readonly Expression[];
}

/** An operator as it is written. Whether `+` adds or means "or" is for the checker to settle. */
export type BinaryOperator = ArithmeticOperator | '&' | Comparison;

/** An expression whose names and types are not checked yet. */
export type Expression =
  | Reference
  | Element
  /** Finite, and never negative: `-1` is a `negate`. */
  | { readonly kind: 'number'; readonly value: number; readonly at: Location }
  | { readonly kind: 'negate'; readonly operand: Expression; readonly at: Location }
  /** `at` is the operator. Parentheses leave no node. */
  | {
      readonly kind: 'binary';
      readonly operator: BinaryOperator;
      readonly left: Expression;
      readonly right: Expression;
      readonly at: Location;
    }
  /** Any name before parentheses: the checker knows the functions. */
  | (Name & { readonly kind: 'function'; readonly args: readonly Expression[] });

/** An argument of a routine. */
export type Argument =
  | Expression
  /** A whole array, `.A`. */
  | (Name & { readonly kind: 'array' })
  /** `DELTA=d`. */
  | (Name & { readonly kind: 'keyword'; readonly value: Expression })
  /** `(on, off)`. */
  | { readonly kind: 'delays'; readonly on: Expression; readonly off: Expression; readonly at: Location };

/** `at` is the statement's first word. */
export type Statement = { readonly at: Location } & (
  | { readonly kind: 'assign'; readonly target: Reference | Element; readonly value: Expression }
  | {
      readonly kind: 'relay';
      readonly target: Reference;
      readonly onDelay: Expression;
      readonly offDelay: Expression;
      readonly value: Expression;
    }
  /** `[CALL] NAME(args)`, `DECODE` too, with any name and any arguments: the checker knows the routines. */
  | { readonly kind: 'call'; readonly routine: Name; readonly args: readonly Argument[] }
  | { readonly kind: 'dif'; readonly test: Expression; readonly then: Statement }
  /** `GO TO n` and `n CONTINUE`. */
  | { readonly kind: 'jump' | 'label'; readonly label: number }
);
