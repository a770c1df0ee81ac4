import type { ModelStatement, PlantArray } from '../check/plant.ts';
import type { Regions } from './memory.ts';
import type { CompileOptions } from './options.ts';

/** A plant ready to run: its code, its first memory, and what the machine needs to know about them. Plain data. */
export interface CompiledPlant extends CompileOptions {
  readonly code: Uint8Array<ArrayBuffer>;
  readonly tableLength: number;
  /** The state at the start of cycle 0, and the constant tables. */
  readonly image: Uint8Array;
  readonly regions: Regions;
  /** For each level, the first node past it. */
  readonly levelEnds: Int32Array;
  readonly writers: Writers;
  readonly sites: Sites;
  readonly arrays: readonly PlacedArray[];
  readonly flows: readonly FlowPlace[];
  readonly gateBlocks: readonly PlacedGateBlock[];
  /** The arrays that one segment writes and another uses. A change to an array queues nothing, so no reader is listed for it. */
  readonly sharedArrays: readonly SharedArray[];
}

/** An array, by its index in `arrays`, and the nodes that read it and that write it. */
export interface SharedArray {
  readonly array: number;
  readonly readers: readonly number[];
  readonly writers: readonly number[];
}

/** The nodes of a bank of gates, and the place in the table of the function that evaluates them all. */
export interface PlacedGateBlock {
  readonly first: number;
  readonly end: number;
  readonly code: number;
}

export interface PlacedArray extends PlantArray {
  /** In doubles from the start of memory. */
  readonly start: number;
}

/** A `FLOW` call: its sizes, and its arrays as indices into `arrays`. */
export type FlowPlace = Omit<Extract<ModelStatement, { kind: 'flow' }>, 'kind' | 'at'>;

/** The segments that assign each variable: those that a command or a failure disturbs. */
export interface Writers {
  /** Variable `v` has the rows `starts[v]` to `starts[v + 1]`. */
  readonly starts: Int32Array;
  readonly rows: Int32Array;
}

export const WRITER = {
  node: 0,
  /** The bits that queue the segment. */
  bits: 1,
  /** A CMOD's `T` in cycles, and the address of its clock; else 0. */
  period: 2,
  clock: 3,
  /** The address of the held rate, if the segment integrates the variable; else 0. */
  rate: 4,
  /** The timer of a tap that assigns the variable; else -1. */
  tap: 5,
  /** The segment's feedback loop; else -1. */
  loop: 6,
  /** 1 if the variable is the `X` of one of the segment's `INTGRL` or `UPDATE` calls. */
  keepsState: 7,
  /** The address of an integral's value at the end of the last run, if that is kept; else 0. */
  lastValue: 8,
  size: 9,
} as const;

/** The statements, for saying where a rule was broken. */
export interface Sites {
  /** The first row of each node. */
  readonly starts: Int32Array;
  readonly rows: Int32Array;
  readonly texts: readonly string[];
}

export const SITE = {
  /** An index into `texts`. */
  file: 0,
  line: 1,
  column: 2,
  /** The variable that it assigns or, if negative, the complement of an index into `texts`. */
  target: 3,
  loop: 4,
  size: 5,
} as const;
