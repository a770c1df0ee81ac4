import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { OPTIMIZATIONS } from '../../harness/model/optimize/optimizations.ts';
import { runs } from '../reference/effort.ts';
import { inputsOf, inQueueOrder } from '../reference/interpreter/order.ts';
import { switchedOff } from '../reference/random/optimizations.ts';
import {
  anyPlant,
  filesOf,
  gatePlants,
  loopPlants,
  soaLoopPlants,
  plants,
  registerPlants,
  batchPlants,
} from '../reference/random/plants.ts';
import { bind, scripts } from '../reference/random/scripts.ts';
import { checked, compiledOf, follow, plantFactoryOf, runReference, tryOut, valuesOf } from '../reference/runs.ts';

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

  const agreeWithReference = (random, without, count) => {
    const property = fc.property(random, scripts, fc.boolean(), (pieces, steps, eachChange) =>
      tryOut(filesOf(pieces), steps, (trial) => follow(plantFactoryOf(trial.plant, without)(), trial, { eachChange })),
    );
    fc.assert(property, runs(count));
  };

  test.each([
    { kind: 'plants of every kind', random: anyPlant, count: 150 },
    { kind: 'process loops', random: loopPlants, count: 100 },
    { kind: 'many copies side by side', random: batchPlants, count: 60 },
    { kind: 'copies in structure-of-arrays loops', random: fc.noBias(soaLoopPlants), count: 60 },
    { kind: 'nets of gates', random: fc.noBias(gatePlants), count: 30 },
    { kind: 'clocked relays', random: fc.noBias(registerPlants), count: 20 },
    { kind: 'hundreds of segments', random: fc.noBias(large), count: 4 },
  ])('the compiled plant agrees with the reference on every value: $kind', ({ random, count }) => {
    agreeWithReference(random, [], count);
  });

  test('it agrees with every optimisation off', () => agreeWithReference(anyPlant, OPTIMIZATIONS, 50));

  /** The plants that are meant for each optimisation, and the counts of its report that they must make. */
  const SUBJECTS = {
    sleep: { random: anyPlant, counts: ['cmods', 'taps'] },
    fusedLoops: { random: loopPlants, counts: ['loops'] },
    sharedKernels: { random: soaLoopPlants, counts: ['kernels'] },
    constantOperands: { random: soaLoopPlants, counts: ['operands'] },
    speculation: { random: loopPlants, counts: ['fastPaths'] },
    simdBatches: { random: batchPlants, counts: ['groups'] },
    soaLoops: { random: soaLoopPlants, counts: ['loops'] },
    gateBlocks: { random: fc.oneof(gatePlants, registerPlants), counts: ['gates', 'relays'] },
  };

  describe.each(OPTIMIZATIONS)('%s', (optimization) => {
    const random = fc.noBias(SUBJECTS[optimization].random);

    test('is applied to the plants that are meant for it, unless it is switched off', () => {
      const sample = fc.sample(random, { seed: 1, numRuns: 12 }).map((pieces) => checked(filesOf(pieces)));
      const applied = sample.map((plant) => ({ plant, report: compiledOf(plant).optimizations[optimization] }));
      for (const count of SUBJECTS[optimization].counts) {
        const having = applied.filter(({ report }) => report[count] > 0);
        expect(having.length, count).toBeGreaterThan(1);
        const whenOff = compiledOf(having[0].plant, [optimization]).optimizations[optimization];
        expect(new Set(Object.values(whenOff))).toEqual(new Set([0]));
      }
    });

    test('can be switched off, and the compiled plant still agrees with the reference', () => {
      agreeWithReference(random, [optimization], 15);
    });
  });

  test('a checkpoint goes on as the unbroken run does, in the same plant or another, time after time', () => {
    const property = fc.property(anyPlant, scripts, fc.nat(20), switchedOff, (random, steps, cut, without) =>
      tryOut(filesOf(random), steps, (trial) => {
        const from = cut % trial.script.length;
        const newPlant = plantFactoryOf(trial.plant, without);
        const driver = newPlant();
        if (!follow(driver, trial, { to: from })) return;
        const checkpoint = driver.snapshot();
        follow(driver, trial, { from });
        for (const heir of [driver, newPlant(), driver]) {
          heir.restore(checkpoint);
          follow(heir, trial, { from });
        }
      }),
    );
    fc.assert(property, runs(60));
  });

  test('how a run is sliced changes no value, not even those that a broken rule leaves behind', () => {
    let broken = 0;
    const property = fc.property(fc.noBias(soaLoopPlants), fc.constantFrom(1, 7, 23), (random, slice) => {
      const plant = checked(filesOf(random));
      const newPlant = plantFactoryOf(plant);
      const endOf = (cycles: number) => {
        const driver = newPlant();
        try {
          while (driver.cycle < 300) driver.advance(Math.min(300, driver.cycle + cycles));
        } catch (error) {
          broken++;
          return [error.message, driver.cycle, valuesOf(driver, plant)];
        }
        return valuesOf(driver, plant);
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
    // A sample of noise depends on which NOISE of its system it is.
    const tidy = plants({ feedback: false, shares: false }).filter((each) => !filesOf(each).join().includes('NOISE'));
    const property = fc.property(tidy, scripts, (random, steps) =>
      tryOut(filesOf(random), steps, (trial) => {
        if (trial.expected.error) return;
        const turned = {
          ...random,
          segments: random.segments.map(({ text }) => ({ system: 'ALPHA', text })).reverse(),
          part: random.part && { ...random.part, segments: random.part.segments.toReversed() },
        };
        follow(plantFactoryOf(checked(filesOf(turned)))(), trial);
      }),
    );
    fc.assert(property, runs(50));
  });
});
