// The sentences of docs/people.md about one run.
import { describe, expect, test } from 'vitest';
import { MISREADINGS, neighbourOf } from '../../../harness/core/slips.ts';
import { conversionBetween } from '../../../harness/core/units/convert.ts';
import { unitOf } from '../../../harness/core/units/unit.ts';
import { briefly, check, prepareGoal } from '../../support/project.ts';
import { AS_TEST, rig, rule, run } from './rig.ts';

const FULL = 'CONFIRM (FULL) TEXT(Is it full?) THAT <LEVEL> >= 8 GAL WITHIN 20 SEC';
const READ = 'DECLARE QUANTITY (SUPPLY) = 1 PSI; ENTER (SUPPLY) TEXT(Read it) FROM <P> WITHIN 20 SEC';
const VENT = 'DIRECT (VENT IT) TEXT(Open the vent) TO OPEN <VENT> AND TURN ON <A> WITHIN 20 SEC';
const PUMP = 'TURN ON <PUMP>;';

describe('steps', () => {
  rule('a yes waits for its condition', [PUMP, `${FULL};`], { time: 8 });
  rule('and for the operator', ['OPERATOR TAKES 12 SEC;', PUMP, `${FULL};`], { time: 12 });
  rule('an answer at the deadline counts', ['OPERATOR TAKES 20 SEC;', PUMP, `${FULL};`], { time: 20 });
  rule('a later one does not', ['OPERATOR TAKES 21 SEC;', PUMP, `${FULL};`], { verdict: 'nogo', time: 20 });
  rule('an operator may take no time', ['OPERATOR TAKES 0 SEC;', `${VENT};`], { time: 0, values: { A: true } });
  rule(
    'what was true only before the operator looked is not confirmed',
    ['TURN ON <A> FOR 2 SEC;', 'CONFIRM (LIT) TEXT(Lit?) THAT <LAMP> IS ON WITHIN 9 SEC;'],
    { verdict: 'nogo', time: 9, reason: 'CONFIRM (LIT) failed: no answer came in time, since <LAMP> was OFF' },
  );
  rule('with no answer the ELSE runs', [`${FULL} ELSE PRINT TEXT(late);`, 'PRINT TEXT(on);'], {
    log: ['20 late', '20 on'],
  });
  rule('an answer passes over the ELSE', [`${VENT} ELSE BEGIN SEQUENCE; SCRUB; END SEQUENCE;`], {
    values: { VENT: true, A: true },
  });
  rule(
    'a value is read when it is entered, and converted',
    [PUMP, 'DECLARE QUANTITY (V) = 0 QT; ENTER (V) TEXT(Read it) FROM <LEVEL> WITHIN 9 SEC;', 'PRINT (V);'],
    { log: ['5 20 QT'] },
  );
  rule('a failed gauge misleads the operator', ['FAIL <P> TO 3 PSI;', `${READ};`, 'PRINT (SUPPLY);'], {
    log: ['5 3 PSI'],
  });
  rule('the wind-down waits for a step, and its commands are given', [`CONCURRENTLY ${VENT};`], {
    time: 5,
    values: { VENT: true, A: true },
  });
  rule('a scrub takes a step back', [`CONCURRENTLY ${VENT};`, 'WAIT 1 SEC; SCRUB;'], {
    verdict: 'scrub',
    time: 1,
    values: { A: false },
  });

  test.each([
    ['', 'case.goal', 2 + 60],
    ['OPERATOR TAKES 7 SEC;', 'case.goal', 7 + 60],
    ['OPERATOR TAKES 7 SEC;', 'case.test.goal', 7 + 7],
    ['TIME LIMIT 1 HR;', 'case.test.goal', 5 + 60],
    ['OPERATOR TAKES 7 SEC; OPERATOR (FAR) TAKES 9 SEC;', 'case.test.goal', 7 + 9],
  ])("a step takes its own program's time, unless a test states one: %s in %s", async (header, file, time) => {
    const step = (name) => `CONFIRM (${name}) TEXT(Well?) THAT <A> IS OFF WITHIN 2 MIN;`;
    const lines = [
      `BEGIN PROGRAM (MAIN); ${header || 'OPERATOR TAKES 2 SEC;'} PERFORM PROGRAM (NEAR); PERFORM PROGRAM (FAR); END PROGRAM;`,
      `BEGIN SUBROUTINE (NEAR); ${step('NEAR')} END SUBROUTINE;`,
      `BEGIN SUBROUTINE (FAR); OPERATOR TAKES 1 MIN; ${step('FAR')} END SUBROUTINE;`,
    ];
    expect((await run(lines, { file })).time).toBe(time);
  });
});

describe('slips', () => {
  rule('a false yes', ['FAIL OPERATOR (FULL) WRONG;', `${FULL};`], { time: 5 });
  rule('a slow operator does nothing', ['FAIL OPERATOR (VENT IT) SLOW;', `${VENT};`], {
    verdict: 'nogo',
    time: 20,
    values: { A: false },
  });
  rule('a slip made once', ['FAIL OPERATOR (VENT IT) SLOW ONCE;', `STEP 1 ${VENT} ELSE GO TO STEP 1;`], { time: 25 });
  rule(
    'a slip begins at its AT',
    [
      'FAIL OPERATOR (SUPPLY) TO 2 AT 1 SEC;',
      `${READ}; PRINT (SUPPLY);`,
      'ENTER (SUPPLY) TEXT(Again) FROM <P> WITHIN 9 SEC; PRINT (SUPPLY);',
    ],
    { log: ['5 10 PSI', '10 2 PSI'] },
  );
  rule(
    'a wrong state is the other one',
    ['FAIL OPERATOR (S) WRONG;', 'DECLARE STATE (S); ENTER (S) TEXT(Vent?) FROM <VENT> WITHIN 9 SEC; PRINT (S);'],
    { log: ['5 ON'] },
  );
  for (const [slip, entered] of [
    ['SKIPS', '1'],
    ['WRONG', '27500'],
    ['WRONG AS TEXT(Ten times  too low)', '275'],
    ['WRONG AS TEXT(two digits swapped)', '7250'],
    ['WRONG AS TEXT(two later digits swapped)', '2570'],
    ['WRONG AS TEXT(the neighbouring unit)', '189.606'],
    ['TO 2 KSI', '2000'],
  ])
    rule(
      `${slip} enters ${entered} for 2750`,
      [`FAIL OPERATOR (SUPPLY) ${slip};`, `APPLY 2750 PSI TO <P>; ${READ}; PRINT (SUPPLY);`],
      { log: [`5 ${entered} PSI`] },
    );

  test('digits are swapped at any size and sign', () => {
    const swapped = [3000, -0.0125, 1150, 1111, 0].map((value) => MISREADINGS['two digits swapped'](value));
    expect(swapped).toEqual([300, -0.0215, 1510, 1111, 0]);
  });

  test.each([
    ['psig', 'BARG'],
    ['BAR', 'PSI'],
    ['°C', 'DEGF'],
    ['GAL/MIN', 'LPM'],
    ['KG/SEC', 'LB/SEC'],
    ['VOLTS', 'MV'],
    ['KN', 'KLBF'],
  ])('the neighbour of %s is %s', (unit, neighbour) => {
    expect(neighbourOf(unit)).toBe(neighbour);
    expect(conversionBetween(unitOf(unit), unitOf(neighbour)).factor).not.toBe(1);
  });
});

describe("an operator's word makes no hollow pass", () => {
  const untested = (sentence, lines, whyNot) => rule(sentence, lines, { passed: false, whyNot }, AS_TEST);
  rule('a true yes is a check', [PUMP, `${FULL};`], { passed: true }, AS_TEST);
  untested('a false yes is none', ['FAIL OPERATOR (FULL) WRONG;', `${FULL};`], 'nothing-checked');
  untested('nor is a scripted yes', ['MEANWHILE AT 1 SEC, ANSWER (FULL) WITH YES;', `${FULL};`], 'nothing-checked');
  untested('nor a value or a deed', [`${READ};`, `${VENT};`], 'nothing-checked');
  untested('a CONFIRM of the test must run', ['VERIFY <A> IS OFF; TERMINATE;', `${FULL};`], 'never-ran');
  untested(
    'a slip must meet its step',
    [`${VENT};`, 'FAIL OPERATOR (VENT IT) SKIPS; VERIFY <A> IS ON;'],
    'failure-never-began',
  );
  const truthful = ['FAIL OPERATOR (FULL) WRONG; APPLY 9 GAL TO <LEVEL>;', `${FULL};`];
  untested('and make a difference', truthful, 'failure-never-began');
  rule('but in a replay it need not', ['EXPECT GO OR SCRUB;', ...truthful], { passed: true }, AS_TEST);
  untested(
    'a replay must meet its step',
    ['EXPECT GO OR SCRUB; FAIL OPERATOR (FULL) WRONG; VERIFY <A> IS OFF;', `IF <A> IS ON, ${FULL};`],
    'failure-never-began',
  );
  untested('an answer must be awaited', ['ANSWER (FULL) WITH NO;', PUMP, `${FULL};`], 'never-ran');

  test('only a true yes, or a response to silence, is evidence for a requirement', async () => {
    const provenBy = async (...lines) => {
      const { proven, statements } = await run(lines);
      return proven.map((id) => statements[id].kind);
    };
    expect(await provenBy(PUMP, `[R] ${FULL};`)).toEqual(['confirm']);
    expect(await provenBy('FAIL OPERATOR (FULL) WRONG;', `[R] ${FULL};`)).toEqual([]);
    expect(await provenBy(`[R] ${VENT} ELSE TURN ON <B>;`)).toEqual([]);
    expect(await provenBy('FAIL OPERATOR (VENT IT) SLOW;', `[R] ${VENT} ELSE TURN ON <B>;`)).toEqual(['direct']);
  });
});

describe('a person', () => {
  const start = (text, operator) => {
    const simulation = prepareGoal(rig, text).program.start({ operator });
    simulation.run({ toCycle: 200 });
    return simulation;
  };
  const answer = (simulation, step, entry) => simulation.command({ kind: 'answer', step, entry, by: 'Ada' });

  test('is waited for, and must give a value with its unit', () => {
    const simulation = start(`${READ}; PRINT (SUPPLY);`, 'console');
    expect(simulation.prompts()).toMatchObject([
      { step: 'SUPPLY', kind: 'enter', text: 'Read it', deadline: 20, unit: 'PSI' },
    ]);
    for (const entry of [{ value: 3 }, { value: 3, unit: 'GAL' }, { word: 'YES' }, { value: NaN, unit: 'PSI' }])
      expect(() => answer(simulation, 'SUPPLY', entry)).toThrow('a number with a unit such as PSI');
    expect(() => answer(simulation, 'OTHER', { word: 'YES' })).toThrow('(OTHER) is not being asked');
    answer(simulation, 'SUPPLY', { value: 3, unit: 'KSI' });
    expect(simulation.log().map(({ time, text }) => `${time} ${text}`)).toEqual([
      '10 Ada answered (SUPPLY): 3000 PSI',
      '10 3000 PSI',
    ]);
    expect(simulation.prompts()).toEqual([]);
  });

  test.each([
    ['console', true],
    ['stand', false],
  ])('at a %s, DONE gives the commands: %s', (operator, isOpen) => {
    const simulation = start(`${VENT};`, operator);
    answer(simulation, 'VENT IT', { word: 'DONE' });
    expect([simulation.outcome.verdict, simulation.values().VENT]).toEqual(['go', isOpen]);
  });

  rule(
    'may say no, in a script too',
    ['OPERATOR IS LIVE; MEANWHILE AT 15 SEC, ANSWER (FULL) WITH NO BY TEXT(Ada);', PUMP, `${FULL};`],
    { verdict: 'nogo', time: 15, reason: 'Ada answered NO' },
    AS_TEST,
  );
});

test.each([
  ['unknown-operator-step', `FAIL OPERATOR (FUL) SLOW; ${FULL};`],
  ['unknown-operator-step', `MAY FAIL OPERATOR EXCEPT (FUL); ALWAYS <A> IS OFF; ${FULL};`],
  ['step-name-reused', `${FULL}; DIRECT (FULL) TEXT(Fill) TO TURN ON <PUMP> WITHIN 9 SEC;`],
  ['step-in-finally', `FINALLY ${FULL};`],
  ['no-slips', 'MAY FAIL OPERATOR; ALWAYS <A> IS OFF;'],
  ['impossible-slip', `FAIL OPERATOR (FULL) TO 5; ${FULL};`],
  ['impossible-slip', `FAIL OPERATOR (SUPPLY) TO 5 GAL; ${READ};`],
  ['impossible-slip', `FAIL OPERATOR (SUPPLY) WRONG AS TEXT(upside down); ${READ};`],
  ['impossible-slip', `MEANWHILE AT 1 SEC, ANSWER (SUPPLY) WITH 5; ${READ};`],
  ['impossible-slip', `MAY FAIL OPERATOR TO 1 THRU 2; ALWAYS <A> IS OFF; ${FULL};`],
  ['impossible-slip', `MAY FAIL OPERATOR; ALWAYS <A> IS OFF; OPERATOR IS LIVE; ${FULL};`],
  ['wrong-unit', 'DECLARE QUANTITY (V) = 0 GAL; ENTER (V) TEXT(Read) FROM <P> WITHIN 9 SEC;'],
  ['judges-entry', `MAY FAIL OPERATOR; ${READ}; DECLARE QUANTITY (MOST) = 2 * (SUPPLY); ALWAYS <Q> < (MOST);`],
  ['answer-outside-test', `ANSWER (FULL) WITH YES; ${FULL};`, 'case.goal'],
])('%s: %s', (code, text, file = 'case.test.goal') => {
  expect(briefly(check(rig.with({ [file]: text })))).toEqual([`error ${code} ${file}:1`]);
});
