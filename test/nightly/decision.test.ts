import { beforeAll, describe, expect, test } from 'vitest';
import { errorsOfRunner } from '../../harness/apps/nightly/vitest.ts';
import { formatJUnit } from '../../harness/report/junit.ts';
import { decide } from '../../harness/analysis/readiness/decide.ts';
import { NO_PAST_NIGHTS } from '../../harness/analysis/readiness/past-nights.ts';
import { codesOf, edited, evidenceOf, ONE_GAUGE, readinessOf, SEED, STAND } from './support.ts';

let green;
beforeAll(async () => void (green = await evidenceOf(STAND)));

const change = (isCampaign, how) => (evidence) => ({
  ...evidence,
  reports: evidence.reports.flatMap((report) => (Boolean(report.campaign) === isCampaign ? how(report) : report)),
});
const inTest = (fields) => change(false, (report) => ({ ...report, ...fields }));
const inCampaign = (fields) =>
  change(true, (report) => ({ ...report, campaign: { ...report.campaign, ...fields(report.campaign) } }));

function expectNoGo(readiness, code) {
  expect(readiness.decision).toBe('NO-GO');
  expect(codesOf(readiness)).toContain(code);
  expect(formatJUnit(readiness)).toMatch(/name="The decision is GO"[^>]*><failure/);
}

test('a night with nothing against it is GO, and lists what is accepted', () => {
  const readiness = decide(green, NO_PAST_NIGHTS);
  expect(readiness).toMatchObject({ version: 1, decision: 'GO', reasons: [] });
  expect(readiness.acceptedRisks).toMatchObject([
    { variables: ['GAUGE_A', 'GAUGE_B'], tag: 'HAZ-1', reason: 'The gauges share no part', findings: 1 },
  ]);
  expect(readiness.poll.map(({ console, decision }) => `${console} ${decision}`)).toEqual([
    'SAFETY GO',
    'PROPELLANTS GO',
  ]);
  expect(
    readiness.requirements.map(({ id, checkedBy, trippedBy }) => [id, checkedBy.length, trippedBy.length]),
  ).toEqual([
    ['HAZ-1', 2, 1],
    ['FILL-1', 2, 1],
  ]);
  expect(formatJUnit(readiness)).toContain('<testsuites name="Stand" tests="3" failures="0" errors="0"');
});

describe('that night is NO-GO if', () => {
  test.each([
    ['a test was skipped', 'test-skipped', inTest({ state: 'skipped' })],
    ['a test never ended', 'no-result', inTest({ state: 'pending' })],
    ['a test was filtered out', 'no-result', change(false, () => [])],
    ['a test crashed', 'no-result', inTest({ state: 'failed', summary: undefined, error: 'out of memory' })],
    ['a test passed and left no record', 'no-result', inTest({ summary: undefined })],
    ['Vitest failed a test whose record passed', 'test-failed', inTest({ state: 'failed' })],
    [
      'Vitest passed a test whose record failed',
      'test-failed',
      change(false, (each) => ({ ...each, summary: { ...each.summary, passed: false } })),
    ],
    ['a test ran on other sources', 'stale-result', inTest({ sourcesHash: 'earlier' })],
    ['a test does not say what it ran on', 'stale-result', inTest({ sourcesHash: undefined })],
    ['a test has two results', 'unexpected-result', change(false, (each) => [each, each])],
    ["another file's test has its name", 'no-result', inTest({ file: 'procedures/other.test.goal' })],
    [
      'a campaign made only its fault-free run',
      'no-result',
      change(true, (each) => ({ ...each, campaign: undefined })),
    ],
    ["a campaign has another night's seed", 'stale-result', inCampaign(() => ({ seed: SEED + 1 }))],
    [
      'a campaign was cut short',
      'campaign-incomplete',
      inCampaign(() => ({ incomplete: { cause: 'lost', message: 'a worker died' } })),
    ],
    [
      'a failure mode was never tried',
      'campaign-incomplete',
      inCampaign(({ coverage }) => ({
        coverage: { ...coverage, modes: coverage.modes.with(0, { ...coverage.modes[0], runs: 0 }) },
      })),
    ],
    [
      'a campaign passed with a finding',
      'finding',
      inCampaign(({ findings }) => ({ findings: [{ ...findings[0], accepted: null }] })),
    ],
    [
      'a campaign only counted its failing runs',
      'test-failed',
      inCampaign(({ at }) => ({ counted: [{ verdict: 'hazard', location: at, runs: 1 }] })),
    ],
    ['nothing reported', 'no-result', (evidence) => ({ ...evidence, reports: [] })],
    ...['runner-failed', 'report-failed', 'sources-changed'].map((code) => [
      `there was an infrastructure error: ${code}`,
      code,
      (evidence) => ({ ...evidence, infrastructureErrors: [{ code, message: 'it did' }] }),
    ]),
  ])('%s', (_, code, alter) => expectNoGo(decide(alter(green), NO_PAST_NIGHTS), code));
});

describe('a project is NO-GO if', () => {
  const without = (pattern) => Object.fromEntries(Object.entries(STAND).filter(([path]) => !pattern.test(path)));
  const listing = (id) => edited(STAND, 'procedures/requirements.csv', /$/, `${id},SAFETY,More.\n`);
  test.each([
    ['a test fails', 'test-failed', edited(STAND, 'procedures/fill.test.goal', '45 GAL', '55 GAL')],
    ['a test checks nothing', 'test-failed', { ...STAND, 'procedures/idle.test.goal': 'TURN ON <FILL>;' }],
    ['a test file is empty', 'test-failed', { ...STAND, 'procedures/empty.test.goal': '' }],
    ['it has no tests', 'no-tests', without(/test|requirements|fill/)],
    ['it has no files', 'no-tests', {}],
    [
      'a procedure that no test performs has an error',
      'project-error',
      { ...STAND, 'procedures/spare.goal': 'TURN ON <NOTHING>;' },
    ],
    ['a finding is not accepted', 'finding', edited(STAND, 'procedures/faults.test.goal', /ACCEPT.*/, '')],
    ['a listed requirement has no tag', 'requirement-unchecked', listing('X-1')],
    [
      'a tag is on a command alone',
      'requirement-unchecked',
      edited(listing('X-1'), 'procedures/fill.goal', 'TURN ON', '[X-1] TURN ON'),
    ],
    [
      'a tagged check is never reached',
      'requirement-unchecked',
      edited(listing('X-1'), 'procedures/fill.goal', 'END', 'IF <LEVEL> < 0 GAL, [X-1] VERIFY <FILL> IS OFF;\nEND'),
    ],
    [
      'a tagged branch is never decided',
      'requirement-unchecked',
      edited(
        listing('X-1'),
        'procedures/fill.goal',
        'TURN ON',
        'CONCURRENTLY [X-1] VERIFY <LEVEL> > 99 GAL WITHIN 1 HR THEN TURN OFF <FILL>;\nTURN ON',
      ),
    ],
    [
      'an unlisted tag is in a procedure that no test performs',
      'requirement-unchecked',
      { ...without(/requirements/), 'procedures/spare.goal': '[X-1] VERIFY <FILL> IS OFF;' },
    ],
  ])('%s', async (_, code, files) => expectNoGo(await readinessOf(files), code));
});

test('a finding is laid at the door of its console', async () => {
  const { reasons, poll, requirements } = await readinessOf(ONE_GAUGE);
  expect(reasons).toMatchObject([
    { code: 'finding', at: { file: 'procedures/fill.goal', line: 2 }, requirements: ['HAZ-1'] },
  ]);
  expect(reasons[0].details[0]).toMatch(/^FAIL <GAUGE_A> TO 0 GAL/);
  expect(poll.map(({ decision }) => decision)).toEqual(['NO-GO', 'GO']);
  expect(requirements[0].status).toBe('violated');
});

test('a failed test gives its cause, its requirement and a negative margin', async () => {
  const files = edited(
    STAND,
    'procedures/fill.test.goal',
    'PERFORM',
    'FAIL <GAUGE_A> TO 0 GAL; FAIL <GAUGE_B> TO 0 GAL; PERFORM',
  );
  const { reasons, margins } = await readinessOf(files);
  expect(reasons).toMatchObject([{ code: 'test-failed', subject: 'IT FILLS', requirements: ['HAZ-1'] }]);
  expect(reasons[0].details[0]).toContain('←');
  expect(margins[0].condition).toBe('<LEVEL> < 58 GAL');
  expect(margins[0].margin).toBeLessThanOrEqual(0);
});

test("the plant's margins come before those of clocks and of a test's own checks", async () => {
  const { margins } = await readinessOf(
    edited(STAND, 'procedures/fill.goal', 'END', 'VERIFY <ELAPSED> < 25.5 SEC;\nEND'),
  );
  expect(margins.filter(({ accepted }) => !accepted).map(({ condition }) => condition.split(' ', 2).join(' '))).toEqual(
    ['<LEVEL> <', '<GAUGE_A> >=', '<ELAPSED> <', '<LEVEL> >'],
  );
});

test('coverage counts the procedures that no test performs', async () => {
  const { coverage } = await readinessOf({ ...STAND, 'procedures/spare.goal': 'TURN ON <FILL> AND TURN OFF <FILL>;' });
  expect(coverage).toMatchObject([
    { file: 'procedures/fill.goal', statements: { reached: 7, total: 7 }, contingencies: { reached: 2, total: 2 } },
    { file: 'procedures/spare.goal', statements: { reached: 0, total: 2 } },
  ]);
});

test("what only a campaign's failures reach is covered", async () => {
  const { coverage } = await readinessOf(edited(STAND, 'procedures/fill.goal', 'WITHIN 30', 'WITHIN 27'));
  expect(coverage).toMatchObject([{ statements: { reached: 7 }, contingencies: { reached: 2 }, missed: [] }]);
});

test.each([
  ['ends well', { status: 0 }, [], 'passed', 0],
  ['ends with 1 for a failed test', { status: 1, failure: 'ended with status 1' }, [], 'failed', 0],
  ['ends with 1 though all passed', { status: 1, failure: 'ended with status 1' }, [], 'passed', 1],
  ['ends with 0 before its end', { status: 0 }, undefined, 'passed', 1],
  ['is killed after its end', { status: null, failure: 'was killed' }, [], 'failed', 1],
  ['has an error outside the tests', { status: 0 }, ['a worker died'], 'passed', 1],
])('Vitest %s', (_, ending, errors, state, infrastructureErrors) => {
  expect(errorsOfRunner({ ...ending, output: '' }, errors, [{ state }])).toHaveLength(infrastructureErrors);
});
