// Fits a model's parameters to recordings, and judges the result on those and on others that it did not fit.
import { hasErrors, type Diagnostic } from '../../core/diagnostic.ts';
import { badRecording, idleOption } from '../../core/diagnostics/compare.ts';
import type { Source } from '../../core/location.ts';
import { Problems } from '../../core/syntax/text/problems.ts';
import { toSeconds } from '../../core/time.ts';
import { UsageError } from '../../core/usage-error.ts';
import type { PlantNames } from '../../model/check/variable.ts';
import { compareRun, type CompareOptions, type Comparison } from '../compare/comparison.ts';
import { readRun, type RecordedRun } from '../compare/recorded-run.ts';
import { play, type SimulationFactory } from '../compare/stand.ts';
import { applyRules, type MeasuredColumn } from '../compare/tolerances.ts';
import { estimate, type Estimates } from './estimate.ts';
import { objectionsTo } from './objections.ts';
import type { Parameter } from './parameters.ts';
import { errorsOf, seriesOf } from './samples.ts';

export interface Subject {
  readonly names: PlantNames;
  /** The plant as its sources have it. */
  readonly stand: SimulationFactory;
  readonly parameters: readonly Parameter[];
  /** Gives the plant with other values, or undefined if the model does not allow them. */
  readonly standWith: (values: readonly number[]) => SimulationFactory | undefined;
}

export interface FittedRecording {
  /** It had no part in the fit, and only judges it. */
  readonly isHeldOut: boolean;
  readonly before: Comparison;
  readonly after: Comparison;
}

export interface Fit extends Estimates {
  readonly plant: string;
  readonly recordings: readonly FittedRecording[];
  /** Tolerances were given, so each comparison has a verdict. */
  readonly isJudged: boolean;
  /** The reasons not to use the values. */
  readonly objections: readonly string[];
  /** How many sets of values were simulated. */
  readonly trials: number;
}

interface Run extends RecordedRun {
  readonly file: string;
  readonly isHeldOut: boolean;
  readonly measured: readonly MeasuredColumn[];
}

/** There is no fit if any of the diagnostics is an error. */
export function fit(
  subject: Subject,
  sources: readonly (Source & { readonly isHeldOut: boolean })[],
  options: CompareOptions,
): { fit?: Fit; diagnostics: Diagnostic[] } {
  const { names, stand, parameters, standWith } = subject;
  const isJudged = options.tolerance.length > 0;
  const { runs, diagnostics } = readRuns(subject, sources, options);
  if (hasErrors(diagnostics)) return { diagnostics };

  // A discrete has no error that shrinks as the values improve, so it can only judge.
  const fitted = runs
    .filter(({ isHeldOut }) => !isHeldOut)
    .map((run) => ({ ...run, measured: run.measured.filter(({ variable }) => variable.type === 'C') }));
  const series = seriesOf(fitted.flatMap(({ measured }) => measured));
  if (series.at(-1)!.to <= parameters.length)
    throw new UsageError(
      'The recordings have no more samples than there are parameters.',
      'Give longer recordings, or vary less.',
    );
  let trials = 0;
  const estimates = estimate(parameters, series, (values) => {
    trials++;
    const trial = standWith(values);
    const played = trial && fitted.map((run) => play(trial, run, options.start));
    if (!played || played.some(({ stopped }) => stopped)) return undefined;
    const errors = errorsOf(
      series,
      played.flatMap(({ responses }) => responses.map(({ simulated }) => simulated)),
    );
    return errors.every((error) => Number.isFinite(error * error)) ? errors : undefined;
  });
  const best = estimates && standWith(estimates.parameters.map(({ fitted }) => fitted));
  if (!estimates || !best)
    throw new UsageError(
      `With none of the ${trials} sets of values that were tried does the model run to the end of the recordings.`,
      'Narrow the ranges, or let `goal compare` say why the run ends.',
    );

  const recordings = runs.map((run) => {
    const compared = (plant: SimulationFactory) => compareRun(plant, names.name, run.file, run, options);
    return { isHeldOut: run.isHeldOut, before: compared(stand), after: compared(best) };
  });
  const result = { ...estimates, plant: names.name, recordings, isJudged, trials };
  return { fit: { ...result, objections: objectionsTo(result) }, diagnostics };
}

function readRuns({ names, stand, parameters }: Subject, sources: Parameters<typeof fit>[1], options: CompareOptions) {
  const all = sources.map(({ file, text, isHeldOut }) => {
    const problems = new Problems();
    const read = readRun({ file, text }, names, toSeconds(1, stand.timebase), options, problems);
    if (!read) return { problems };
    const measured =
      options.tolerance.length > 0
        ? applyRules(read.measured, options, read.at, problems)
        : read.measured
            .filter(({ variable }) => variable.type === 'C')
            .map((column) => ({ ...column, tolerance: Infinity }));
    if (read.measured.length > 0 && !measured.some(({ variable }) => variable.type === 'C'))
      problems.add(
        badRecording(
          read.at,
          'No continuous column is measured, so there is nothing to fit.',
          'Record a continuous variable that the model computes.',
        ),
      );
    for (const { id, name, heading } of read.commands)
      if (parameters.some(({ variable }) => variable === id))
        problems.add(
          badRecording(
            heading.at,
            `This column sets ${name}, so it cannot be varied.`,
            `Leave it out with --ignore "${heading.name}".`,
          ),
        );
    return { problems, run: { ...read, file, isHeldOut, measured } satisfies Run };
  });
  // An option is for all the recordings, so it need not apply to each.
  const isShared = ({ message }: Diagnostic) =>
    all.every(({ problems }) => problems.list.some((other) => other.message === message));
  const diagnostics = all.flatMap(({ problems }, index) =>
    problems
      .inOrder()
      .filter((diagnostic) => diagnostic.code !== idleOption.code || (index === 0 && isShared(diagnostic))),
  );
  return { runs: all.flatMap(({ run }): Run[] => (run ? [run] : [])), diagnostics };
}
