import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Rng } from '../../harness/campaign/rng.ts';

// Users keep seeds to repeat their campaigns, so a seed's draws must not change.
test.each([0, 1, 7, 2 ** 32 - 1, 2 ** 40 + 3, -5, 0.37])('seed %s draws what fast-check draws from it', (seed) => {
  const shares = fc.tuple(...Array(36).fill(fc.noBias(fc.integer({ min: 0, max: 2 ** 30 - 1 }))));
  const [expected] = fc.sample(shares, { seed, numRuns: 1 });
  const rng = new Rng(seed);
  expect([0, 1, 2, 3].map(() => rng.fraction() * 2 ** 30)).toEqual(expected.slice(32));
});
