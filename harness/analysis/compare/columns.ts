// Matches the columns of a recording to variables, and sorts them into commands and measurements.
import type { PlantNames, Variable, VariableId } from '../../model/check/variable.ts';
import { badRecording, idleOption, sensorAsCommand, unmatchedColumn } from '../../core/diagnostics/compare.ts';
import { nearest } from '../../core/nearest.ts';
import type { Heading, Recording } from '../../formats/table/recording.ts';
import type { Problems } from '../../core/syntax/text/problems.ts';
import { matchesPattern } from '../trace/trace.ts';
import { readValues } from './values.ts';

/** What the command line says of the columns. A pattern may have `*`, and fits a heading or its variable. */
export interface ColumnOptions {
  readonly map: readonly (readonly [heading: string, variable: string])[];
  readonly ignore: readonly string[];
  readonly command: readonly string[];
  readonly measured: readonly string[];
}

export interface Column {
  /** The variable's name, with `ACTUAL` before it if the column has its true value. */
  readonly name: string;
  readonly heading: Heading;
  readonly id: VariableId;
  readonly variable: Variable;
  readonly actual: boolean;
  /** There is one value for each row, in the variable's unit. A gap is NaN. */
  readonly values: Float64Array;
}

export interface SortedColumns {
  readonly commands: readonly Column[];
  readonly measured: readonly Column[];
  readonly ignored: readonly string[];
}

/** What `goal run --trace` writes beside the variables. */
const OF_A_TRACE = ['countdown', 'log'];

/** The variable that a heading names: in any letter case, with a blank or `-` for `_`, and `.` for `:`. */
export function variableOf(heading: string, names: PlantNames, { map }: ColumnOptions) {
  const mapped = map.find(([from]) => from.toUpperCase() === heading.toUpperCase())?.[1];
  const [, actual, name = ''] = /^(ACTUAL +)?(.*)$/s.exec((mapped ?? heading).toUpperCase())!;
  const id = names.ids.get(name.replace(/[ -]+/g, '_').replaceAll('.', ':'));
  return id === undefined ? undefined : { id, variable: names.variables[id]!, actual: Boolean(actual) };
}

export function fits(
  pattern: string,
  { heading, variable }: { heading: Heading; variable?: Variable | undefined },
): boolean {
  return [heading.name, variable?.name].some(
    (name) => name !== undefined && matchesPattern(pattern, name.toUpperCase()),
  );
}

/**
 * Gives each column its variable, and decides whether it is a command or a measurement. None is left out unless the
 * options say so.
 */
export function sortColumns(
  recording: Recording,
  names: PlantNames,
  options: ColumnOptions,
  problems: Problems,
): SortedColumns {
  const { at } = recording.time;
  const isTrace = recording.others[0]?.name === OF_A_TRACE[0] && recording.others.at(-1)?.name === OF_A_TRACE[1];
  const all = (isTrace ? recording.others.slice(1, -1) : recording.others).map((heading) => ({
    heading,
    ...variableOf(heading.name, names, options),
  }));
  for (const option of ['ignore', 'command', 'measured'] as const)
    for (const pattern of options[option])
      if (!all.some((column) => fits(pattern, column)))
        problems.add(idleOption(at, `--${option} ${pattern}`, 'column'));
  for (const [from] of options.map)
    if (!all.some(({ heading }) => heading.name.toUpperCase() === from.toUpperCase()))
      problems.add(idleOption(at, `--map ${from}`, 'column'));

  const sorted = { commands: [] as Column[], measured: [] as Column[], ignored: [] as string[] };
  const taken = new Map<string, Heading>();
  let unmatched = false;
  for (const { heading, id, variable, actual = false } of all) {
    const named = (option: 'ignore' | 'command' | 'measured') =>
      options[option].some((pattern) => fits(pattern, { heading, variable }));
    if (named('ignore')) {
      sorted.ignored.push(heading.name);
      continue;
    }
    if (id === undefined || !variable) {
      problems.add(unmatchedColumn(heading.at, heading.name, names.name, nearest(heading.name, names.ids.keys())));
      unmatched = true;
      continue;
    }
    const name = `${actual ? 'ACTUAL ' : ''}${variable.name}`;
    const twin = taken.get(name);
    taken.set(name, heading);
    if (twin)
      problems.add(
        badRecording(
          heading.at,
          `Columns ${twin.index + 1} and ${heading.index + 1} are both ${name}.`,
          'Delete or rename one.',
        ),
      );
    if (named('command') && named('measured'))
      problems.add(
        badRecording(heading.at, `${name} is named by both --command and --measured.`, 'A column is one or the other.'),
      );

    const isCommand = named('command') || (!named('measured') && (variable.role === 'command' || !variable.computed));
    if (isCommand && !named('command') && variable.role === 'sensor' && !actual)
      problems.add(sensorAsCommand(heading.at, name));
    // The plant obeys a command as it is seen, whatever its true value.
    if (isCommand && actual) sorted.ignored.push(heading.name);
    else {
      const values = readValues(recording, heading, variable, problems);
      sorted[isCommand ? 'commands' : 'measured'].push({ name, heading, id, variable, actual, values });
    }
  }
  const fed = new Set(sorted.commands.map(({ id }) => id));
  for (const { id, variable, heading, name } of sorted.measured)
    if (fed.has(id) && !variable.computed)
      problems.add(
        badRecording(
          heading.at,
          `${name} would be compared with what the recording itself feeds to ${variable.name}, which shows nothing of the model.`,
          `Leave it out with --ignore "${heading.name}".`,
        ),
      );
  if (sorted.measured.length === 0 && !unmatched)
    problems.add(
      badRecording(
        at,
        'No column is measured, so there is nothing to compare.',
        'Record a variable that a model computes, or name a column with --measured.',
      ),
    );
  return sorted;
}
