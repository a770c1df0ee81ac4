// Makes the tables that only the host reads: who assigns each variable, where each statement stands, and which nodes
// share arrays. They are flat arrays, which are quick to read back from the cache.
import { at } from '../../core/at.ts';
import { memoize, remember } from '../../core/remember.ts';
import { type LoweredSection, operandOf } from '../lower/lower.ts';
import { type SharedArray, SITE } from '../lower/section-ir.ts';
import type { Node } from '../schedule/nodes.ts';
import type { Schedule } from '../schedule/schedule.ts';
import type { Layout } from './layout.ts';

/** The segments that assign each variable, which are those that a command or a failure disturbs. */
export interface Writers {
  /** Variable `v` has the rows from `starts[v]` to before `starts[v + 1]`. */
  readonly starts: Int32Array;
  readonly rows: Int32Array;
}

/** The fields of a row of `Writers`. */
export const WRITER = {
  node: 0,
  /** The bits that queue the segment. */
  bits: 1,
  /** A CMOD's `T` in cycles, or else 0. */
  period: 2,
  /** The address of the segment's clock, or else 0. */
  clock: 3,
  /** The address of the held rate if the segment integrates the variable, or else 0. */
  rate: 4,
  /** The timer of a tap that assigns the variable, or else -1. */
  tap: 5,
  /** The segment's feedback loop, or else -1. */
  loop: 6,
  /** 1 if the variable is the `X` of one of the segment's `INTGRL` or `UPDATE` calls. */
  keepsState: 7,
  /** The address of an integral's value at the end of the last run if that is kept, or else 0. */
  lastValue: 8,
  size: 9,
} as const;

/** A `SITE` for each statement, for saying where a rule was broken. */
export interface Sites {
  /** The first row of each node. */
  readonly starts: Int32Array;
  readonly rows: Int32Array;
  readonly texts: readonly string[];
}

/** Makes a row for each output of each segment. */
export function tabulateWriters({ plant, nodes, instances }: Schedule, { frames }: Layout): Writers {
  const variables = plant.variables.length;
  const starts = new Int32Array(variables + 1);
  for (const { outputs } of plant.segments) for (const variable of outputs) starts[variable]!++;
  for (let variable = 1; variable <= variables; variable++) starts[variable]! += starts[variable - 1]!;

  const rows = new Int32Array(at(starts, variables) * WRITER.size);
  nodes.forEach(({ members }, node) => {
    const { kernel, firstTimers } = at(instances, node);
    members.forEach(({ segment, bit, inputBit }, index) => {
      const { wired, ir } = segment;
      const state = at(frames, node) + at(kernel.segments, index).firstState;
      const addressOf = (offset: number | undefined) => (offset === undefined ? 0 : state + offset);
      ir.outputs.forEach(({ rate, lastValue, tap, keepsState }, output) => {
        const row = --starts[wired.outputs[output]!]! * WRITER.size;
        rows[row + WRITER.node] = node;
        rows[row + WRITER.bits] = bit | inputBit;
        rows[row + WRITER.period] = ir.period ? operandOf(segment, ir.period.cycles) : 0;
        rows[row + WRITER.clock] = addressOf(ir.clock);
        rows[row + WRITER.rate] = addressOf(rate);
        rows[row + WRITER.lastValue] = addressOf(lastValue);
        rows[row + WRITER.tap] = tap === undefined ? -1 : at(firstTimers, index) + tap;
        rows[row + WRITER.loop] = wired.loop ?? -1;
        rows[row + WRITER.keepsState] = Number(keepsState === true);
      });
    });
  });
  return { starts, rows };
}

/** Joins the sites of all the sections, in the order of the nodes and with the plant's numbers for variables. */
export function tabulateSites(nodes: readonly Node[]): Sites {
  const texts = new Map<string, number>();
  const textsOf = memoize((section: LoweredSection) =>
    section.texts.map((text) => texts.get(text) ?? texts.set(text, texts.size).size - 1),
  );
  let statements = 0;
  const starts = Int32Array.from(nodes, ({ members }) => {
    const start = statements;
    for (const { segment } of members) statements += segment.ir.statements.length;
    return start;
  });
  const rows = new Int32Array(statements * SITE.size);
  let row = 0;
  for (const { members } of nodes)
    for (const { segment } of members) {
      const { wired, ir, section, firstSite } = segment;
      const [{ sites, variables }, numbers] = [section, textsOf(section)];
      const end = (firstSite + ir.statements.length) * SITE.size;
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

/**
 * Joins the shared arrays of all the sections, with the plant's numbers for arrays and with nodes in place of segments.
 */
export function tabulateSharedArrays(nodes: readonly Node[]): SharedArray[] {
  const nodesOf = new Map<LoweredSection, number[]>();
  nodes.forEach(({ members }, node) => {
    for (const { segment } of members)
      if (segment.section.sharedArrays.length > 0)
        remember(nodesOf, segment.section, () => [])[segment.wired.index] = node;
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

/** Lists the addresses at which the members of feedback loops count their runs. */
export function tabulateRunCounts({ instances }: Schedule, { frames }: Layout): Int32Array {
  const addresses: number[] = [];
  instances.forEach(({ kernel }, node) => {
    for (const { runCount } of kernel.segments) if (runCount !== undefined) addresses.push(frames[node]! + runCount);
  });
  return Int32Array.from(addresses);
}
