// What a user stored with a release. Never regenerate or edit these files: every later release must open them.
import { copyFileSync, cpSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { goalJson } from '../support/cli.ts';
import { folderOf } from '../support/project.ts';

const REPLAY = 'procedures/replays/one-bad-sensor-spills-nothing-with-gauge-failed.test.goal';

function stored() {
  const folder = folderOf({});
  cpSync(join(import.meta.dirname, '../released/9d28095'), folder, { recursive: true });
  return folder;
}
const mend = (folder) => copyFileSync(join(folder, 'fixed.txt'), join(folder, 'procedures/fill.goal'));
const historyOf = (folder) => JSON.parse(readFileSync(join(folder, 'reports/history.json'), 'utf8'));

test('the replay finds its hazard, and passes once the procedure is mended', async () => {
  const folder = stored();
  expect(await goalJson(folder, 'run', REPLAY)).toMatchObject({
    status: 1,
    verdict: 'hazard',
    location: { file: 'procedures/fill.test.goal', line: 8 },
  });
  mend(folder);
  expect(await goalJson(folder, 'run', REPLAY)).toMatchObject({ status: 0, verdict: 'scrub', reason: 'High level' });
});

test('the recording passes', async () => {
  const result = await goalJson(stored(), 'run', 'procedures/recordings/session.test.goal');
  expect(result).toMatchObject({ status: 0, verdict: 'go', time: 30 });
});

test('the profile can be compared', async () => {
  const args = ['procedures/fill.goal', '--seconds', '0.05', '--compare', 'profile.json'];
  const folder = stored();
  const { rounds } = JSON.parse(readFileSync(join(folder, 'profile.json'), 'utf8'));
  const { status, comparison } = await goalJson(folder, 'profile', ...args);
  expect(status).toBe(0);
  expect(comparison.before).toBeCloseTo(rounds.reduce((sum, each) => sum + each) / rounds.length, 12);
  expect(comparison.after).toBeGreaterThan(0);
});

test('the history keeps its nights, and its finding until that is fixed', { timeout: 240_000 }, async () => {
  const folder = stored();
  const { nights, standing } = historyOf(folder);
  const finding = { variables: ['GAUGE'], verdict: 'hazard', firstSeen: standing.findings[0].firstSeen };

  const red = await goalJson(folder, 'nightly', '--runs', '40', '--seed', '3');
  expect(red).toMatchObject({ status: 1, findings: [{ ...finding, status: 'known' }] });
  expect(red.nights).toEqual(nights.map(({ started, decision }) => ({ started, decision })));
  expect(red.margins.find(({ tags, accepted }) => !accepted && tags.includes('HAZ-1')).trend).toEqual([
    expect.any(Number),
    expect.any(Number),
  ]);

  mend(folder);
  // The recording is of the procedure as it was.
  rmSync(join(folder, 'procedures/recordings'), { recursive: true });
  const green = await goalJson(folder, 'nightly', '--runs', '40', '--seed', '4');
  expect(green).toMatchObject({ status: 0, reasons: [], findings: [{ ...finding, status: 'fixed' }] });
  expect(historyOf(folder).nights.slice(0, 2)).toEqual(nights);
  expect(historyOf(folder).nights).toHaveLength(4);
});
