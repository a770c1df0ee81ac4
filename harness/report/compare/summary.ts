// Renders the result of `goal compare` as text and as JSON.
import { unitsDiffer } from '../../core/units/convert.ts';
import { unitOf } from '../../core/units/unit.ts';
import { printable, type Colors } from '../terminal/colors.ts';
import { formatColumns } from '../terminal/columns.ts';
import { formatElapsed, formatNumber, formatValue } from '../../analysis/wording.ts';
import type { Column } from '../../analysis/compare/columns.ts';
import { conclusionOf } from '../../analysis/compare/conclusion.ts';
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

/** Says which unit each column was taken to be in, where that is not its variable's. */
export function conversionsOf(timeUnit: string | undefined, columns: readonly Column[]): string[] {
  const all = [
    { name: 'time', from: timeUnit, to: 'SEC' },
    ...columns.map(({ name, recordedUnit, variable }) => ({
      name,
      from: recordedUnit,
      to: variable.unit ?? variable.copiedUnit,
    })),
  ];
  return all.flatMap(({ name, from, to }) =>
    from && to && unitsDiffer(unitOf(from), unitOf(to)) ? `${name} from ${from}` : [],
  );
}

export function formatComparison(comparison: Comparison, { bold, green, red }: Colors): string {
  const { results, times, commands, ignored, passed } = comparison;
  const converted = conversionsOf(comparison.timeUnit, [...commands, ...results]);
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
    ...(converted.length > 0 ? [printable(`Converted: ${converted.join(', ')}`)] : []),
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
        recordedUnit: result.recordedUnit,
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
