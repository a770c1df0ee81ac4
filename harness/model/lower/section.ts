// Lowers the segments of one section, with no knowledge of the rest of the plant.
import { Interner } from '../../core/interner.ts';
import { claimMemory } from '../../core/memory.ts';
import { type Timebase, toSeconds } from '../../core/time.ts';
import { periodInCycles } from '../check/timing.ts';
import type { SectionBody, SectionSegment } from '../check/wired.ts';
import { type CachedSegment, SEGMENT_ROW, type SectionIR } from './section-ir.ts';
import { type SectionBuilder, SegmentBuilder } from './segment-builder.ts';
import { type ArraySharing, sharedArraysOf, sharingOf } from './shared-arrays.ts';
import { sitesOf } from './sites.ts';
import { StatementLowering } from './statements.ts';
import { isAssignedTwice, usageOf } from './usage.ts';

function lowerSegment(section: SectionBuilder, segment: SectionSegment, sharing?: ArraySharing): CachedSegment {
  claimMemory(segment.at);
  const { kind, oncePerCycle } = segment;
  const usage = usageOf(segment);
  const builder = new SegmentBuilder(section, segment, usage);
  const cycles = periodInCycles(segment, section.timebase);
  const clock = cycles > 0 || oncePerCycle ? builder.reserveState() : undefined;
  const period =
    cycles > 0
      ? {
          cycles: builder.operand('count', cycles),
          seconds: builder.operand('number', toSeconds(cycles, section.timebase)),
        }
      : undefined;
  const lowering = new StatementLowering(builder);
  const statements = segment.statements.map((statement) => lowering.lower(statement));
  // A timer that changes a local queues nothing, and neither does one that undoes what another statement assigned.
  const hasHiddenTimer = usage.delayed.some((key) => key < 0 || isAssignedTwice(usage, key));
  return {
    kind,
    oncePerCycle,
    clock,
    period,
    operands: builder.operands,
    stateSize: builder.stateSize,
    cells: builder.cells,
    outputs: builder.outputs,
    timers: builder.timers,
    updates: builder.updates,
    statements,
    sharesArray: sharing !== undefined,
    hasHiddenInput: sharing === 'writtenByAnother' || hasHiddenTimer || segment.hasNoise === true,
  };
}

/** The result depends on the arguments alone, so it can be cached. */
export function lowerSection(body: SectionBody, timebase: Timebase): SectionIR {
  let elements = 0;
  const arrayStarts = body.arrays.map(({ rows, columns }) => (elements += rows * columns) - rows * columns);
  const section: SectionBuilder = { body, timebase, arrayStarts, operands: [], tables: [], flows: [] };
  const sharedArrays = sharedArraysOf(body);
  const sharing = sharingOf(sharedArrays);
  const bodies = new Interner<CachedSegment>();
  const segments = new Int32Array(body.segments.length * SEGMENT_ROW.size);
  let statements = 0;
  body.segments.forEach((segment, index) => {
    const row = index * SEGMENT_ROW.size;
    segments[row + SEGMENT_ROW.firstOperand] = section.operands.length;
    segments[row + SEGMENT_ROW.firstSite] = statements;
    segments[row + SEGMENT_ROW.body] = bodies.numberOf(lowerSegment(section, segment, sharing.get(index)));
    statements += segment.statements.length;
  });
  return {
    bodies: bodies.keys,
    segments,
    operands: new Float64Array(section.operands),
    ...sitesOf(body, statements),
    tables: section.tables,
    flows: section.flows,
    sharedArrays,
  };
}
