import { describe, expect, test } from 'vitest';
import { rule, run } from './rig.ts';

async function truthOf(condition: string, before = '') {
  const { log } = await run(`DECLARE NUMBER (N); ${before} IF ${condition}, PRINT TEXT(true); ELSE PRINT TEXT(false);`);
  return JSON.parse(log[0].text);
}

describe('tests', () => {
  test.each([
    ['.LT.', [false, false, true]],
    ['.LE.', [false, true, true]],
    ['.EQ.', [false, true, false]],
    ['.NE.', [true, false, true]],
    ['.GE.', [true, true, false]],
    ['.GT.', [true, false, false]],
  ])('%s against a lower, an equal and a higher limit', async (operator, expected) => {
    expect(await Promise.all([9, 10, 11].map((limit) => truthOf(`<P> ${operator} ${limit}`)))).toEqual(expected);
  });

  test.each([
    ['<P> IS BETWEEN 10 AND 11', true],
    ['<P> IS BETWEEN 9 AND 10', true],
    ['<P> IS BETWEEN 10.001 AND 11', false],
    ['<P> IS NOT BETWEEN 9 AND 10', false],
    ['<P> IS 9 +/- 1', true],
    ['<P> IS 8.9 +/- 1', false],
    ['<P> = 10.000000009', true],
    ['<P> = 10.000000011', false],
    ['<P> .LT. 10.000000009', false],
    ['<P> IS BETWEEN 10.000000009 AND 11', true],
    ['<Q> = 1E-12', true],
    ['<Q> = 2E-12', false],
    ['<A>, <B> ARE OFF', true],
    ['<VENT> IS CLOSED', true],
    ['AT LEAST 2 OF (<A> IS OFF, <B> IS ON, <P> = 10)', true],
    ['AT LEAST 2 OF (<A> IS ON, <B> IS ON, <P> = 10)', false],
    ['-<P> ** 2 / 4 / <P> + ABS(<P> - 15) = 2.5', true],
  ])('%s is %s', async (condition, expected) => {
    expect(await truthOf(condition)).toBe(expected);
  });

  test.each([
    ['(LEAK) .LE. 1E-13', false],
    ['(LEAK) = 5E-13', false],
    ['(LEAK) .GT. 9.99E-13', true],
    ['(LEAK) IS 0 +/- 1E-13', false],
    ['(LEAK) IS 1.1E-12 +/- 1E-13', true],
    ['(LEAK) IS BETWEEN 1E-13 AND 2E-13', false],
    ['(LEAK) - 5E-13 .LT. 1E-13', false],
    ['(LEAK) * 3 / 3 = 1E-12', true],
    ['(LEAK) = 0', true],
    ['0 .GE. (LEAK)', true],
  ])('with a leak of 1E-12, %s is %s, at once and in a watch', async (condition, expected) => {
    const verdictOf = async (check) => (await run(`DECLARE NUMBER (LEAK) = 1E-12; ${check}`)).verdict;
    expect(await verdictOf(`VERIFY ${condition};`)).toBe(expected ? 'go' : 'nogo');
    const later = `ALWAYS <ELAPSED> < 1 SEC OR ${condition}; WAIT 2 SEC;`;
    expect(await verdictOf(later)).toBe(expected ? 'go' : 'hazard');
  });

  test.each([
    ['<A> IS OFF OR 1 / (N) .GT. 0', true],
    ['<A> IS ON AND 1 / (N) .GT. 0', false],
    ['AT LEAST 1 OF (<A> IS OFF, 1 / (N) .GT. 0)', true],
    ['AT LEAST 2 OF (<A> IS ON, <B> IS ON, 1 / (N) .GT. 0)', false],
  ])('%s is read only until it is decided', async (condition, expected) => {
    expect(await truthOf(condition)).toBe(expected);
    const waited = await run(`DECLARE NUMBER (N); ALWAYS ${expected ? '' : 'NOT'} (${condition}); WAIT 1 SEC;`);
    expect(waited.verdict).toBe('go');
  });

  rule(
    'a waiting condition forgives rounding error as an immediate one does',
    'TURN ON <PUMP>; WAIT UNTIL <LEVEL> = 0.3; PRINT <LEVEL>; WAIT UNTIL <LEVEL> .GT. 0.7; PRINT <LEVEL>;',
    { log: ['0.3 0.3 GAL', '0.8 0.8 GAL'] },
  );

  rule(
    'ACTUAL reads the true value, and for a physical variable the failed value is the truth',
    'FAIL <GAUGE> TO 7; PRINT <GAUGE>, ACTUAL <GAUGE>; FAIL <LEVEL> TO 3; PRINT ACTUAL <LEVEL>, ACTUAL <GAUGE>;',
    { log: ['0 7 GAL 0 GAL', '0 3 GAL 3 GAL'] },
  );
});

describe('clocks', () => {
  rule('CDT is held at 0 until started, and is no hold', 'WAIT 5 SEC; PRINT <CDT>, <HOLDING>, <ELAPSED>;', {
    log: ['5 0 SEC OFF 5 SEC'],
  });
  rule('a clock that has not started has reached no time', 'VERIFY <CDT> IS T-0:05 WITHIN 1 SEC;', {
    verdict: 'nogo',
    reason: 'not started',
  });
  rule('a held clock has reached no time', 'START COUNTDOWN AT T-0:01; HOLD COUNTDOWN; VERIFY <CDT> IS T-0:05;', {
    verdict: 'nogo',
    reason: 'held at T-0:01',
  });
  rule(
    'a time between two cycles is reached in the later',
    'START COUNTDOWN AT T-0:01; WAIT UNTIL <CDT> IS T-0:00.07;',
    {
      time: 0.95,
    },
  );
  rule('ELAPSED is a clock', 'WAIT UNTIL <ELAPSED> IS 3 HRS; VERIFY <ELAPSED> IS 1 SEC;', { time: 10800 });
  rule(
    'a clock may be compared like any number',
    'START COUNTDOWN AT T-1:00; WAIT UNTIL <CDT> + <ELAPSED> .GT. 0 SEC;',
    {
      time: 30.05,
    },
  );
  rule(
    'the count holds, resumes and runs on past T-0',
    'START COUNTDOWN AT T-0:02; WAIT 1 SEC; HOLD COUNTDOWN; WAIT 9 SEC; PRINT <CDT>, <HOLDING>; RESUME COUNTDOWN; WAIT 3 SEC;',
    { log: ['10 -1 SEC ON'], values: { CDT: 2, HOLDING: false } },
  );
  rule(
    'starting again recycles it, even from a hold',
    'START COUNTDOWN AT T-0:10; WAIT 5 SEC; HOLD COUNTDOWN; START COUNTDOWN AT T-0:20; WAIT UNTIL <CDT> IS T-0;',
    { time: 25 },
  );
  rule('HOLD and RESUME do not start a count', 'HOLD COUNTDOWN; PRINT <HOLDING>; RESUME COUNTDOWN; WAIT 1 SEC;', {
    log: ['0 OFF'],
    values: { CDT: 0 },
  });
  rule(
    'a task can wait for a hold',
    'START COUNTDOWN AT T-0:10; CONCURRENTLY WHEN <HOLDING> IS ON, PRINT TEXT(HELD); WAIT 2 SEC; HOLD COUNTDOWN;',
    { log: ['2 HELD'] },
  );
});
