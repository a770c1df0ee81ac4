import { at } from '../../core/at.ts';
import { memoize, remember } from '../../core/remember.ts';
import { type SharedArray, SITE, type Sites, WRITER, type Writers } from './compiled.ts';
import type { Layout } from './layout.ts';
import type { ShapedNode } from '../schedule/families.ts';
import { type FormedSection, operandOf } from '../schedule/segments.ts';
import type { ShapedSegment } from '../schedule/shape.ts';
import type { Node } from '../schedule/nodes.ts';

/** By the place of an integral's held rate, that of its last value if that is kept. */
const lastValuesOf = memoize(
  ({ statements }: ShapedSegment) =>
    new Map(statements.flatMap((step) => (step.kind === 'integrate' ? [[step.heldRate, step.lastValue]] : []))),
);

export function tabulateWriters(
  nodes: readonly Node[],
  shaped: readonly ShapedNode[],
  { frames }: Layout,
  variables: number,
): Writers {
  const starts = new Int32Array(variables + 1);
  for (const { members } of nodes)
    for (const { wired } of members) for (const variable of wired.outputs) starts[variable]!++;
  for (let variable = 1; variable <= variables; variable++) starts[variable]! += starts[variable - 1]!;

  const rows = new Int32Array(at(starts, variables) * WRITER.size);
  nodes.forEach(({ members }, node) => {
    const { family, firstTimers } = at(shaped, node);
    const inFrame = (offset: number | undefined) => (offset === undefined ? 0 : at(frames, node) + offset);
    members.forEach((member, index) => {
      const { wired, form, bit, stirBit } = member;
      const segment = at(family.shape.segments, index);
      form.outputs.forEach(({ rate, tap, keepsState }, output) => {
        const row = --starts[wired.outputs[output]!]! * WRITER.size;
        const heldRate = rate === undefined ? undefined : segment.firstState + rate;
        rows[row + WRITER.node] = node;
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

export function tabulateSites(nodes: readonly Node[]): Sites {
  const texts = new Map<string, number>();
  const textsOf = memoize((section: FormedSection) =>
    section.texts.map((text) => texts.get(text) ?? texts.set(text, texts.size).size - 1),
  );
  let statements = 0;
  const starts = Int32Array.from(nodes, ({ members }) => {
    const start = statements;
    for (const { form } of members) statements += form.statements.length;
    return start;
  });
  const rows = new Int32Array(statements * SITE.size);
  let row = 0;
  for (const { members } of nodes)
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

export function tabulateLevels(nodes: readonly Node[]): Int32Array {
  const ends: number[] = [];
  nodes.forEach(({ members }, node) => (ends[at(members, 0).wired.level] = node + 1));
  return new Int32Array(ends);
}

/** Gives the shared arrays of all the sections, with the plant's numbers for arrays and with nodes in place of segments. */
export function tabulateSharedArrays(nodes: readonly Node[]): SharedArray[] {
  const nodesOf = new Map<FormedSection, number[]>();
  nodes.forEach(({ members }, node) => {
    for (const { section, wired } of members)
      if (section.sharedArrays.length > 0) remember(nodesOf, section, () => [])[wired.index] = node;
  });
  const shared = [...nodesOf].flatMap(([{ sharedArrays, firstArray }, nodeOf]) =>
    sharedArrays.map(({ array, readers, writers }) => ({
      array: firstArray + array,
      readers: readers.map((segment) => at(nodeOf, segment)),
      writers: writers.map((segment) => at(nodeOf, segment)),
    })),
  );
  return shared.sort((left, right) => left.array - right.array);
}
