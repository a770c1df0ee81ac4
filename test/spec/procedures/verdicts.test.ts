import { describe, expect, test } from 'vitest';
import { AS_TEST, rule, run } from './rig.ts';

const QUIET = { onEvent: undefined };

describe('hazard outranks every verdict but error', () => {
  rule('go', 'ALWAYS <A> IS OFF; FINALLY TURN ON <A>;', { verdict: 'hazard' });
  rule('scrub', 'ALWAYS <A> IS OFF; ON SCRUB TURN ON <A>; SCRUB;', { verdict: 'hazard' });
  rule('nogo', 'ALWAYS <A> IS OFF; ON SCRUB TURN ON <A> AND SCRUB; SCRUB;', { verdict: 'hazard' });
  rule('timeout', 'TIME LIMIT 1 SEC; ALWAYS <LATE> IS OFF; TURN ON <A>; WAIT 5 SEC;', { verdict: 'hazard', time: 1 });
  rule('not an error in a statement', 'ALWAYS <A> IS ON; APPLY 1 / <X> TO <P>;', { verdict: 'error' });
  rule('nor one in a later ALWAYS', ['ALWAYS <A> IS ON;', 'ALWAYS 1 / <Q> .GT. 0;'], { verdict: 'error', line: 2 });
});

describe('timeout', () => {
  rule('the limit is 100 hours by default', 'WAIT UNTIL <A> IS ON;', {
    verdict: 'timeout',
    time: 360_000,
    passed: false,
  });
  rule('a run may end in the cycle at the limit', 'TIME LIMIT 2 SEC; WAIT 2 SEC;', { time: 2 });
  rule('it names the wait in the safing', ['TIME LIMIT 2 SEC;', 'ON SCRUB WAIT UNTIL <A> IS ON;', 'SCRUB;'], {
    verdict: 'timeout',
    line: 2,
    reason: 'WAIT UNTIL <A> IS ON',
  });
  rule('or the open VERIFY', ['TIME LIMIT 2 SEC;', 'CONCURRENTLY VERIFY <A> IS OFF FOR 1 HR;'], {
    verdict: 'timeout',
    line: 2,
  });
  rule('or the ALWAYS that is false', ['TIME LIMIT 2 SEC;', 'ALWAYS <A> IS ON WITHIN 1 HR;'], {
    verdict: 'timeout',
    line: 2,
  });
});

describe('error', () => {
  test.each([
    'LET (N) = 1 / <Q>;',
    'APPLY <Q> / <X> TO <P>;',
    'FAIL <P> TO 1 / <X>;',
    'VERIFY 1 / <Q> .GT. 0 ELSE PRINT TEXT(NO);',
    'VERIFY NOT <Q> / <Q> .GT. 0;',
    'IF (-1 - <X>) ** 0.5 = 1, PRINT TEXT(NO);',
    'WAIT 1 SEC / (N);',
    'WHENEVER 1 / <Q> .LT. 0, SCRUB;',
    'ALWAYS 1 / <Q> .GT. 0;',
  ])('a formula that is not finite: %s', async (statement) => {
    const outcome = await run(['DECLARE NUMBER (N);', statement]);
    expect(outcome).toMatchObject({
      verdict: 'error',
      location: { line: 2 },
      reason: expect.stringContaining('not finite'),
    });
  });

  test.each([
    'WAIT UNTIL 1 / <P> .LT. 0;',
    'VERIFY 1 / <P> .GT. 0 FOR 5 SEC;',
    'VERIFY 1 / <P> .LT. 0 WITHIN 5 SEC;',
    'WHENEVER 1 / <P> .LT. 0, SCRUB; WAIT 5 SEC;',
    'ALWAYS 1 / <P> .GT. 0 WITHIN 9 SEC; WAIT 5 SEC;',
    'ALWAYS <Q> IS BETWEEN 0 AND <P> - 1; WAIT 5 SEC;',
  ])('a condition that breaks while it is awaited: %s', async (statement) => {
    const outcome = await run(['FAIL <P> TO 0 AT 2 SEC FOR 0 SEC;', statement]);
    expect(outcome).toMatchObject({ verdict: 'error', time: 2, location: { line: 2 } });
  });

  test.each([
    'WAIT (D);',
    'WAIT (D) OR UNTIL <A> IS OFF;',
    'TURN ON <A> FOR (D);',
    'FAIL <A> FOR (D);',
    'VERIFY <A> IS OFF WITHIN (D);',
    'VERIFY <A> IS ON WITHIN 1 SEC FOR (D);',
    'ALWAYS <A> IS OFF WITHIN (D);',
    'WHENEVER <A> IS ON FOR (D), SCRUB;',
    'EVERY (D) CONCURRENTLY SCRUB;',
  ])('a negative duration: %s', async (statement) => {
    const outcome = await run(['DECLARE QUANTITY (D) = -1 SEC;', statement]);
    expect(outcome).toMatchObject({
      verdict: 'error',
      time: 0,
      location: { line: 2 },
      reason: expect.stringContaining('negative'),
    });
  });

  rule('an EVERY period of 0', 'DECLARE QUANTITY (D) = 0 SEC; EVERY (D) CONCURRENTLY SCRUB;', {
    verdict: 'error',
    reason: 'period',
  });
  rule('a countdown too long to count', 'START COUNTDOWN AT -1E303 SEC;', { verdict: 'error', reason: 'cannot start' });
  rule('an empty range', 'VERIFY <P> IS NOT BETWEEN <P> AND <Q>;', { verdict: 'error', reason: 'empty' });
  rule("a model's error is at the model's line", 'WAIT 1 SEC; APPLY -1 TO <X>; PRINT TEXT(NO);', {
    verdict: 'error',
    time: 1,
    line: 5,
    log: [],
  });
  rule('in a cycle without turns too', 'FAIL <X> DRIFTING -1 AT 3 SEC; WAIT 9 SEC;', {
    verdict: 'error',
    time: 3.05,
    line: 5,
  });

  const loop = (count: number, body = '') =>
    `DECLARE NUMBER (N); S 1 LET (N) = (N) + 1; ${body} IF (N) .LT. ${count}, GOTO S 1;`;
  rule('1,000,000 statements in a cycle are allowed', `${loop(333_333)} WAIT 1 SEC; PRINT (N);`, { time: 1 }, QUIET);
  rule('one more is not', `${loop(333_333)} PRINT (N); WAIT 1 SEC;`, { verdict: 'error', reason: '1,000,000' }, QUIET);
  rule(
    'nor is it when tasks wake each other',
    'WHENEVER <A> IS ON, TURN OFF <A>; S 1 TURN ON <A>; WAIT UNTIL <A> IS OFF; GOTO S 1;',
    { verdict: 'error', time: 0 },
    QUIET,
  );
  rule('1,024 live tasks are allowed, the main task among them', loop(1023, 'CONCURRENTLY WAIT 1 SEC;'), {}, QUIET);
  rule('1,025 are not', loop(1024, 'CONCURRENTLY WAIT 1 SEC;'), { verdict: 'error', reason: '1,024' }, QUIET);
  rule('tasks that have ended do not count', loop(5000, 'CONCURRENTLY TURN ON <A>;'), {}, QUIET);
  rule(
    '10,000 live monitors are allowed',
    `AFTERMATH 1 SEC; ${loop(5000, 'ALWAYS <A> IS OFF; WHENEVER <A> IS ON, SCRUB;')}`,
    {},
    QUIET,
  );
  rule('10,001 are not', loop(10_001, 'ALWAYS <A> IS OFF;'), { verdict: 'error', reason: '10,000' }, QUIET);
  rule('released ones do not count', loop(11_000, 'S 2 ALWAYS <A> IS OFF; RELEASE STEP 2;'), {}, QUIET);
  rule(
    'safing actions cannot pile up without end',
    loop(200_000, 'ON SCRUB TURN ON <A>;'),
    { verdict: 'error', reason: '100,000' },
    QUIET,
  );
});

describe('a run passes if its verdict is one that it expects', () => {
  rule('go by default', 'VERIFY <A> IS ON;', { verdict: 'nogo', passed: false, whyNot: 'verdict' });
  rule('NOGO', 'EXPECT NOGO; VERIFY <A> IS ON;', { verdict: 'nogo', passed: true });
  rule('HAZARD among others', 'EXPECT SCRUB OR HAZARD; ALWAYS <A> IS ON;', { verdict: 'hazard', passed: true });
  rule(
    'the text is part of the reason, in any letter case',
    'EXPECT SCRUB TEXT(high WIND); SCRUB TEXT(Very High wind);',
    {
      verdict: 'scrub',
      passed: true,
    },
  );
  rule('another reason does not pass', 'EXPECT SCRUB TEXT(WIND); SCRUB TEXT(RAIN);', {
    verdict: 'scrub',
    passed: false,
    whyNot: 'reason',
  });
  rule('the text is not asked of go', 'EXPECT GO OR SCRUB TEXT(WIND);', { passed: true });
});

describe('a test must have tested something', () => {
  const nothing = { passed: false, whyNot: 'nothing-checked' };
  rule('commands and waits are no check', 'TURN ON <A>; WAIT UNTIL <LATE> IS ON;', nothing, AS_TEST);
  rule('nor is a branch', 'VERIFY <A> IS OFF FOR 1 SEC, PRINT TEXT(X); IF <A> IS ON, SCRUB;', nothing, AS_TEST);
  rule('nor a VERIFY that was never reached', 'WHENEVER <A> IS ON, VERIFY <B> IS ON;', nothing, AS_TEST);
  rule('nor one that was never decided', 'CONCURRENTLY VERIFY <A> IS ON WITHIN 5 SEC; RELEASE ALL;', nothing, AS_TEST);
  rule('nor an ALWAYS released before it was looked at', 'S 1 ALWAYS <A> IS ON; RELEASE STEP 1;', nothing, AS_TEST);
  rule('whatever it expects', 'EXPECT GO OR SCRUB; WAIT 1 SEC;', nothing, AS_TEST);
  rule('a VERIFY is one', 'VERIFY <A> IS OFF;', { passed: true }, AS_TEST);
  rule('with an ELSE too', 'VERIFY <A> IS ON ELSE TURN ON <B>;', { passed: true }, AS_TEST);
  rule('unless it fails, and the ELSE only prints', 'VERIFY <A> IS ON ELSE PRINT TEXT(X);', nothing, AS_TEST);
  rule('an ALWAYS is one', 'ALWAYS <A> IS OFF;', { passed: true }, AS_TEST);
  rule('a SCRUB is one', 'EXPECT SCRUB; SCRUB;', { verdict: 'scrub', passed: true }, AS_TEST);
  rule('a program outside a test file needs none', 'WAIT 1 SEC;', { passed: true });

  const late = 'FAIL <A> TO ON AT 1 HR; VERIFY <A> IS OFF;';
  const warnings = ['failure-never-began 1'];
  rule(
    'a FAIL AT that never began fails it',
    late,
    { passed: false, whyNot: 'failure-never-began', warnings },
    AS_TEST,
  );
  const either = `EXPECT GO OR SCRUB; ${late}`;
  rule('even if it may end either go or scrub', either, { whyNot: 'failure-never-began', warnings }, AS_TEST);
  rule('which needs only one of its failures', `${either} FAIL <B> AT 0 SEC;`, { passed: true, warnings }, AS_TEST);
});
