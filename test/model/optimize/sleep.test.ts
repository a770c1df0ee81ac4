import { expect, test } from 'vitest';
import { checked, plantFactoryOf } from '../../reference/runs.ts';

const LOOP = ':CMOD(0.1); INTGRL(X, RATE, HI=TOP); :BMOD; RATE = 2 - X / 100;';
const LONE = ':CMOD(0.1); INTGRL(X, 2, HI=TOP);';

// A needless visit changes no value, so only the number of busy cycles can show it.
test.each([
  { body: LOOP, copies: 1 },
  { body: LOOP, copies: 9 },
  { body: LONE, copies: 1 },
  { body: LONE, copies: 200 },
])('time jumps once $copies copies have come to rest: $body', ({ body, copies }) => {
  const made = Array.from({ length: copies }, (_, index) => `:SUBSYS PART AS K${index}(${1 + (index % 5)});`);
  const plant = checked([
    `DATABANK RANDOM; :SYS MAIN; ${made.join(' ')} :SYSEND;
     :SYS PART(TOP); :INIT C X /0/; :INIT C RATE /0/; ${body} :SYSEND;`,
  ]);
  const driver = plantFactoryOf(plant)();
  const busy = [];
  while (driver.advance(10_000, true)) busy.push(driver.cycle);
  expect(driver.read(plant.ids.get('K0:X'))).toBe(1);
  expect(busy.at(-1)).toBeLessThan(70);
});
