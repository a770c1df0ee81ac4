import { describe, expect, test } from 'vitest';
import { checked, machinesOf, valuesOf } from '../../reference/runs.ts';

/** Twelve copies, each with a switch of its own. */
function plantOf(body: string, others = '') {
  const copies = Array.from({ length: 12 }, (_, index) => `:SUBSYS PART AS K${index}(${1 + index});`);
  return checked([
    `DATABANK RANDOM (0.25); :SYS MAIN; :INIT C T /0/; :INIT C ROOT /0/; ${copies.join(' ')} ${others} :SYSEND;
     :SYS PART(GAIN); :INIT C X /0/; :INIT C Y /0/; :INIT D GO /OFF/; :INIT D LOW /ON/; ${body} :SYSEND;`,
  ]);
}

const RAMP = ':CMOD(1); INTGRL(X, LFS(GO, GAIN, 0));';

function started(plant, skipping = true, cycleOf = (_copy: number) => 0) {
  const machine = machinesOf(plant, skipping)();
  for (let copy = 0; copy < 12; copy++) {
    if (cycleOf(copy) > machine.cycle) machine.advance(cycleOf(copy));
    machine.write(plant.ids.get(`K${copy}:GO`), 1);
    machine.settle();
  }
  return machine;
}

describe('a watch on a packed unit', () => {
  const plant = plantOf(RAMP);
  const subject = { kind: 'variable', variable: plant.ids.get('K4:X'), actual: false };
  const below = { kind: 'order', operator: '<', subject, limit: { kind: 'number', value: 502 } };

  test('changes in the very cycle that it should', () => {
    const machine = started(plant);
    const watch = machine.watches.open(below, [], 'least');
    expect([machine.advance(1000), machine.cycle, machine.watches.state(watch)]).toEqual([true, 404, 'false']);
    machine.advance(1000);
    expect(machine.watches.extreme(watch)).toMatchObject({ margin: 502 - 1245, cycle: 996 });
  });

  test('does so too in a machine that was given it by a checkpoint', () => {
    const newMachine = machinesOf(plant);
    const [first, heir] = [newMachine(), newMachine()];
    for (let copy = 0; copy < 12; copy++) first.write(plant.ids.get(`K${copy}:GO`), 1);
    first.settle();
    first.watches.open(below, []);
    heir.restore(first.snapshot());
    expect([heir.advance(1000), heir.cycle]).toEqual([true, 404]);
  });
});

test.each([
  ['with each other', RAMP],
  [
    'with a slower clock',
    ':CMOD(1); INTGRL(X, LFS(LOW, GAIN, 1)); :CMOD(9); Y = Y + LFS(LOW, 1, 2); :BMOD; LOW = X + Y .LT. 400;',
  ],
  [
    'within themselves',
    `:CMOD(1); INTGRL(X, LFS(LOW, GAIN, 1)); :CMOD(1); INTGRL(Y, LFS(GO & LOW, 2, 1)); :BMOD; LOW = X + Y .LT. 400;`,
  ],
])('units that are out of step %s keep their own times', (_, body) => {
  const plant = plantOf(body);
  const [quick, plain] = [true, false].map((skipping) => started(plant, skipping, (copy) => copy));
  for (const cycle of [101, 202, 303, 404]) {
    for (const machine of [quick, plain]) machine.advance(cycle);
    expect(valuesOf(quick, plant)).toEqual(valuesOf(plain, plant));
  }
});

test.each([1, 2, 3, 4])('a rule that is broken after %i s finds each unit at that time', (seconds) => {
  const plant = plantOf(RAMP, `:CMOD(1); INTGRL(T, 1); :BMOD; ROOT = SQRT(${seconds - 0.5} - T);`);
  const machine = started(plant);
  expect(() => machine.advance(100)).toThrow('ROOT is not a number');
  expect(machine.read(plant.ids.get('K2:X'))).toBe(3 * seconds);
});

test('units of a later level than a broken rule have not run in that cycle', () => {
  const plant = plantOf(
    ':CMOD(1); INTGRL(X, GAIN); Y = X + LFS(ROOT .GT. 0, 0, 1);',
    ':CMOD(1); INTGRL(T, 1); :BMOD; ROOT = INT(SQRT(20.5 - T) / 100);',
  );
  const machine = started(plant);
  expect(() => machine.advance(100)).toThrow('ROOT is not a number');
  expect(machine.read(plant.ids.get('K0:X'))).toBe(20);
});
