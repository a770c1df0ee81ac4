// What a class depends on: whose hold it is, who did what, alarms, history and the debrief.
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { LIMITS } from '../../harness/apps/live/limits.ts';
import { readCommand } from '../../harness/apps/live/session/commands.ts';
import { expectEffect } from '../../harness/apps/live/session/no-effect.ts';
import { findInjections } from '../../harness/apps/live/session/scenarios.ts';
import { requireInTime } from '../../harness/apps/live/session/too-late.ts';
import { projectOf } from '../support/project.ts';
import { ANN, INSTRUCTOR, open } from './by-hand.ts';
import { eventually, refusedAs, STAND, started } from './support.ts';

const stand = projectOf(STAND);

async function count(text?) {
  const opened = await open({ file: 'count.goal' }, text ? stand.with({ 'count.goal': text }) : stand);
  const { runner, clock, catchUp, say, session } = opened;
  clock.step = 0.001;
  const ahead = async (to) => (runner.runTo(to), catchUp());
  const command = async (text, by?) => (await say(text, by))[0];
  return { ...opened, ahead, command, observer: session.observer };
}

describe('a hold', () => {
  test("of the procedure says why, is refused to all but the instructor's override, and is run through", async () => {
    const { runner, ahead, command, expectRepeated } = await count();
    await ahead({ countdown: -60 });
    const hold = { by: null, since: 60, reason: 'Built-in hold for the poll', until: 660, resumable: false };
    expect(runner.status.hold).toEqual(hold);
    const { checkpoint } = runner.checkpoints.take('held');
    for (const by of [ANN, INSTRUCTOR])
      for (const text of ['RESUME COUNTDOWN', 'HOLD COUNTDOWN; RESUME COUNTDOWN;'])
        await expect(command(text, by)).rejects.toThrow("This hold is the procedure's: Built-in hold for the poll.");
    await expect(command('override hold', ANN)).rejects.toThrow(/Only the instructor/);
    await command('HOLD COUNTDOWN', ANN);
    expect(runner.status.hold).toEqual(hold);

    await command('override hold;');
    expect(runner.status).toMatchObject({ holding: false, hold: null });
    await expectRepeated();
    runner.rewind(checkpoint);
    expect(runner.status.hold).toEqual(hold);
    await ahead({ countdown: -10 });
    expect(runner.status).toMatchObject({ time: 710, hold: null });
  });

  test('of the crew names them, and refuses or stops a run ahead of the count', async () => {
    const { runner, ahead, command, say, catchUp, observer } = await count();
    await command('HOLD COUNTDOWN', ANN);
    expect(runner.status.hold).toMatchObject({ by: ANN, resumable: true });
    await expect(ahead({ countdown: -10 })).rejects.toThrow('The count is held: Ann (crew) called the hold.');
    await ahead({ time: 5 });
    await command('RESUME COUNTDOWN', ANN);
    runner.runTo({ countdown: -10 });
    await say('HOLD COUNTDOWN', ANN);
    await catchUp();
    expect(runner.status).toMatchObject({ time: 5.05, health: 'stopped' });
    expect(observer.log.entries).toMatchObject([
      { kind: 'action', text: 'HOLD COUNTDOWN', by: ANN, time: 0 },
      { kind: 'action', text: 'RESUME COUNTDOWN', countdown: -120, held: 5 },
      { kind: 'action', time: 5.05, countdown: runner.status.countdown },
      { kind: 'note', text: expect.stringMatching(/^Stopped running ahead to T-0:10. The count is held/) },
    ]);
  });

  test("of the crew becomes the procedure's when that holds too, and is theirs again afterward", async () => {
    const { runner, ahead, command, observer, expectRepeated } = await count(
      `START COUNTDOWN AT T-9:00; WAIT 5 SEC; PRINT TEXT(Lunch); HOLD COUNTDOWN; WAIT 1 HR; RESUME COUNTDOWN;
      WAIT UNTIL <CDT> IS T-0;`,
    );
    await command('HOLD COUNTDOWN', ANN);
    await ahead({ time: 6 });
    expect(runner.status.hold).toMatchObject({ by: null, since: 0, reason: 'Lunch', resumable: false });
    const { checkpoint } = runner.checkpoints.take('lunch');

    await ahead({ time: 7200 });
    expect(runner.status).toMatchObject({ countdown: -540, verdict: null, hold: { by: ANN, resumable: true } });
    expect(observer.log.entries.at(-1)).toMatchObject({ by: ANN, time: 3605, text: expect.stringMatching(/^Still/) });
    await command('RESUME COUNTDOWN', ANN);
    await ahead({ countdown: -10 });
    expect(runner.status).toMatchObject({ time: 7730, hold: null });
    await expectRepeated();

    runner.rewind(checkpoint);
    await ahead({ countdown: -10 });
    expect(runner.status).toMatchObject({ time: 3605, hold: { by: ANN } });
    runner.rewind(checkpoint);
    await command('override hold');
    await ahead({ countdown: -10 });
    expect(runner.status).toMatchObject({ time: 536, hold: null });
  });

  test('in a tagged wait is a no-go', async () => {
    const { observer } = await count(
      'START COUNTDOWN AT T-9:00; HOLD COUNTDOWN; [RNG-1] WAIT UNTIL <RANGE_GO> IS OFF; RESUME COUNTDOWN;',
    );
    expect(observer.noGo('crew')).toMatchObject([{ id: 'RNG-1', console: 'RANGE' }]);
  });

  test.each(['WAIT UNTIL <CDT> IS T-0;', 'WAIT UNTIL <HOLDING> IS OFF; RESUME COUNTDOWN; WAIT 1 SEC;'])(
    'that the procedure follows with %s is left to people',
    async (rest) => {
      const { runner, ahead, command } = await count(`START COUNTDOWN AT T-9:00; HOLD COUNTDOWN; ${rest}`);
      await expect(ahead({ countdown: 0 })).rejects.toThrow(/waits for someone to resume/);
      await command('RESUME COUNTDOWN', ANN);
      expect(runner.status.holding).toBe(false);
    },
  );

  test('that never ends does not run the session into its time limit', async () => {
    const limit = vi.spyOn(LIMITS, 'hoursHeld', 'get').mockReturnValue(0.25);
    onTestFinished(() => limit.mockRestore());
    const { runner, ahead } = await count(
      'START COUNTDOWN AT T-9:00; HOLD COUNTDOWN; WAIT UNTIL <INLET> IS OPEN; RESUME COUNTDOWN;',
    );
    await ahead({ countdown: 0 });
    expect(runner.status).toMatchObject({ health: 'stopped', time: 900 });
  });

  test('for a no-go gives the console and the criterion, and so does its scrub', async () => {
    const { runner, ahead, command, observer } = await count();
    await command('fail RANGE_GO OFF');
    await ahead({ countdown: -30 });
    const noGo = [{ id: 'RNG-1', console: 'RANGE', text: 'The range is clear of boats.' }];
    expect([runner.status.noGo, observer.noGo('crew')]).toEqual([noGo, noGo]);
    await ahead({ countdown: 0 });
    expect(runner.status).toMatchObject({ noGo, hold: { reason: 'The range is no-go', resumable: false } });
    expect(observer.log.entries.slice(-2)).toMatchObject([
      { kind: 'noGo', text: 'RANGE is no-go. RNG-1 requires: The range is clear of boats.', secret: false },
      { kind: 'scrub', text: 'Scrub: The range is no-go', held: 300, secret: false },
    ]);
    await expect(ahead({ countdown: 0 })).rejects.toThrow(/held for good/);
    await expect(command('RESUME COUNTDOWN')).rejects.toThrow(/scrubbed/);
  });

  test('tells the crew nothing of a true value', async () => {
    const { runner, observer } = await count(
      'START COUNTDOWN AT T-9:00; HOLD COUNTDOWN; PRINT <WATER>; VERIFY <WATER> > 1 GAL WITHIN 1 HR; RESUME COUNTDOWN;',
    );
    expect(runner.status.noGo).toEqual([{ id: null, console: 'STORE', text: expect.stringContaining('<WATER>') }]);
    expect([runner.status.hold.reason, observer.noGo('crew')]).toEqual(['Called in COUNT', []]);
    expect(observer.log.entries.map(({ secret }) => secret)).toEqual([true, true]);
  });
});

test('a typed PRINT of a true value does not hide later ones from the crew', async () => {
  const { command, observer } = await count('WAIT 1 HR;');
  for (const text of ['PRINT <WATER>', 'PRINT TEXT(Well done)']) await command(text);
  expect(observer.log.entries.filter(({ kind }) => kind === 'print').map(({ secret }) => secret)).toEqual([
    true,
    false,
  ]);
});

test('an alarm keeps its worst excursion when a smaller one passes the other limit', async () => {
  const { command, observer } = await count('WAIT 1 HR;');
  for (const text of ['fail LEVEL 99', 'fail LEVEL -0.1']) await command(text);
  expect(observer.alarms.takeUnsent().crew).toMatchObject([{ side: 'HIGH', worst: 99, active: true }]);
  await command('fail LEVEL -200');
  expect(observer.alarms.takeUnsent().crew).toMatchObject([{ side: 'LOW', worst: -200 }]);
});

test('the crew are not told the name of a program that states a failure', async () => {
  const { server, instructor, crew } = await started(STAND);
  await server.load({ file: 'count.goal' });
  const { id } = await server.load({ file: 'count.test.goal', program: 'A BOAT' });
  expect(await crew.call('list', {})).toMatchObject([
    { name: 'COUNT', file: 'count.goal', commands: null },
    { name: 'STAND', file: null, commands: null },
  ]);
  expect(await crew.call('describe', { id })).toMatchObject({ file: null });
  expect((await instructor.call('list', {}))[1]).toMatchObject({
    name: 'A BOAT',
    file: 'count.test.goal',
    commands: 0,
  });
});

test('the last rate is kept through a stop, and is 1 after a rewind', async () => {
  const { runner, play } = await count();
  await play('resume 1000', 'stop');
  expect(runner.status).toMatchObject({ rate: 0, lastRate: 1000 });
  runner.rewind(1);
  expect(runner.status.lastRate).toBe(1);
});

test('an excursion of one cycle stays in the alarms and the history, however much follows, until a rewind', async () => {
  const { runner, ahead, command, observer } = await count('START COUNTDOWN AT T-9:00; WAIT 2 HRS;');
  await command('FAIL <LEVEL> DRIFTING 0.001 GAL/SEC');
  await command('WAIT 10 SEC; FAIL <LEVEL> TO 99; WAIT 0.05 SEC; FAIL <LEVEL> DRIFTING 0.001 GAL/SEC;');
  await ahead({ time: 1000 });
  const alarm = { name: 'LEVEL', active: false, side: 'HIGH', worst: 99, time: 10, countdown: -530 };
  expect(observer.alarms.takeUnsent().crew).toEqual([alarm]);
  const { series, count: clock } = observer.recorder.history(['LEVEL'], 0);
  const { times, values } = series.LEVEL;
  expect([times[values.indexOf(99)], times.at(-1), times.length < 5000]).toEqual([10, 1000, true]);
  expect(clock).toEqual([{ time: 0, countdown: -540, holding: false }]);

  const { checkpoint } = runner.checkpoints.take('unacknowledged');
  expect(observer.acknowledge(ANN)).toEqual(['LEVEL']);
  runner.rewind(checkpoint);
  expect(observer.alarms.takeUnsent().crew).toEqual([alarm]);
  runner.rewind(1);
  expect(observer.alarms.takeUnsent().crew).toEqual([]);
  expect(observer.recorder.history(['LEVEL'], 0).series.LEVEL).toEqual({ times: [0], values: [0] });
});

test('past the limit, a variable has a history from when it is first asked for', async () => {
  const limit = vi.spyOn(LIMITS, 'histories', 'get').mockReturnValue(2);
  onTestFinished(() => limit.mockRestore());
  const { ahead, observer } = await count('WAIT 2 SEC; OPEN <INLET>; WAIT 1 HR;');
  const history = (name) => observer.recorder.history([name], 0).series[name];
  await ahead({ time: 1 });
  expect([history('LEVEL').times, history('INLET').times]).toEqual([[0], [1]]);
  await ahead({ time: 3 });
  expect([history('LEVEL').times[0], history('INLET')]).toEqual([0, { times: [1, 2], values: [0, 1] }]);
});

test.each([
  ['', 'RESUME COUNTDOWN', ANN, ['The count was not held.']],
  ['HOLD COUNTDOWN', 'HOLD COUNTDOWN', ANN, ['The count was already held.']],
  ['', 'CLOSE <INLET>', ANN, ['INLET already read CLOSED.']],
  ['', 'OPEN <INLET>', ANN, []],
  ['fail INLET', 'OPEN <INLET>', ANN, ['INLET did not follow, and reads CLOSED.']],
  ['fail INLET', 'OPEN <INLET>', INSTRUCTOR, ['INLET did not follow, and reads CLOSED. It is failed.']],
  ['', 'reset all', INSTRUCTOR, ['There was no such failure to reset.']],
  ['FAIL <LEVEL> AT 0 SEC', 'fail LEVEL 3', INSTRUCTOR, [expect.stringContaining('given with AT')]],
])('after %j, %j says what it failed to change', async (first, text, by, notes) => {
  const { simulation, runner, command } = await count();
  if (first) await command(first);
  const given = readCommand(text, stand, simulation.names, by);
  const whatFailed = expectEffect(simulation, given);
  await runner.apply(given);
  expect(whatFailed()).toEqual(notes);
});

test('an injection is too late once it would no longer stop the run, or its time has passed', async () => {
  const { session, runner, ahead, command } = await count();
  const [boat, radio, glitch] = findInjections(session).map(
    (injection) => () => requireInTime(session, injection, runner.checkpoints.list()),
  );
  glitch();
  await ahead({ countdown: -100 });
  expect(glitch).toThrow('It is too late for A GLITCH. It begins at 0:10, which has passed.');
  await ahead({ countdown: -45 });
  // The poll is still to come, so both would still scrub.
  boat();
  radio();
  await ahead({ countdown: -20 });
  const offer = (countdown) => expect.objectContaining({ checkpoint: expect.objectContaining({ countdown }) });
  expect(boat).toThrow(expect.objectContaining({ message: expect.stringMatching(/T-1:30/), data: offer(-100) }));
  expect(radio).toThrow(expect.objectContaining({ message: expect.stringMatching(/still end GO/), data: offer(-120) }));
  expect(runner.status).toMatchObject({ countdown: -20, verdict: null });
  // An ending for another cause does not show that it is in time.
  await command('WAIT 1 SEC; SCRUB TEXT(Rain);');
  expect(boat).toThrow(/too late/);
});

test.each([
  ['the procedure', 'RESUME COUNTDOWN;'],
  ['people', 'WAIT UNTIL <HOLDING> IS OFF;'],
])('a poll stops a run ahead and excuses no late injection, in a hold that %s must end', async (_, resuming) => {
  const { session, runner, ahead } = await count(`BEGIN PROGRAM (COUNT); START COUNTDOWN AT T-1:10;
    VERIFY <RANGE_GO> IS ON ELSE SCRUB; WHEN <CDT> IS T-1:00, HOLD COUNTDOWN;
    CONFIRM (PAD) TEXT(Go?) THAT <HOLDING> IS ON WITHIN 1 MIN ELSE SCRUB;
    ${resuming} WAIT UNTIL <CDT> IS T-0; END PROGRAM;`);
  const radio = () => requireInTime(session, findInjections(session)[1], []);
  await ahead({ countdown: -10 });
  expect(runner.status).toMatchObject({ countdown: -60, prompts: [{ step: 'PAD', deadline: 70 }] });
  await expect(ahead({ countdown: -10 })).rejects.toThrow('(PAD) needs an answer.');
  expect(radio).toThrow('would still end GO');
  // Less is left than the simulated operator takes.
  await ahead({ time: 68 });
  expect(radio).toThrow('would still end GO');
});

test('the crew hear of no failure and no true value, until the instructor shares the debrief', async () => {
  const { server, instructor, crew } = await started(STAND);
  const { id } = await server.load({ file: 'count.goal' });
  const heard = [];
  for (const topic of ['log', 'status', 'alarms']) await crew.tracker(id).subscribe(topic, (news) => heard.push(news));
  await refusedAs('refused', instructor.call('debrief', { id }));
  await instructor.call('inject', { id, file: 'count.test.goal', program: 'A GLITCH' });
  await crew.rename('Ann');
  await crew.call('command', { id, text: 'OPEN <INLET>;' });
  await instructor.call('runTo', { id, time: 100 });
  await eventually(() => expect(heard.findLast(({ health }) => health).health).toBe('hazard'));
  expect(heard.findLast(({ alarms }) => alarms).alarms).toMatchObject([{ name: 'LEVEL', worst: 99, active: true }]);
  expect(JSON.stringify(heard)).not.toMatch(/WATER|GLITCH|fail|overflows/);
  await refusedAs('forbidden', crew.call('history', { id, names: ['WATER'] }));
  for (const share of [undefined, true]) await refusedAs('forbidden', crew.call('debrief', { id, share }));

  await instructor.call('debrief', { id, share: true });
  expect(await crew.call('debrief', { id })).toMatchObject({
    verdict: 'hazard',
    criteria: [{ id: 'HAZ-1', text: 'The tank never overflows.' }],
    events: [
      { kind: 'failure', text: expect.stringMatching(/^Injected A GLITCH: FAIL <LEVEL>/), by: { role: 'instructor' } },
      { kind: 'action', text: 'OPEN <INLET>', by: ANN },
      { kind: 'failure', text: 'LEVEL failed: stuck at 99 GAL', time: 10 },
      { kind: 'failure', text: 'The failure of LEVEL ended' },
    ],
  });
  await instructor.call('rewind', { id, checkpoint: 1 });
  await refusedAs('forbidden', crew.call('debrief', { id }));
});
