import { at } from '../../core/at.ts';
import { memoize } from '../../core/remember.ts';
import { SITE, type Sites, WRITER, type Writers } from './compiled.ts';
import type { Layout } from './layout.ts';
import type { ShapedUnit } from '../schedule/families.ts';
import { type FormedSection, operandOf } from '../schedule/segments.ts';
import type { ShapedSegment } from '../schedule/shape.ts';
import type { Unit } from '../schedule/units.ts';

/** By the place of an integral's held rate, that of its last value if that is kept. */
const lastValuesOf = memoize(
  ({ statements }: ShapedSegment) =>
    new Map(statements.flatMap((step) => (step.kind === 'integrate' ? [[step.heldRate, step.lastValue]] : []))),
);

export function tabulateWriters(
  units: readonly Unit[],
  shaped: readonly ShapedUnit[],
  { frames }: Layout,
  variables: number,
): Writers {
  const starts = new Int32Array(variables + 1);
  for (const { members } of units)
    for (const { wired } of members) for (const variable of wired.outputs) starts[variable]!++;
  for (let variable = 1; variable <= variables; variable++) starts[variable]! += starts[variable - 1]!;

  const rows = new Int32Array(at(starts, variables) * WRITER.size);
  units.forEach(({ members }, unit) => {
    const { family, firstTimers } = at(shaped, unit);
    const inFrame = (offset: number | undefined) => (offset === undefined ? 0 : at(frames, unit) + offset);
    members.forEach((member, index) => {
      const { wired, form, bit, stirBit } = member;
      const segment = at(family.shape.segments, index);
      form.outputs.forEach(({ rate, tap, keepsState }, output) => {
        const row = --starts[wired.outputs[output]!]! * WRITER.size;
        const heldRate = rate === undefined ? undefined : segment.firstState + rate;
        rows[row + WRITER.unit] = unit;
        rows[row + WRITER.bits] = bit | stirBit;
        rows[row + WRITER.period] = form.period ? operandOf(member, form.period.cycles) : 0;
        rows[row + WRITER.clock] = inFrame(segment.clock);
        rows[row + WRITER.rate] = inFrame(heldRate);
        rows[row + WRITER.lastValue] = heldRate === undefined ? 0 : inFrame(lastValuesOf(segment).get(heldRate));
        rows[row + WRITER.tap] = tap === undefined ? -1 : at(firstTimers, index) + tap;
        rows[row + WRITER.loop] = wired.loop ?? -1;
        rows[row + WRITER.keepsState] = Number(keepsState === true);
      });
    });
  });
  return { starts, rows };
}

export function tabulateSites(units: readonly Unit[]): Sites {
  const texts = new Map<string, number>();
  const textsOf = memoize((section: FormedSection) =>
    section.texts.map((text) => texts.get(text) ?? texts.set(text, texts.size).size - 1),
  );
  let statements = 0;
  const starts = Int32Array.from(units, ({ members }) => {
    const start = statements;
    for (const { form } of members) statements += form.statements.length;
    return start;
  });
  const rows = new Int32Array(statements * SITE.size);
  let row = 0;
  for (const { members } of units)
    for (const { wired, form, section, firstSite } of members) {
      const [{ sites, variables }, numbers] = [section, textsOf(section)];
      const end = (firstSite + form.statements.length) * SITE.size;
      for (let site = firstSite * SITE.size; site < end; site += SITE.size, row += SITE.size) {
        const target = sites[site + SITE.target]!;
        rows[row + SITE.file] = numbers[sites[site + SITE.file]!]!;
        rows[row + SITE.line] = sites[site + SITE.line]!;
        rows[row + SITE.column] = sites[site + SITE.column]!;
        rows[row + SITE.target] = target < 0 ? ~numbers[~target]! : variables[target]!;
        rows[row + SITE.loop] = wired.loop ?? -1;
      }
    }
  return { starts, rows, texts: [...texts.keys()] };
}

export function tabulateLevels(units: readonly Unit[]): Int32Array {
  const ends: number[] = [];
  units.forEach(({ members }, unit) => (ends[at(members, 0).wired.level] = unit + 1));
  return new Int32Array(ends);
}
