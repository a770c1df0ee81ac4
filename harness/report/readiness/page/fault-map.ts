// Renders each campaign's fault-tolerance map: the worst end of any run, by what failed and when.
import type { ModeCoverage } from '../../../campaign/result.ts';
import { groupBy } from '../../../core/collections.ts';
import { targetText } from '../../../core/slips.ts';
import { countOf, grouped } from '../../../core/words.ts';
import type { Verdict } from '../../../executive/record.ts';
import { formatVerdictCounts } from '../../terminal/campaign.ts';
import { describePlan } from '../../terminal/plan.ts';
import { element, type Content } from '../../markup.ts';
import { formatMomentBriefly } from '../../../analysis/wording.ts';
import type { CampaignRow, Readiness } from '../../../analysis/readiness/readiness.ts';
import { firstOf, html, note, section, type TestLink } from './parts.ts';

/** The letters keep the map readable in black and white. The mildest verdict is first. */
const MARKS: Readonly<Record<Verdict, string>> = {
  go: '·',
  scrub: 's',
  timeout: 'T',
  nogo: 'N',
  error: 'E',
  hazard: 'H',
};
const VERDICTS = Object.keys(MARKS);

const PANELS = { alone: 'Alone', combined: 'With others' } as const;
/** This many times fit beside each other on a phone. */
const AXIS_LABELS = 4;
const ROWS_SHOWN = 12;

export function faultMaps({ campaigns }: Readiness, testLink: TestLink): Content {
  if (campaigns.length === 0) return false;
  const legend = [...Object.entries(MARKS), ['untried', ''] as const].map(([verdict, mark]) =>
    html('span', html(`i.cell.${verdict}`, mark), verdict),
  );
  return section(
    'map',
    'Fault tolerance',
    'the worst end of any run, by what failed and when it began',
    html('p.legend', legend),
    campaigns.map((campaign) =>
      html('div.campaign', html('h3', testLink(campaign.test)), note(describe(campaign)), byConsole(campaign)),
    ),
  );
}

function describe({ plan, runs, verdicts, tolerate, pairs }: CampaignRow): string {
  const paired = pairs ? ` ${grouped(pairs.tried)} of ${countOf(pairs.possible, 'pair')} tried.` : '';
  return `${countOf(runs, 'run')} with up to ${countOf(tolerate, 'failure')}: ${formatVerdictCounts(verdicts)}.${paired} ${describePlan(plan)}`;
}

const severityOf = (verdicts: ModeCoverage['alone']) =>
  Math.max(-1, ...verdicts.map((verdict) => VERDICTS.indexOf(verdict ?? '')));
const worstOf = ({ alone, combined }: ModeCoverage) => severityOf([...alone, ...combined]);
const hasFailed = (mode: ModeCoverage) => worstOf(mode) > VERDICTS.indexOf('scrub');

/** Of two modes that end as badly, the worse does so alone, and then the one that does so for longer. */
function worstFirst(one: ModeCoverage, other: ModeCoverage): number {
  const extent = (mode: ModeCoverage) =>
    [...mode.alone, ...mode.combined].filter((verdict) => verdict === VERDICTS[worstOf(mode)]).length;
  return (
    worstOf(other) - worstOf(one) || severityOf(other.alone) - severityOf(one.alone) || extent(other) - extent(one)
  );
}

/** The console with the worst mode comes first. In a large campaign, those whose runs all passed are folded. */
function byConsole(campaign: CampaignRow): Content {
  const modes = campaign.modes.toSorted(worstFirst);
  const rows = (some: readonly ModeCoverage[]) =>
    firstOf(some, Math.max(ROWS_SHOWN, some.filter(hasFailed).length), (shown) => heatMap(campaign, shown));
  if (!modes.some(({ console }) => console)) return modes.length > 0 && rows(modes);
  return [...groupBy(modes, ({ console }) => console?.toUpperCase() || 'Other')].map(([name, own]) => {
    const counts = [...groupBy(own, worstOf)].map(([severity, { length }]) => {
      const verdict = VERDICTS[severity] ?? 'untried';
      return html(`span.count.cell.${verdict}`, `${grouped(length)} ${verdict}`);
    });
    const isOpen = own.some(hasFailed) || modes.length <= 2 * ROWS_SHOWN;
    return element(
      'details',
      { class: 'group', open: isOpen ? '' : undefined },
      html('summary', html('strong', name), html('span.total', countOf(own.length, 'mode')), counts),
      rows(own),
    );
  });
}

function heatMap({ modes, stretches, tolerate }: CampaignRow, shown: readonly ModeCoverage[]): Content {
  const panels = tolerate > 1 ? (['alone', 'combined'] as const) : (['alone'] as const);
  const moments = stretches.map(({ from, countdown }) => formatMomentBriefly({ time: from, countdown }));
  const strip = (panel: keyof typeof PANELS, cells: Content) =>
    element(
      'td',
      { 'data-panel': panels.length > 1 ? PANELS[panel] : undefined },
      element('div', { class: 'strip', style: `grid-template-columns:repeat(${moments.length},minmax(0,1fr))` }, cells),
    );
  const step = Math.ceil(moments.length / AXIS_LABELS);
  // A time needs the whole width up to the next, so the columns that are left over have none.
  const axis = moments.map(
    (moment, column) =>
      column % step === 0 &&
      column + step <= moments.length &&
      element('span', { style: `grid-column:span ${step}` }, moment),
  );
  // Another failure can move a step, so only a lone slip has stretches in which there is nothing to try.
  const cellsOf = (mode: ModeCoverage, panel: keyof typeof PANELS) =>
    mode[panel].map((verdict, column) => {
      if (panel === 'alone' && mode.unasked?.includes(column))
        return element('i', { class: 'cell', title: `${moments[column]}: the step is not asked` }, '');
      const state = verdict ?? 'untried';
      return element(
        'i',
        { class: `cell ${state}`, title: `${moments[column]}: ${state}` },
        verdict ? MARKS[verdict] : '',
      );
    });
  const alike = groupBy(modes, ({ name, words }) => `${name} ${words}`);
  const nameOf = ({ name, words, text }: ModeCoverage) => [
    html('code', words && alike.get(`${name} ${words}`)?.length === 1 ? targetText(name) : text),
    words !== null && ` ${words}`,
  ];
  const rowOf = (mode: ModeCoverage) =>
    html(
      'tr',
      element('td', { title: `${mode.text}: ${countOf(mode.runs, 'run')}` }, nameOf(mode)),
      panels.map((panel) => strip(panel, cellsOf(mode, panel))),
    );
  const headings = ['Failure', ...panels.map((panel) => PANELS[panel])].map((heading) => html('th', heading));
  const axes = panels.map((panel) => strip(panel, axis));
  return html(
    'table.map',
    html('thead', html('tr', headings), html('tr.axis', html('td'), axes)),
    html('tbody', shown.map(rowOf)),
  );
}
