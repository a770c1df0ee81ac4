import { expect, test } from 'vitest';
import { runCampaign } from '../../../harness/campaign/run-campaign.ts';
import { Chunker } from '../../../harness/campaign/workers/chunker.ts';
import { ThreadRunner } from '../../../harness/campaign/workers/thread-runner.ts';
import { goal, goalJson } from '../../support/cli.ts';
import { folderOf, projectOf } from '../../support/project.ts';
import { CAMPAIGN, ENDLESS, FILE, SETTINGS } from './plant.ts';

const FAULT_FREE = { faults: [], values: [] };

test('the same seed gives the same result on one worker and on two', async () => {
  const folder = folderOf(CAMPAIGN);
  const on = async (workers) => ({
    ...(await goalJson(folder, 'campaign', FILE, '--seed', '7', '--workers', workers)),
    wall: 0,
  });
  const one = await on('1');
  expect(one.findings.length).toBeGreaterThan(0);
  expect(await on('2')).toEqual(one);
});

test('a short campaign starts no threads', async () => {
  const project = projectOf(CAMPAIGN);
  const runner = new ThreadRunner(project, SETTINGS, { runs: 5 });
  await runner.run([FAULT_FREE]);
  expect(runner.threads).toBe(0);
});

test('an abort stops a busy thread, and the campaign does not pass', async () => {
  const project = projectOf(ENDLESS);
  const runner = new ThreadRunner(project, SETTINGS, { workers: 2 });
  const result = await runCampaign(project, project.prepare(SETTINGS).program!, {
    runner,
    signal: AbortSignal.timeout(2500),
  });
  await runner.close();
  expect(runner.threads).toBe(2);
  expect(result).toMatchObject({ passed: false, runs: 0, incomplete: { cause: 'interrupted' } });
});

test('shares hold every trial once, in order, and leave no worker idle', () => {
  const trials = Array.from({ length: 17 }, (_, value) => ({ faults: [], values: [value] }));
  const shares = new Chunker(10);
  expect(shares.cut(trials, 2)).toHaveLength(17);
  shares.record(1000, 1);
  expect(shares.cut(trials, 2).map(({ length }) => length)).toEqual([9, 8]);
  expect(shares.cut(trials, 4).flat()).toEqual(trials);
  expect(shares.cut([], 4)).toEqual([]);
});

test.each([
  [['--workers', '0'], 'whole number from 1'],
  [['--workers', '2', '--queue', 'redis://127.0.0.1'], 'cannot be used with'],
])('%j is refused', async (args, message) => {
  const { status, stderr } = await goal(folderOf(CAMPAIGN), 'campaign', FILE, ...args);
  expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
});
