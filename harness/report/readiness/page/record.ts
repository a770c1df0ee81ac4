// Renders the page's last sections: coverage, mutants, the tests, and what was certified.
import { countOf, grouped } from '../../../core/words.ts';
import { element, type Content } from '../../markup.ts';
import { formatElapsed } from '../../../analysis/wording.ts';
import { sumOf } from '../../../analysis/readiness/coverage.ts';
import type { CampaignRow, FileCoverage, Readiness, Tally, TestRow } from '../../../analysis/readiness/readiness.ts';
import {
  badge,
  firstOf,
  fold,
  html,
  joined,
  link,
  momentOf,
  note,
  place,
  printedFold,
  section,
  table,
  type TestLink,
} from './parts.ts';

/** The share is rounded down, so that 100% means all. */
const percentOf = ({ reached, total }: Tally) => `${Math.floor((100 * reached) / total)}%`;

function meter(tally: Tally): Content {
  if (tally.total === 0) return html('span.note', 'none');
  return html(
    'div.meter',
    html('span.bar', element('i', { style: `width:${percentOf(tally)}` })),
    `${tally.reached} of ${tally.total}`,
  );
}

export function coverage({ coverage }: Readiness): Content {
  const missedLine = ({ line, text, contingency }: FileCoverage['missed'][number]) =>
    html(
      'div',
      html('span.place', `${line} `),
      html('code', text),
      html('span.note', contingency ? ' never tripped' : ' never ran'),
    );
  const rows = coverage.map(({ file, statements, contingencies, missed }) => [
    missed.length > 0 ? fold(file, missed.map(missedLine)) : html('span.leaf', file),
    meter(statements),
    meter(contingencies),
  ]);
  const totals = (['statements', 'contingencies'] as const).flatMap((kind) => {
    const sum = sumOf(coverage.map((file) => file[kind]));
    return sum.total > 0 ? `${percentOf(sum)} of ${kind}` : [];
  });
  return (
    rows.length > 0 &&
    section(
      'coverage',
      'Coverage',
      totals.join(' · '),
      table('coverage', ['Procedure', 'Statements run', 'Contingencies taken'], rows),
    )
  );
}

export function mutants({ mutants }: Readiness): Content {
  if (!mutants) return false;
  const { survivors, tried, total } = mutants;
  return section(
    'mutants',
    'Surviving mutants',
    `${survivors.length} of the ${tried} that were tried, of ${countOf(total, 'mutant')}`,
    survivors.length > 0
      ? firstOf(survivors, 20, (some) =>
          table(
            'mutants',
            ['Where', 'A change that no test noticed'],
            some.map(({ at, change, reached }) => [
              place(at),
              [change, !reached && html('span.note', ' (no test comes here)')],
            ]),
          ),
        )
      : note('None.'),
  );
}

export function tests({ tests }: Readiness, testLink: TestLink): Content {
  const [passed, others] = [true, false].map((wanted) =>
    tests.filter(({ status }) => (status === 'passed') === wanted),
  ) as [TestRow[], TestRow[]];
  const list = (some: readonly TestRow[]) =>
    table(
      'tests',
      ['', 'Test', 'Verdict', 'Where', 'Log', '>Wall time'],
      some.map(({ key, status, campaign, verdict, at, asRun, seconds }) => [
        badge(status === 'passed' ? 'good' : 'bad', status),
        testLink(key),
        campaign ? 'campaign' : (verdict ?? ''),
        place(at),
        asRun && link(asRun, 'as run'),
        `${seconds.toFixed(2)} s`,
      ]),
    );
  return section(
    'tests',
    'Tests',
    `${passed.length} of ${tests.length} passed`,
    others.length > 0 && list(others),
    passed.length > 0 && printedFold(`${passed.length} passed`, list(passed)),
  );
}

export function certificate({ certified, campaigns, decision }: Readiness, testLink: TestLink): Content {
  const { started, seconds, commit, harness, runtime, seed, budget, sourcesHash, sources } = certified;
  const hashes = Object.entries(sources).map(([file, hash]) => html('div', html('code', `${hash}  ${file}`)));
  const runsOf = ({ test, runs, earlierRuns }: CampaignRow) => {
    const earlier = earlierRuns > 0 ? `, and ${grouped(earlierRuns)} earlier on the same sources` : '';
    return html(
      'div',
      testLink(test),
      html('span.note', ` made ${countOf(runs - earlierRuns, 'run')} tonight${earlier}`),
    );
  };
  const facts: (readonly [string, Content])[] = [
    ['Night', `${momentOf(started)}, for ${formatElapsed(Math.round(seconds))}`],
    [
      'Commit',
      commit
        ? [html('code', commit.id), commit.modified && html('span.warn', ' with changes that are not committed')]
        : 'not under git',
    ],
    ['Sources', [html('code', `SHA-256 ${sourcesHash}`), printedFold(countOf(hashes.length, 'file'), hashes)]],
    ['Harness', `goal-harness ${harness}, on ${runtime}`],
    ['Budget', [budget, campaigns.map(runsOf)]],
    ['Seed', html('code', String(seed))],
    [
      'Data',
      joined(
        ['readiness.json', 'junit.xml'].map((file) => link(file, file)),
        ' · ',
      ),
    ],
  ];
  return section(
    'certified',
    decision === 'GO' ? 'What was certified' : 'What was tested',
    'procedures against a model, which is not the plant',
    html(
      'dl',
      facts.map(([name, value]) => [html('dt', name), html('dd', value)]),
    ),
  );
}
