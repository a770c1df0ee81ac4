import { expect, test } from 'vitest';
import { run } from '../spec/procedures/rig.ts';

const SUBROUTINES = `
BEGIN SUBROUTINE (REPORT); DECLARE QUANTITY (SEEN NOW) = 0 GAL; LET (SEEN NOW) = <LEVEL>; PRINT (SEEN NOW); TERMINATE; END SUBROUTINE;
BEGIN SUBROUTINE (STOP IF) WITH (WANTED); IF (WANTED) > 0, TURN OFF <PUMP>; END SUBROUTINE;
BEGIN SUBROUTINE (STOP SOON); CONCURRENTLY WAIT 1 SEC AND TURN OFF <PUMP>; END SUBROUTINE;
BEGIN SUBROUTINE (PAUSE); WAIT 1 SEC; END SUBROUTINE;`;

/** The kinds of the checks that gave evidence. The tank fills at 1 GAL a second, for 10 s after these statements. */
async function provenBy(statements: string) {
  const outcome = await run(
    `BEGIN PROGRAM (CASE); TURN ON <PUMP>; ${statements} WAIT 10 SEC; TURN OFF <PUMP>; END PROGRAM; ${SUBROUTINES}`,
  );
  return outcome.proven.map((id) => outcome.statements[id].kind).join();
}

test.each([
  ['[R] VERIFY <PUMP> IS ON;', 'verify'],
  ['VERIFY <PUMP> IS ON;', ''],
  ['[R] VERIFY <PUMP> IS ON ELSE PRINT TEXT(Off);', 'verify'],
  ['[R] VERIFY <PUMP> IS OFF ELSE PRINT TEXT(On);', ''],
  ['[R] VERIFY <PUMP> IS OFF;', ''],
  ['CONCURRENTLY [R] VERIFY <A> IS OFF FOR 1 MIN ELSE SCRUB;', ''],

  ['[R] ALWAYS <LEVEL> < 50 GAL;', 'always'],
  ['[R] ALWAYS <LEVEL> < 5 GAL;', ''],
  ['[R] ALWAYS <LEVEL> < 8 GAL; ALWAYS <LEVEL> < 5 GAL;', ''],
  ['[R] ALWAYS <LEVEL> < 8 GAL; VERIFY <PUMP> IS OFF;', ''],
  ['STEP 1 [R] ALWAYS <LEVEL> < 5 GAL; RELEASE STEP 1;', ''],
  ['STEP 1 [R] ALWAYS <LEVEL> < 5 GAL; WAIT 2 SEC; RELEASE STEP 1;', 'always'],
  ['STEP 1 [R] ALWAYS <LEVEL> > 5 GAL WITHIN 3 SEC; WAIT 2 SEC; RELEASE STEP 1;', ''],

  ['[R] WHENEVER <LEVEL> > 5 GAL, TURN OFF <PUMP>;', 'whenever'],
  ['[R] WHENEVER <LEVEL> > 50 GAL, TURN OFF <PUMP>;', ''],
  ['[R] WHENEVER <LEVEL> > 5 GAL, SCRUB;', 'whenever,scrub'],
  ['[R] WHENEVER <LEVEL> > 5 GAL, PRINT TEXT(High);', ''],
  ['[R] WHENEVER <LEVEL> > 5 GAL, WAIT 1 SEC AND PRINT TEXT(High);', ''],
  ['[R] WHENEVER <LEVEL> > 5 GAL, WAIT 1 MIN AND TURN OFF <PUMP>;', ''],
  ['[R] WHENEVER <LEVEL> > 5 GAL, IF <A> IS ON, SCRUB;', ''],
  ['[R] WHENEVER <LEVEL> > 5 GAL, PERFORM PROGRAM (REPORT);', ''],
  ['[R] WHENEVER <LEVEL> > 5 GAL, PERFORM PROGRAM (STOP IF) WITH 1;', 'whenever'],
  ['[R] WHENEVER <LEVEL> > 5 GAL, PERFORM PROGRAM (STOP IF) WITH 0; WAIT 6 SEC; PERFORM PROGRAM (STOP IF) WITH 1;', ''],
  ['[R] WHENEVER <LEVEL> > 5 GAL, PERFORM PROGRAM (STOP SOON);', 'whenever'],
  ['DECLARE NUMBER (TRIPS) = 0; [R] WHENEVER <LEVEL> > 5 GAL, LET (TRIPS) = 1;', ''],
  ['DECLARE NUMBER (N) = 0; [R] WHENEVER <LEVEL> > 5 GAL, LET (N) = 1; FINALLY VERIFY (N) = 1;', 'whenever'],

  ['[R] IF <PUMP> IS ON, TURN ON <A>;', 'branch'],
  ['[R] IF <PUMP> IS ON, PRINT TEXT(On);', ''],
  ['[R] IF <PUMP> IS OFF, TURN ON <A>; ELSE TURN ON <B>;', ''],
  ['[R] IF <PUMP> IS ON, GO TO STEP 1; TURN ON <A>; STEP 1', 'branch'],
  ['[R] IF <PUMP> IS ON, PERFORM PROGRAM (PAUSE);', 'branch'],
  ['[R] IF <PUMP> IS ON, PERFORM PROGRAM (REPORT);', ''],
  ['[R] IF <PUMP> IS ON, VERIFY <A> IS OFF;', 'branch,verify'],
  ['[R] IF <PUMP> IS ON, VERIFY <A> IS ON ELSE PRINT TEXT(Off);', ''],

  ['IF <PUMP> IS ON, [R] SCRUB;', 'scrub'],
  ['IF <PUMP> IS OFF, [R] SCRUB;', ''],
])('%s proves "%s"', async (statements, kinds) => expect(await provenBy(statements)).toBe(kinds));
