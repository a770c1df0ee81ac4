// The lowering phase: it turns each checked segment into IR. A section is lowered by itself, so that the result can be
// cached. This module then adds what only the whole plant can tell.
import { at } from '../../core/at.ts';
import { claimMemory } from '../../core/memory.ts';
import { remember } from '../../core/remember.ts';
import type { Timebase } from '../../core/time.ts';
import type { Section, WiredPlant, WiredSegment } from '../check/wired.ts';
import { expandIntegrals } from './integrals.ts';
import type { Operand, Port, SegmentIR } from './ir.ts';
import { type CachedSegment, SEGMENT_ROW, type SectionIR } from './section-ir.ts';
import { lowerSection } from './section.ts';

/** A section's IR, and what turns the section's numbers into the plant's. */
export type LoweredSection = SectionIR & Pick<Section, 'variables' | 'firstArray'>;

/** One segment of the plant: its IR, and where to find the variables and constants that the IR leaves out. */
export interface LoweredSegment {
  readonly wired: WiredSegment;
  readonly section: LoweredSection;
  /** Segments with equal IR have the same object here. */
  readonly ir: SegmentIR;
  /** Indices into the section's operands and sites. */
  readonly firstOperand: number;
  readonly firstSite: number;
  /** The indices of the outputs that another segment assigns too. */
  readonly sharedOutputs: readonly number[];
  /** It shares an output or an array with another segment, so their order matters even within one level. */
  readonly aliased: boolean;
  /** Its next run may change something although no input has changed. If it is a CMOD, it must run at every `T`. */
  readonly alwaysActive: boolean;
}

const NONE: readonly number[] = [];

/** The plant's variable behind a port of the segment. */
export const variableOf = ({ wired }: LoweredSegment, port: Port): number =>
  port < 0 ? at(wired.outputs, ~port) : at(wired.inputs, port);

/** The value that an operand of the IR has in this segment. */
export const operandOf = ({ section, firstOperand }: LoweredSegment, operand: Operand): number =>
  at(section.operands, firstOperand + operand);

/** A segment from the cache, and its IR for each set of shared outputs that has been met. */
interface Body {
  readonly cached: CachedSegment;
  readonly expanded: Map<string, SegmentIR>;
}

/** Gives the segments in the order of the queue. */
export function lowerPlant(plant: WiredPlant, timebase: Timebase): LoweredSegment[] {
  const known = new Map<string, Body>();
  const sections = plant.sections.map((source) => {
    const lowered = source.derive(['ir', timebase], (body) => lowerSection(body, timebase));
    const bodies = lowered.bodies.map((text) => {
      claimMemory(undefined, text.length >> 5);
      return remember(known, text, (): Body => ({ cached: JSON.parse(text) as CachedSegment, expanded: new Map() }));
    });
    return { section: { ...lowered, variables: source.variables, firstArray: source.firstArray }, bodies };
  });
  const writers = new Int32Array(plant.variables.length);
  for (const { outputs } of plant.segments) for (const variable of outputs) writers[variable]!++;
  const isShared = (variable: number) => writers[variable]! > 1;

  return plant.segments.map((wired) => {
    claimMemory();
    const { section, bodies } = at(sections, wired.section);
    const row = wired.index * SEGMENT_ROW.size;
    const { cached, expanded } = at(bodies, section.segments[row + SEGMENT_ROW.body]!);
    const sharedOutputs = wired.outputs.some(isShared)
      ? wired.outputs.flatMap((variable, output) => (isShared(variable) ? output : []))
      : NONE;
    return {
      wired,
      section,
      ir: remember(expanded, sharedOutputs.join(), () => expandIntegrals(cached, sharedOutputs, timebase)),
      firstOperand: section.segments[row + SEGMENT_ROW.firstOperand]!,
      firstSite: section.segments[row + SEGMENT_ROW.firstSite]!,
      sharedOutputs,
      aliased: cached.sharesArray || sharedOutputs.length > 0,
      alwaysActive: cached.hasHiddenInput || cached.oncePerCycle || sharedOutputs.length > 0,
    };
  });
}
