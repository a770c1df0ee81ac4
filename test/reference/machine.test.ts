import fc from 'fast-check';
import { asOneSection } from '../../harness/model/check/wired.ts';
import { describe, expect, test } from 'vitest';
import { compilePlant } from '../../harness/model/compile.ts';
import { timebaseOf } from '../../harness/core/time.ts';
import { runs } from './effort.ts';
import { inputsOf, inQueueOrder } from './interpreter/order.ts';
import {
  anyPlant,
  filesOf,
  gatePlants,
  loopPlants,
  packPlants,
  plants,
  registerPlants,
  troopPlants,
} from './random/plants.ts';
import { bind, scripts } from './random/scripts.ts';
import { checked, follow, machinesOf, runReference, tryOut, valuesOf } from './runs.ts';

describe('on random plants', { timeout: 0 }, () => {
  test('the checker finds the inputs, the levels and the order that docs/models.md defines', () => {
    const property = fc.property(anyPlant, (random) =>
      tryOut(filesOf(random), [{ wait: 0, changes: [] }], ({ plant }) => {
        const found = plant.segments.map(({ system, at, level, inputs }) => [system, at.line, level, new Set(inputs)]);
        const defined = inQueueOrder(plant.segments);
        expect(found).toEqual(
          defined.map(({ segment, level }) => [segment.system, segment.at.line, level, inputsOf(segment)]),
        );
      }),
    );
    fc.assert(property, runs(60));
  });

  test('most runs reach their end, and some break each kind of rule', () => {
    const endings = fc.sample(fc.tuple(anyPlant, scripts), { seed: 1, numRuns: 100 }).map(([random, steps]) => {
      const plant = checked(filesOf(random));
      return runReference(plant, bind(steps, plant)).error?.reason;
    });
    expect(endings.filter((reason) => !reason).length).toBeGreaterThan(0.6 * endings.length);
    expect([...new Set(endings)]).toEqual(
      expect.arrayContaining(['the plant does not settle', 'a value is not finite']),
    );
  });

  const large = fc.oneof(...[false, true].map((feedback) => plants({ feedback, shares: true, large: true })));

  test.each([
    { kind: 'plants of every kind', random: anyPlant, skipping: true, count: 150 },
    { kind: 'plants of every kind', random: anyPlant, skipping: false, count: 50 },
    { kind: 'process loops', random: loopPlants, skipping: true, count: 100 },
    { kind: 'many copies side by side', random: troopPlants, skipping: true, count: 60 },
    { kind: 'copies that are packed', random: fc.noBias(packPlants), skipping: true, count: 60 },
    { kind: 'nets of gates', random: fc.noBias(gatePlants), skipping: true, count: 30 },
    { kind: 'clocked relays', random: fc.noBias(registerPlants), skipping: true, count: 20 },
    { kind: 'hundreds of segments', random: fc.noBias(large), skipping: true, count: 4 },
  ])(
    'the machine agrees with the reference on every value: $kind, skipping $skipping',
    ({ random, skipping, count }) => {
      const property = fc.property(random, scripts, fc.boolean(), (pieces, steps, eachChange) =>
        tryOut(filesOf(pieces), steps, (trial) => follow(machinesOf(trial.plant, skipping)(), trial, { eachChange })),
      );
      fc.assert(property, runs(count));
    },
  );

  test('the plants that are meant for the quicker ways do take them', () => {
    const compiled = (random) =>
      fc.sample(random, { seed: 1, numRuns: 10 }).map((pieces) => {
        const plant = checked(filesOf(pieces));
        return compilePlant(asOneSection(plant), { timebase: timebaseOf(plant.cycle), skipping: true });
      });
    const having = (plants, name) => plants.filter(({ code }) => Buffer.from(code).includes(name)).length;
    expect(having(compiled(troopPlants), 'Course')).toBeGreaterThan(2);
    expect(having(compiled(fc.noBias(packPlants)), 'Join')).toBeGreaterThan(4);
    expect(having(compiled(loopPlants), 'Foreseen')).toBeGreaterThan(2);
    expect(having(compiled(fc.noBias(gatePlants)), 'bank0')).toBeGreaterThan(1);
    expect(having(compiled(fc.noBias(registerPlants)), 'bank0Fire')).toBeGreaterThan(4);
  });

  test('a checkpoint goes on as the unbroken run does, in the same machine or another, time after time', () => {
    const property = fc.property(anyPlant, scripts, fc.nat(20), (random, steps, cut) =>
      tryOut(filesOf(random), steps, (trial) => {
        const from = cut % trial.script.length;
        const newMachine = machinesOf(trial.plant);
        const machine = newMachine();
        if (!follow(machine, trial, { to: from })) return;
        const checkpoint = machine.snapshot();
        follow(machine, trial, { from });
        for (const heir of [machine, newMachine(), machine]) {
          heir.restore(checkpoint);
          follow(heir, trial, { from });
        }
      }),
    );
    fc.assert(property, runs(60));
  });

  test('how a run is sliced changes no value, not even those that a broken rule leaves behind', () => {
    let broken = 0;
    const property = fc.property(fc.noBias(packPlants), fc.constantFrom(1, 7, 23), (random, slice) => {
      const plant = checked(filesOf(random));
      const newMachine = machinesOf(plant);
      const endOf = (cycles: number) => {
        const machine = newMachine();
        try {
          while (machine.cycle < 300) machine.advance(Math.min(300, machine.cycle + cycles));
        } catch (error) {
          broken++;
          return [error.message, machine.cycle, valuesOf(machine, plant)];
        }
        return valuesOf(machine, plant);
      };
      expect(endOf(slice), filesOf(random).join('\n')).toEqual(endOf(300));
    });
    fc.assert(property, runs(40));
    expect(broken).toBeGreaterThan(10);
  });

  test('the order and the names of the files change nothing', () => {
    const property = fc.property(anyPlant, (random) => {
      const files = filesOf(random);
      const placeless = (texts: string[]) =>
        JSON.stringify(checked(texts), (key, value) => (key === 'at' || key === 'declaredAt' ? undefined : value));
      expect(placeless(files.toReversed())).toBe(placeless(files));
    });
    fc.assert(property, runs(30));
  });

  test('with no feedback and nothing shared, the order of the segments changes nothing', () => {
    const tidy = plants({ feedback: false, shares: false });
    const property = fc.property(tidy, scripts, (random, steps) =>
      tryOut(filesOf(random), steps, (trial) => {
        if (trial.expected.error) return;
        const turned = {
          ...random,
          segments: random.segments.map(({ text }) => ({ system: 'ALPHA', text })).reverse(),
          part: random.part && { ...random.part, segments: random.part.segments.toReversed() },
        };
        follow(machinesOf(checked(filesOf(turned)))(), trial);
      }),
    );
    fc.assert(property, runs(50));
  });
});
