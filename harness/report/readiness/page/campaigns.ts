// Renders the page's sections on findings and on fault tolerance.
import { targetText } from '../../../core/slips.ts';
import type { ModeCoverage } from '../../../campaign/result.ts';
import { countOf } from '../../../core/words.ts';
import type { Verdict } from '../../../executive/record.ts';
import { describePlan } from '../../terminal/plan.ts';
import { element, type Content } from '../../markup.ts';
import { formatMomentBriefly } from '../../../analysis/wording.ts';
import { isOpen, type CampaignRow, type FindingRow, type Readiness } from '../../../analysis/readiness/readiness.ts';
import {
  badge,
  dayOf,
  firstOf,
  fold,
  html,
  note,
  place,
  requirementLink,
  section,
  table,
  type TestLink,
} from './parts.ts';

const STATUSES = ['new', 'known', 'check-edited', 'fixed', 'withdrawn'] as const;

const TONES = { new: 'bad', known: 'bad', 'check-edited': 'warn', fixed: 'good', withdrawn: 'plain' } as const;

/** The letters keep the map readable in black and white. The mildest verdict is first. */
const MARKS: Readonly<Record<Verdict, string>> = {
  go: '·',
  scrub: 's',
  timeout: 'T',
  nogo: 'N',
  error: 'E',
  hazard: 'H',
};
const AXIS_LABELS = 6;

export function findings({ findings, campaigns }: Readiness, testLink: TestLink): Content {
  const rank = (finding: FindingRow) =>
    STATUSES.indexOf(finding.status) + (isOpen(finding) && finding.accepted === null ? -2 : 0);
  const rowOf = (finding: FindingRow) => {
    const { id, status, remark, accepted, verdict, reason, tags, at, statements, replay, test, firstSeen } = finding;
    const tone = accepted === null ? TONES[status] : 'warn';
    return [
      [badge(tone, status.replace('-', ' ')), accepted !== null && html('div.note', 'accepted'), html('div.place', id)],
      [
        html('strong', verdict.toUpperCase()),
        ` ${reason}`,
        html(
          'div',
          tags.map((id) => [requirementLink(id), ' ']),
          place(at),
        ),
        remark !== null && html('div.note', remark),
      ],
      [statements.map((each) => html('div', html('code', each))), fold('Replay', html('pre', replay))],
      [
        testLink(test),
        html(
          'div.note',
          `since ${dayOf(firstSeen)}${isOpen(finding) && !finding.foundTonight ? ', from its replay' : ''}`,
        ),
      ],
    ];
  };
  const counts = STATUSES.map((status) => [findings.filter((each) => each.status === status).length, status] as const);
  return section(
    'findings',
    'Findings',
    counts.flatMap(([count, status]) => (count > 0 ? `${count} ${status.replace('-', ' ')}` : [])).join(' · '),
    findings.length > 0
      ? firstOf(
          findings.toSorted((a, b) => rank(a) - rank(b)),
          12,
          (some) => table('findings', ['', 'Ends in', 'Caused by', 'Campaign'], some.map(rowOf)),
        )
      : note(
          campaigns.length > 0
            ? 'None. A campaign says nothing of what lies between the cells that it decided.'
            : 'No campaign ran.',
        ),
  );
}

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
      html(
        'div.campaign',
        html('h3', testLink(campaign.test)),
        note(describe(campaign)),
        campaign.modes.length > 0 && heatMap(campaign),
      ),
    ),
  );
}

function describe({ plan, runs, verdicts, tolerate, pairs }: CampaignRow): string {
  const ends = Object.entries(verdicts).map(([verdict, count]) => `${count} ${verdict}`);
  const paired = pairs ? ` ${pairs.tried} of ${countOf(pairs.possible, 'pair')} tried.` : '';
  return `${countOf(runs, 'run')} with up to ${countOf(tolerate, 'failure')}: ${ends.join(', ')}.${paired} ${describePlan(plan)}`;
}

function heatMap({ modes, stretches, tolerate }: CampaignRow): Content {
  const panels = tolerate > 1 ? (['alone', 'combined'] as const) : (['alone'] as const);
  const moments = stretches.map(({ from, countdown }) => formatMomentBriefly({ time: from, countdown }));
  const step = Math.ceil(moments.length / (AXIS_LABELS / panels.length + 1));
  const strip = (cells: Content) =>
    html(
      'td',
      element('div', { class: 'strip', style: `grid-template-columns:repeat(${moments.length},minmax(0,1fr))` }, cells),
    );
  const axis = strip(
    moments.map(
      (moment, column) =>
        column % step === 0 &&
        element('span', { style: `grid-column:span ${Math.min(step, moments.length - column)}` }, moment),
    ),
  );
  const cells = (verdicts: ModeCoverage['alone']) =>
    verdicts.map((verdict, column) =>
      element(
        'i',
        { class: `cell ${verdict ?? 'untried'}`, title: `${moments[column]}: ${verdict ?? 'untried'}` },
        verdict ? MARKS[verdict] : '',
      ),
    );
  const severity = ({ alone, combined }: ModeCoverage) =>
    Math.max(...[...alone, ...combined].map((verdict) => Object.keys(MARKS).indexOf(verdict ?? '')));
  return firstOf(
    modes.toSorted((a, b) => severity(b) - severity(a)),
    12,
    (some) =>
      html(
        'table.map',
        html(
          'thead',
          html(
            'tr',
            html('th', 'Failure'),
            panels.map((panel) => html('th', panel === 'alone' ? 'Alone' : 'With others')),
          ),
          html(
            'tr.axis',
            html('td'),
            panels.map(() => axis),
          ),
        ),
        html(
          'tbody',
          some.map((mode) =>
            html(
              'tr',
              element(
                'td',
                { title: `${mode.text}: ${countOf(mode.runs, 'run')}` },
                mode.words ? [html('code', targetText(mode.name)), ` ${mode.words}`] : html('code', mode.text),
              ),
              panels.map((panel) => strip(cells(mode[panel]))),
            ),
          ),
        ),
      ),
  );
}
