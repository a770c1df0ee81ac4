import fc from 'fast-check';
import { expect, test } from 'vitest';
import { chanceOfMoreThan, quantify } from '../../harness/analysis/safety/probability.ts';
import { randomTrees, tangledPairs } from './support.ts';

/** Adds up the chances of all the states of the events for which `holds`. */
function enumerated(chances, holds) {
  let sum = 0;
  for (let state = 0; state < 2 ** chances.length; state++) {
    const failed = chances.map((_, event) => Boolean(state & (1 << event)));
    if (holds(failed)) sum += chances.reduce((all, chance, event) => all * (failed[event] ? chance : 1 - chance), 1);
  }
  return sum;
}

test('the probability and the importances are those from enumerating every state', () => {
  const property = fc.property(randomTrees(7, 10), ({ sets, chances }) => {
    const top = (given) => enumerated(given, (failed) => sets.some((set) => set.every((event) => failed[event])));
    const { probability, importance } = quantify(sets, (event) => chances[event]);
    const whole = top(chances);
    expect(probability.exact).toBe(true);
    expect(probability.value / whole).toBeCloseTo(1, 10);
    expect(new Set(importance.keys())).toEqual(new Set(sets.flat()));
    for (const [event, { fussellVesely, birnbaum, achievementWorth }] of importance) {
      const [without, given] = [0, 1].map((chance) => top(chances.with(event, chance)));
      expect(fussellVesely).toBeCloseTo(1 - without / whole, 10);
      expect(birnbaum).toBeCloseTo(given - without, 10);
      expect((achievementWorth * whole) / given).toBeCloseTo(1, 10);
    }
    for (const count of [1, 2]) {
      const more = enumerated(chances, (failed) => failed.filter(Boolean).length > count);
      expect(chanceOfMoreThan(count, chances) / more).toBeCloseTo(1, 10);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});

const range = (length, from = 0) => Array.from({ length }, (_, index) => from + index);

test.each([
  ['any of 20,000', range(20_000).map((event) => [event]), 1 - (1 - 1e-5) ** 20_000],
  ['any of 5,000 pairs', range(5000).map((event) => [event, event + 5000]), -Math.expm1(5000 * Math.log1p(-1e-10))],
  [
    'one of 100 with one of 100 others',
    range(100).flatMap((one) => range(100, 100).map((other) => [one, other])),
    (1 - (1 - 1e-5) ** 100) ** 2,
  ],
])('%s is exact', (_, sets, expected) => {
  const { probability } = quantify(sets, () => 1e-5);
  expect(probability.exact).toBe(true);
  expect(probability.value / expected).toBeCloseTo(1, 8);
});

test('thousands of tangled cut sets give the min-cut upper bound, and say so', () => {
  const sets = tangledPairs(400, 3000);
  const bound = (chanceOf) => 1 - sets.reduce((none, [a, b]) => none * (1 - chanceOf(a) * chanceOf(b)), 1);
  const chanceOf = (event) => (event < 2 ? 1 : 1e-3);
  const { probability, importance } = quantify(sets, chanceOf);
  expect(probability).toEqual({ value: expect.closeTo(bound(chanceOf), 10), exact: false });
  const [without, given] = [0, 1].map((chance) => bound((event) => (event === 7 ? chance : chanceOf(event))));
  expect(importance.get(7).birnbaum).toBeCloseTo(given - without, 10);
});
