import type { Segment } from '../check/plant.ts';
import type { FlowPlace, SharedArray } from '../codegen/compiled.ts';
import type { Operand, ShapedSegment } from '../schedule/shape.ts';

/**
 * A segment with all that is particular to it taken out, as far as can be told from the segment alone. Its operands and
 * the places of its state count from 0, until it is put into a node. It is plain JSON.
 */
export interface Form
  extends Pick<Segment, 'kind' | 'oncePerCycle'>, Pick<ShapedSegment, 'clock' | 'period' | 'statements'> {
  readonly operands: readonly FormOperandKind[];
  readonly stateSize: number;
  readonly cells: readonly FormCell[];
  /** One for each of the segment's outputs. */
  readonly outputs: readonly FormOutput[];
  readonly timers: readonly FormTimer[];
  /** Whether it has an `UPDATE`. */
  readonly stirs: boolean;
  /** It shares an array with another segment, and one of them writes it. */
  readonly entangled: boolean;
  /** It must run at every `T`, even if it shares no output. */
  readonly restless: boolean;
}

/** A `timer` or a `line` counts from the segment's first. An `array`, an `element`, a `table` or a `flow` counts from the section's. */
export type FormOperandKind = 'number' | 'count' | 'timer' | 'line' | 'array' | 'element' | 'table' | 'flow';

/** A variable's place among the segment's inputs or, as its complement, among the outputs. */
export type Link = number;

export interface FormCell {
  readonly discrete: boolean;
  /** Undefined for an `XX` local. */
  readonly link: Link | undefined;
  /** The place of a local that a later run reads, or that a timer assigns. */
  readonly frame: number | undefined;
  /** Present if a run may assign it. */
  readonly output: { readonly kept: boolean; readonly carried: boolean } | undefined;
}

export interface FormOutput {
  /** The place of the held rate, if the segment integrates it. */
  rate?: number;
  /** The last tap that assigns it. */
  tap?: number;
  /** It is the `X` of an `INTGRL` or `UPDATE`. */
  keepsState?: boolean;
}

export interface FormTimer {
  /** One of the segment's outputs, or a local. */
  readonly target: { readonly output: number } | { readonly frame: number; readonly discrete: boolean };
  /** `contested` if the segment itself assigns the target in another way too. */
  readonly tap?: { readonly line: number; readonly delay: Operand; readonly contested: boolean };
}

/** One section, compiled as far as it can be alone. It is flat, to be read back quickly. */
export interface SectionForms {
  /** The different forms, as JSON. */
  readonly forms: readonly string[];
  /** A `SEGMENT_ROW` for each segment. */
  readonly segments: Int32Array;
  readonly operands: Float64Array;
  /** A `SITE` for each statement, with the section's ids and no loop. */
  readonly sites: Int32Array;
  readonly texts: readonly string[];
  readonly tables: readonly (readonly (readonly [number, number])[])[];
  readonly flows: readonly FlowPlace[];
  /** The arrays that one segment writes and another uses, with the section's numbers for both. */
  readonly sharedArrays: readonly SharedArray[];
}

export const SEGMENT_ROW = { form: 0, firstOperand: 1, firstSite: 2, size: 3 } as const;
