import { expect, test } from 'vitest';
import { Execution } from '../../harness/run/execution.ts';
import { COUNTDOWN, prepared } from './support.ts';

const STORED = { LH2: 850_000, LO2: 900_000 };
const FLIGHT_LOAD = { LH2: 390_000, LO2: 145_000 };

/** The plant's values at each line of the timeline, and at the end. */
async function milestones(file) {
  const program = prepared(file);
  const samples = [];
  const execution = new Execution(program, {
    onEvent: ({ kind }) => kind === 'log' && samples.push(simulation.values()),
  });
  const { simulation } = execution;
  expect((await execution.runToEnd()).passed).toBe(true);
  return [...samples, simulation.values()];
}

test.each([
  ['a launch', COUNTDOWN, 0.98],
  ['an engine abort and the drain after it', 'procedures/history/sts-68.test.goal', 0],
  ['a scrub in the middle of tanking', 'procedures/history/sts-133-november.test.goal', 0],
])('through %s, what left the spheres is accounted for to 0.1%% of a load', async (_, file, aboardAtTheEnd) => {
  const samples = await milestones(file);
  for (const fluid of ['LH2', 'LO2']) {
    const column = (name) => samples.map((values) => values[`${fluid}:${name}`]);
    const [sphere, line, tank, boiled, used] = ['SPHERE', 'LINE', 'TANK:LIQUID', 'TANK:BOILED', 'USED'].map(column);
    const missing = samples.map((_, i) =>
      Math.abs(STORED[fluid] - sphere[i] - line[i] - tank[i] - boiled[i] - used[i]),
    );

    expect(Math.max(...missing)).toBeLessThan(0.001 * FLIGHT_LOAD[fluid]);
    // A plant in which nothing moved would balance too.
    expect(Math.max(...tank)).toBeGreaterThan(0.3 * FLIGHT_LOAD[fluid]);
    expect(Math.abs(tank.at(-1) / FLIGHT_LOAD[fluid] - aboardAtTheEnd)).toBeLessThan(0.015);
  }
});
