import { expect, test } from 'vitest';
import { asOneSection } from '../../../harness/model/check/wired.ts';
import { compilePlant } from '../../../harness/model/compile.ts';
import { timebaseOf } from '../../../harness/core/time.ts';
import { checked } from '../../reference/runs.ts';
import { times } from '../../support/text.ts';

/** How many of 40 chained gates are banked. */
function banked(delays: string, terms: number, readers: number) {
  const plant = checked([
    `DATABANK RANDOM; :SYS MAIN; :INIT D A /0/; ${times(41, (gate) => `:INIT D G${gate} /0/;`)}
     :DMOD; ${times(40, (gate) => `G${gate + 1}${delays} = G${gate} ${times(terms, () => '+ A')};`)}
     ${times(readers, () => ':BMOD; XXA = LFS(G40, 1, 2);')} :SYSEND;`,
  ]);
  const { gateBlocks: banks } = compilePlant(asOneSection(plant), { timebase: timebaseOf(0.05), skipping: true });
  return banks.reduce((sum, { first, end }) => sum + end - first, 0);
}

// A bank is one function, and an engine refuses a function of more than some megabytes.
test.each(['', '(0.1, 0.1)'])('a gate G%s with very many terms or readers is in no bank', (delays) => {
  expect([banked(delays, 3, 3), banked(delays, 300, 3), banked(delays, 3, 300)]).toEqual([40, 0, 39]);
});
