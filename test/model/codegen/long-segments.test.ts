import { expect, test } from 'vitest';
import { runGoal } from '../../support/project.ts';

const lines = (count, line) => Array.from({ length: count }, (_, i) => line(i + 1)).join('\n');
const plant = (count, segment) => ({
  'p.model': `DATABANK B; :SYS S;\n${lines(count + 1, (i) => `:INIT C V${i - 1} /0/;`)}\n${segment}\n:SYSEND;`,
});

test('a segment with more outputs than a function may have locals runs, and a failure in it is seen', async () => {
  const files = plant(20_000, `:BMOD;\n${lines(20_000, (i) => `V${i} = V${i - 1} + 1;`)}`);
  const { values } = await runGoal(files, 'APPLY 5 TO <V0>; FAIL <V19000> TO 0;');
  expect([values.V18999, values.V20000]).toEqual([19_004, 1000]);
});

test('jumps, integrals and locals reach across the pieces of a long segment', async () => {
  const skipped = lines(300, () => 'XXSTEP = XXSTEP + 1;');
  const integrals = lines(450, (i) => `CALL INTGRL(V${i}, XXSTEP * ${i});`);
  const files = plant(450, `:CMOD(1); XXSTEP = 1; DIF [V0 .GT. 0] GO TO 10;\n${skipped}\n10 CONTINUE;\n${integrals}`);
  const { values } = await runGoal(files, 'WAIT 2 SEC; APPLY 1 TO <V0>; WAIT 3 SEC;');
  expect([values.V1, values.V450]).toEqual([2 * 301 + 3, 450 * (2 * 301 + 3)]);
});

test('the first value that is not finite is blamed, wherever a piece ends', async () => {
  for (const bad of [199, 200, 201, 202, 450]) {
    const files = plant(450, `:BMOD;\n${lines(450, (i) => `V${i} = V${i - 1} ${i === bad ? '/ V0' : '* 3'};`)}`);
    const { verdict, location } = await runGoal(files, 'WAIT 1 SEC;');
    expect([verdict, location.line]).toEqual(['error', 453 + bad]);
  }
});

test('a sum of 9,000 terms is added from the left', async () => {
  const files = plant(1, `:BMOD; V1 = 1E16 ${'+ V0 '.repeat(9000)};`);
  const { values } = await runGoal(files, 'APPLY 1 TO <V0>; VERIFY <V1> = 1E16; APPLY 2 TO <V0>;');
  expect(values.V1).toBe(1e16 + 18_000);
});
