// Renders a table of cases against margins for each program that has `CASES`.
import { formatValue } from '../../../analysis/wording.ts';
import type { CasesRow, Readiness } from '../../../analysis/readiness/readiness.ts';
import { countOf } from '../../../core/words.ts';
import type { Content } from '../../markup.ts';
import { badge, fold, html, note, place, requirementLink, section, table } from './parts.ts';

/** A longer table is folded, unless one of its cases failed. */
const ROWS_SHOWN = 24;

export function cases({ cases = [] }: Readiness): Content {
  const aside = 'what each case had to spare; the closest case of each check is in bold';
  return cases.length > 0 && section('cases', 'Cases', aside, cases.map(tableOf));
}

function tableOf({ program, at, names, checks, rows, campaign }: CasesRow): Content {
  const cells = rows.map(({ values, passed, result, margins }) => [
    ...values,
    badge(passed ? 'good' : 'bad', result),
    ...margins.map((each) => {
      if (!each) return '–';
      const amount = formatValue(each.margin, { unit: each.unit ?? undefined }, 4);
      return each.margin < 0 ? html('strong.bad', amount) : each.isLeast ? html('strong', amount) : amount;
    }),
  ]);
  const legend = checks.map(({ test, tags, at }, index) => {
    const isOfTime = rows.some(({ margins }) => margins[index]?.of === 'time');
    const tagged = tags.map((id) => [requirementLink(id), ' ']);
    return html(
      'div.note',
      `Margin ${index + 1}: `,
      tagged,
      html('code', test),
      isOfTime && ', as time left of its WITHIN',
      ' ',
      place(at),
    );
  });
  const whole = [
    table('cases', [...names, 'Result', ...checks.map((_, index) => `>Margin ${index + 1}`)], cells),
    legend,
    campaign &&
      note(
        'Each case is a campaign. An ALWAYS has its least margin in any run, and any other check that of the fault-free run.',
      ),
  ];
  const isFolded = rows.length > ROWS_SHOWN && rows.every(({ passed }) => passed);
  return [
    html('h3', program, ' ', place(at)),
    isFolded ? fold(`All ${countOf(rows.length, 'case')} passed`, whole) : whole,
  ];
}
