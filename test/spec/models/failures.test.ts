import { describe, expect, test } from 'vitest';
import { check } from '../../support/project.ts';
import { logOf, model, valuesAfter } from './support.ts';

const chain = model({ X: 1, Y: 0, Z: 0, OWN: 0 }, ':BMOD; Y = X; OWN = Y; :BMOD; Z = Y;');

test.each([
  ['TO 7', [7, 7, 7]],
  ['', [1, 1, 1]],
  ['BY 10', [11, 12, 12]],
  ['DRIFTING 0.5', [1, 2, 3]],
])('every reader sees FAIL <Y> %s, while assignments go on underneath', async (how, [first, second, third]) => {
  const procedure = `WAIT 1 SEC; FAIL <Y> ${how} FOR 3 SEC; PRINT <Z>, <OWN>; APPLY 2 TO <X>; PRINT <Z>, <OWN>;
    WAIT 2 SEC; PRINT <Z>, <OWN>; VERIFY ACTUAL <Y> = 2; WAIT 1 SEC; PRINT <Z>, <OWN>;`;
  const expected = [`1: ${first} ${first}`, `1: ${second} ${second}`, `3: ${third} ${third}`, '4: 2 2'];
  expect(await logOf(chain, procedure)).toEqual(expected);
});

test('commands go on underneath', async () => {
  const procedure = 'FAIL <X> TO 7; APPLY 3 TO <X>; PRINT <Z>; RESET FAIL <X>; PRINT <Z>;';
  expect(await logOf(chain, procedure)).toEqual(['0: 7', '0: 3']);
});

test('a change that readers cannot see queues nothing', async () => {
  const plant = model({ X: 1, N: 0 }, ':BMOD; N = N + 1 + 0 * X;');
  const procedure =
    'FAIL <X>; APPLY 2 TO <X>; FAIL <X> TO 1; APPLY 1 TO <X>; FAIL <X> DRIFTING 0; WAIT 1 SEC; RESET ALL;';
  expect(await valuesAfter(plant, procedure)).toMatchObject({ N: 1 });
});

test('a drift moves in every cycle', async () => {
  const plant = model({ X: 0, N: 0 }, ':BMOD; N = N + 1 + 0 * X;');
  expect(await valuesAfter(plant, 'FAIL <X> DRIFTING -2; WAIT 1 SEC;')).toMatchObject({ X: -2, N: 21 });
});

test('a new failure replaces the old one, its end included', async () => {
  const procedure = 'FAIL <Y> BY 10 FOR 1 SEC; FAIL <Y> BY 100; WAIT 5 SEC;';
  expect(await valuesAfter(chain, procedure)).toMatchObject({ Z: 101 });
});

test('a frozen value is what readers saw, under an earlier failure too', async () => {
  expect(await valuesAfter(chain, 'FAIL <Y> DRIFTING 1; WAIT 2 SEC; FAIL <Y>; WAIT 5 SEC;')).toMatchObject({ Z: 3 });
});

test('a timer relay compares its expression with the true value', async () => {
  const plant = model({ CMD: false, D: false }, ':DMOD; D(2, 2) = CMD;');
  const procedure = 'FAIL <D> TO ON; TURN ON <CMD>; WHEN ACTUAL <D> IS ON, RESET ALL; PRINT <D>;';
  expect(await logOf(plant, procedure)).toEqual(['2: ON']);
});

describe('physical state', () => {
  const tank = model(
    { X: 0, RATE: 2, DUMP: false },
    ':CMOD(1); CALL INTGRL(X, RATE, HI=100); :BMOD; DIF [DUMP] X = 0;',
  );
  const lag = model({ X: 0, GOAL: 0 }, ':CMOD(1); CALL UPDATE(X, (X + GOAL) / 2, 0.01);');

  test.each([
    ['TO 50', 50],
    ['', 4],
  ])('stands still under FAIL <X> %s, whatever is commanded, and goes on from that value and time', async (how, x) => {
    const procedure = `WAIT 2.25 SEC; FAIL <X> ${how} FOR 5.25 SEC; WAIT 1 SEC; APPLY 9 TO <X>; TURN ON <DUMP> FOR 1 SEC;
      VERIFY ACTUAL <X> = ${x}; WAIT 4.25 SEC; PRINT <X>; WHEN <X> > ${x}, PRINT <X>;`;
    expect(await logOf(tank, procedure)).toEqual([`7.5: ${x}`, `8.5: ${x + 2}`]);
  });

  test('may be stuck past its limit, and is clamped when the failure ends', async () => {
    const procedure = 'FAIL <X> TO 500; WAIT 3 SEC; PRINT <X>; RESET ALL; PRINT <X>;';
    expect(await logOf(tank, procedure)).toEqual(['3: 500', '3: 100']);
  });

  test.each(['', 'DIF [X .GT. 900] X = 0;'])(
    'goes on from where it was stuck, whoever else may assign it: %s',
    async (reset) => {
      const plant = model({ X: 0, FIRST: 0 }, `:CMOD(1); FIRST = X; CALL INTGRL(X, 1, HI=100); ${reset}`);
      const procedure = 'FAIL <X> TO 500; WAIT 3 SEC; RESET ALL; PRINT <FIRST>; PRINT <X>;';
      expect(await logOf(plant, procedure)).toEqual(['3: 500', '3: 100']);
    },
  );

  test('takes up an UPDATE again when the failure ends', async () => {
    const procedure = 'FAIL <X> TO 16; WAIT 10.5 SEC; PRINT <X>; RESET ALL; PRINT <X>; WAIT 1 SEC; PRINT <X>;';
    expect(await logOf(lag, procedure)).toEqual(['10.5: 16', '10.5: 8', '11.5: 4']);
  });

  const peak = model({ X: 0, Y: 0 }, ':BMOD; X = MAX(X, Y);');

  test.each(['BY 1', 'DRIFTING 1'])('refuses FAIL %s, as does a variable whose assignment reads it', (how) => {
    for (const plant of [tank, lag, peak]) {
      expect(check({ ...plant, 'case.goal': `FAIL <X> ${how};` })).toMatchObject([
        { severity: 'error', file: 'case.goal' },
      ]);
    }
  });
});
