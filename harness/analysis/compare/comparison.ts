// Compares a model with a recording: it plays the recorded commands, and judges each measured column.
import type { PlantNames } from '../../model/check/variable.ts';
import { hasErrors, type Diagnostic } from '../../core/diagnostic.ts';
import { badTime } from '../../core/diagnostics/compare.ts';
import type { Source } from '../../core/location.ts';
import { toSeconds } from '../../core/time.ts';
import type { Outcome } from '../../executive/record.ts';
import { readRecording, type RecordingOptions } from '../../formats/table/recording.ts';
import { readTimes } from '../../formats/table/times.ts';
import { Problems } from '../../core/syntax/text/problems.ts';
import { formatNumber } from '../wording.ts';
import { sortColumns, variableOf, type Column, type ColumnOptions } from './columns.ts';
import { judge, recordingTimesOf, type ColumnResult } from './judge.ts';
import { play, type SimulationFactory } from './stand.ts';
import { applyRules, type Rule } from './tolerances.ts';

/** This is longer than any real recording, and short enough for the shortest cycle to count. */
export const MAX_HOURS = 400;

export interface CompareOptions extends ColumnOptions {
  readonly tolerance: readonly Rule[];
  readonly allowance: readonly Rule[];
  /** The percentage of a column's samples that may be outside its tolerance. */
  readonly outside: number;
  /** The simulated time of the first row, in seconds. */
  readonly start: number;
  readonly time?: string | undefined;
  readonly timeUnit?: string | undefined;
}

export interface Comparison {
  readonly plant: string;
  readonly recording: string;
  readonly passed: boolean;
  /** The time of each row, in seconds from the first. `lines` has each row's line in the file. */
  readonly times: Float64Array;
  readonly lines: readonly number[];
  readonly commands: readonly Column[];
  readonly ignored: readonly string[];
  readonly results: readonly ColumnResult[];
  /** How the run ended, if it did before the recording. */
  readonly stopped: Outcome | undefined;
}

export function recordingOptions(names: PlantNames, options: CompareOptions): RecordingOptions {
  // A trace's own heading is the time, even in a plant that has a variable TIME.
  return { time: options.time, isKnown: (name) => name !== 'time' && variableOf(name, names, options) !== undefined };
}

/** There is no comparison if any of the diagnostics is an error. */
export function compare(
  stand: SimulationFactory & { readonly names: PlantNames },
  source: Source,
  options: CompareOptions,
): { comparison?: Comparison; diagnostics: Diagnostic[] } {
  const { names, timebase } = stand;
  const problems = new Problems();
  const recording = readRecording(source, recordingOptions(names, options), problems);
  if (!recording?.rows.length) return { diagnostics: problems.inOrder() };

  const times = readTimes(recording, options.timeUnit, problems);
  const cycle = toSeconds(1, timebase);
  // Rows that could not be read are missing from the span.
  const span = hasErrors(problems.list) ? undefined : times?.at(-1);
  if (span !== undefined && !(span >= cycle && span <= MAX_HOURS * 3600)) {
    const limit = span < cycle ? `less than one cycle of ${cycle} s` : `more than the limit of ${MAX_HOURS} hours`;
    const message = `The recording covers ${formatNumber(span)} s, which is ${limit}.`;
    problems.add(
      badTime(
        recording.time.at,
        message,
        'Check that it is whole. If its times are in another unit, give --time-unit.',
      ),
    );
  }
  const { commands, ignored, measured: columns } = sortColumns(recording, names, options, problems);
  const measured = applyRules(columns, options, recording.time.at, problems);
  const diagnostics = problems.inOrder();
  if (!times || hasErrors(diagnostics)) return { diagnostics };

  const { responses, stopped } = play(stand, { times, commands, measured }, options.start);
  const timeline = recordingTimesOf(times, commands);
  const results = measured.map((column, index) =>
    judge(column, responses[index]!, timeline, cycle, options.outside / 100),
  );
  const passed = !stopped && results.every((result) => result.passed);
  const lines = recording.rows.map(({ line }) => line);
  return {
    comparison: {
      plant: names.name,
      recording: source.file,
      passed,
      times,
      lines,
      commands,
      ignored,
      results,
      stopped,
    },
    diagnostics,
  };
}
