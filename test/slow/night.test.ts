// Real nights, each with a Vitest and an Allure of its own.
import { appendFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { runNight } from '../../harness/apps/nightly/night.ts';
import { planOf } from '../../harness/apps/nightly/plan.ts';
import { readSettings } from '../../harness/apps/nightly/settings.ts';
import { loadProject } from '../../harness/project/load.ts';
import { PACKAGE_FOLDER } from '../../harness/project/package.ts';
import { expectAllGone, pidsIn } from '../links/rig.ts';
import { goal, goalJson } from '../support/cli.ts';
import { folderOf } from '../support/project.ts';
import { codesOf, latest, ONE_GAUGE, STAND, start } from '../nightly/support.ts';

const SLOW = { timeout: 240_000 };
const historyOf = (folder) => readFileSync(join(folder, 'reports/history.json'), 'utf8');

test('a green night, a killed one and a red one', SLOW, async () => {
  const folder = folderOf({ ...STAND, 'vitest.config.js': 'throw new Error("This must not be read.");' });
  const first = await goalJson(folder, 'nightly', '--runs', '30', '--mutants', '0.01');
  expect(first).toMatchObject({ status: 0, decision: 'GO', campaigns: [{ runs: 30, seed: first.certified.seed }] });
  expect(first.mutants.total).toBeGreaterThan(0);
  expect(first.tests.map(({ link }) => link)).toEqual(Array(2).fill(expect.stringMatching(/^allure\/index.html#\w+$/)));
  expect(latest(folder, 'allure/index.html')).not.toContain('googletagmanager');
  expect(latest(folder, 'safety/fill-survives-two-faults-fault-tree.xml')).toContain('The gauges share no part');
  expect(latest(folder, 'safety/fill-survives-two-faults-fmea.csv')).toContain('<GAUGE_A> TO 0 GAL');
  const files = () => [
    historyOf(folder),
    ...['index.html', 'readiness.json', 'junit.xml', 'allure/index.html'].map((file) => latest(folder, file)),
  ];
  const before = files();

  const { child, ended } = start(folder, 'nightly', '--minutes', '2');
  child.stdout.on('data', (text) => /passed|Running/.test(text) && child.kill('SIGKILL'));
  await ended;
  expect(files()).toEqual(before);

  writeFileSync(join(folder, 'procedures/fill.goal'), ONE_GAUGE['procedures/fill.goal']);
  const { status, stdout } = await goal(folder, 'nightly');
  const last = JSON.parse(latest(folder, 'readiness.json'));
  expect([status, last.decision, last.campaigns[0].runs - last.plan.simulated]).toEqual([1, 'NO-GO', 201]);
  expect(stdout).toContain('NO-GO  1 finding not accepted.');
  expect(last.certified.seed).not.toBe(first.certified.seed);
  expect(JSON.parse(historyOf(folder)).nights.map(({ decision, allure }) => [decision, Boolean(allure)])).toEqual([
    ['GO', true],
    ['NO-GO', true],
  ]);
  expect(readdirSync(join(folder, 'reports')).sort()).toEqual(['history.json', 'latest']);
});

test.each([
  ['nightly', 'SIGTERM'],
  ['nightly', 'SIGKILL'],
  ['test', 'SIGKILL'],
])('goal %s leaves no process after %s, not even a worker that is busy', async (command, signal) => {
  const busy = `import 'goal-harness'; import { writeFileSync } from 'node:fs'; import { test } from 'vitest';
    test('never ends', () => { writeFileSync('pids', process.pid + '\\n' + process.ppid); for (;;); });`;
  const folder = folderOf({ 'models/stand.model': STAND['models/stand.model'], 'busy.test.ts': busy });
  const { child } = start(folder, command);
  await vi.waitUntil(() => pidsIn(folder).length === 2, { timeout: 100_000 });
  child.kill(signal);
  await expectAllGone(folder, 2);
});

test('an edit during the night, and an Allure that fails, are each NO-GO', SLOW, async () => {
  const folder = folderOf(STAND);
  const onPlan = () => {
    appendFileSync(join(folder, 'procedures/fill.goal'), '\n');
    const [workspace] = readdirSync(join(folder, 'reports'));
    mkdirSync(join(folder, 'reports', workspace, 'allurerc.json'));
  };
  const night = await runNight(loadProject(folder), { ...readSettings(folder), runs: 3, seed: 1, onPlan });
  expect(codesOf(night).slice(0, 4)).toEqual(['report-failed', 'sources-changed', 'stale-result', 'stale-result']);
  expect(latest(folder, 'index.html')).toContain('<h1>NO-GO</h1>');
});

test("a project with no tests replaces an earlier night's GO, and a damaged history is kept", async () => {
  const folder = folderOf({
    'models/stand.model': STAND['models/stand.model'],
    'procedures/faults.goal': 'MAY FAIL <GAUGE_A>; ALWAYS <LEVEL> < 1 GAL;',
    'reports/latest/readiness.json': '{"decision":"GO"}',
    'reports/latest/allure/index.html': 'old',
    'reports/history.json': '{"vers',
  });
  expect((await goal(folder, 'nightly')).status).toBe(1);
  expect(JSON.parse(latest(folder, 'readiness.json'))).toMatchObject({
    decision: 'NO-GO',
    reasons: [{ code: 'test-not-run' }, { code: 'history-unusable' }, { code: 'no-tests' }],
  });
  expect(readdirSync(join(folder, 'reports/latest'))).not.toContain('allure');
  expect(readFileSync(join(folder, 'reports/history.json.damaged'), 'utf8')).toBe('{"vers');
});

test("a later release's history is left alone, and is a NO-GO", async () => {
  const folder = folderOf({ 'reports/history.json': '{"version":2}' });
  const { reasons } = await goalJson(folder, 'nightly');
  expect(reasons).toContainEqual(
    expect.objectContaining({ code: 'history-unusable', message: expect.stringContaining('later release') }),
  );
  expect(historyOf(folder)).toBe('{"version":2}');
});

test.each([
  [{ 'reports/nightly.json': '{"run": 5}' }, [], 'Unrecognized key: "run"'],
  [{ 'reports/nightly.json': '{' }, [], 'reports/nightly.json cannot be read'],
  [{ reports: 'a file' }, [], 'Cannot write the report'],
  [{}, ['--runs', '0'], 'whole number from 1'],
])('%j %j is refused', async (files, args, words) => {
  expect(await goal(folderOf(files), 'nightly', ...args)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(words),
  });
});

test("the plan has the tests outside the source folders, but not another project's", () => {
  const text = 'VERIFY <FILL> IS OFF;';
  const others = {
    'example/a.model': '',
    'example/a.test.goal': text,
    'reports/a.test.goal': text,
    '.old/a.test.goal': text,
  };
  const { tests } = planOf(loadProject(folderOf({ ...STAND, ...others, 'replays/deep/a.test.goal': text })));
  expect(tests.map(({ at }) => at.file)).toEqual([
    'procedures/faults.test.goal',
    'procedures/fill.test.goal',
    'replays/deep/a.test.goal',
  ]);
});

test('the settings on the page of the manual are valid', () => {
  const [, example] = /```json\n([^`]*)```/.exec(readFileSync(join(PACKAGE_FOLDER, 'docs/nightly.md'), 'utf8'));
  expect(readSettings(folderOf({ 'reports/nightly.json': example }))).toMatchObject(JSON.parse(example));
});

test('goal test passes filters on, and fails if they leave nothing', SLOW, async () => {
  const folder = folderOf(ONE_GAUGE);
  const [all, one, none] = await Promise.all(
    [[], ['fill.test', '--reporter', 'verbose'], ['-t', 'NO SUCH']].map((args) => start(folder, 'test', ...args).ended),
  );
  expect(all).toEqual({ status: 1, output: expect.stringContaining('1 failed | 1 passed') });
  expect(one).toEqual({ status: 0, output: expect.stringContaining('> IT FILLS') });
  expect(none).toEqual({ status: 1, output: expect.stringContaining('No test was run.') });
});
