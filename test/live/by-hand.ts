// Opens a simulation in this thread, on a wall clock that the test turns by hand.
import { expect } from 'vitest';
import { readAnswer } from '../../harness/apps/live/session/answers.ts';
import { readCommand } from '../../harness/apps/live/session/commands.ts';
import { recordOf } from '../../harness/apps/live/session/record.ts';
import { Runner } from '../../harness/apps/live/session/runner.ts';
import { Session } from '../../harness/apps/live/session/session.ts';
import { projectOf, runGoal } from '../support/project.ts';
import { TANK } from './support.ts';

export const tank = projectOf(TANK);
export const INSTRUCTOR = { role: 'instructor', user: '' };
export const ANN = { role: 'crew', user: 'Ann' };

export async function open(target, project = tank) {
  const session = await Session.load(project, target);
  const clock = { now: 0, step: 0 };
  const runner = new Runner(session, () => (clock.now += clock.step));
  const { simulation } = session;
  const catchUp = async () => {
    while (runner.delay <= 0) await runner.tick();
  };
  const pass = (milliseconds) => ((clock.now += milliseconds), catchUp());
  /** Gives a promise of the time inside a list, so that it can be awaited later. */
  const say = async (text, by = INSTRUCTOR) => {
    const command = readAnswer(text, project, simulation, by) ?? readCommand(text, project, simulation.names, by);
    if (command.kind === 'goal') {
      const effect = runner.apply(command);
      // A refusal matters only to a test that awaits it.
      effect.catch(() => {});
      return [effect];
    }
    if (command.kind === 'resume') runner.resume(command.rate);
    else await runner[command.kind]();
    return [];
  };
  const play = async (...script) => {
    for (const line of script) await (typeof line === 'number' ? pass(line) : say(line));
  };
  const expectRepeated = async () => {
    const text = await recordOf(session);
    const replay = await runGoal(project, text, { file: 'saved.test.goal' });
    expect(replay, text).toMatchObject({ passed: true, time: simulation.time, log: simulation.log() });
    expect(replay.values).toEqual(simulation.values());
    expect(replay.failures.map(({ name, since }) => [name, since])).toEqual(
      simulation.failures().map(({ name, since }) => [name, since]),
    );
    if (simulation.outcome) expect(replay.verdict).toBe(simulation.outcome.verdict);
    return { text, ...replay };
  };
  return { session, simulation, runner, clock, catchUp, pass, say, play, expectRepeated };
}
