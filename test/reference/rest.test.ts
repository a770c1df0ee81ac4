import fc from 'fast-check';
import { expect, test } from 'vitest';
import { runs } from './effort.ts';
import { anyPlant, filesOf, gatePlants, loopPlants, packPlants, registerPlants } from './random/plants.ts';
import { scripts } from './random/scripts.ts';
import { follow, machinesOf, tryOut } from './runs.ts';

const LONGER_THAN_ANY_DELAY = 300;

test('a variable that the machine says is at rest keeps its value in the reference', { timeout: 0 }, () => {
  const counts = { resting: 0, moving: 0 };
  const random = fc.oneof({ weight: 4, arbitrary: anyPlant }, loopPlants, packPlants, gatePlants, registerPlants);
  const property = fc.property(random, scripts, (pieces, steps) =>
    tryOut(filesOf(pieces), [...steps, { wait: LONGER_THAN_ANY_DELAY, changes: [] }], (trial) => {
      const machine = machinesOf(trial.plant)();
      if (!follow(machine, trial, { to: trial.script.length - 1 })) return;
      const isAtRest = machine.rest();
      const later = trial.expected.endOfCycle.slice(machine.cycle);
      trial.plant.variables.forEach(({ name, computed }, id) => {
        const moves = later.some(
          ({ seen, actual }) => seen[id] !== machine.read(id) || actual[id] !== machine.readActual(id),
        );
        if (isAtRest(id) && moves) throw new Error(`${name} was said to be at rest in cycle ${machine.cycle}`);
        counts.moving += Number(moves);
        counts.resting += Number(computed && isAtRest(id));
      });
    }),
  );
  fc.assert(property, runs(120));
  expect(Math.min(counts.resting, counts.moving)).toBeGreaterThan(100);
});
