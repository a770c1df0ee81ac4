import { once } from 'node:events';
import { createServer } from 'node:tls';
import { expect, onTestFinished, test, vi } from 'vitest';
import { runCampaign } from '../../dist/campaign/run-campaign.js';
import { Project } from '../../dist/project/project.js';
import { QueueRunner } from '../../dist/campaign/workers/queue/queue-runner.js';
import { folderOf } from '../support/project.ts';
import { CAMPAIGN, ENDLESS, FILE, SETTINGS } from '../campaign/workers/plant.ts';
import { freePort, goal, goalJson, PASSWORD, startRedis, startWorker } from './server.ts';

const SOON = { timeout: 20_000 };

/** The URL of a user who has the rights that the manual lists, less those in `denied`. */
async function asUser(client, url, ...denied) {
  await client.acl('SETUSER', 'ci', 'on', `>${PASSWORD}`, '~goal:*', '+@all', '-@dangerous', '+info', ...denied);
  return url.replace('//', '//ci');
}

test('the same seed gives the same result on one worker, on two, and over Redis, and nothing is left there', async () => {
  const { url: ofOwner, client } = await startRedis();
  const url = await asUser(client, ofOwner);
  const worker = await startWorker(url);
  const folder = folderOf(CAMPAIGN);
  const on = async (...args) => ({ ...(await goalJson(folder, 'campaign', FILE, '--seed', '3', ...args)), wall: 0 });
  const one = await on('--workers', '1');
  expect(one.findings.length).toBeGreaterThan(0);
  expect(await on('--workers', '2')).toEqual(one);
  expect(await on('--queue', url)).toEqual(one);

  await vi.waitUntil(() => worker.output().includes(`Made ${one.runs + one.extraRuns} runs`), SOON);
  await expect.poll(() => client.keys('*'), SOON).toEqual([]);
  worker.child.kill('SIGINT');
  expect(await worker.exited).toBe(0);
  expect(worker.output()).not.toContain(PASSWORD);
});

test('a worker that is killed in the middle of a run loses and doubles nothing', async () => {
  const { url, client } = await startRedis();
  const doomed = await startWorker(url);
  const project = Project.fromFiles(CAMPAIGN);
  const prepared = project.prepare(SETTINGS).program!;
  const runner = await QueueRunner.open(project, SETTINGS, { url, wait: 60 });
  let answered = 0;
  const decide = async (job) => {
    const answer = await runner.decide(job);
    answered += answer.cells.filter(({ isSimulated }) => isSimulated).length;
    return answer;
  };
  const run = (trials) => runner.run(trials, { onProgress: (count) => (answered += count) });
  const counting = { run, decide, slots: 2 };
  const running = runCampaign(project, prepared, { runner: counting });

  // The looks below leave it hardly any time to run, so it must have warmed up first.
  await vi.waitUntil(() => answered > 0, { ...SOON, interval: 1 });
  // It is frozen before the look, so that it surely dies holding a share.
  const holdsAShare = async () => {
    doomed.child.kill('SIGSTOP');
    await new Promise((resolve) => setTimeout(resolve, 20));
    const holds = (await client.keys('goal:*:lock')).length > 0;
    doomed.child.kill(holds ? 'SIGKILL' : 'SIGCONT');
    return holds;
  };
  await vi.waitUntil(holdsAShare, { timeout: 60_000, interval: 20 });
  await startWorker(url);
  const result = await running;
  await runner.close();

  expect(result).toEqual(await runCampaign(project, prepared));
  expect(answered).toBe(result.runs + result.extraRuns);
  await expect.poll(() => client.keys('*'), SOON).toEqual([]);
});

test('with no worker, it says so and leaves nothing, not even of a campaign that died earlier', async () => {
  const { url, client } = await startRedis();
  const dead = crypto.randomUUID();
  await client.multi().sadd('goal:campaigns', dead).set(`goal:${dead}:meta`, '').set('theirs', '').exec();
  const { status, output } = await goal(folderOf(CAMPAIGN), 'campaign', FILE, '--queue', url, '--queue-wait', '0.5');
  expect(status).toBe(2);
  expect(output).toMatch(/No worker has served .*\nStart one with "goal worker --queue redis:\/\/127/);
  expect(await client.keys('*')).toEqual(['theirs']);
});

test('a worker tells a campaign why it refuses it', async () => {
  const { url } = await startRedis();
  const worker = await startWorker(url);
  // The worker must have checked the sources within this wait.
  const opening = QueueRunner.open(Project.fromFiles(CAMPAIGN), { ...SETTINGS, program: 'OTHER' }, { url, wait: 10 });
  await expect(opening).rejects.toThrow(/No worker has served .* refuses: The campaign has an error/);
  expect(worker.output()).toContain('Refused a campaign.');
});

test('when Redis goes, the campaign does not pass, and a busy worker ends', async () => {
  const { url, child, client } = await startRedis();
  const worker = await startWorker(url);
  const running = goalJson(folderOf(ENDLESS), 'campaign', FILE, '--queue', url);
  // A lock shows that the campaign has begun, and that the worker has taken a run.
  await vi.waitUntil(async () => (await client.keys('goal:*:lock')).length > 0, SOON);
  await new Promise((resolve) => setTimeout(resolve, 1500));
  child.kill('SIGKILL');
  expect(await running).toMatchObject({
    status: 1,
    incomplete: { cause: 'lost', message: expect.stringContaining('was lost') },
  });
  expect(await worker.exited).toBe(2);
  expect(worker.output()).toMatch(/Serving[^]*error: Redis at .* was lost/);
});

test.each([['campaign', FILE], ['worker']])('goal %s names a closed port and a wrong password', async (...command) => {
  const folder = folderOf(CAMPAIGN);
  const port = await freePort();
  const closed = await goal(folder, ...command, '--queue', `redis://:${PASSWORD}@127.0.0.1:${port}`);
  expect(closed.status).toBe(2);
  expect(closed.output).toContain(`Redis at redis://127.0.0.1:${port} cannot be used (ECONNREFUSED).`);

  const wrong = await goal(folder, ...command, '--queue', (await startRedis()).url.replace('@', '-not@'));
  expect([wrong.status, wrong.output]).toEqual([2, expect.stringContaining('Give its password')]);
  expect(JSON.stringify([closed, wrong])).not.toContain(PASSWORD);
});

test.each([['campaign', FILE], ['worker']])(
  'goal %s refuses a cluster, and a user without INFO',
  async (...command) => {
    const folder = folderOf(CAMPAIGN);
    const cluster = await startRedis('--cluster-enabled', 'yes', '--cluster-port', `${await freePort()}`);
    expect(await goal(folder, ...command, '--queue', cluster.url)).toEqual({
      status: 2,
      output: expect.stringMatching(/^error: Redis at \S+ is in cluster mode/),
    });
    const { client, url } = await startRedis();
    expect(await goal(folder, ...command, '--queue', await asUser(client, url, '-info'))).toEqual({
      status: 2,
      output: expect.stringMatching(/^error: .* cannot be used \(NOPERM .*'info'.*\nGive its user the rights/),
    });
  },
);

test.each(['-@scripting', '-bzpopmin'])('a worker whose user has %s says so, and ends', async (denied) => {
  const { client, url } = await startRedis();
  const worker = await startWorker(await asUser(client, url, denied));
  const runner = await QueueRunner.open(Project.fromFiles(CAMPAIGN), SETTINGS, { url, wait: 60 });
  expect(await worker.exited).toBe(2);
  await runner.close();
  expect(worker.output()).toMatch(/cannot be used \(.*\nGive its user the rights/);
});

test('a campaign that may not read the answers says so, and ends', async () => {
  const { client, url } = await startRedis();
  await startWorker(url);
  const denied = await asUser(client, url, '-xread');
  const { status, output } = await goal(folderOf(CAMPAIGN), 'campaign', FILE, '--queue', denied);
  expect(status).not.toBe(0);
  expect(output).toMatch(/cannot be used \(NOPERM .*'xread'/);
});

test('rediss:// sends the name of the server', async () => {
  const names = [];
  const SNICallback = (name, done) => done(new Error('There is no certificate.'), names.push(name));
  const server = createServer({ SNICallback }).listen(0, 'localhost');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  expect((await goal(folderOf({}), 'worker', '--queue', `rediss://localhost:${server.address().port}`)).status).toBe(2);
  expect(names).toEqual(['localhost']);
});
