import { describe, expect, test } from 'vitest';
import { OPTIMIZATIONS } from '../../../harness/model/optimize/optimizations.ts';
import { PlantDriver } from '../../../harness/plant/driver.ts';
import { Instance } from '../../../harness/plant/wasm/instance.ts';
import { WasmPlant } from '../../../harness/plant/wasm/wasm-plant.ts';
import { stepsInSoaLoops } from '../../../harness/plant/wasm/soa-loops.ts';
import { checked, compiledOf, valuesOf } from '../../reference/runs.ts';

/** Twelve copies, each with a switch of its own. */
function plantOf(body: string, others = '') {
  const copies = Array.from({ length: 12 }, (_, index) => `:SUBSYS PART AS K${index}(${1 + index});`);
  return checked([
    `DATABANK RANDOM (0.25); :SYS MAIN; :INIT C T /0/; :INIT C ROOT /0/; ${copies.join(' ')} ${others} :SYSEND;
     :SYS PART(GAIN); :INIT C X /0/; :INIT C Y /0/; :INIT D GO /OFF/; :INIT D LOW /ON/; ${body} :SYSEND;`,
  ]);
}

const RAMP = ':CMOD(1); INTGRL(X, LFS(GO, GAIN, 0));';

/** A new plant, which can also say how many steps its nodes have taken in loops. */
function driverOf(plant, compiled) {
  const instance = new Instance(compiled);
  return Object.assign(new PlantDriver(new WasmPlant(instance, plant), plant), {
    loopSteps: () => stepsInSoaLoops(instance),
  });
}

function started(plant, without = [], cycleOf = (_copy: number) => 0) {
  const driver = driverOf(plant, compiledOf(plant, without));
  for (let copy = 0; copy < 12; copy++) {
    if (cycleOf(copy) > driver.cycle) driver.advance(cycleOf(copy));
    driver.write(plant.ids.get(`K${copy}:GO`), 1);
    driver.settle();
  }
  return driver;
}

test('copies that ramp together form a loop, and take nearly all their steps in it', () => {
  const plant = plantOf(RAMP);
  expect(compiledOf(plant).optimizations.soaLoops).toEqual({ loops: 1, nodes: 12 });
  const [looped, unlooped] = [[], ['soaLoops']].map((without) => started(plant, without));
  for (const driver of [looped, unlooped]) driver.advance(401);
  expect([looped.loopSteps(), unlooped.loopSteps()]).toEqual([12 * 98, 0]);
  expect(looped.read(plant.ids.get('K2:X'))).toBe(300);
});

describe('a watch on a member of a loop', () => {
  const plant = plantOf(RAMP);
  const subject = { kind: 'variable', variable: plant.ids.get('K4:X'), actual: false };
  const below = { kind: 'order', operator: '<', subject, limit: { kind: 'number', value: 502 } };

  test('changes in the very cycle that it should', () => {
    const driver = started(plant);
    const watch = driver.watches.open(below, [], 'least');
    expect([driver.advance(1000), driver.cycle, driver.watches.state(watch)]).toEqual([true, 404, 'false']);
    driver.advance(1000);
    expect(driver.watches.extreme(watch)).toMatchObject({ margin: 502 - 1245, cycle: 996 });
    expect(driver.loopSteps()).toBeGreaterThan(0);
  });

  test('does so too in a plant that was given it by a checkpoint', () => {
    const compiled = compiledOf(plant);
    const [first, heir] = [driverOf(plant, compiled), driverOf(plant, compiled)];
    for (let copy = 0; copy < 12; copy++) first.write(plant.ids.get(`K${copy}:GO`), 1);
    first.settle();
    first.watches.open(below, []);
    heir.restore(first.snapshot());
    expect([heir.advance(1000), heir.cycle]).toEqual([true, 404]);
    expect(heir.loopSteps()).toBeGreaterThan(0);
  });
});

test.each([
  ['with each other', RAMP, true],
  [
    'with a slower clock',
    ':CMOD(1); INTGRL(X, LFS(LOW, GAIN, 1)); :CMOD(9); Y = Y + LFS(LOW, 1, 2); :BMOD; LOW = X + Y .LT. 400;',
    // A node with a second clock that is running is refused.
    false,
  ],
  [
    'within themselves',
    `:CMOD(1); INTGRL(X, LFS(LOW, GAIN, 1)); :CMOD(1); INTGRL(Y, LFS(GO & LOW, 2, 1)); :BMOD; LOW = X + Y .LT. 400;`,
    true,
  ],
])('nodes that are out of step %s keep their own times', (_, body, joins) => {
  const plant = plantOf(body);
  const [optimized, plain] = [[], OPTIMIZATIONS].map((without) => started(plant, without, (copy) => copy));
  for (const cycle of [101, 202, 303, 404]) {
    for (const driver of [optimized, plain]) driver.advance(cycle);
    expect(valuesOf(optimized, plant)).toEqual(valuesOf(plain, plant));
  }
  expect(compiledOf(plant).optimizations.soaLoops.loops).toBeGreaterThan(0);
  expect(optimized.loopSteps() > 0).toBe(joins);
});

test.each([1, 2, 3, 4])('a rule that is broken after %i s finds each node at that time', (seconds) => {
  const plant = plantOf(RAMP, `:CMOD(1); INTGRL(T, 1); :BMOD; ROOT = SQRT(${seconds - 0.5} - T);`);
  const driver = started(plant);
  expect(() => driver.advance(100)).toThrow('ROOT is not a number');
  expect(driver.read(plant.ids.get('K2:X'))).toBe(3 * seconds);
  // The copies join the loop after 2 s.
  expect(driver.loopSteps()).toBe(12 * Math.max(0, seconds - 2));
});

test('nodes of a later level than a broken rule have not run in that cycle', () => {
  const plant = plantOf(
    ':CMOD(1); INTGRL(X, GAIN); Y = X + LFS(ROOT .GT. 0, 0, 1);',
    ':CMOD(1); INTGRL(T, 1); :BMOD; ROOT = INT(SQRT(20.5 - T) / 100);',
  );
  const driver = started(plant);
  expect(() => driver.advance(100)).toThrow('ROOT is not a number');
  expect(driver.read(plant.ids.get('K0:X'))).toBe(20);
  expect(driver.loopSteps()).toBeGreaterThan(0);
});
