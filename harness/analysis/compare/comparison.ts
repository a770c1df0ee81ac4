// Compares a model with a recording: it plays the recorded commands, and judges each measured column.
import type { PlantNames } from '../../model/check/variable.ts';
import { hasErrors, type Diagnostic } from '../../core/diagnostic.ts';
import type { Source } from '../../core/location.ts';
import { toSeconds } from '../../core/time.ts';
import type { Outcome } from '../../executive/record.ts';
import { Problems } from '../../core/syntax/text/problems.ts';
import { judge, recordingTimesOf, type ColumnResult } from './judge.ts';
import { readRun, type ReadOptions, type RecordedRun } from './recorded-run.ts';
import { play, type SimulationFactory } from './stand.ts';
import { applyRules, type MeasuredColumn, type Rule } from './tolerances.ts';

export interface CompareOptions extends ReadOptions {
  readonly tolerance: readonly Rule[];
  readonly allowance: readonly Rule[];
  /** The percentage of a column's samples that may be outside its tolerance. */
  readonly outside: number;
  /** The simulated time of the first row, in seconds. */
  readonly start: number;
}

export interface Comparison extends Omit<RecordedRun, 'measured'> {
  readonly plant: string;
  readonly recording: string;
  readonly passed: boolean;
  readonly results: readonly ColumnResult[];
  /** How the run ended, if it did before the recording. */
  readonly stopped: Outcome | undefined;
}

/** There is no comparison if any of the diagnostics is an error. */
export function compare(
  stand: SimulationFactory & { readonly names: PlantNames },
  source: Source,
  options: CompareOptions,
): { comparison?: Comparison; diagnostics: Diagnostic[] } {
  const { names, timebase } = stand;
  const problems = new Problems();
  const run = readRun(source, names, toSeconds(1, timebase), options, problems);
  const measured = run ? applyRules(run.measured, options, run.at, problems) : [];
  const diagnostics = problems.inOrder();
  if (!run || hasErrors(diagnostics)) return { diagnostics };
  return { comparison: compareRun(stand, names.name, source.file, { ...run, measured }, options), diagnostics };
}

export function compareRun(
  stand: SimulationFactory,
  plant: string,
  recording: string,
  run: Omit<RecordedRun, 'measured'> & { readonly measured: readonly MeasuredColumn[] },
  { start, outside }: CompareOptions,
): Comparison {
  const { responses, stopped } = play(stand, run, start);
  const timeline = recordingTimesOf(run.times, run.commands);
  const cycle = toSeconds(1, stand.timebase);
  const results = run.measured.map((column, index) => judge(column, responses[index]!, timeline, cycle, outside / 100));
  const passed = !stopped && results.every((result) => result.passed);
  return { ...run, plant, recording, passed, results, stopped };
}
