import { periodInCycles } from '../check/timing.ts';
import type { SectionBody, SectionSegment } from '../check/wired.ts';
import { Interner } from '../../core/interner.ts';
import { claimMemory } from '../../core/memory.ts';
import { type Timebase, toSeconds } from '../../core/time.ts';
import { FormDraft, type SectionDraft } from './draft.ts';
import { type Form, SEGMENT_ROW, type SectionForms } from './form.ts';
import { sitesOf } from './sites.ts';
import { StepShaper } from './steps.ts';
import { isAssignedTwice, type Usage, usageOf } from './usage.ts';

/** Whether another segment writes an array that this one uses, and whether another uses one that this one writes. */
type Sharing = (usage: Usage) => { writtenElsewhere: boolean; readElsewhere: boolean };

/** An array belongs to one system or copy, so its section has all who use it. */
function sharingOfArrays({ arrays, segments }: SectionBody): Sharing {
  const [writers, users] = [arrays.map(() => 0), arrays.map(() => 0)];
  const tally = (counts: number[], used: readonly number[]) => {
    for (const array of new Set(used)) counts[array] = (counts[array] ?? 0) + 1;
  };
  for (const segment of arrays.length > 0 ? segments : []) {
    const { arraysRead, arraysWritten } = usageOf(segment);
    tally(writers, arraysWritten);
    tally(users, [...arraysRead, ...arraysWritten]);
  }
  return ({ arraysRead, arraysWritten }) => ({
    writtenElsewhere: arraysRead
      .concat(arraysWritten)
      .some((array) => (writers[array] ?? 0) > Number(arraysWritten.includes(array))),
    readElsewhere: arraysWritten.some((array) => (users[array] ?? 0) > 1),
  });
}

function formOf(section: SectionDraft, segment: SectionSegment, sharing: Sharing): Form {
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
  const { writtenElsewhere, readElsewhere } = sharing(usage);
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
    entangled: writtenElsewhere || readElsewhere,
    // A change to an array or to a local wakes nothing.
    restless: writtenElsewhere || oncePerCycle || usage.delayed.some((key) => key < 0 || isAssignedTwice(usage, key)),
  };
}

export function formSection(body: SectionBody, timebase: Timebase): SectionForms {
  let elements = 0;
  const arrayStarts = body.arrays.map(({ rows, columns }) => (elements += rows * columns) - rows * columns);
  const section: SectionDraft = { body, timebase, arrayStarts, operands: [], tables: [], flows: [] };
  const sharing = sharingOfArrays(body);
  const forms = new Interner<Form>();
  const segments = new Int32Array(body.segments.length * SEGMENT_ROW.size);
  let sites = 0;
  body.segments.forEach((segment, index) => {
    const row = index * SEGMENT_ROW.size;
    segments[row + SEGMENT_ROW.firstOperand] = section.operands.length;
    segments[row + SEGMENT_ROW.firstSite] = (sites += segment.statements.length) - segment.statements.length;
    segments[row + SEGMENT_ROW.form] = forms.numberOf(formOf(section, segment, sharing));
  });
  const { operands, tables, flows } = section;
  return { forms: forms.keys, segments, operands: new Float64Array(operands), ...sitesOf(body, sites), tables, flows };
}
