// Chooses the variables of a trace, and feeds their values to a trace writer by running the program again.
import type { PlantNames, VariableId } from '../../model/check/variable.ts';
import type { CheckedProgram } from '../../goal/check/program.ts';
import { toCycles } from '../../core/time.ts';
import type { Moment } from '../../executive/record.ts';
import type { Timeline } from '../recording/timeline.ts';
import type { PlantView, Replay } from '../../run/replay-types.ts';
import { measureOf } from '../wording.ts';
import type { Channel, TraceWriter } from '../../formats/trace/channel.ts';

/** The variables that a program, or one that it performs, reads, commands or fails, in the order written. */
export function variablesUsedBy({ routines }: CheckedProgram): VariableId[] {
  const used = new Set<VariableId>();
  const visit = (node: unknown): void => {
    if (typeof node !== 'object' || node === null) return;
    if ('variable' in node && typeof node.variable === 'number') used.add(node.variable);
    Object.values(node).forEach(visit);
  };
  visit(routines);
  return [...used];
}

/** Finds variables by a name in any letter case, in which `*` stands for any characters. */
export function variablesMatching(pattern: string, { variables }: PlantNames): VariableId[] {
  return variables.flatMap(({ name }, id) => (matchesPattern(pattern, name) ? [id] : []));
}

/** Whether a name, which must be in capitals, matches a pattern. */
export function matchesPattern(pattern: string, name: string): boolean {
  const parts = pattern.toUpperCase().split('*');
  const [first = '', last = ''] = [parts[0], parts.at(-1)];
  if (parts.length === 1) return name === first;
  let from = name.startsWith(first) ? first.length : Infinity;
  for (const part of parts.slice(1, -1))
    from = name.includes(part, from) ? Math.max(from, name.indexOf(part, from) + part.length) : Infinity;
  return from <= name.length - last.length && name.endsWith(last);
}

/** Runs again, and writes a row for the first cycle, the last, and each in which a value changed or something was said. */
export async function writeTrace(
  variables: readonly VariableId[],
  replay: Replay,
  timeline: Timeline,
  open: (channels: readonly Channel[]) => TraceWriter,
): Promise<void> {
  const failed = new Set(timeline.failures.map(({ name }) => name));
  const channels = variables.flatMap((id) => {
    const variable = replay.names.variables[id]!;
    const seen = { id, name: variable.name, ...measureOf(variable), actual: false };
    return failed.has(variable.name) && variable.role !== 'physical' ? [seen, { ...seen, actual: true }] : [seen];
  });
  const writer = open(channels);
  const values = new Float64Array(channels.length).fill(NaN);
  let row: (Moment & { log: string[] }) | undefined;

  /** A row is written only once its cycle is over, since a cycle may be seen more than once. */
  const rowAt = ({ time, countdown }: Moment) => {
    if (row && row.time < time) writer.row(row, values, row.log);
    return (row = { time, countdown, log: row?.time === time ? row.log : [] });
  };
  const sample = (view: PlantView) => {
    channels.forEach(({ id, actual }, index) => {
      const value = actual ? view.readActual(id) : view.read(id);
      if (value === values[index]) return;
      if (row?.time !== view.time) rowAt(view);
      values[index] = value;
    });
  };
  await replay.play({
    toCycle: toCycles(timeline.end.time, replay.timebase),
    onCycle: sample,
    onEvent(event) {
      if (event.kind === 'log') rowAt(event).log.push(event.text);
      else if (event.kind.startsWith('countdown')) rowAt(event);
    },
  });
  const last = rowAt(timeline.end);
  writer.row(last, values, last.log);
}
