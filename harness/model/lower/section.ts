import { periodInCycles } from '../check/timing.ts';
import type { SectionBody, SectionSegment } from '../check/wired.ts';
import { Interner } from '../../core/interner.ts';
import { claimMemory } from '../../core/memory.ts';
import { type Timebase, toSeconds } from '../../core/time.ts';
import { at } from '../../core/at.ts';
import type { SharedArray } from '../codegen/compiled.ts';
import { FormDraft, type SectionDraft } from './draft.ts';
import { type Form, SEGMENT_ROW, type SectionForms } from './form.ts';
import { sitesOf } from './sites.ts';
import { StepShaper } from './steps.ts';
import { isAssignedTwice, usageOf } from './usage.ts';

/** An array belongs to one system or copy, so its section has all the segments that use it. */
function sharedArraysOf({ arrays, segments }: SectionBody): SharedArray[] {
  const uses = arrays.map((_, array) => ({ array, readers: [] as number[], writers: [] as number[] }));
  (arrays.length > 0 ? segments : []).forEach((segment, index) => {
    const { arraysRead, arraysWritten } = usageOf(segment);
    for (const array of new Set(arraysRead)) at(uses, array).readers.push(index);
    for (const array of new Set(arraysWritten)) at(uses, array).writers.push(index);
  });
  return uses.filter(({ readers, writers }) => writers.length > 0 && new Set([...readers, ...writers]).size > 1);
}

/** For each segment that uses a shared array, whether another segment writes one that it uses. */
function sharingOf(shared: readonly SharedArray[]): Map<number, boolean> {
  const sharing = new Map<number, boolean>();
  for (const { readers, writers } of shared)
    for (const user of [...readers, ...writers])
      sharing.set(user, sharing.get(user) === true || writers.some((writer) => writer !== user));
  return sharing;
}

function formOf(section: SectionDraft, segment: SectionSegment, writtenElsewhere: boolean | undefined): Form {
  claimMemory(segment.at);
  const { kind, oncePerCycle } = segment;
  const usage = usageOf(segment);
  const draft = new FormDraft(section, segment, usage);
  const cycles = periodInCycles(segment, section.timebase);
  const clock = cycles > 0 || oncePerCycle ? draft.reserve() : undefined;
  const period =
    cycles > 0
      ? {
          cycles: draft.operand('count', cycles),
          seconds: draft.operand('number', toSeconds(cycles, section.timebase)),
        }
      : undefined;
  const shaper = new StepShaper(draft);
  const statements = segment.statements.map((statement) => shaper.step(statement));
  return {
    kind,
    oncePerCycle,
    clock,
    period,
    operands: draft.kinds,
    stateSize: draft.stateSize,
    cells: draft.cells,
    outputs: draft.outputs,
    timers: draft.timers,
    statements,
    stirs: statements.some((step) => step.kind === 'update'),
    entangled: writtenElsewhere !== undefined,
    // A change to an array or to a local wakes nothing.
    restless:
      writtenElsewhere === true || oncePerCycle || usage.delayed.some((key) => key < 0 || isAssignedTwice(usage, key)),
  };
}

export function formSection(body: SectionBody, timebase: Timebase): SectionForms {
  let elements = 0;
  const arrayStarts = body.arrays.map(({ rows, columns }) => (elements += rows * columns) - rows * columns);
  const section: SectionDraft = { body, timebase, arrayStarts, operands: [], tables: [], flows: [] };
  const sharedArrays = sharedArraysOf(body);
  const sharing = sharingOf(sharedArrays);
  const forms = new Interner<Form>();
  const segments = new Int32Array(body.segments.length * SEGMENT_ROW.size);
  let sites = 0;
  body.segments.forEach((segment, index) => {
    const row = index * SEGMENT_ROW.size;
    segments[row + SEGMENT_ROW.firstOperand] = section.operands.length;
    segments[row + SEGMENT_ROW.firstSite] = (sites += segment.statements.length) - segment.statements.length;
    segments[row + SEGMENT_ROW.form] = forms.numberOf(formOf(section, segment, sharing.get(index)));
  });
  const { operands, tables, flows } = section;
  return {
    forms: forms.keys,
    segments,
    operands: new Float64Array(operands),
    ...sitesOf(body, sites),
    tables,
    flows,
    sharedArrays,
  };
}
