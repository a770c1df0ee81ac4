// The checked plant, which is what the checker makes and what the compiler and the analyses read.
import type { Location } from '../../core/location.ts';
import type { PlantNames, ValueType, VariableId } from './variable.ts';

/** A plant whose names and types are right, with every template expanded. It is plain data. */
export interface CheckedPlant extends PlantNames {
  readonly arrays: readonly PlantArray[];
  /** In the order of the queue: by level, then by the name of the system or copy, then by place. */
  readonly segments: readonly Segment[];
}

/** An array of one system or copy. */
export interface PlantArray {
  /** `.A`, as written. Each system or copy has arrays of its own. */
  readonly name: string;
  readonly rows: number;
  /** 1 for an array of one dimension. */
  readonly columns: number;
}

/** Each statement of a DMOD is a segment of its own. */
export interface Segment {
  readonly kind: 'BMOD' | 'CMOD' | 'DMOD';
  /** It stands for an FMU, so it has inputs and outputs but no statements, and is not compiled. */
  readonly isFmu?: true;
  readonly name: string | undefined;
  /** The system or copy, such as `OUTER:INNER`. */
  readonly system: string;
  readonly at: Location;
  /** A CMOD's `T` in seconds, if it states one. */
  readonly period: number | undefined;
  /** It states a `step`, so its `T` is rounded down to whole cycles, at least one, with no error or warning. */
  readonly fitsCycle?: true;
  /** It calls `NOISE`. */
  readonly hasNoise?: true;
  readonly oncePerCycle: boolean;
  /** The `XX` names, by index. */
  readonly locals: readonly { readonly name: string; readonly type: ValueType }[];
  readonly statements: readonly ModelStatement[];
  /** The variables that it reads, and the `X` of its `INTGRL` and `UPDATE` calls, each once. */
  readonly inputs: readonly VariableId[];
  /** The variables that it may assign, at once or later, each once. */
  readonly outputs: readonly VariableId[];
  readonly level: number;
  /** All the segments of one feedback loop have the same number here. It is undefined for a segment in no loop. */
  readonly loop: number | undefined;
}

/** A variable, or a local of the segment. */
export type Scalar =
  { readonly kind: 'variable'; readonly variable: VariableId } | { readonly kind: 'local'; readonly local: number };

/** One element of an array. */
export interface Element {
  readonly kind: 'element';
  /** An index into the plant's `arrays`. */
  readonly array: number;
  readonly indices: readonly ModelExpression[];
}

/** An operator of two numbers. */
export type ArithmeticOperator = '+' | '-' | '*' | '/' | '**';
/** A comparison of two numbers. */
export type Comparison = '<' | '<=' | '=' | '!=' | '>=' | '>';

/** A function of numbers. `LFS` and `LOOKUP` are expressions of their own. */
export type ModelFunction =
  | 'CLAMP'
  | 'BAND'
  | 'BOR'
  | 'BXOR'
  | 'ABS'
  | 'SQRT'
  | 'EXP'
  | 'LOG'
  | 'LOG10'
  | 'SIN'
  | 'COS'
  | 'TAN'
  | 'ASIN'
  | 'ACOS'
  | 'ATAN'
  | 'ATAN2'
  | 'MIN'
  | 'MAX'
  | 'MOD'
  | 'INT'
  /** Its second argument is the number of its place, which the checker adds. */
  | 'NOISE';

/** Types are settled: `number` is continuous and `state` discrete, and no operator serves both. */
export type ModelExpression =
  | Scalar
  | Element
  | { readonly kind: 'number'; readonly value: number }
  | { readonly kind: 'state'; readonly on: boolean }
  | { readonly kind: 'negate' | 'not'; readonly operand: ModelExpression }
  | {
      readonly kind: 'arithmetic';
      readonly operator: ArithmeticOperator;
      readonly left: ModelExpression;
      readonly right: ModelExpression;
    }
  | {
      readonly kind: 'compare';
      readonly operator: Comparison;
      readonly left: ModelExpression;
      readonly right: ModelExpression;
    }
  /** On discretes; `same` and `differs` are `.EQ.` and `.NE.`. */
  | {
      readonly kind: 'logic';
      readonly operator: 'and' | 'or' | 'same' | 'differs';
      readonly left: ModelExpression;
      readonly right: ModelExpression;
    }
  /** `LFS`. Both branches have one type, either one. */
  | {
      readonly kind: 'switch';
      readonly test: ModelExpression;
      readonly on: ModelExpression;
      readonly off: ModelExpression;
    }
  | { readonly kind: 'call'; readonly name: ModelFunction; readonly args: readonly ModelExpression[] }
  | {
      readonly kind: 'lookup';
      readonly x: ModelExpression;
      readonly points: readonly (readonly [x: number, y: number])[];
    }
  /** `DLM`'s test, with the limits counting as in. `OUT` is a `not` around it. */
  | {
      readonly kind: 'inside';
      readonly x: ModelExpression;
      readonly low: ModelExpression;
      readonly high: ModelExpression;
    }
  /** `DECODE`'s bit, a discrete. For a continuous target it stands in a `switch` of 1 and 0. */
  | { readonly kind: 'bit'; readonly bit: ModelExpression; readonly word: ModelExpression };

/**
 * Times are in seconds. `DLM` and `DECODE` have become `assign` or `relay`; a relay with both delays 0 is an `assign`.
 */
export type ModelStatement = { readonly at: Location } & (
  | { readonly kind: 'assign'; readonly target: Scalar | Element; readonly value: ModelExpression }
  | {
      readonly kind: 'relay';
      readonly target: Scalar;
      readonly value: ModelExpression;
      readonly onDelay: number;
      readonly offDelay: number;
    }
  | {
      readonly kind: 'integrate';
      readonly target: Scalar;
      readonly rate: ModelExpression;
      readonly delta: ModelExpression | undefined;
      readonly low: ModelExpression | undefined;
      readonly high: ModelExpression | undefined;
    }
  | {
      readonly kind: 'update';
      readonly target: Scalar;
      readonly value: ModelExpression;
      readonly tolerance: ModelExpression;
    }
  /** The value may be of either type; the taps have the same. */
  | {
      readonly kind: 'propagate';
      readonly value: ModelExpression;
      readonly taps: readonly { readonly target: Scalar; readonly delay: number }[];
    }
  | { readonly kind: 'sort'; readonly order: number; readonly values: number; readonly count: number }
  /** The checker has made sure that the arrays are large enough for `nodes`. */
  | {
      readonly kind: 'flow';
      readonly nodes: number;
      readonly unknowns: number;
      readonly conductances: number;
      readonly heads: number;
      readonly pressures: number;
      readonly flows: number;
    }
  | { readonly kind: 'if'; readonly test: ModelExpression; readonly then: ModelStatement }
  | { readonly kind: 'jump' | 'label'; readonly label: number }
);

/** The statements of one kind. */
export type StatementOf<Kind extends ModelStatement['kind']> = Extract<ModelStatement, { kind: Kind }>;
