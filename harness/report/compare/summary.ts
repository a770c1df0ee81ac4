// Renders the result of `goal compare` as text and as JSON.
import { describeLocation } from '../../core/location.ts';
import { countOf } from '../../core/words.ts';
import { printable, type Colors } from '../terminal/colors.ts';
import { formatColumns } from '../terminal/columns.ts';
import { formatElapsed, formatNumber, formatValue } from '../../analysis/wording.ts';
import type { Comparison } from '../../analysis/compare/comparison.ts';
import type { ColumnResult } from '../../analysis/compare/judge.ts';

/** An error or a tolerance: in the variable's unit or, for a discrete, as a time. */
export function formatError(error: number, { variable }: ColumnResult): string {
  if (variable.type === 'C') return formatValue(error, { unit: variable.unit }, 4);
  return Number.isFinite(error) ? `${formatNumber(error, 4)} s` : 'never';
}

export function formatOutside({ outside, samples }: ColumnResult): string {
  return `${outside} of ${samples}${outside > 0 ? ` (${formatNumber((100 * outside) / samples, 3)}%)` : ''}`;
}

export function conclusionOf({ passed, results, stopped, times }: Comparison): string {
  if (stopped) {
    const place = stopped.location ? ` (${describeLocation(stopped.location)})` : '';
    return `The run ended ${stopped.verdict} at ${formatElapsed(stopped.time)}, before the recording did: ${stopped.reason ?? 'it was stopped'}${place}`;
  }
  const over = `over ${countOf(times.length, 'row')} and ${formatElapsed(times.at(-1)!)}`;
  const all = countOf(results.length, 'measured column');
  if (passed) return `${all} within tolerance, ${over}.`;
  const thin = results.filter(({ tooLittle }) => tooLittle).length;
  const outside = results.filter((result) => !result.passed).length - thin;
  const counts = [
    ...(outside > 0 ? [`${outside} of ${all} out of tolerance`] : []),
    ...(thin > 0 ? [`${thin} of ${all} with too little to judge by`] : []),
  ];
  return `${counts.join(' and ')}, ${over}.`;
}

export function formatComparison(comparison: Comparison, { bold, green, red }: Colors): string {
  const { results, times, commands, ignored, passed } = comparison;
  const rows = results.map((result) => {
    const { name, tolerance, errors, worst, rms, gaps } = result;
    const error = worst === undefined ? undefined : errors[worst]!;
    return [
      name,
      formatError(tolerance, result),
      error === undefined ? '' : formatError(error, result),
      error ? formatElapsed(times[worst!]!) : '',
      rms === undefined ? '' : formatError(rms, result),
      formatOutside(result),
      gaps ? String(gaps) : '',
      result.passed ? 'ok' : result.tooLittle ? 'TOO LITTLE' : 'FAILS',
    ];
  });
  const [heading, ...lines] = formatColumns(
    [['MEASURED', 'TOLERANCE', 'WORST ERROR', 'AT', 'RMS', 'OUTSIDE', 'GAPS', 'RESULT'], ...rows],
    [1, 2, 3, 4, 5, 6],
  );
  return [
    printable(`Commands: ${commands.map(({ name }) => name).join(', ') || 'none'}`),
    ...(ignored.length > 0 ? [printable(`Ignored: ${ignored.join(', ')}`)] : []),
    '',
    heading,
    ...lines.map((line, index) => (results[index]!.passed ? line : red(line))),
    '',
    ...results.flatMap(({ tooLittle }) => (tooLittle ? [printable(tooLittle), ''] : [])),
    `${bold(passed ? green('MATCH') : red('NO MATCH'))}  ${printable(conclusionOf(comparison))}`,
  ].join('\n');
}

export function comparisonAsJson({ plant, passed, times, lines, commands, ignored, results, stopped }: Comparison) {
  return {
    verdict: passed ? 'match' : 'mismatch',
    passed,
    plant,
    rows: times.length,
    duration: times.at(-1),
    commands: commands.map(({ name }) => name),
    ignored,
    stopped: stopped && {
      verdict: stopped.verdict,
      time: stopped.time,
      reason: stopped.reason,
      location: stopped.location && { file: stopped.location.file, line: stopped.location.line },
    },
    measured: results.map(({ name, variable, tolerance, samples, gaps, outside, rms, worst, ...result }) => {
      const valueOf = (value: number | undefined) => (variable.type === 'D' ? value === 1 : value);
      return {
        name,
        type: variable.type,
        unit: variable.unit,
        passed: result.passed,
        tooLittle: result.tooLittle,
        tolerance,
        samples,
        gaps,
        outside,
        rms,
        worst:
          worst === undefined
            ? undefined
            : {
                error: result.errors[worst],
                time: times[worst],
                line: lines[worst],
                recorded: valueOf(result.values[worst]),
                simulated: valueOf(result.simulated[worst]),
              },
      };
    }),
  };
}
