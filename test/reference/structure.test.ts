// An aftermath stops early, and leaves out part of the plant, on the word of the plant's structure.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { FAILURES } from '../../harness/core/failures.ts';
import { runs } from './effort.ts';
import { switchedOff } from './random/optimizations.ts';
import { anyPlant, filesOf, gatePlants, loopPlants, soaLoopPlants, registerPlants } from './random/plants.ts';
import { scripts } from './random/scripts.ts';
import { follow, plantFactoryOf, tryOut } from './runs.ts';

const LONGER_THAN_ANY_DELAY = 300;

const random = fc.oneof({ weight: 4, arbitrary: anyPlant }, loopPlants, soaLoopPlants, gatePlants, registerPlants);

/** Takes random plants through random scripts, and gives each to `check` before a last, long wait. */
function beforeLongWait(count, check) {
  const property = fc.property(random, scripts, fc.nat(), switchedOff, (pieces, steps, choice, without) =>
    tryOut(filesOf(pieces), [...steps, { wait: LONGER_THAN_ANY_DELAY, changes: [] }], (trial) => {
      const plant = plantFactoryOf(trial.plant, without)();
      if (follow(plant, trial, { to: trial.script.length - 1 })) check(plant, trial, choice);
    }),
  );
  fc.assert(property, runs(count));
}

function upstreamOf({ structure }, variable) {
  const upstream = new Set([variable]);
  for (const each of upstream) for (const input of structure.inputsOf(each)) upstream.add(input);
  return upstream;
}

test('a variable with nothing due upstream keeps its value in the reference', { timeout: 0 }, () => {
  const counts = { resting: 0, moving: 0 };
  beforeLongWait(120, (plant, trial) => {
    const failures = trial.script.flatMap(({ changes }) => changes).filter(({ kind }) => kind !== 'command');
    const latest = new Map(failures.map(({ id, kind }) => [id, kind]));
    const agenda = plant.structure.agenda();
    const later = trial.expected.endOfCycle.slice(plant.cycle);
    trial.plant.variables.forEach(({ name, computed }, id) => {
      const isAtRest = ![...upstreamOf(plant, id)].some(
        (each) => agenda.isDue(each) || FAILURES[latest.get(each)]?.changesWithTime,
      );
      const moves = later.some(
        ({ seen, actual }) => seen[id] !== plant.read(id) || actual[id] !== plant.readActual(id),
      );
      if (isAtRest && moves) throw new Error(`${name} was said to be at rest in cycle ${plant.cycle}`);
      counts.moving += Number(moves);
      counts.resting += Number(computed && isAtRest);
    });
  });
  expect(Math.min(counts.resting, counts.moving)).toBeGreaterThan(100);
});

test('an isolated part goes on as it does in the whole reference', { timeout: 0 }, () => {
  let isolated = 0;
  beforeLongWait(120, (plant, trial, choice) => {
    const part = [...upstreamOf(plant, choice % trial.plant.variables.length)];
    if (trial.expected.error || !plant.structure.isolate(new Set(part))) return;
    isolated++;
    const end = trial.script.at(-1).cycle;
    while (plant.advance(end, true)) {
      const { seen } = trial.expected.endOfCycle[plant.cycle];
      expect(part.map((id) => plant.read(id))).toEqual(part.map((id) => seen[id]));
    }
    plant.settle();
    expect(part.map((id) => plant.read(id))).toEqual(part.map((id) => trial.expected.afterStep.at(-1).seen[id]));
  });
  expect(isolated).toBeGreaterThan(10);
});
