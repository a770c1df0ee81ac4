import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { createProject } from '../../harness/index.ts';
import { PACKAGE_FOLDER } from '../../harness/project/package.ts';
import { goal, goalJson } from '../support/cli.ts';
import { folderOf } from '../support/project.ts';
import { plugin, vitestIn } from '../support/vitest.ts';
import { DRIVE, expectAllGone, GRANDCHILD, pidsIn, program, rover } from './rig.ts';

const LOCKSTEP = {
  slowdown: expect.any(Number),
  controllers: [expect.objectContaining({ name: 'DRIVE', loops: 21, realTimeRate: 20, loopRate: expect.any(Number) })],
};

describe('goal run', () => {
  it("prints what the manual's example says", async () => {
    const page = readFileSync(join(PACKAGE_FOLDER, 'docs/controllers.md'), 'utf8');
    const blocks = [...page.matchAll(/^`([^`]+)`( prints)?:\n\n```\w+\n(.*?)^```/gms)];
    const [, command, , printed] = blocks.pop();
    const folder = folderOf(Object.fromEntries(blocks.map(([, name, , text]) => [name, text])));
    const { status, stdout } = await goal(folder, ...command.split(' ').slice(1));
    expect(stdout).toMatch(new RegExp(`^${printed.replace(/[().]/g, '\\$&').replaceAll('…', '.+')}$`));
    expect(status).toBe(0);
  });

  it('tells when a controller is slower than real time', async () => {
    const slow = `if (word === 'tfast') return setTimeout(() => say('GetInput:'), 101)`;
    const folder = folderOf({ ...rover(slow), 'short.goal': program('WAIT 0.1 SEC;') });
    const { lockstep } = await goalJson(folder, 'run', 'short.goal');
    expect(lockstep.slowdown).toBeGreaterThan(2);
    expect(lockstep.controllers[0].loopRate).toBeLessThan(10);
  });

  it('traces and explains the run that was judged, even if the controller never answers the same', async () => {
    const folder = folderOf(rover(`if (word === 'tfast') say('rfast PWM=' + (5 + Math.random()))`));
    const flags = ['--trace', 'out.csv', '--plot', 'out.svg', '--vars', 'POSITION'];
    const { verdict, values, lockstep } = await goalJson(folder, 'run', 'trip.test.goal', ...flags);
    expect([verdict, lockstep]).toEqual(['nogo', LOCKSTEP]);
    const last = readFileSync(join(folder, 'out.csv'), 'utf8').trim().split('\n').at(-1);
    expect(Number(last.split(',')[2])).toBeCloseTo(values.POSITION, 5);
    await expectAllGone(folder, 1);
  });

  it('keeps the periods under --converge', async () => {
    const { passed, convergence } = await goalJson(folderOf(rover()), 'run', 'trip.test.goal', '--converge');
    expect([passed, convergence.verdictMoved]).toEqual([true, false]);
  });

  it('stops a hung controller at --timeout, and its trace stops there too', async () => {
    const files = { ...rover('if (time > 0.5) for (;;);', { timeout: 600 }), 'long.goal': program('WAIT 20 HR;') };
    const folder = folderOf(files);
    const run = await goalJson(folder, 'run', 'long.goal', '--timeout', '2', '--trace', 'out.csv', '--vars', 'PWM');
    expect([run.verdict, run.reason]).toEqual(['error', 'The run was stopped after 2 s of wall time.']);
    const last = readFileSync(join(folder, 'out.csv'), 'utf8').trim().split('\n').at(-1);
    expect(parseFloat(last) || 0).toBeLessThanOrEqual(run.time);
    await expectAllGone(folder, 1);
  });

  it.each(['SIGINT', 'SIGKILL'] as const)('leaves no process after %s', async (signal) => {
    const folder = folderOf(rover('for (;;);', { timeout: 600 }, GRANDCHILD));
    const words = [join(PACKAGE_FOLDER, 'dist/cli/main.js'), 'run', 'trip.test.goal'];
    const harness = spawn(process.execPath, words, { cwd: folder, detached: true, stdio: 'ignore' });
    onTestFinished(() => void harness.kill());
    await vi.waitFor(() => expect(pidsIn(folder)).toHaveLength(2), { timeout: 30_000 });
    // To the whole group, as a terminal sends Ctrl-C.
    process.kill(-harness.pid, signal);
    await once(harness, 'exit');
    await expectAllGone(folder, 2);
  });
});

it('the API runs a controller, and refuses to step one', async () => {
  const project = createProject(rover());
  expect(await project.run('trip.test.goal')).toMatchObject({ passed: true, lockstep: LOCKSTEP });
  const stuck = await project.runText(program('FAIL <ENCODER>; WAIT 1 SEC; VERIFY <POSITION> .LT. 1.1;'));
  expect((await stuck.why()).join()).toMatch(/PWM .* by the controller DRIVE/);
  expect(() => project.start('trip.test.goal')).toThrow('DRIVE');
});

it("a test's result under Vitest has the loop rate", async () => {
  const { vitest, runs } = await vitestIn(folderOf(rover()), [plugin()], { include: ['*.test.goal'] });
  await vitest.start();
  expect(runs[0]).toMatchObject([{ state: 'passed', meta: { goal: { lockstep: LOCKSTEP } } }]);
});

it('a campaign starts each run afresh, and its replay keeps the ATTACH', async () => {
  const afresh = `if (word === 'tfast' && time == 0 && globalThis.used) process.exit(9); globalThis.used ||= time > 0; ${DRIVE}`;
  const campaign = program('ALWAYS <POSITION> .LT. 1.5; WAIT 1 SEC;', 'MAY FAIL <ENCODER> TO 0; RUNS 4;');
  const folder = folderOf({ ...rover(afresh), 'trip.test.goal': campaign });
  const { status, findings } = await goalJson(folder, 'campaign', 'trip.test.goal');
  expect([status, findings.map(({ verdict }) => verdict)]).toEqual([1, ['hazard']]);
  expect(findings[0].replay).toContain('ATTACH (DRIVE);');
  writeFileSync(join(folder, 'replay.test.goal'), findings[0].replay);
  expect(await goalJson(folder, 'run', 'replay.test.goal')).toMatchObject({
    verdict: 'hazard',
    time: findings[0].time,
  });
  await expectAllGone(folder, pidsIn(folder).length);
});
