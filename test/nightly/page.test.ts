// What the readiness page says of margins, changes, budgets and the poll.
import { expect, test } from 'vitest';
import { decide } from '../../harness/analysis/readiness/decide.ts';
import { NO_PAST_NIGHTS } from '../../harness/analysis/readiness/past-nights.ts';
import { TestFile } from '../../harness/apps/api/test-file.ts';
import { describeBudget } from '../../harness/apps/nightly/budget.ts';
import { loadProject } from '../../harness/project/load.ts';
import { formatPage } from '../../harness/report/readiness/page/page.ts';
import { folderOf } from '../support/project.ts';
import { edited, evidenceOf, nextNight, ONE_GAUGE, readinessOf, STAND } from './support.ts';

const CAMPAIGN = 'procedures/faults.test.goal';
const textOf = (night, id) =>
  new RegExp(`<section id="${id}">.*?</section>`, 's').exec(formatPage(night))[0].replace(/(<[^>]*>)+/g, ' ');
const marginOf = ({ margins }, tag) => margins.filter(({ tags }) => tags.includes(tag));

test("an ALWAYS's margin is the least of any run, with the failures that gave it", async () => {
  const night = await readinessOf(edited(STAND, CAMPAIGN, /<GAUGE_B> TO 0 GAL/, '<GAUGE_B> BY -6 GAL'));
  const [row, ...others] = marginOf(night, 'HAZ-1');
  expect([night.decision, others]).toEqual(['GO', []]);
  expect(row).toMatchObject({ margin: expect.closeTo(2, 0), accepted: false, test: expect.stringContaining(CAMPAIGN) });
  expect(row.failures.map((each) => each.replace(/ AT .*/, '')).sort()).toEqual([
    'FAIL <GAUGE_A> BY -6 GAL',
    'FAIL <GAUGE_B> BY -6 GAL',
  ]);
  expect(textOf(night, 'margins')).toContain('FAIL &lt;GAUGE_A&gt; BY -6 GAL');
});

test.each([
  [ONE_GAUGE, false],
  [STAND, true],
])('a check that a campaign violated has nothing to spare', async (files, accepted) => {
  const [row] = (await readinessOf(files)).margins;
  expect(row).toMatchObject({ tags: ['HAZ-1'], accepted, failures: expect.arrayContaining([expect.any(String)]) });
  expect(row.margin).toBeLessThanOrEqual(0);
});

test('neither has a VERIFY that made a finding', async () => {
  const files = edited(ONE_GAUGE, 'procedures/fill.goal', /ALWAYS <LEVEL> < 58 GAL/, 'FINALLY VERIFY <LEVEL> < 58 GAL');
  const [row] = marginOf(await readinessOf(files), 'HAZ-1');
  expect(row).toMatchObject({ margin: expect.closeTo(-2, 0), failures: [expect.stringContaining('GAUGE_A')] });
});

test.each(['FAIL <GAUGE_A> TO 9 GAL;', 'APPLY 9 GAL TO <LEVEL>;'])(
  'a test of a limit, by %s is no close call',
  async (staging) => {
    const files = {
      'models/stand.model': STAND['models/stand.model'],
      'procedures/dry.goal': 'BEGIN PROGRAM (DRY); VERIFY SEEN <GAUGE_A> <= 9 GAL; END PROGRAM;',
      'procedures/limit.test.goal': `${staging} PERFORM PROGRAM (DRY);`,
      'procedures/plain.test.goal': 'TURN ON <FILL>; WAIT 3 SEC; PERFORM PROGRAM (DRY);',
    };
    expect(await readinessOf(files)).toMatchObject({
      decision: 'GO',
      margins: [{ margin: expect.closeTo(3), test: expect.stringContaining('plain') }],
    });
  },
);

test('changes name a removed test plainly, and tell two findings of one variable apart', async () => {
  const { 'procedures/fill.test.goal': _, ...files } = ONE_GAUGE;
  files['procedures/other.test.goal'] = files[CAMPAIGN].replace('FILL SURVIVES', 'ANOTHER SURVIVES');
  const { changes } = await nextNight(await readinessOf(STAND), files);
  const itemsOf = (what) => changes.find((change) => change.what === what).items;
  expect(itemsOf('1 test removed')).toEqual(['IT FILLS']);
  expect(itemsOf('2 new findings')).toEqual([
    expect.stringMatching(/^FILL SURVIVES TWO FAULTS: hazard at procedures\/fill.goal:2, with FAIL <GAUGE_A>/),
    expect.stringMatching(/^ANOTHER SURVIVES TWO FAULTS: hazard/),
  ]);
});

test('a poll with no consoles speaks of the requirements', async () => {
  const night = await readinessOf(STAND);
  const nameless = { ...night.poll[0], console: null };
  expect(textOf({ ...night, poll: [nameless] }, 'poll')).toMatch(/poll Requirements GO/);
  expect(textOf({ ...night, poll: [night.poll[1], nameless] }, 'poll')).toContain('Other requirements GO');
});

test("the budget agrees with the runs beside it, and tonight's are told from earlier ones", async () => {
  const file = new TestFile(loadProject(folderOf(STAND), { cache: false }), CAMPAIGN);
  const sit = (runs) => file.run(file.tests[0], { detail: 'full', campaigns: { sweep: true, runs } });
  const [, { summary, campaign }] = [await sit(10), await sit(1)];
  expect(summary.earlierRuns).toBeGreaterThan(5);
  const evidence = await evidenceOf(STAND);
  const reports = evidence.reports.map((each) =>
    each.campaign ? { ...each, summary, campaign: { ...campaign, seed: each.campaign.seed } } : each,
  );
  const certificate = { ...evidence.certificate, budget: describeBudget({ runs: 1 }) };
  const text = textOf(decide({ ...evidence, reports, certificate }, NO_PAST_NIGHTS), 'certified');
  expect(text).toContain('1 run for each campaign, or more where');
  expect(text).toContain(
    `made ${campaign.runs - summary.earlierRuns} runs tonight, and ${summary.earlierRuns} earlier`,
  );
});
