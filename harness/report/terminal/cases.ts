// Lays out the table of a program's cases against their margins.
import type { CaseTable } from '../../analysis/cases.ts';
import { formatValue } from '../../analysis/wording.ts';
import { describeLocation } from '../../core/location.ts';
import { countOf } from '../../core/words.ts';
import { printable, type Colors } from './colors.ts';
import { formatColumns } from './columns.ts';

export function formatCases({ names, checks, rows }: CaseTable, colors: Colors): string {
  const headings = [...names, 'RESULT', ...checks.map((_, index) => `MARGIN ${index + 1}`)];
  const cells = rows.map(({ values, passed, result, margins }) => [
    ...values,
    passed ? result : `FAILED: ${result}`,
    ...margins.map((each) => (each ? formatValue(each.margin, { unit: each.unit ?? undefined }, 4) : '-')),
  ]);
  const [head, ...lines] = formatColumns(
    [headings, ...cells],
    checks.map((_, index) => names.length + 1 + index),
  );
  const legend = checks.map(({ test, tags, at }, index) => {
    const isOfTime = rows.some(({ margins }) => margins[index]?.of === 'time');
    const what = [
      ...tags.map((tag) => `[${tag}]`),
      test,
      ...(isOfTime ? ['(a time is what was left of its WITHIN)'] : []),
    ];
    return colors.dim(printable(`${index + 1}  ${describeLocation(at)}  ${what.join(' ')}`));
  });
  return [
    colors.bold(head),
    ...lines.map((line, index) => (rows[index]!.passed ? line : colors.red(line))),
    ...legend,
  ].join('\n');
}

/** `total` counts the program's cases, of which the table may have only some. */
export function formatCasesVerdict({ program, rows }: CaseTable, total: number, colors: Colors): string {
  const failed = rows.filter(({ passed }) => !passed).length;
  const title = failed > 0 ? colors.red('FAILED') : colors.green('PASSED');
  const count =
    failed > 0 ? `${failed} of ${countOf(rows.length, 'case')} failed` : `${countOf(rows.length, 'case')} passed`;
  const rest = total > rows.length ? `, and ${total - rows.length} of its ${total} were not run` : '';
  return `${colors.bold(title)}  ${printable(program)}: ${count}${rest}.`;
}
