// Renders the result of `goal fit` as text and as JSON.
import type { ColumnResult } from '../../analysis/compare/judge.ts';
import type { Estimate } from '../../analysis/fit/estimate.ts';
import type { Fit } from '../../analysis/fit/fit.ts';
import { formatNumber } from '../../analysis/wording.ts';
import { countOf } from '../../core/words.ts';
import { comparisonAsJson, conversionsOf, formatError } from '../compare/summary.ts';
import { printable, type Colors } from '../terminal/colors.ts';
import { formatColumns } from '../terminal/columns.ts';

const DOUBTS: Record<NonNullable<Estimate['doubt']>, string> = {
  'no-effect': 'no effect',
  confounded: 'cannot be told apart',
  undetermined: 'not determined',
  'at-limit': 'at an end of its range',
};

function formatUncertainty({ uncertainty }: Estimate): string {
  return Number.isFinite(uncertainty) ? `± ${formatNumber(uncertainty, 2)}` : '± any';
}

export function formatFitted(parameter: Estimate): string {
  const { fitted, unit, doubt } = parameter;
  return `${fitted} ${formatUncertainty(parameter)}${unit ? ` ${unit}` : ''}${doubt ? ` (${DOUBTS[doubt]})` : ''}`;
}

export function formatRms(result: ColumnResult): string {
  if (result.simulated.length < result.values.length) return 'ended early';
  return result.rms === undefined ? '' : formatError(result.rms, result);
}

export function conclusionOfFit({ parameters, recordings, objections, isJudged }: Fit): string {
  const heldOut = recordings.filter(({ isHeldOut }) => isHeldOut).length;
  const what = `${countOf(parameters.length, 'parameter')} to ${countOf(recordings.length - heldOut, 'recording')}`;
  if (objections.length > 0) return `${countOf(objections.length, 'objection')} to the fit of ${what}.`;
  if (heldOut > 0) return `${what}, and checked on ${heldOut} more.`;
  return `${what}${isJudged ? ', within tolerance' : ''}. Judge the values on another with --check.`;
}

/** `written` lists the files that got the values. It is undefined unless that was asked for. */
export function formatFit(fit: Fit, written: readonly string[] | undefined, { bold, dim, green, red }: Colors): string {
  const { parameters, recordings, objections, patterned, isJudged } = fit;
  const table = (rows: readonly (readonly string[])[], right: number[]) => {
    const [heading, ...lines] = formatColumns(rows, right);
    return [dim(heading), ...lines].join('\n');
  };
  const values = parameters.map((parameter) => {
    const { name, value, fitted, unit = '', low, high, doubt } = parameter;
    return [
      name,
      String(value),
      String(fitted),
      formatUncertainty(parameter),
      unit,
      `${formatNumber(low)} to ${formatNumber(high)}`,
      doubt ? DOUBTS[doubt] : '',
    ];
  });
  const errors = recordings.flatMap(({ before, after, isHeldOut }) =>
    after.results.map((result, index) => [
      after.recording,
      isHeldOut ? 'held out' : 'fitted',
      result.name,
      formatRms(before.results[index]!),
      formatRms(result),
      isJudged ? (result.passed ? 'ok' : 'FAILS') : '',
    ]),
  );
  const converted = new Set(
    recordings.flatMap(({ after }) => conversionsOf(after.timeUnit, [...after.commands, ...after.results])),
  );
  const pattern = `The errors of ${patterned.join(', ')} follow a pattern, so the model may lack something. The uncertainties are widened for that, but hold only if it does not.`;
  return [
    converted.size > 0 && printable(`Converted: ${[...converted].join(', ')}`),
    table([['PARAMETER', 'WAS', 'FITTED', '95%', 'UNIT', 'RANGE', 'DOUBT'], ...values], [1, 2]),
    table([['RECORDING', 'USE', 'MEASURED', 'RMS BEFORE', 'RMS AFTER', 'RESULT'], ...errors], [3, 4]),
    patterned.length > 0 && pattern,
    ...objections.map(printable),
    written && printable(written.length > 0 ? `Wrote the values to ${written.join(', ')}.` : 'No file was changed.'),
    `${bold(objections.length > 0 ? red('IN DOUBT') : green('FITTED'))}  ${conclusionOfFit(fit)}`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

export function fitAsJson({ plant, parameters, confounded, patterned, objections, recordings, isJudged, trials }: Fit) {
  return {
    verdict: objections.length > 0 ? 'in-doubt' : 'fitted',
    passed: objections.length === 0,
    plant,
    parameters: parameters.map(({ name, unit, value: was, fitted: value, uncertainty, low, high, doubt }) => {
      return { name, unit, was, value, uncertainty, low, high, doubt };
    }),
    confounded,
    patterned,
    objections,
    trials,
    recordings: recordings.map(({ before, after, isHeldOut }) => ({
      file: after.recording,
      heldOut: isHeldOut,
      passed: isJudged ? after.passed : undefined,
      measured: comparisonAsJson(after).measured.map(({ name, unit, rms, worst, passed }, index) => {
        const old = before.stopped ? undefined : before.results[index]!.rms;
        return { name, unit, rmsBefore: old, rms, worst, passed: isJudged ? passed : undefined };
      }),
    })),
  };
}
