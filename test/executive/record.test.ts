import { describe, expect, test } from 'vitest';
import { surveyCondition } from '../../harness/goal/bytecode/survey.ts';
import { rig, run } from '../spec/procedures/rig.ts';
import { prepareGoal } from '../support/project.ts';

const only = (events, ...kinds) => events.filter(({ kind }) => kinds.includes(kind));

describe('the outcome of a failed check', () => {
  test('says what was expected, how close it came, what was failed and who performed it', async () => {
    const outcome = await run([
      'BEGIN PROGRAM (MAIN); START COUNTDOWN AT T-1:00; FAIL <PUMP> TO OFF AT 3 SEC FOR 1 MIN;',
      'CONCURRENTLY PERFORM PROGRAM (FILL); END PROGRAM;',
      'BEGIN PROGRAM (FILL); TURN ON <PUMP>; PRINT TEXT(FILLING);',
      '[FILL-1] VERIFY <A> IS OFF AND <GAUGE> .GE. 5 GAL WITHIN 10 SEC; END PROGRAM;',
    ]);
    expect(outcome).toMatchObject({
      verdict: 'nogo',
      time: 10,
      countdown: -50,
      tags: ['FILL-1'],
      log: [{ time: 0, countdown: -60, text: 'FILLING' }],
      failures: [{ name: 'PUMP', kind: 'stuck', amount: 0, since: 3, until: 63, scheduled: true }],
      check: {
        subject: '<GAUGE>',
        expected: 'at least 5 GAL',
        actual: '3 GAL',
        readings: [{ met: true }, { met: false, limits: [5], unit: 'GAL' }],
        closest: { margin: expect.closeTo(-2), unit: 'GAL', actual: '3 GAL', time: 3 },
        window: { from: 0, to: 10 },
        within: 10,
      },
    });
    expect(outcome.chain.map(({ program, at }) => `${program} ${at.line}`)).toEqual(['FILL 4', 'MAIN 2', 'MAIN 2']);
  });

  test.each([
    ['(<A> IS ON OR <B> IS OFF) AND <VENT> IS OPEN', '<VENT>', 'OPEN', 'CLOSED'],
    ['NOT <P> .GT. 5', '<P>', 'at most 5 PSI', '10 PSI'],
    ['<P> IS NOT BETWEEN 9 AND 11', '<P>', 'not between 9 PSI and 11 PSI', '10 PSI'],
    ['<VENT> IS NOT CLOSED', '<VENT>', 'OPEN', 'CLOSED'],
    ['<P> .GE. 10.000001', '<P>', 'at least 10.000001 PSI', '10 PSI'],
    ['AT LEAST 2 OF (<A> IS OFF, <B> IS ON, <C> IS ON)', '<B>', 'ON', 'OFF'],
  ])('names the test that decided %s', async (condition, subject, expected, actual) => {
    expect((await run(`VERIFY ${condition};`)).check).toMatchObject({ subject, expected, actual });
  });
});

test('each ALWAYS has its least margin, over all its armings and the last cycle', async () => {
  const { margins } = await run([
    'DECLARE NUMBER (N); ALWAYS <A> IS OFF; ALWAYS <Q> .LT. 5; FAIL <P> TO 18 AT 1.5 SEC FOR 0 SEC;',
    'S 1 ALWAYS <P> IS BETWEEN 0 AND 20; WAIT 1 SEC; RELEASE STEP 1; LET (N) = (N) + 1; IF (N) .LT. 3, GOTO S 1;',
    'APPLY 4 TO <Q>;',
  ]);
  expect(margins.map(({ least }) => least && [least.margin, least.time])).toEqual([null, [1, 3], [2, 1.5]]);
});

test('statements are counted when reached and when tripped', async () => {
  const { coverage, statements } = await run(
    'WHENEVER <A> IS ON, PRINT TEXT(X); EVERY 1 SEC CONCURRENTLY VERIFY <B> IS ON ELSE TURN ON <A> FOR 0 SEC; IF <C> IS ON, SCRUB; WAIT 2 SEC;',
  );
  expect(statements.map(({ id, kind }) => `${kind} ${coverage.reached[id]} ${coverage.tripped[id]}`)).toEqual([
    'whenever 1 3',
    'print 3 0',
    'every 1 0',
    'verify 3 3',
    'command 3 0',
    'branch 1 1',
    'scrub 0 0',
    'wait 1 0',
  ]);
});

describe('events', () => {
  test('tell a scrub in order', async () => {
    const { events } = await run([
      'START COUNTDOWN AT T-0:10; ON SCRUB OPEN <VENT> FOR 1 SEC AND WAIT 1 SEC; FINALLY PRINT TEXT(X);',
      'WHENEVER <P> .GT. 50, SCRUB; FAIL <P> TO 99 AT 2 SEC FOR 1 SEC; WAIT 1 MIN;',
    ]);
    const told = events.filter(({ kind }) => !kind.startsWith('statement'));
    expect(told.map(({ time, task, kind }) => `${time} ${task} ${kind}`)).toEqual([
      '0 0 programEntered',
      '0 0 countdownStarted',
      '0 0 monitorArmed',
      '2 null failureBegan',
      '2 null monitorTripped',
      '2 1 taskStarted',
      '2 1 scrub',
      '2 1 countdownHeld',
      '2 1 monitorReleased',
      '2 1 taskEnded',
      '2 0 programLeft',
      '2 0 safing',
      '2 0 command',
      '3 null failureEnded',
      '3 null pulseEnded',
      '3 null windDown',
      '3 0 finally',
      '3 0 log',
      '3 null verdict',
    ]);
    expect(only(events, 'monitorTripped')).toMatchObject([{ countdown: -8, variables: [{ name: 'P', value: 99 }] }]);
  });

  test('report a contingency, and the least margin of a FOR that passed', async () => {
    const { events } = await run(
      'VERIFY <A> IS ON ELSE FAIL <P> TO 14 AT 1 SEC FOR 0 SEC; VERIFY <P> .LT. 15 FOR 2 SEC;',
    );
    expect(only(events, 'check')).toMatchObject([
      { contingency: true, result: { passed: false, closest: null } },
      { contingency: false, result: { passed: true, holdFor: 2, heldFrom: 0, closest: { margin: 1, time: 1 } } },
    ]);
  });

  test('name the variables that decided a branch, and no others', async () => {
    const { events } = await run('IF <A> IS OFF AND <P> .LT. <Q> AND <B> IS ON, SCRUB;');
    const variables = [
      { name: 'P', value: 10 },
      { name: 'Q', value: 0 },
    ];
    expect(only(events, 'branch')).toMatchObject([{ taken: false, variables }]);
  });
});

test('a survey lists the variables and the constant limits of a condition', () => {
  const { program } = prepareGoal(rig, 'VERIFY NOT ACTUAL <GAUGE> IS 5 +/- 1 OR <P> .GT. <Q> AND <P> .LT. 2 * 6;');
  const { variables, tests } = surveyCondition(program.start().statements[0].condition);
  const named = variables.map(({ variable, actual }) => [program.names.variables[variable].name, actual]);
  expect(named).toEqual([
    ['GAUGE', true],
    ['P', false],
    ['Q', false],
  ]);
  expect(tests.map(({ limits }) => limits)).toEqual([[4, 6], [], [12]]);
});
