// Ways for a test to pass by accident.
import { describe, expect, test } from 'vitest';
import { briefly, check } from '../../support/project.ts';
import { AS_TEST, rig, rule, run } from './rig.ts';

describe('a test fails as not tested if it never came to', () => {
  const missed = (sentence, lines, verdict = 'go') =>
    test(sentence, async () => {
      const outcome = await run(lines, AS_TEST);
      expect(outcome).toMatchObject({ verdict, passed: false, whyNot: { cause: 'never-ran', at: { line: 2 } } });
    });
  const quiet = (sentence, lines, verdict = 'go') => rule(sentence, lines, { verdict, passed: true }, AS_TEST);
  const ok = 'VERIFY <A> IS OFF;';

  missed('a failure under MEANWHILE WHENEVER', [`${ok} MEANWHILE WHENEVER <A> IS ON,`, 'FAIL <B> AND FAIL <C>;']);
  missed('a command under it', [`${ok} MEANWHILE WHENEVER <A> IS ON,`, 'TURN ON <B>;']);
  missed('a check under it', [`${ok} MEANWHILE WHENEVER <A> IS ON,`, 'VERIFY <B> IS ON;']);
  missed('a task of a MEANWHILE task', [`${ok} MEANWHILE CONCURRENTLY WAIT 1 SEC`, 'AND FAIL <B>;']);
  missed('a failure under CONCURRENTLY', [`${ok} CONCURRENTLY WHEN <A> IS ON,`, 'FAIL <B>;']);
  missed('a failure under WHENEVER', [`${ok} WHENEVER <A> IS ON,`, 'FAIL <B>;']);
  missed('one that was released', [`${ok} S 1 MEANWHILE WHEN <A> IS ON,`, 'FAIL <B>; RELEASE STEP 1;']);
  missed('one in a performed program', [
    `BEGIN PROGRAM (T); ${ok} MEANWHILE WHENEVER <A> IS ON, PERFORM PROGRAM (LEAK); END PROGRAM;`,
    'BEGIN SUBROUTINE (LEAK); FAIL <B>; END SUBROUTINE;',
  ]);
  missed(
    'a scrub that came first',
    ['EXPECT SCRUB; WHENEVER <A> IS OFF FOR 1 SEC, SCRUB; WAIT 2 SEC;', 'FAIL <B>;'],
    'scrub',
  );
  missed(
    'a hazard that came first',
    ['EXPECT HAZARD; ALWAYS <A> IS ON; MEANWHILE WAIT 1 SEC', 'AND FAIL <B>;'],
    'hazard',
  );
  missed('a nogo that is only the wait for it', [`EXPECT NOGO; ${ok} MEANWHILE WHEN <A> IS ON,`, 'FAIL <B>;'], 'nogo');
  missed('a check past a STOP AFTER', [`STOP AFTER 1 SEC, ${ok} WAIT 2 SEC;`, 'VERIFY <A> IS ON;']);

  missed('a check under WHENEVER', [`${ok} WHENEVER <A> IS ON, TURN OFF <PUMP>`, 'AND VERIFY <B> IS ON;']);
  missed('a check after the expected scrub', ['EXPECT SCRUB; VERIFY <A> IS ON ELSE SCRUB;', ok], 'scrub');
  missed('a check in a branch after it', ['EXPECT SCRUB; SCRUB; IF <A> IS OFF,', ok], 'scrub');
  missed('a check after a permitted scrub', ['EXPECT GO OR SCRUB; SCRUB;', ok], 'scrub');
  missed('its only failure, in a test that may scrub', ['EXPECT GO OR SCRUB; SCRUB;', 'FAIL <B>;'], 'scrub');
  missed('a check to which no path leads', [`${ok} TERMINATE;`, 'VERIFY <A> IS ON;']);
  missed(
    'a FINALLY that an expected hazard cut off',
    ['EXPECT HAZARD; ALWAYS <A> IS ON; WAIT 1 SEC;', `FINALLY ${ok}`],
    'hazard',
  );
  missed(
    'the end of a VERIFY that a scrub cut short',
    ['EXPECT SCRUB; WHENEVER <A> IS OFF FOR 1 SEC, SCRUB;', 'VERIFY <A> IS OFF FOR 1 HR;'],
    'scrub',
  );
  missed('the answer of a concurrent VERIFY with an ELSE', [
    `${ok} CONCURRENTLY`,
    'VERIFY <A> IS ON WITHIN 1 HR ELSE SCRUB;',
  ]);
  missed(
    'a subroutine of checks after the scrub',
    [
      'BEGIN PROGRAM (T); EXPECT SCRUB; SCRUB; PERFORM PROGRAM (CHECKS); END PROGRAM;',
      `BEGIN SUBROUTINE (CHECKS); ${ok} END SUBROUTINE;`,
    ],
    'scrub',
  );
  missed("a subroutine's concurrent check", [
    `BEGIN PROGRAM (T); ${ok} PERFORM PROGRAM (WATCH); END PROGRAM;`,
    `BEGIN SUBROUTINE (WATCH); CONCURRENTLY WHEN <A> IS ON, ${ok} END SUBROUTINE;`,
  ]);

  quiet('but not one that ran', `${ok} MEANWHILE WHENEVER <A> IS ON, FAIL <B>; TURN ON <A>;`);
  quiet('nor a redline', `${ok} WHENEVER <A> IS ON, TURN OFF <PUMP> AND SCRUB;`);
  quiet('nor a guard', `${ok} MEANWHILE WHENEVER <A> IS ON, PRINT TEXT(SEEN) AND SCRUB;`);
  quiet('nor a branch not taken', `${ok} MEANWHILE IF <A> IS ON, FAIL <B>;`);
  quiet('nor a contingency not taken', 'VERIFY <A> IS OFF ELSE VERIFY <B> IS ON;');
  quiet('nor what a branch jumps over', `${ok} IF <A> IS OFF, GO TO STEP 9; VERIFY <A> IS ON; STEP 9 PRINT <A>;`);
  quiet(
    'nor a handler that a branch did not jump to',
    `EXPECT SCRUB; IF <A> IS ON, GOTO S 9; SCRUB; S 9 ${ok}`,
    'scrub',
  );
  quiet('nor safing that no scrub called for', `${ok} ON SCRUB VERIFY <A> IS ON;`);
  quiet(
    'nor a VERIFY that held until it was released',
    'S 1 CONCURRENTLY VERIFY <A> IS OFF FOR 1 HR; WAIT 1 SEC; RELEASE STEP 1;',
  );
  quiet(
    'nor the checks of a procedure that scrubbed',
    [
      'BEGIN PROGRAM (T); EXPECT SCRUB; PERFORM PROGRAM (FILL); END PROGRAM;',
      `BEGIN SUBROUTINE (FILL); TURN ON <B>; SCRUB; ${ok} END SUBROUTINE;`,
    ],
    'scrub',
  );
  quiet(
    'nor a second failure that a permitted scrub cut off',
    'EXPECT GO OR SCRUB; FAIL <C>; MEANWHILE WHEN <A> IS ON, FAIL <B>; SCRUB;',
    'scrub',
  );
  rule('an ALWAYS that was never armed', ['CONCURRENTLY WAIT 1 SEC', 'AND ALWAYS <A> IS ON;'], {
    warnings: ['check-never-ran 2'],
  });
});

describe('a FINALLY at the top level counts wherever it stands', () => {
  const wrong = 'FINALLY VERIFY <A> IS ON;';
  const fails = { verdict: 'nogo', line: 2 };
  const test = (body) => `BEGIN PROGRAM (T); EXPECT GO OR SCRUB; ${body} END PROGRAM;`;
  rule('after a scrub', ['EXPECT SCRUB; SCRUB;', wrong], fails, AS_TEST);
  rule('after a TERMINATE', ['IF <A> IS OFF, TERMINATE;', wrong], fails, AS_TEST);
  rule(
    'in a subroutine that holds nothing else, with its arguments',
    [
      test('SCRUB; PERFORM PROGRAM (END STATE) WITH <P>, 10 PSI;'),
      'BEGIN SUBROUTINE (END STATE) WITH <V>, (LIMIT); FINALLY VERIFY <V> < (LIMIT); END SUBROUTINE;',
    ],
    { ...fails, reason: '<V> was 10 PSI' },
    AS_TEST,
  );
  rule(
    'in a test that a replay performs',
    [test('PERFORM PROGRAM (C);'), `BEGIN PROGRAM (C); SCRUB; ${wrong} END PROGRAM;`],
    fails,
    AS_TEST,
  );
  rule(
    'once, and in the order written',
    'EXPECT SCRUB; FINALLY PRINT TEXT(ONE); SCRUB; FINALLY PRINT TEXT(TWO); FINALLY PRINT TEXT(THREE);',
    { verdict: 'scrub', log: ['0 ONE', '0 TWO', '0 THREE'] },
    AS_TEST,
  );
  rule(
    'but not in a branch that was passed by',
    `VERIFY <A> IS OFF; IF <A> IS ON, ${wrong}`,
    { passed: true },
    AS_TEST,
  );
});

describe("STOP AFTER does not excuse its own program's", () => {
  for (const owed of [
    'FINALLY VERIFY <A> IS ON;',
    'VERIFY <A> IS ON WITHIN 1 MIN;',
    'CONCURRENTLY VERIFY <A> IS ON WITHIN 1 MIN;',
    'ALWAYS <A> IS ON WITHIN 1 MIN;',
    'FINALLY WAIT 1 MIN; TERMINATE;',
  ])
    rule(owed, ['STOP AFTER 1 SEC, VERIFY <A> IS OFF;', `${owed} WAIT 1 HR;`], { verdict: 'nogo', line: 2 }, AS_TEST);
});

rule('a SCRUB with no text has no words to match', 'EXPECT SCRUB TEXT(NO); SCRUB;', {
  verdict: 'scrub',
  whyNot: 'reason',
});

test.each([
  ['VERIFY <GAUGE> / <ELAPSED> * 60 < 5 GAL/MIN;', 'converted-twice'],
  ['DECLARE STATE (S); READ <VENT> AND SAVE AS (S); VERIFY <BREAKER> = (S);', 'opposite-states'],
  ['DECLARE STATE (S) = <VENT>; VERIFY (S) = <BREAKER>;', 'opposite-states'],
  ['DECLARE STATE (S) = <VENT>; VERIFY (S) = <VENT> AND (S) IS ON;', undefined],
  ['SET <BREAKER> TO <VENT>;', 'opposite-states'],
  ['VERIFY <BREAKER> = <VENT>;', 'opposite-states'],
  ['SET <A> TO <VENT>;', undefined],
  ['ALWAYS <HOLDING> IS OFF;', 'hidden-by-built-in'],
  [
    '$ A live simulation, recorded at 0 s. $ BEGIN PROGRAM (RECORD OF RIG); VERIFY <HOLDING> IS OFF; END PROGRAM;',
    undefined,
  ],
])('%s gets the error %s', (text, code) => {
  const more = 'DATABANK RIG; :SYS MORE; :INIT D BREAKER /OFF/ CLOSED/OPEN; :INIT D HOLDING /ON/; :SYSEND;';
  const diagnostics = check(rig.with({ 'more.model': more, 'a.goal': text }));
  expect(briefly(diagnostics)).toEqual(code ? [`error ${code} a.goal:1`] : []);
});
