// Matches the columns of a recording to variables, and sorts them into commands and measurements.
import type { PlantNames, Variable, VariableId } from '../../model/check/variable.ts';
import { badRecording, idleOption, sensorAsCommand, unmatchedColumn } from '../../core/diagnostics/compare.ts';
import { nearest } from '../../core/nearest.ts';
import { variableName } from '../../core/variable-name.ts';
import { isUnit } from '../../formats/recording/unit-words.ts';
import { isCalled } from '../../formats/recording/headings.ts';
import type { Channel, Heading, Recording } from '../../formats/recording/recording.ts';
import type { Problems } from '../../core/syntax/text/problems.ts';
import { matchesPattern } from '../trace/trace.ts';
import { variablesNamed } from './match.ts';
import { readValues } from './values.ts';

/** What the command line says of the columns. A pattern may have `*`, and fits a heading or its variable. */
export interface ColumnOptions {
  readonly map: readonly (readonly [heading: string, variable: string])[];
  readonly unit: readonly (readonly [pattern: string, unit: string])[];
  readonly interpolate: readonly string[];
  readonly ignore: readonly string[];
  readonly command: readonly string[];
  readonly measured: readonly string[];
}

export interface Column {
  /** The variable's name, with `ACTUAL` before it if the column has its true value. */
  readonly name: string;
  readonly heading: Channel;
  readonly id: VariableId;
  readonly variable: Variable;
  readonly actual: boolean;
  /** There is one value for each row, in the variable's unit. A gap is NaN. */
  readonly values: Float64Array;
  /** The unit that the recording or the command line states for it, as that is written. */
  readonly recordedUnit: string | undefined;
  /** It is a command that moves in a straight line from each sample to the next. */
  readonly isInterpolated: boolean;
}

export interface SortedColumns {
  readonly commands: readonly Column[];
  readonly measured: readonly Column[];
  readonly ignored: readonly string[];
}

/** What `goal run --trace` writes beside the variables. */
const OF_A_TRACE = ['countdown', 'log'];

/** A `--map` for the whole heading goes before one for its name, which `P (bar)` and `P (psi)` share. */
function variablesOf(heading: Heading, names: PlantNames, { map }: ColumnOptions) {
  const [, mapped] =
    map.find(([from]) => from.toUpperCase() === heading.text.toUpperCase()) ??
    map.find(([from]) => isCalled(heading, from)) ??
    [];
  // A remark in brackets may be a part of the name, as in `Temp (inlet)`, or be the tag.
  const { text, name, units } = heading;
  const remarks = units.filter((label) => !isUnit(label) && text.includes(label));
  const spellings =
    remarks.length > 0 && !name.includes(remarks[0]!) ? [text, name, ...remarks] : [name, text, ...remarks];
  return variablesNamed(mapped === undefined ? spellings : [mapped], names);
}

export function fits(
  pattern: string,
  { heading, variable }: { heading: Heading; variable?: Variable | undefined },
): boolean {
  return (
    isCalled(heading, pattern) ||
    (!pattern.includes('*') && variableName(pattern) === variable?.name) ||
    [heading.name, variable?.name].some((name) => name !== undefined && matchesPattern(pattern, name.toUpperCase()))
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
  const { at, channels } = recording;
  const isTrace = channels[0]?.name === OF_A_TRACE[0] && channels.at(-1)?.name === OF_A_TRACE[1];
  const all = (isTrace ? channels.slice(1, -1) : channels).map((heading) => {
    const [match, ...rivals] = variablesOf(heading, names, options);
    return { heading, rivals, ...match };
  });
  const patterns = { ...options, unit: options.unit.map(([pattern]) => pattern) };
  for (const option of ['ignore', 'command', 'measured', 'interpolate', 'unit'] as const)
    for (const pattern of patterns[option])
      if (!all.some((column) => fits(pattern, column)))
        problems.add(idleOption(at, `--${option} ${pattern}`, 'column'));
  for (const [from] of options.map)
    if (!all.some(({ heading }) => isCalled(heading, from))) problems.add(idleOption(at, `--map ${from}`, 'column'));

  const sorted = { commands: [] as Column[], measured: [] as Column[], ignored: [] as string[] };
  const taken = new Map<string, Heading>();
  const unmatched: Heading[] = [];
  for (const { heading, id, variable, rivals, actual = false } of all) {
    const named = (option: 'ignore' | 'command' | 'measured' | 'interpolate') =>
      options[option].some((pattern) => fits(pattern, { heading, variable }));
    if (named('ignore')) {
      sorted.ignored.push(heading.name);
      continue;
    }
    if (id === undefined || !variable) {
      unmatched.push(heading);
      continue;
    }
    if (rivals.length > 0) {
      const message = `${heading.name} is the hardware of both ${variable.name} and ${rivals[0]!.variable.name}.`;
      problems.add(badRecording(heading.at, message, `Choose one, as in --map "${heading.name}=${variable.name}".`));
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
    const isInterpolated = named('interpolate') && isCommand && variable.type === 'C';
    // The plant obeys a command as it is seen, whatever its true value.
    if (isCommand && actual) sorted.ignored.push(heading.name);
    else {
      const [, given] = options.unit.findLast(([pattern]) => fits(pattern, { heading, variable })) ?? [];
      const read = readValues(recording, heading, variable, given, problems);
      sorted[isCommand ? 'commands' : 'measured'].push({
        name,
        heading,
        id,
        variable,
        actual,
        isInterpolated,
        ...read,
      });
    }
  }
  const [stray, ...others] = unmatched;
  if (stray)
    problems.add(
      unmatchedColumn(
        stray.at,
        stray.name,
        others.map(({ name }) => name),
        names.name,
        nearest(stray.name, names.ids.keys()),
      ),
    );
  for (const pattern of options.interpolate)
    if (
      all.some((column) => fits(pattern, column)) &&
      !sorted.commands.some((column) => column.isInterpolated && fits(pattern, column))
    )
      problems.add(idleOption(at, `--interpolate ${pattern}`, 'continuous command'));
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
  if (sorted.measured.length === 0 && !stray)
    problems.add(
      badRecording(
        at,
        'No column is measured, so there is nothing to compare.',
        'Record a variable that a model computes, or name a column with --measured.',
      ),
    );
  return sorted;
}
