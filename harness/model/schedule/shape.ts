import type { ArithmeticOperator, Comparison, ModelFunction } from '../check/plant.ts';
import type { Node } from './nodes.ts';

/**
 * A node with all that is particular to it taken out into numbered operands. Nodes of one shape share one function,
 * which is made from the shape alone: what is not here cannot affect the code.
 */
export interface Shape {
  readonly kind: Node['kind'];
  readonly operands: readonly OperandKind[];
  /** The bytes at the start of its frame that hold its values and its state. */
  readonly stateSize: number;
  readonly segments: readonly ShapedSegment[];
  /** For a strand, the earliest word of the queue that it can add to. */
  readonly rewind: Operand | undefined;
}

/** An index into a node's operands. */
export type Operand = number;

/** `number` is a double and `count` an integer. The others are ids, which become addresses once memory is laid out. */
export type OperandKind = 'number' | 'count' | 'variable' | 'element' | 'table' | 'line';

export interface ShapedSegment {
  readonly bit: number;
  readonly stirBit: number;
  readonly oncePerCycle: boolean;
  readonly restless: boolean;
  /** Places in the frame, like every other plain number here that is not an operand. */
  readonly firstState: number;
  readonly clock: number | undefined;
  readonly runCount: number | undefined;
  /** A CMOD's `T`, in cycles and in seconds. */
  readonly period: { readonly cycles: Operand; readonly seconds: Operand } | undefined;
  /** The number of its first statement in the node. */
  readonly site: number;
  /** Its first probe, when profiling. */
  readonly probe: Operand | undefined;
  readonly cells: readonly Cell[];
  readonly statements: readonly Step[];
}

/** A variable or an `XX` local, as one segment uses it. */
export interface Cell {
  readonly discrete: boolean;
  /** In the node's own frame, at an operand's address, or nowhere: a local that no later run reads. */
  readonly home: { readonly frame: number } | { readonly address: Operand } | undefined;
  /** Present if a run may assign it. */
  readonly output: Output | undefined;
}

export interface Output {
  /** The run needs the value that it had before. */
  readonly kept: boolean;
  /** The next run reads it, so that a change is a reason to run again. */
  readonly carried: boolean;
  readonly canFail: boolean;
  /** The bits of its readers in this node. */
  readonly inside: number;
  /** Its readers in other nodes: each one, or where to find many. */
  readonly outside: readonly { readonly node: Operand; readonly bits: Operand }[] | { readonly variable: Operand };
}

export const isReadOutside = ({ outside }: Output): boolean => 'variable' in outside || outside.length > 0;

export type ChainOperator = ArithmeticOperator | 'and' | 'or' | 'same' | 'differs';

export type Value =
  | { readonly kind: 'cell'; readonly cell: number }
  | { readonly kind: 'number'; readonly operand: Operand }
  | { readonly kind: 'state'; readonly on: boolean }
  | ArrayPlace
  | { readonly kind: 'negate' | 'not' | 'square'; readonly operand: Value }
  /** Applied from the left. It is flat because a sum may have thousands of terms. */
  | { readonly kind: 'chain'; readonly first: Value; readonly rest: readonly (readonly [ChainOperator, Value])[] }
  | { readonly kind: 'compare'; readonly operator: Comparison; readonly left: Value; readonly right: Value }
  | {
      readonly kind: 'switch';
      readonly discrete: boolean;
      readonly test: Value;
      readonly on: Value;
      readonly off: Value;
    }
  | { readonly kind: 'call'; readonly name: ModelFunction; readonly args: readonly Value[] }
  /** A `MIN` or `MAX` of which only the first argument can be NaN. */
  | { readonly kind: 'quickMin' | 'quickMax'; readonly first: Value; readonly others: readonly Value[] }
  | { readonly kind: 'lookup'; readonly x: Value; readonly table: Operand }
  | { readonly kind: 'inside'; readonly x: Value; readonly low: Value; readonly high: Value }
  | { readonly kind: 'bit'; readonly bit: Value; readonly word: Value };

/** With constant indices, `address` is the element's own and `indexed` is absent. */
export interface ArrayPlace {
  readonly kind: 'element';
  readonly address: Operand;
  readonly indexed?: {
    readonly array: Operand;
    readonly indices: readonly { readonly value: Value; readonly bound: number; readonly stride: number }[];
  };
}

export interface Limit {
  readonly value: Value;
  /** Where it is held between runs, unless it is a constant. */
  readonly held: number | undefined;
}

export interface Integral {
  readonly kind: 'integrate';
  readonly cell: number;
  readonly rate: Value;
  readonly heldRate: number;
  readonly delta: Value | undefined;
  readonly low: Limit | undefined;
  readonly high: Limit | undefined;
  /** Its value at the end of the last run, kept only if another statement can change it in between. */
  readonly lastValue: number | undefined;
}

export interface Update {
  readonly kind: 'update';
  readonly cell: number;
  readonly value: Value;
  readonly tolerance: Value;
  readonly active: number;
  /** The first cycle in which it may assign again. */
  readonly allowed: number;
}

export interface Relay {
  readonly kind: 'relay';
  readonly cell: number;
  readonly value: Value;
  readonly timer: Operand;
  /** In cycles; undefined assigns at once. */
  readonly onDelay: Operand | undefined;
  readonly offDelay: Operand | undefined;
}

/** `risky` values can be NaN or infinite, and are checked before they are stored. */
export type Step =
  | { readonly kind: 'assign'; readonly cell: number; readonly value: Value; readonly risky: boolean }
  | { readonly kind: 'store'; readonly target: ArrayPlace; readonly value: Value; readonly risky: boolean }
  | Relay
  | Integral
  | Update
  | { readonly kind: 'propagate'; readonly value: Value; readonly discrete: boolean; readonly line: Operand }
  | { readonly kind: 'sort'; readonly order: Operand; readonly values: Operand; readonly count: Operand }
  | { readonly kind: 'flow'; readonly network: Operand }
  | { readonly kind: 'if'; readonly test: Value; readonly then: Step }
  | { readonly kind: 'jump' | 'label'; readonly label: number };
