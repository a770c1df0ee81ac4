// The intermediate representation (IR) of a segment. It names no variable and holds none of the model's constants: a
// variable is a numbered cell, and a constant a numbered operand. So segments that differ only in those have equal IR.
// It is plain JSON, so that it can be cached and compared as text.
import type { ArithmeticOperator, Comparison, ModelFunction } from '../check/plant.ts';

/** The number of an operand: a constant that is kept outside the IR. */
export type Operand = number;

/** A byte offset into the state that a segment keeps from one run to the next. That state is all 0 at first. */
export type StateOffset = number;

/**
 * A `number` is a double and a `count` an integer. A `timer` or a `line` counts from the segment's first. An `array`,
 * an `element`, a `table` or a `flow` counts from the section's first.
 */
export type OperandKind = 'number' | 'count' | 'timer' | 'line' | 'array' | 'element' | 'table' | 'flow';

/** A variable's index among the segment's inputs or, as its complement, among the segment's outputs. */
export type Port = number;

/** What a segment's IR says besides its steps. */
export interface SegmentHeader {
  readonly kind: 'BMOD' | 'CMOD' | 'DMOD';
  readonly oncePerCycle: boolean;
  /**
   * Where it keeps the cycles of its last run and its next. A segment that only runs when an input changes has none.
   */
  readonly clock: StateOffset | undefined;
  /** A CMOD's `T`, in cycles and in seconds. */
  readonly period: { readonly cycles: Operand; readonly seconds: Operand } | undefined;
  readonly operands: readonly OperandKind[];
  readonly stateSize: number;
  readonly cells: readonly Cell[];
  /** One for each of the segment's outputs. */
  readonly outputs: readonly OutputState[];
  readonly timers: readonly Timer[];
  /** The `UPDATE` steps, which must know whether an input changed and which can make the segment due. */
  readonly updates: readonly Pick<Update, 'active' | 'allowed'>[];
}

/** One run of a segment takes the steps of its prologue, its statements and its epilogue, in that order. */
export interface SegmentIR extends SegmentHeader {
  /** Each step belongs to a statement, which is blamed if the step traps. */
  readonly prologue: readonly { readonly statement: number; readonly step: Step }[];
  /** One step for each statement of the source. */
  readonly statements: readonly Step[];
  /** These steps cannot trap. */
  readonly epilogue: readonly Step[];
  /** The cells that the prologue advances with time. */
  readonly integrals: readonly number[];
}

/** A variable, an `XX` local or a temporary value, as one segment uses it. */
export interface Cell {
  readonly discrete: boolean;
  /** The variable that it stands for, if it is one. */
  readonly port: Port | undefined;
  /** Where it is kept, if it is no variable and yet outlives a run. */
  readonly state: StateOffset | undefined;
  /** Present if a run may assign it. */
  readonly assigned: Assigned | undefined;
}

/** How a run treats a cell that it may assign. */
export interface Assigned {
  /** The run needs the value that the cell had before. */
  readonly needsOld: boolean;
  /** The next run reads it, so a change keeps a CMOD active. */
  readonly keepsActive: boolean;
}

/** The state behind one output, which must be adjusted when a command or a failure sets that output. */
export interface OutputState {
  /** It is the `X` of an `INTGRL` or an `UPDATE`. */
  keepsState?: boolean;
  /** The rate that an integral holds until its next run. */
  rate?: StateOffset;
  /** An integral's value at the end of its last run. It is kept only if another statement can assign it in between. */
  lastValue?: StateOffset;
  /** The timer of the last `PROP` tap that assigns it. */
  tap?: number;
}

/** The timer of a relay or of one `PROP` tap. */
export interface Timer {
  /** It assigns one of the segment's outputs, or a local. */
  readonly target: { readonly output: number } | { readonly state: StateOffset; readonly discrete: boolean };
  /** A tap is `contested` if another statement of the segment assigns its target too. */
  readonly tap?: { readonly line: number; readonly delay: Operand; readonly contested: boolean };
}

/** An operator of two continuous values, or of two discretes. */
export type ChainOperator = ArithmeticOperator | 'and' | 'or' | 'same' | 'differs';

/** An expression. It changes nothing, but an index or a bit that is out of range traps. */
export type Value =
  | { readonly kind: 'cell'; readonly cell: number }
  | { readonly kind: 'number'; readonly operand: Operand }
  /** A number that the compiler brought in itself. */
  | { readonly kind: 'literal'; readonly value: number }
  | { readonly kind: 'state'; readonly on: boolean }
  /** The seconds since the segment's last run; whether those are above 0; or whether there was a last run. */
  | { readonly kind: 'clock'; readonly reading: 'elapsed' | 'timeHasPassed' | 'hasRun' }
  | ArrayElement
  | { readonly kind: 'negate' | 'not' | 'square'; readonly operand: Value }
  /** The value of its operand, with a hint that this is nearly always ON while the segment's integrals move. */
  | { readonly kind: 'likely'; readonly operand: Value }
  /** The value of its operand, or ON. It stands where ON is always safe, and costs at most one needless run. */
  | { readonly kind: 'conservative'; readonly operand: Value }
  /** The operators are applied from the left. It is flat because a sum may have thousands of terms. */
  | { readonly kind: 'chain'; readonly first: Value; readonly rest: readonly (readonly [ChainOperator, Value])[] }
  | { readonly kind: 'compare'; readonly operator: Comparison; readonly left: Value; readonly right: Value }
  /** `LFS`. */
  | {
      readonly kind: 'switch';
      readonly discrete: boolean;
      readonly test: Value;
      readonly on: Value;
      readonly off: Value;
    }
  | { readonly kind: 'call'; readonly name: ModelFunction; readonly args: readonly Value[] }
  /** A `MIN` or `MAX` in which only `first` can be NaN, so that WebAssembly's `pmin` and `pmax` can compute it. */
  | { readonly kind: 'pseudoMin' | 'pseudoMax'; readonly first: Value; readonly others: readonly Value[] }
  /** `x`, held between finite limits. It nearly always lies between them while the segment's integrals move. */
  | { readonly kind: 'limit'; readonly x: Value; readonly low: Value | undefined; readonly high: Value | undefined }
  | { readonly kind: 'lookup'; readonly x: Value; readonly table: Operand }
  /** The test of `DLM`. */
  | { readonly kind: 'inside'; readonly x: Value; readonly low: Value; readonly high: Value }
  /** The bit of `DECODE`. */
  | { readonly kind: 'bit'; readonly bit: Value; readonly word: Value };

/** If all its indices are constant, `address` is the element's own and `indexed` is absent. */
export interface ArrayElement {
  readonly kind: 'element';
  readonly address: Operand;
  readonly indexed?: {
    readonly array: Operand;
    readonly indices: readonly { readonly value: Value; readonly bound: number; readonly stride: number }[];
  };
}

/** An assignment to a cell. */
export interface Assign {
  readonly kind: 'assign';
  readonly cell: number;
  readonly value: Value;
  /** The trap for a value that is NaN or infinite. It is absent if the value is surely finite. */
  readonly trap?: 'notFinite' | 'rateNotFinite' | undefined;
}

/** An assignment to a discrete after a delay. */
export interface Relay {
  readonly kind: 'relay';
  readonly cell: number;
  readonly value: Value;
  readonly timer: Operand;
  /** The delays are in cycles. With none, that change is made at once. */
  readonly onDelay: Operand | undefined;
  readonly offDelay: Operand | undefined;
}

/** `UPDATE`. */
export interface Update {
  readonly kind: 'update';
  readonly cell: number;
  readonly value: Value;
  readonly tolerance: Value;
  /** An integer that is 1 from a change of an input until the value has converged. */
  readonly active: StateOffset;
  /** The first cycle in which it may assign again. */
  readonly allowed: StateOffset;
}

/** One thing that a run does. */
export type Step =
  | Assign
  /** An assignment to an array element. */
  | { readonly kind: 'store'; readonly target: ArrayElement; readonly value: Value; readonly surelyFinite: boolean }
  | Relay
  | Update
  /** `PROP`: it puts the value into a delay line. */
  | { readonly kind: 'propagate'; readonly value: Value; readonly discrete: boolean; readonly line: Operand }
  /** `ASRT`. */
  | { readonly kind: 'sort'; readonly order: Operand; readonly values: Operand; readonly count: Operand }
  | { readonly kind: 'flow'; readonly network: Operand }
  /** Has a CMOD run again after its `T`, even if no input changes. */
  | { readonly kind: 'stayActive' }
  /** Ends the simulation with an error that quotes the value. */
  | { readonly kind: 'trap'; readonly trap: 'limits'; readonly value: Value }
  | { readonly kind: 'sequence'; readonly steps: readonly Step[] }
  | { readonly kind: 'if'; readonly test: Value; readonly then: Step }
  /** A jump goes forward, to a label among the statements. */
  | { readonly kind: 'jump' | 'label'; readonly label: number };
