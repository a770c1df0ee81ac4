// Renders the page's table of the thinnest margins, each with its trend.
import { element, type Content } from '../../markup.ts';
import { formatValue } from '../../../analysis/wording.ts';
import { driftOf, MARGINS_SHOWN } from '../../../analysis/readiness/margins.ts';
import type { MarginRow, Readiness } from '../../../analysis/readiness/readiness.ts';
import { badge, html, note, place, requirementLink, section, table, type TestLink } from './parts.ts';

const [WIDTH, HEIGHT, INSET] = [96, 24, 4];

export function margins({ margins, campaigns }: Readiness, testLink: TestLink): Content {
  const rows = margins.slice(0, MARGINS_SHOWN).map((row) => {
    const { condition, tags, at, test, margin, of, actual, failures, accepted } = row;
    return [
      [
        html('code', condition),
        html(
          'div',
          tags.map((id) => [requirementLink(id), ' ']),
          place(at),
        ),
      ],
      [
        html(margin < 0 ? 'strong.bad' : 'strong', amountOf(margin, row)),
        html('div.note', of === 'time' ? 'of its WITHIN' : `at ${actual}`),
        accepted && badge('warn', 'accepted'),
      ],
      `${Number((row.share * 100).toPrecision(2))}%`,
      html('div.trend', sparkline(row), trendOf(row)),
      [
        testLink(test),
        failures.map((each) => html('div', html('code', each))),
        failures.length === 0 && campaigns.some((each) => each.test === test) && html('div.note', 'the fault-free run'),
      ],
    ];
  });
  return section(
    'margins',
    'Thinnest margins',
    "the least that each check had to spare in any test, and each ALWAYS in any campaign's run",
    rows.length > 0
      ? table('margins', ['Check', '>Margin', '>Share', 'Trend', 'Run'], rows)
      : note('No check compared a number.'),
  );
}

const amountOf = (value: number, { unit }: MarginRow) => formatValue(value, { unit: unit ?? undefined }, 4);

function trendOf(row: MarginRow): Content {
  const before = row.trend.at(-1) ?? undefined;
  const drift = driftOf(row);
  if (before === undefined || !drift) return html('span.note', before === undefined ? 'new' : 'steady');
  return html(
    drift === 'thinner' ? 'span.bad' : 'span.good',
    `${drift === 'thinner' ? '▼' : '▲'} from ${amountOf(before, row)}`,
  );
}

function sparkline({ trend, margin }: MarginRow): Content {
  const values = [...trend, margin];
  const known = values.filter((value) => value !== null);
  // Zero is always in view, so that a small change looks small.
  const [low, high] = [Math.min(0, ...known), Math.max(0, ...known)];
  const x = (night: number) =>
    WIDTH - INSET - ((values.length - 1 - night) * (WIDTH - 2 * INSET)) / Math.max(1, values.length - 1);
  const y = (value: number) => HEIGHT - INSET - ((value - low) * (HEIGHT - 2 * INSET)) / (high - low || 1);
  const points = values.flatMap((value, night) =>
    value === null ? [] : `${x(night).toFixed(1)},${y(value).toFixed(1)}`,
  );
  return element(
    'svg',
    {
      width: WIDTH,
      height: HEIGHT,
      role: 'img',
      'aria-label': known.map((value) => formatValue(value, {}, 4)).join(', '),
    },
    element('line', { x1: 0, x2: WIDTH, y1: y(0), y2: y(0) }),
    element('polyline', { points: points.join(' ') }),
    element('circle', { cx: x(values.length - 1), cy: y(margin), r: 2.5 }),
  );
}
