// The IR of one section of a plant, as it is cached. It depends on nothing outside its section.
import type { SegmentHeader, Step, Value } from './ir.ts';

/**
 * An `INTGRL`. It stays whole in the cache, because its steps depend on whether another section assigns its variable.
 */
export interface Integral {
  readonly kind: 'integrate';
  readonly cell: number;
  readonly rate: Value;
  readonly rateIsFinite: boolean;
  readonly delta: Value | undefined;
  readonly low: Value | undefined;
  readonly high: Value | undefined;
  /** Whether another statement of the same segment assigns the cell. */
  readonly contested: boolean;
}

/** The IR of a segment before its integrals are expanded into steps. */
export interface CachedSegment extends SegmentHeader {
  readonly statements: readonly (Step | Integral)[];
  /** It uses an array that another segment uses too, and one of the two writes it. */
  readonly sharesArray: boolean;
  /**
   * Something that queues nothing can change what its next run does: another segment's write to an array, or a timer.
   */
  readonly hasHiddenInput: boolean;
}

/** A `FLOW` call: its sizes, and the numbers of its arrays. */
export interface FlowNetwork {
  readonly nodes: number;
  readonly unknowns: number;
  readonly conductances: number;
  readonly heads: number;
  readonly pressures: number;
  readonly flows: number;
}

/** An array that one segment writes and another uses. Its users are segments in a section, and nodes in a plant. */
export interface SharedArray {
  readonly array: number;
  readonly readers: readonly number[];
  readonly writers: readonly number[];
}

/** The points of a `LOOKUP`. */
export type LookupTable = readonly (readonly [x: number, y: number])[];

/** One lowered section. It is made of flat arrays, which are quick to read back. */
export interface SectionIR {
  /** Each different `CachedSegment`, as JSON. */
  readonly bodies: readonly string[];
  /** A `SEGMENT_ROW` for each segment. */
  readonly segments: Int32Array;
  readonly operands: Float64Array;
  /** A `SITE` for each statement, with the section's numbers for variables and with no loop. */
  readonly sites: Int32Array;
  /** The names of files, locals and arrays that the sites refer to. */
  readonly texts: readonly string[];
  readonly tables: readonly LookupTable[];
  readonly flows: readonly FlowNetwork[];
  readonly sharedArrays: readonly SharedArray[];
}

/** The fields of a segment's row. Each is an index into another array of the section. */
export const SEGMENT_ROW = { body: 0, firstOperand: 1, firstSite: 2, size: 3 } as const;

/** The fields of a site, which is what an error message needs to know about one statement. */
export const SITE = {
  /** An index into the texts. */
  file: 0,
  line: 1,
  column: 2,
  /** The variable that it assigns or, if negative, the complement of an index into the texts. */
  target: 3,
  /** The segment's feedback loop, or -1. */
  loop: 4,
  size: 5,
} as const;
