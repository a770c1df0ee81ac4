import { inspect } from 'node:util';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Condition } from '../../harness/goal/check/condition.ts';
import { toSeconds } from '../../harness/core/time.ts';
import type { PlantDriver } from '../../harness/plant/driver.ts';
import type { Extreme } from '../../harness/plant/watches.ts';
import { runs } from './effort.ts';
import { judge, marginOf, stateOf, testsOf, type Moment } from './interpreter/conditions.ts';
import { conditions, fitted } from './random/conditions.ts';
import { switchedOff } from './random/optimizations.ts';
import { anyPlant, filesOf, soaLoopPlants } from './random/plants.ts';
import { makeChanges, scripts } from './random/scripts.ts';
import { plantFactoryOf, tryOut, type Trial, type Values } from './runs.ts';

type Track = 'least' | 'greatest' | undefined;

interface Watched {
  readonly id: number;
  readonly condition: Condition;
  readonly track: Track;
  readonly lastStep: number;
  /** The end of each cycle since it was opened. */
  readonly samples: Map<number, Moment>;
  state: string;
}

const plans = fc.record({
  watches: fc.array(
    fc.record({
      condition: conditions,
      track: fc.constantFrom<Track>(undefined, 'least', 'greatest'),
      firstStep: fc.nat(3),
      steps: fc.nat(25),
    }),
    { minLength: 1, maxLength: 4 },
  ),
  /** What else is done after each step. */
  events: fc.array(fc.constantFrom('nothing', 'start', 'hold', 'resume', 'rebind', 'move'), { maxLength: 12 }),
});

type Plan = typeof plans extends fc.Arbitrary<infer Value> ? Value : never;

test.each([
  { kind: 'plants of every kind', random: anyPlant, count: 80 },
  { kind: 'copies in structure-of-arrays loops', random: fc.noBias(soaLoopPlants), count: 30 },
])(
  'watches agree with a direct evaluation in every cycle, margins included: $kind',
  { timeout: 0 },
  ({ random, count }) => {
    const property = fc.property(random, scripts, plans, switchedOff, (pieces, steps, plan, without) =>
      tryOut(filesOf(pieces), steps, (trial) => watch(trial, plan, without)),
    );
    fc.assert(property, runs(count));
  },
);

function watch({ plant, script, expected }: Trial, plan: Plan, without): void {
  const newPlant = plantFactoryOf(plant, without);
  let driver = newPlant();
  let open: Watched[] = [];
  let locals = [1, 2.5];
  let countdownState: Moment['countdownState'] = 'unstarted';
  let countdownCycles = 0;
  const momentOf = (values: Values, cycle: number): Moment => {
    const [elapsed, countdown] = [cycle, countdownCycles].map((count) => toSeconds(count, driver.timebase));
    return { ...values, locals, elapsed, countdown, countdownState };
  };

  /** `advance` must stop in just those cycles in which a state changes. */
  const wait = (until: number) => {
    for (let cycle = driver.cycle + 1; cycle <= until; cycle++) {
      for (const { samples } of open) samples.set(cycle - 1, momentOf(expected.endOfCycle[cycle - 1], cycle - 1));
      if (countdownState === 'running') countdownCycles++;
      const moment = momentOf(expected.endOfCycle[cycle], cycle);
      if (cycle < until && open.every(({ condition, state }) => stateOf(condition, moment) === state)) continue;
      expect([driver.advance(until), driver.cycle], 'where advance stops').toEqual([cycle < until, cycle]);
      if (cycle < until) compareStates(driver, open, moment);
    }
  };

  for (const [step, values] of expected.afterStep.entries()) {
    wait(script[step].cycle);
    makeChanges(driver, script[step]);
    driver.settle();
    const event = plan.events[step];
    if (event === 'start') {
      driver.setCountdown('running', -2);
      [countdownState, countdownCycles] = ['running', -2 / plant.cycle];
    } else if ((event === 'hold' || event === 'resume') && countdownState !== 'unstarted') {
      countdownState = event === 'hold' ? 'held' : 'running';
      driver.setCountdown(countdownState);
    } else if (event === 'rebind') {
      locals = [locals[1] - 1, step];
      for (const { id } of open) driver.watches.rebind(id, locals);
    } else if (event === 'move') {
      const checkpoint = driver.snapshot();
      driver = newPlant();
      driver.restore(checkpoint);
    }
    for (const { track, firstStep, steps, ...rest } of plan.watches.filter((one) => one.firstStep === step)) {
      const condition = fitted(rest.condition, plant);
      const id = driver.watches.open(condition, locals, track);
      open.push({ id, condition, track, lastStep: firstStep + steps, samples: new Map(), state: '' });
    }
    const moment = momentOf(values, driver.cycle);
    compareStates(driver, open, moment);
    const ending = open.filter(({ lastStep }) => step === lastStep || step === expected.afterStep.length - 1);
    for (const watched of ending) {
      driver.watches.sample(watched.id);
      watched.samples.set(driver.cycle, moment);
      if (watched.track) compareExtreme(driver.watches.extreme(watched.id), watched);
      driver.watches.close(watched.id);
    }
    open = open.filter((watched) => !ending.includes(watched));
  }
}

const show = (condition: Condition) => JSON.stringify(condition, (key, part) => (key === 'wording' ? undefined : part));

function compareStates(driver: PlantDriver, open: Watched[], moment: Moment): void {
  for (const watched of open) {
    watched.state = stateOf(watched.condition, moment);
    const found = driver.watches.state(watched.id);
    if (found === watched.state) continue;
    expect.fail(`in cycle ${driver.cycle}, ${show(watched.condition)} is ${found}, not ${watched.state}`);
  }
}

const near = (a: number, b: number) => a === b || Math.abs(a - b) / Math.max(1, Math.abs(a), Math.abs(b)) <= 1e-9;

function compareExtreme(extreme: Extreme | undefined, { condition, track, samples }: Watched): void {
  // A broken condition ends a run, so it has no margin to report.
  if ([...samples.values()].some((moment) => stateOf(condition, moment) === 'broken')) return;
  const margins = new Map([...samples].map(([cycle, moment]) => [cycle, marginOf(condition, moment)!]));
  const best = Math[track === 'least' ? 'min' : 'max'](...margins.values());
  const first = [...margins].find(([, margin]) => margin === best)![0];
  const story = `the ${track} margin is ${best}, first in cycle ${first}; found ${inspect(extreme)} for ${show(condition)}`;
  if (!extreme) expect.fail(story);
  expect(near(extreme.margin, best) && near(margins.get(extreme.cycle)!, best), story).toBe(true);
  // Only rounding may make a later cycle look closer than the first.
  expect(extreme.cycle === first || margins.get(extreme.cycle) !== best, story).toBe(true);
  const cause = judge(testsOf(condition)[extreme.test], samples.get(extreme.cycle)!)!;
  expect(near(Math.abs(cause.margin), Math.abs(best)) && near(cause.value, extreme.value), story).toBe(true);
}
