import { expect, test } from 'vitest';
import { loadProject } from '../../harness/project/load.ts';
import { runProgram } from '../../harness/run/run.ts';
import { eventually, refusedAs, started, TANK } from './support.ts';

/** It pumps while the gauge is low. A flow of 7 makes it hang, 8 crash, and 9 spoil its next report. */
const FILES = {
  ...TANK,
  'level.link.json': JSON.stringify({
    command: [process.execPath, 'level.mjs'],
    timeout: 50,
    fast: { every: 0.05, send: ['GAUGE', 'FLOW'], receive: ['PUMP'] },
  }),
  'level.mjs': `import { createInterface } from 'node:readline';
    let flow;
    console.log('GetInput:');
    for await (const line of createInterface({ input: process.stdin })) {
      if (line.startsWith('report')) console.log(flow === 9 ? 'rfast NONE=1' : 'note pid ' + process.pid);
      else {
        flow = Number(/FLOW=(\\S+)/.exec(line)[1]);
        if (flow === 7) continue;
        if (flow === 8) process.exit(3);
        console.log('rfast PUMP=' + Number(/GAUGE=(\\S+)/.exec(line)[1] < 1));
      }
      console.log('GetInput:');
    }`,
  'held.goal': 'ATTACH (LEVEL); WAIT UNTIL <SMOKE> IS ON;',
};

async function loaded() {
  const { root, server, instructor } = await started(FILES);
  const { id } = await server.load({ file: 'held.goal' });
  const { lines } = await instructor.call('report', { id });
  const pid = Number(/pid (\d+)/.exec(lines[0])[1]);
  const health = async () => (await instructor.call('list', {}))[0].health;
  const expectGone = () => eventually(() => expect(() => process.kill(pid, 0)).toThrow(/ESRCH/));
  return { root, id, instructor, tracker: instructor.tracker(id), health, expectGone };
}

test('a controller runs in lockstep, cannot be rewound, and is in the record', async () => {
  const { root, id, instructor, tracker, health, expectGone } = await loaded();
  await tracker.watch(['PUMP']);
  expect(tracker.values.get('PUMP')).toBe(true);
  await tracker.command('resume 20');
  await tracker.command('set FLOW 3');
  await eventually(() => expect(tracker.values.get('PUMP')).toBe(false));
  await refusedAs('refused', instructor.call('checkpoint', { id }));
  expect(await instructor.call('checkpoints', { id })).toEqual([]);
  await tracker.command('stop');
  const { time } = await tracker.command('set SMOKE ON');
  expect(await health()).toBe('go');
  await expectGone();
  const { text } = await instructor.call('record', { id });
  const { program } = loadProject(root, { cache: false }).prepare({ text, file: 'saved.test.goal' });
  expect(await runProgram(program)).toMatchObject({ verdict: 'go', passed: true, time });
});

test.each([
  ['crashes', ['set FLOW 8', 'step']],
  ['spoils its last report', ['set FLOW 9', 'step', 'set SMOKE ON']],
])('one that %s ends the run with error, and no other verdict is ever told', async (_, commands) => {
  const { tracker, expectGone } = await loaded();
  const verdicts = new Set();
  await tracker.subscribe('status', ({ verdict }) => verdicts.add(verdict));
  for (const text of commands) await tracker.command(text);
  expect([...verdicts]).toEqual([null, 'error']);
  await expectGone();
});

test('one that hangs holds up no list, and is killed with its simulation', async () => {
  const { id, instructor, tracker, health, expectGone } = await loaded();
  await tracker.command('set FLOW 7');
  const step = tracker.command('step').catch(() => {});
  expect(await health()).toBe('stopped');
  await instructor.call('kill', { id });
  await Promise.all([step, expectGone()]);
});
