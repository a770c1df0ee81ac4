import { describe, expect, test } from 'vitest';
import { openPrompts } from '../../harness/apps/live/session/answers.ts';
import { Prompt } from '../../harness/apps/live/prompt.ts';
import { projectOf } from '../support/project.ts';
import { ANN, open } from './by-hand.ts';
import { ASKING, eventually, started } from './support.ts';

const project = projectOf(ASKING);

/** Runs the procedure until it asks for the first time, at 2 s. */
async function asked(rate = 1) {
  const live = await open({ file: 'load.goal' }, project);
  await live.play(`resume ${rate}`, 2000 / rate);
  const answer = async (text, by = ANN) => {
    const [effect] = await live.say(text, by);
    await live.pass(100);
    return effect;
  };
  const log = () => live.session.observer.log.entries;
  return { ...live, answer, log };
}

describe.each([
  ['running', []],
  ['stopped', ['stop']],
])('while %s', (_, first) => {
  test('people answer each kind of step, the log says who, and the record repeats it', async () => {
    const { play, answer, simulation, log, expectRepeated } = await asked();
    await play(3000, ...first);
    await answer('yes');
    await answer('ANSWER (START IT) WITH DONE;', { role: 'instructor', user: 'B) $; TURN ON <VENT' });
    await answer('answer 3.5');
    expect(simulation.outcome.verdict).toBe('go');
    expect(simulation.values()).toMatchObject({ PUMP: true, VENT: false });
    expect(log()[0]).toMatchObject({
      by: ANN,
      secret: false,
      text: expect.stringMatching(/^\(CLEAR\) “Is the bay clear\?” YES, after 3/),
    });
    expect(log().at(-1)).toMatchObject({ text: 'Level 3.5 GAL', secret: true });
    expect((await expectRepeated()).text).toContain('ANSWER (SEEN) WITH 3.5 GAL BY TEXT(Ann (crew));');
  });

  test('the simulated operator takes over a step that is being asked, and hands back', async () => {
    const { play, answer, runner, expectRepeated } = await asked();
    await play(...first, 'OPERATOR IS SIMULATED', 'resume', 6000);
    expect(runner.status).toMatchObject({ operator: 'simulated', prompts: [] });
    await expect(answer('done')).rejects.toThrow('The simulated operator is answering');
    await play(...first, 'OPERATOR IS LIVE', 'resume', 9000);
    expect(runner.status.prompts).toMatchObject([{ step: 'START IT' }]);
    await expectRepeated();
  });
});

test.each([
  ['a no', ['no'], 'Ann (crew) answered NO'],
  ['silence', [], 'no answer came in time'],
])('%s fails the step, in the record too', async (_, answers, reason) => {
  const { answer, pass, simulation, expectRepeated } = await asked();
  for (const text of answers) await answer(text);
  await pass(61_000);
  expect(simulation.outcome).toMatchObject({ verdict: 'nogo', reason: expect.stringContaining(reason) });
  await expectRepeated();
});

test('a campaign over slips can be handed to people, and its record repeats it', async () => {
  const text = 'MAY FAIL OPERATOR; CONFIRM (A) TEXT(Off?) THAT <PUMP> IS OFF WITHIN 1 MIN; VERIFY <PUMP> IS OFF;';
  const { play, simulation, expectRepeated } = await open(
    { file: 'a.test.goal' },
    project.with({ 'a.test.goal': text }),
  );
  await play('OPERATOR IS LIVE', 'resume', 1000, 'yes', 100);
  expect(simulation.outcome.verdict).toBe('go');
  await expectRepeated();
});

test('the crew are not shown the truth that a step is about', async () => {
  const { simulation } = await asked();
  expect(openPrompts(simulation, 'instructor')).toMatchObject([{ step: 'CLEAR', deadline: 62 }]);
  expect(openPrompts(simulation, 'instructor')[0].readings).toEqual({ WIND: 3, SMOKE: false });
  expect(openPrompts(simulation, 'crew')[0].readings).toEqual({ SMOKE: false });
});

test('a step slows the simulation to real time, and ends a run ahead', async () => {
  const fast = await open({ file: 'load.goal' }, project);
  await fast.play('resume 1000', 1000);
  expect(fast.runner.status).toMatchObject({ time: 2, rate: 1 });

  const { runner, catchUp } = await open({ file: 'load.goal' }, project);
  runner.runTo({ countdown: 0 });
  await catchUp();
  expect(runner.status).toMatchObject({ time: 2, health: 'stopped', runningTo: null });
  expect(() => runner.runTo({ countdown: 0 })).toThrow('(CLEAR) needs an answer');
});

test.each([
  ['answer (SEEN) 3', '(SEEN) is not being asked', ANN],
  ['answer 3', 'At (CLEAR)', ANN],
  ['answer yes; TURN ON <VENT>', 'one word or one number', ANN],
  ['answer <WIND>', 'one word or one number', ANN],
  ['ANSWER (CLEAR) WITH YES BY TEXT(Bob);', 'one word or one number', ANN],
  ['OPERATOR IS SIMULATED;', 'Only the instructor', ANN],
  ['OPEN <VENT>; ANSWER (CLEAR) WITH YES BY TEXT(Bob);', 'by itself', { role: 'instructor', user: '' }],
  ['FAIL OPERATOR (SEEN) WRONG;', 'Only the simulated operator', { role: 'instructor', user: '' }],
  ['FAIL OPERATOR (SEN) WRONG;', 'no operator step (SEN)', { role: 'instructor', user: '' }],
])('%s is refused, and leaves nothing in the record', async (text, message, by) => {
  const { play, answer, session, runner } = await asked();
  await play('stop');
  await expect(answer(text, by)).rejects.toThrow(message);
  expect([session.journal.length, runner.status.prompts.length]).toEqual([0, 1]);
});

test('of two answers in one cycle, the second is refused', async () => {
  const { say, pass, expectRepeated } = await asked();
  await say('yes', ANN);
  const [second] = await say('no');
  await pass(100);
  await expect(second).rejects.toThrow('has just been answered');
  await expectRepeated();
});

test('a rewind asks the step again', async () => {
  const { runner, answer, log } = await asked();
  const { checkpoint } = runner.checkpoints.take('Asked');
  await answer('yes');
  runner.rewind(checkpoint);
  expect([runner.status.prompts[0].step, log()]).toEqual(['CLEAR', []]);
});

test('the instructor can make the simulated operator slip, and a test of a slip starts with that operator', async () => {
  const { play, simulation, expectRepeated } = await asked();
  await play('OPERATOR IS SIMULATED', 100, 'FAIL OPERATOR (START IT) SKIPS', 30_000);
  expect(simulation.values().PUMP).toBe(false);
  await expectRepeated();
  expect((await open({ file: 'slow.test.goal' }, project)).runner.status.operator).toBe('simulated');
});

test("the crew's prompt shows a step with its time left, and takes the answer", async () => {
  const { instructor, crew } = await started(ASKING);
  const { id } = await instructor.call('load', { file: 'load.goal' });
  const lines = [];
  const prompt = new Prompt(crew, (_, text) => lines.push(text));
  await prompt.use(id);
  await instructor.call('runTo', { id, time: 30 });
  await eventually(() =>
    expect(lines).toContain('0:02  (CLEAR) Is the bay clear?  [yes | no]  1:00 left\n  SMOKE = OFF'),
  );
  await prompt.execute('yes');
  await prompt.execute('done');
  await eventually(() =>
    expect(lines).toContain('0:02  (SEEN) Read the sight glass  [answer NUMBER of GAL]  1:00 left'),
  );
});
