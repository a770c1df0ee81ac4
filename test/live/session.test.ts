// One simulation, on a wall clock that the test turns by hand.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { LIMITS } from '../../harness/apps/live/limits.ts';
import { recordOf } from '../../harness/apps/live/session/record.ts';
import { runGoal } from '../support/project.ts';
import { open, tank } from './by-hand.ts';

const PLANT = { plant: 'tank' };
const FILL = { file: 'fill.goal' };

describe('pacing', () => {
  test.each([
    [50, 1],
    [5, 1],
    [50, 10],
    [50, 0.5],
  ])('a cycle of %d ms at rate %d does not drift, however the timers jitter', async (cycle, rate) => {
    const project = tank.with({ 'idle.goal': `CYCLE ${cycle} MSEC; WAIT 1 HR;` });
    const { simulation, runner, clock, pass, say } = await open({ file: 'idle.goal' }, project);
    await say(`resume ${rate};`);
    for (let turn = 0; clock.now < 20_000; turn++) await pass(runner.delay + 0.01 + (turn % 7) * 0.6);
    expect(simulation.cycle).toBe(Math.floor((clock.now * rate) / cycle));
    expect(runner.status).toMatchObject({ lateCycles: 0, pacedCycles: simulation.cycle, rate, health: 'running' });
  });

  test('late cycles are counted, and none is dropped', async () => {
    const { simulation, runner, play } = await open(PLANT);
    await play('set PUMP ON', 'resume 1', 51, 500);
    expect(runner.status).toMatchObject({ time: 0.55, pacedCycles: 11, lateCycles: 9 });
    expect(simulation.values().LEVEL).toBeCloseTo(
      (await runGoal(tank, 'TURN ON <PUMP>; WAIT 0.55 SEC;')).values.LEVEL,
      12,
    );
  });

  test('time spent stopped is not made up for', async () => {
    const { simulation, play } = await open(PLANT);
    await play('resume 1', 100, 'stop', 5000, 'resume 1', 100);
    expect(simulation.time).toBe(0.2);
  });
});

describe('commands', () => {
  test('while it runs, one takes effect in step 1 of the next cycle; while it is stopped, at once', async () => {
    const { simulation, play, say, pass } = await open(PLANT);
    await play('resume 1', 100);
    const [effect] = await say('set PUMP 1;');
    expect(simulation.values().PUMP).toBe(false);
    await pass(50);
    expect(await effect).toBe(0.15);
    await say('stop;');
    expect(await (await say('set pump off'))[0]).toBe(0.15);
    expect(simulation.values()).toMatchObject({ PUMP: false, RUNNING: false });
  });

  test('one that waits for a cycle is not lost to a stop, nor carried through a rewind', async () => {
    const { simulation, runner, play, say } = await open(PLANT);
    await play('resume 1', 100);
    const [kept] = await say('set FLOW 5');
    await play('stop', 'resume 1');
    expect(await kept).toBe(0.1);
    const [overtaken] = await say('set FLOW 7');
    runner.rewind(1);
    await expect(overtaken).rejects.toThrow(/rewound/);
    expect(simulation.values().FLOW).toBe(2);
  });

  test.each([
    ['set VENT open;', { VENT: true }],
    ['SET flow -1.5e1;', { FLOW: -15 }],
    ['set FLOW 60 GAL/MIN;', { FLOW: 1 }],
    ['fail GAUGE 7;', { GAUGE: 7, FULL: false }],
    ['fail SMOKE true', { SMOKE: true }],
    ['APPLY <FLOW> * 2 TO <FLOW>;', { FLOW: 4 }],
    ['PERFORM PROGRAM (DRAIN)', { VENT: true }],
    ['START COUNTDOWN AT T-1:00; HOLD COUNTDOWN;', { CDT: -60, HOLDING: true }],
  ])('%s', async (text, values) => {
    const { simulation, say } = await open(PLANT);
    await (
      await say(text)
    )[0];
    expect(simulation.values()).toMatchObject(values);
  });

  test.each([
    ['', /empty/],
    ['set FLOW;', /no value/],
    ['set FLOE 1;', /FLOE/],
    ['set PUMP 2;', /./],
    ['set FLOW 1e999;', /./],
    ['resume 0;', /rate/],
    ['resume fast;', /rate/],
    ['USE (TANK); TURN ON <PUMP>;', /header/],
    ['BEGIN PROGRAM (A); END PROGRAM;', /program/],
    ['PERFORM PROGRAM (NONE);', /NONE/],
  ])('%j is refused', async (text, message) => {
    const { say, session } = await open(PLANT);
    await expect(say(text)).rejects.toMatchObject({ code: -32004, message: expect.stringMatching(message) });
    expect(session.journal.length).toBe(0);
  });
});

describe('the record', () => {
  const command = fc.constantFrom(
    ...[
      'set PUMP ON',
      'set PUMP OFF',
      'set FLOW 0.3',
      'set FLOW 2000',
      'set VENT OPEN',
      'set SMOKE ON',
      'fail GAUGE 1.5',
      'fail LEVEL',
      'fail PUMP ON',
    ],
    ...[
      'reset fail GAUGE',
      'reset all',
      'TURN ON <PUMP> FOR 0.1 SEC',
      'FAIL <GAUGE> DRIFTING 3 GAL/SEC FOR 0.2 SEC',
      'FAIL <GAUGE> BY 1 AT 0.3 SEC',
    ],
    ...[
      'HOLD COUNTDOWN',
      'RESUME COUNTDOWN',
      'START COUNTDOWN AT T-0:00.2',
      'PERFORM PROGRAM (DRAIN)',
      'APPLY <WIND> * <FLOW> TO <FLOW>',
    ],
    ...[
      'TURN ON <PUMP>; TURN OFF <PUMP>;',
      'WHENEVER <PUMP> IS ON, PRINT TEXT(Pump), <GAUGE>',
      'S 1 WAIT 0.1 SEC; PRINT <GAUGE>; $ no more $',
    ],
  );
  const move = fc.oneof(
    command,
    command,
    fc.constantFrom('stop', 'step', 'resume 1', 'resume 4'),
    fc.constantFrom(50, 120, 700, 'checkpoint', 'rewind'),
  );

  test('repeats any session exactly', async () => {
    const endings = new Set();
    const property = fc.asyncProperty(
      fc.constantFrom(PLANT, FILL, FILL),
      fc.array(move, { maxLength: 25, size: 'max' }),
      async (target, moves) => {
        const { simulation, runner, play, expectRepeated } = await open(target);
        for (const next of ['resume 1', ...moves]) {
          if (next === 'rewind')
            await play('stop').then(() => runner.rewind(runner.checkpoints.list().at(-1).checkpoint));
          else if (simulation.outcome) continue;
          else if (next === 'checkpoint') runner.checkpoints.take('here');
          else await play(next);
        }
        // The one ending whose record fails, as the manual says.
        const { reason = '', warnings = [] } = simulation.outcome ?? {};
        fc.pre(
          !(
            /MEANWHILE task was unfinished/.test(reason) && warnings.some(({ code }) => code === 'failure-never-began')
          ),
        );
        const { verdict } = await expectRepeated();
        endings.add(`${simulation.outcome ? 'ended' : 'cut'} ${verdict}`);
      },
    );
    await fc.assert(property, { seed: 7, numRuns: Number(process.env.RECORD_RUNS ?? 200) });
    expect([...endings]).toEqual(
      expect.arrayContaining(['cut go', 'cut scrub', 'ended scrub', 'ended nogo', 'ended hazard']),
    );
  });

  test('tells step 1 from the end of a cycle, and fails if a value comes out otherwise', async () => {
    const { play, expectRepeated } = await open(PLANT);
    await play('resume 1', 100, 'set PUMP ON', 200, 'stop', 'set FLOW 3', 'step');
    const { text } = await expectRepeated();
    expect(text).toContain('MEANWHILE AT 0.15 SEC, SET <PUMP> TO ON;\n  MEANWHILE AFTER 0.3 SEC, APPLY 3 TO <FLOW>;');
    const moved = await runGoal(tank, text.replace('AFTER 0.3 SEC', 'AFTER 0.2 SEC'), { file: 'saved.test.goal' });
    expect(moved).toMatchObject({ verdict: 'nogo', passed: false });
  });

  test('a run that went to its end is repeated to its end, FINALLY included', async () => {
    const { play, expectRepeated } = await open(FILL);
    await play('resume 100', 1000);
    const { text, verdict, events } = await expectRepeated();
    expect([verdict, text.includes('STOP'), events.some(({ kind }) => kind === 'finally')]).toEqual([
      'go',
      false,
      true,
    ]);
  });

  test('a record can be loaded, changed and recorded again', async () => {
    const first = await open(PLANT);
    await first.play('set PUMP ON', 'resume 1', 500);
    const second = await open({ file: 'one.test.goal' }, tank.with({ 'one.test.goal': await recordOf(first.session) }));
    await second.play('set PUMP OFF', 'step');
    expect((await second.expectRepeated()).values.PUMP).toBe(false);
  });

  test.each([
    ['other.goal', 'BEGIN PROGRAM (FILL); WAIT 1 SEC; TURN ON <PUMP>; WAIT 9 SEC; END PROGRAM;'],
    ['sub/fill.goal', 'WAIT 1 SEC; TURN ON <PUMP>; WAIT 9 SEC;'],
    ['fill (copy).goal', 'CYCLE 10 MSEC; WAIT 1 SEC; TURN ON <PUMP>; WAIT 9 SEC;'],
  ])('%s, whose name cannot be performed, is copied in', async (file, text) => {
    const { play, expectRepeated } = await open({ file }, tank.with({ [file]: text }));
    await play('resume 1', 1500);
    expect((await expectRepeated()).values.PUMP).toBe(true);
  });

  test('a hazard that came before a scheduled failure passes, and only as that hazard', async () => {
    const { play, expectRepeated } = await open(FILL);
    await play('FAIL <GAUGE> AT 5 SEC', 'step', 'set LEVEL 60');
    const { text } = await expectRepeated();
    expect(await runGoal(tank, text.replace('APPLY 60', 'APPLY 6'), { file: 'saved.test.goal' })).toMatchObject({
      passed: false,
    });
  });

  test('an error is repeated, and fails', async () => {
    const { session, play } = await open(PLANT);
    await play('step', 'APPLY 1 GAL/SEC * 1 GAL / <LEVEL> TO <FLOW>');
    expect(await runGoal(tank, await recordOf(session), { file: 'saved.test.goal' })).toMatchObject({
      verdict: 'error',
      passed: false,
      time: 0.05,
    });
  });

  test('a command at a breakpoint is recorded only if the test comes out the same', async () => {
    const project = tank.with({
      'read.goal': 'DECLARE NUMBER (N);\nWAIT 0.1 SEC;\nAPPLY <WIND> TO <FLOW>;\nWAIT 1 SEC;',
    });
    const paused = async (text) => {
      const opened = await open({ file: 'read.goal' }, project);
      opened.session.breakpoints.places = [{ file: 'read.goal', line: 3 }];
      await opened.play('resume 1', 500, text);
      await expect(recordOf(opened.session)).rejects.toThrow(/middle of a cycle/);
      await opened.play('step');
      return opened;
    };
    await (await paused('set SMOKE ON')).expectRepeated();
    await expect(recordOf((await paused('set WIND 9')).session)).rejects.toThrow(/cannot repeat/);
  });
});

describe('running ahead and back', () => {
  test('it arrives in the very cycle, through a hold, and goes on at its rate', async () => {
    const { runner, clock, play, catchUp } = await open(FILL);
    await play('HOLD COUNTDOWN; WAIT 200 SEC; RESUME COUNTDOWN;', 'resume 2');
    clock.step = 0.001;
    runner.runTo({ countdown: -3.3 });
    await catchUp();
    expect(runner.status).toMatchObject({ time: 206.7, rate: 2, runningTo: null, lateCycles: 0 });
    expect(runner.status.countdown).toBeCloseTo(-3.3, 9);
    expect(() => runner.runTo({ countdown: -4 })).toThrow(/already reached T-0:04/);
  });

  test('automatic checkpoints are thinned, and the first and the named ones stay', async () => {
    const { runner, play } = await open(PLANT);
    await play('resume 60', 1000);
    runner.checkpoints.take('mine');
    runner.checkpoints.takeAutomatic('Before the leak', 'injection');
    for (let count = 0; count <= LIMITS.eventCheckpoints; count++)
      runner.checkpoints.takeAutomatic('Ahead', 'runAhead');
    for (let minute = 0; minute < 300; minute++) await play(1000);
    const kept = runner.checkpoints.list();
    expect(kept).toHaveLength(LIMITS.periodicCheckpoints + LIMITS.eventCheckpoints + 2);
    const labels = new Set(kept.map(({ label }) => label));
    expect([...labels]).toEqual(['Loaded', 'mine', 'Before the leak', 'Ahead', 'Automatic']);
    expect(kept.at(-1).time).toBe(301 * 60);
  });
});
