import { expect, test } from 'vitest';
import { checked, compiledOf } from '../../reference/runs.ts';
import { times } from '../../support/text.ts';

/** How many of 40 chained gates are in blocks. */
function inBlocks(delays: string, terms: number, readers: number) {
  const plant = checked([
    `DATABANK RANDOM; :SYS MAIN; :INIT D A /0/; ${times(41, (gate) => `:INIT D G${gate} /0/;`)}
     :DMOD; ${times(40, (gate) => `G${gate + 1}${delays} = G${gate} ${times(terms, () => '+ A')};`)}
     ${times(readers, () => ':BMOD; XXA = LFS(G40, 1, 2);')} :SYSEND;`,
  ]);
  const { gates, relays } = compiledOf(plant).optimizations.gateBlocks;
  return gates + relays;
}

// A block is one function, and an engine refuses a function of more than some megabytes.
test.each(['', '(0.1, 0.1)'])('a gate G%s with very many terms or readers is in no block', (delays) => {
  expect([inBlocks(delays, 3, 3), inBlocks(delays, 300, 3), inBlocks(delays, 3, 300)]).toEqual([40, 0, 39]);
});
