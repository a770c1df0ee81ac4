import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createProject } from '../../harness/index.ts';

const PROM = [40127, 36924, 23317, 23282, 33464, 28312];

/** The datasheet's computation, in hundredths of a degree and of a millibar. */
function compute(prom: number[], d1: number, d2: number, order = 2) {
  const [c1, c2, c3, c4, c5, c6] = prom.map(BigInt);
  const dT = BigInt(d2) - (c5 << 8n);
  let off = (c2 << 16n) + ((c4 * dT) >> 7n);
  let sens = (c1 << 15n) + ((c3 * dT) >> 8n);
  const temp = 2000n + ((dT * c6) >> 23n);
  let t2 = 0n;
  if (order === 2 && temp < 2000n) {
    t2 = (dT * dT) >> 31n;
    off -= (5n * (temp - 2000n) ** 2n) / 2n;
    sens -= (5n * (temp - 2000n) ** 2n) / 4n;
    if (temp < -1500n) {
      off -= 7n * (temp + 1500n) ** 2n;
      sens -= (11n * (temp + 1500n) ** 2n) / 2n;
    }
  }
  return [Number(temp - t2), Number((((BigInt(d1) * sens) >> 21n) - off) >> 15n)];
}

function chip(prom: number[]) {
  const model = `DATABANK RIG; :SYS RIG; :INIT C P /0/; :INIT C T /0/; :INIT C D1 /0/; :INIT C D2 /0/;
    :SUBSYS MS5611 AS CHIP(P, T, D1, D2, ${prom.join()}); :SYSEND;`;
  const rig = createProject<Record<string, number>>({ 'rig.model': model }).simulate();
  return (celsius: number, mbar: number): [number, number] => {
    rig.set('T', celsius);
    rig.set('P', mbar);
    return [rig.read('D1'), rig.read('D2')];
  };
}

test("MS5611 agrees with the datasheet's example", () => {
  expect(compute(PROM, 9085466, 8569150)).toEqual([2007, 100009]);
  const [d1, d2] = chip(PROM)(20.07, 1000.09);
  expect(compute(PROM, d1, d2)).toEqual([2007, 100009]);
  // A hundredth of a millibar is 52 counts of D1, and a hundredth of a degree 296 of D2.
  expect(Math.abs(d1 - 9085466)).toBeLessThan(52 * 2);
  expect(Math.abs(d2 - 8569150)).toBeLessThan(296);
});

test.each([[PROM], [[52000, 51000, 32000, 28000, 31000, 27500]]])('MS5611 makes the round trip with %j', (prom) => {
  const words = chip(prom);
  const pressures = fc.sample(fc.integer({ min: 1000, max: 120000 }), {
    seed: 5611,
    numRuns: 97,
    examples: [1000, 120000],
  });
  const wrong = [];
  for (let t = -4000; t <= 8500; t += t < 2010 ? 1 : 11) {
    const p = pressures[(t + 4000) % pressures.length];
    const [d1, d2] = words(t / 100, p / 100);
    const [temp, pressure] = compute(prom, d1, d2);
    // Where both terms of TEMP step at the same count, no word gives the hundredth between.
    const isSkipped = temp === t - 1 && compute(prom, d1, d2 + 1)[0] === t + 1;
    if (pressure !== p || (temp !== t && !isSkipped)) wrong.push({ t, p, temp, pressure });
  }
  expect(wrong).toEqual([]);
});

test('a driver without the second order is some 3 mbar and 1.4 degrees off at 0 DEGC', () => {
  const [temp, pressure] = compute(PROM, ...chip(PROM)(0, 1000), 1);
  expect(temp).toBeGreaterThan(130);
  expect(pressure - 100000).toBeGreaterThan(300);
});

test('MS5611 keeps its words within 24 bits', () => {
  const words = chip(PROM);
  expect([words(20, 1e6)[0], words(20, -1e6)[0], words(1e4, 1000)[1], words(-1e4, 1000)[1]]).toEqual([
    2 ** 24 - 1,
    0,
    2 ** 24 - 1,
    0,
  ]);
});
