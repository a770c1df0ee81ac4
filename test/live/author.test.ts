// What the author's view depends on.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { Prompt } from '../../harness/apps/live/prompt.ts';
import { open, tank } from './by-hand.ts';
import { eventually, refusedAs, started, TANK } from './support.ts';

const at = (line) => ({ file: 'own.goal', line });
const own = (text) => open({ file: 'own.goal' }, tank.with({ 'own.goal': text }));
const STEPS = 'TURN ON <PUMP>;\nOPEN <VENT>;\nPRINT TEXT(Open);\nWAIT 1 SEC;';

test('a breakpoint on the first line is hit once, and again after a rewind', async () => {
  const { session, simulation, runner, play, expectRepeated } = await own(STEPS);
  session.breakpoints.places = [at(1)];
  for (let round = 0; round < 2; round++) {
    await play('resume 1', 10);
    expect([runner.status.pausedAt, simulation.values().PUMP, session.observer.log.entries]).toEqual([
      at(1),
      false,
      [],
    ]);
    await play('step', 'resume 1', 100);
    expect([runner.status.time, session.observer.log.entries.length]).toEqual([0.1, 1]);
    await expectRepeated();
    runner.rewind(1);
  }
});

test('a step by a statement marks only what that statement changed', async () => {
  const { session, runner, play } = await own(STEPS);
  session.breakpoints.places = [at(1)];
  await play('resume 1', 10);
  const changes = [];
  for (let count = 0; count < 3; count++) {
    await runner.stepStatement();
    changes.push(runner.changes.changed());
  }
  expect(changes).toEqual([['PUMP', 'RUNNING'], ['VENT'], []]);
});

test("a task shows its states in words, and its callers' locals", async () => {
  const { simulation } = await own(`BEGIN PROGRAM (OUTER); DECLARE STATE (WAS), (DONE) = ON;
    READ <VENT> AND SAVE AS (WAS); PERFORM PROGRAM (INNER) WITH 2 SEC; END PROGRAM;
    BEGIN SUBROUTINE (INNER) WITH (PAUSE); WAIT (PAUSE); END SUBROUTINE;`);
  const locals = [
    { name: 'WAS', value: 0, states: ['OPEN', 'CLOSED'] },
    { name: 'DONE', value: 1, states: ['ON', 'OFF'] },
  ];
  expect(simulation.tasks()).toMatchObject([
    { locals: [{ name: 'PAUSE', value: 2 }], callers: [{ program: 'OUTER', locals }], wait: { until: 2 } },
  ]);
});

test('a reload keeps the id, moves the breakpoints with their statements, and survives an error', async () => {
  const { root, instructor, crew } = await started({ ...TANK, 'own.goal': 'TURN ON <PUMP>;\nOPEN <VENT>;' });
  const { id, health } = await instructor.call('load', { file: 'own.goal' });
  let status;
  const follow = () => instructor.tracker(id).subscribe('status', (latest) => (status = latest));
  await follow();
  await instructor.call('breakpoints', { id, set: [at(2)] });
  expect([health, status.verdict, status.pausedAt]).toEqual(['go', null, at(2)]);

  writeFileSync(join(root, 'own.goal'), 'BEGIN PROGRM (CURE);\nEND PROGRAM;');
  await refusedAs('invalid', instructor.call('reload', { id }), /^own.goal:1:/);
  expect((await instructor.call('catalog', {})).errors[0]).toMatchObject(at(1));
  expect(await instructor.call('breakpoints', { id })).toEqual([at(2)]);

  const killed = vi.fn();
  crew.tracker(id).onKilled(killed);
  await crew.tracker(id).watch(['PUMP']);
  writeFileSync(join(root, 'own.goal'), `PRINT TEXT(New);\n${STEPS}`);
  await instructor.call('reload', { id });
  await follow();
  expect(status.pausedAt).toEqual(at(3));
  expect(await instructor.call('list', {})).toMatchObject([{ id }]);
  await eventually(() => expect(killed).toHaveBeenCalledWith({ id, reloaded: true }));
});

test('the prompt shows what others do, gives the debrief, and follows a reload', async () => {
  const { server, instructor, crew } = await started();
  const { id } = await server.load({ file: 'fill.goal' });
  const shown = [];
  const prompt = new Prompt(instructor, (_, text) => shown.push(text));
  await prompt.use(id);
  await crew.call('command', { id, text: 'set FLOW 3' });
  for (const line of ['set FLOW 3', 'set LEVEL 60', 'debrief', 'reload', 'get FLOW']) await prompt.execute(line);
  expect(shown).toEqual([
    '0:00  crew (crew): APPLY 3 TO <FLOW>',
    'at 0:00\nnote: FLOW already read 3 GAL/SEC.',
    expect.stringMatching(/^HAZARD/),
    'at 0:00',
    expect.stringMatching(/^0:00 {2}crew .*APPLY 60 TO <LEVEL>\nHAZARD {2}ALWAYS/s),
    `Simulation ${id} has been reloaded.`,
    'FLOW = 2 GAL/SEC',
  ]);
});
