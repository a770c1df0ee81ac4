import type { Section, WiredPlant, WiredSegment } from '../check/wired.ts';
import { at } from '../../core/at.ts';
import { claimMemory } from '../../core/memory.ts';
import { remember } from '../../core/remember.ts';
import type { Timebase } from '../../core/time.ts';
import { type Form, type Link, SEGMENT_ROW, type SectionForms } from '../lower/form.ts';
import { formSection } from '../lower/section.ts';

export type FormedSection = SectionForms & Pick<Section, 'variables' | 'firstArray'>;

/** A segment, and what the rest of the plant means for it. */
export interface FormedSegment {
  readonly wired: WiredSegment;
  readonly section: FormedSection;
  /** Equal forms are one object. */
  readonly form: Form;
  readonly firstOperand: number;
  readonly firstSite: number;
  /** The places of its outputs that another segment assigns as well. */
  readonly shared: readonly number[];
  /** It shares an output or an array with another segment, so their order matters even within a level. */
  readonly entangled: boolean;
  /** The bit of its node's mask that queues it. */
  bit: number;
  /** For a segment with an `UPDATE`, a second bit that says an input changed; else 0. */
  stirBit: number;
}

const NONE: readonly number[] = [];

/** Something that wakes nothing can change what its next run does, so it runs at every `T`. */
export const isRestless = ({ form, shared }: FormedSegment): boolean => form.restless || shared.length > 0;

export const variableOf = ({ inputs, outputs }: WiredSegment, link: Link): number =>
  link < 0 ? at(outputs, ~link) : at(inputs, link);

export const operandOf = ({ section, firstOperand }: FormedSegment, operand: number): number =>
  at(section.operands, firstOperand + operand);

/** In the order of the queue. */
export function formSegments(plant: WiredPlant, timebase: Timebase): FormedSegment[] {
  const known = new Map<string, Form>();
  const sections = plant.sections.map((source) => {
    const formed = source.derive(['forms', timebase], (body) => formSection(body, timebase));
    const forms = formed.forms.map((text) => {
      claimMemory(undefined, text.length >> 5);
      return remember(known, text, () => JSON.parse(text) as Form);
    });
    return { section: { ...formed, variables: source.variables, firstArray: source.firstArray }, forms };
  });
  const writers = new Int32Array(plant.variables.length);
  for (const { outputs } of plant.segments) for (const variable of outputs) writers[variable]!++;
  const isShared = (variable: number) => writers[variable]! > 1;

  return plant.segments.map((wired) => {
    claimMemory();
    const { section, forms } = at(sections, wired.section);
    const row = wired.index * SEGMENT_ROW.size;
    const form = at(forms, section.segments[row + SEGMENT_ROW.form]!);
    const shared = wired.outputs.some(isShared)
      ? wired.outputs.flatMap((variable, place) => (isShared(variable) ? place : []))
      : NONE;
    return {
      wired,
      section,
      form,
      firstOperand: section.segments[row + SEGMENT_ROW.firstOperand]!,
      firstSite: section.segments[row + SEGMENT_ROW.firstSite]!,
      shared,
      entangled: form.entangled || shared.length > 0,
      bit: 0,
      stirBit: 0,
    };
  });
}
