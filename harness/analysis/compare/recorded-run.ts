// Turns the text of a recording into the commands to play and the measurements to hold a model against.
import { hasErrors } from '../../core/diagnostic.ts';
import { badTime } from '../../core/diagnostics/compare.ts';
import type { Location, Source } from '../../core/location.ts';
import type { Problems } from '../../core/syntax/text/problems.ts';
import { readRecording } from '../../formats/recording/read.ts';
import type { RecordingOptions } from '../../formats/recording/recording.ts';
import { mergeClocks } from '../../formats/recording/timeline.ts';
import { readTimes } from '../../formats/recording/times.ts';
import type { PlantNames } from '../../model/check/variable.ts';
import { formatNumber } from '../wording.ts';
import { sortColumns, type Column, type ColumnOptions, type SortedColumns } from './columns.ts';
import { variablesNamed } from './match.ts';

/** This is longer than any real recording, and short enough for the shortest cycle to count. */
export const MAX_HOURS = 400;

export interface ReadOptions extends ColumnOptions {
  readonly time?: string | undefined;
  readonly timeUnit?: string | undefined;
  readonly period?: number | undefined;
}

export interface RecordedRun extends SortedColumns {
  /** The place of the header. */
  readonly at: Location;
  /** The time of each row, in seconds from the first. `lines` has each row's line in the file. */
  readonly times: Float64Array;
  readonly lines: readonly number[];
  /** The unit of the time column, if it holds numbers and has one. */
  readonly timeUnit: string | undefined;
}

export function recordingOptions(names: PlantNames, { time, period, map }: ReadOptions): RecordingOptions {
  const isMapped = (name: string) => map.some(([from]) => from.toUpperCase() === name.toUpperCase());
  // A trace's own heading is the time, even in a plant that has a variable TIME.
  const isKnown = (name: string) => name !== 'time' && (isMapped(name) || variablesNamed([name], names).length > 0);
  return { time, period, isKnown };
}

/** It cannot be played if `problems` has gained an error. `cycle` is in seconds. */
export function readRun(
  source: Source,
  names: PlantNames,
  cycle: number,
  options: ReadOptions,
  problems: Problems,
): RecordedRun | undefined {
  const recording = readRecording(source, recordingOptions(names, options), problems);
  if (!recording) return undefined;
  const { at } = recording;
  // Rows that could not be read are missing from the span.
  const isWhole = !hasErrors(problems.list);
  const { commands, measured, ignored } = sortColumns(recording, names, options, problems);

  const clocks = [...new Set([...commands, ...measured].map(({ heading }) => heading.clock))];
  const read = clocks.map((clock) => readTimes(recording, clock, options.timeUnit, problems));
  if (clocks.length === 0 || !read.every((times) => times !== undefined)) return undefined;
  const { times, lines, place } = mergeClocks(read, recording.lines);
  const span = times.at(-1) ?? 0;
  if (isWhole && !(span >= cycle && span <= MAX_HOURS * 3600)) {
    const limit = span < cycle ? `less than one cycle of ${cycle} s` : `more than the limit of ${MAX_HOURS} hours`;
    const message = `The recording covers ${formatNumber(span)} s, which is ${limit}.`;
    problems.add(badTime(at, message, 'Check that it is whole. If its times are in another unit, give --time-unit.'));
  }
  const placed = (column: Column) => ({
    ...column,
    values: place(clocks.indexOf(column.heading.clock), column.values),
  });
  return {
    at,
    times,
    lines,
    timeUnit: read[0]!.unit,
    ignored,
    commands: commands.map(placed),
    measured: measured.map(placed),
  };
}
