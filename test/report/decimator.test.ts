import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Decimator } from '../../harness/analysis/trace/decimator.ts';

function thin(values, columns) {
  const decimator = new Decimator(0, values.length, columns);
  values.forEach((value, time) => decimator.add(time, value));
  return decimator.points();
}

test('a spike of one cycle in a million survives, up or down', () => {
  const values = Array.from({ length: 1_000_000 }, (_, cycle) => Math.sin(cycle / 50));
  values[123_457] = 9;
  values[123_458] = -7;
  const points = thin(values, 800);
  expect(points).toContainEqual([123_457, 9]);
  expect(points).toContainEqual([123_458, -7]);
  expect(points.length).toBeLessThanOrEqual(4 * 801);
});

test('every column spans the same values after thinning as before, and ends on the same one', () => {
  const signals = fc.array(fc.integer({ min: -5, max: 5 }), { minLength: 1, maxLength: 300, size: 'max' });
  fc.assert(
    fc.property(signals, fc.integer({ min: 1, max: 20 }), (values, columns) => {
      const points = thin(values, columns);
      const redrawn = values.map((_, time) => points.findLast(([at]) => at <= time)[1]);
      for (let column = 0; column < columns; column++) {
        const within = (_, time) => Math.floor(time * (columns / values.length)) === column;
        const [before, after] = [values.filter(within), redrawn.filter(within)];
        expect([Math.min(...after), Math.max(...after), after.at(-1)]).toEqual([
          Math.min(...before),
          Math.max(...before),
          before.at(-1),
        ]);
      }
    }),
    { seed: 1, numRuns: 200 },
  );
});

test('only the last value from before the start counts', () => {
  const decimator = new Decimator(10, 20, 100);
  decimator.add(1, 500);
  decimator.add(2, 3);
  decimator.add(15, 4);
  expect(decimator.points()).toEqual([
    [10, 3],
    [15, 4],
  ]);
});
