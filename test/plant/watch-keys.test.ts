import { expect, test } from 'vitest';
import { projectOf, runGoal } from '../support/project.ts';

// The plant makes each change by itself and for one cycle, so a watch that is wrongly passed by gives a false GO.
const NAMES = ['W', 'X', 'Y', 'Z'];
const plant = projectOf({
  'blip.model': `DATABANK BLIP; :SYS BLIP;
:INIT C CLOCK /0/; :INIT C WHICH /0/; :INIT C SEEN /0/; :INIT D ARMED /ON/; :INIT D CALM /ON/;
${NAMES.map((name) => `:INIT C ${name} /0/;`).join(' ')}
:CMOD TICK(0.05); CALL INTGRL(CLOCK, 1);
:BMOD BLIPS; SEEN = LFS((CLOCK .GT. 1.99) & (CLOCK .LT. 2.01), WHICH, 0); CALM = SEEN .NE. 5;
${NAMES.map((name, index) => `${name} = LFS(SEEN .EQ. ${index + 1}, 9, 0);`).join(' ')}
:SYSEND;`,
});

const CONDITIONS = [
  { blips: [1, 2, 3, 4], condition: '<W> .LT. 5 AND <X> .LT. 5 AND <Y> .LT. 5 AND <Z> .LT. 5' },
  { blips: [1, 2, 3, 4], condition: '<W> + ABS(<X>) + <Y> ** 2 .LT. 5 - <Z>' },
  { blips: [1, 2, 3, 4], condition: 'NOT AT LEAST 1 OF (<W> .GT. 5, <X> .GT. 5 OR <Y> .GT. 5, 5 .LT. <Z>)' },
  { blips: [1, 2, 3], condition: '<W> IS BETWEEN <X> / 9 - 0.5 AND 0.5 - <Y> / 9' },
  { blips: [1, 4, 5], condition: '<ARMED> IS OFF OR (<W> .LT. 5 AND <CALM> IS ON AND <Z> .LT. 5)' },
  { blips: [2, 5], condition: '<CALM> IS ON AND <X> .LT. 5' },
  { blips: [], condition: '<ARMED> IS ON OR <X> .LT. 5' },
];

test.each(CONDITIONS)('a watch sees a blip in any variable that it reads: $condition', async ({ condition, blips }) => {
  for (const which of [1, 2, 3, 4, 5]) {
    const { verdict, time } = await runGoal(plant, `APPLY ${which} TO <WHICH>; ALWAYS ${condition}; WAIT 9 SEC;`);
    expect([which, verdict, time]).toEqual(blips.includes(which) ? [which, 'hazard', 2] : [which, 'go', 9]);
  }
});

test('a watch sees a blip in the truth behind a stuck reading', async () => {
  const text = 'APPLY 2 TO <WHICH>; FAIL <X> TO 0; ALWAYS <W> .LT. 5 AND ACTUAL <X> .LT. 5; WAIT 9 SEC;';
  expect(await runGoal(plant, text)).toMatchObject({ verdict: 'hazard', time: 2 });
});

test('a watch that reads a clock beside still variables sees the time pass', async () => {
  const text = 'ALWAYS <W> .GT. 5 OR <X> .GT. 5 OR <ELAPSED> .LT. 3 SEC; WAIT 9 SEC;';
  expect(await runGoal(plant, text)).toMatchObject({ verdict: 'hazard', time: 3 });
});
