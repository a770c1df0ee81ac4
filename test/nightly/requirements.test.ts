import { expect, test } from 'vitest';
import { formatPage } from '../../harness/report/readiness/page/page.ts';
import { codesOf, readinessOf, STAND } from './support.ts';

const FILL = 'TURN ON <FILL>; WAIT 10 SEC; TURN OFF <FILL>; VERIFY <FILL> IS OFF;';
const REDLINE = 'TURN ON <FILL>; [R] WHENEVER <GAUGE_A> > 30 GAL, SCRUB; WAIT 10 SEC; TURN OFF <FILL>;';
const SAFE = 'ON SCRUB TURN OFF <FILL>; ALWAYS <LEVEL> < 50 GAL;';
const REPORTING = '[R] VERIFY <FILL> IS OFF ELSE PRINT TEXT(Open);';

/** A night of these tests. The tank fills at 2 GAL a second. */
const nightOf = (tests, procedures = '') =>
  readinessOf({
    'stand.model': STAND['models/stand.model'],
    ...(procedures && { 'procedures.goal': procedures }),
    't.test.goal': tests.map((body, index) => `BEGIN PROGRAM (T${index}); ${body} END PROGRAM;`).join('\n'),
  });

test.each([
  ['a VERIFY that is true', [`${FILL} [R] VERIFY <LEVEL> > 10 GAL;`]],
  ['a VERIFY whose ELSE is never taken', [`${FILL} [R] VERIFY <LEVEL> > 10 GAL ELSE SCRUB;`]],
  ['a chain with a command and a VERIFY', ['[R] TURN OFF <FILL> AND VERIFY <FILL> IS OFF;']],
  ['an ALWAYS that holds', [`[R] ALWAYS <LEVEL> < 50 GAL; ${FILL}`]],
  ['an ALWAYS that holds for its phase', [`STEP 1 [R] ALWAYS <LEVEL> < 1 GAL; WAIT 5 SEC; RELEASE STEP 1; ${FILL}`]],
  [
    'an ALWAYS that one test trips and another holds',
    [
      `EXPECT HAZARD; [R] ALWAYS <LEVEL> < 10 GAL; TURN ON <FILL>; WAIT 10 SEC;`,
      '[R] ALWAYS <LEVEL> < 10 GAL; WAIT 1 SEC;',
    ],
  ],
  ['a redline that a test trips', [`EXPECT SCRUB; ${SAFE} FAIL <GAUGE_A> TO 99 GAL; ${REDLINE}`]],
  ['a redline that only a campaign trips', [`MAY FAIL <GAUGE_A> TO 99 GAL; RUNS 10; ${SAFE} ${REDLINE}`]],
  ['a VERIFY with two actions that is true', [`${FILL} [R] VERIFY <FILL> IS OFF, PRINT TEXT(Shut); ELSE SCRUB;`]],
  [
    'a VERIFY that holds until its RELEASE',
    [`S 1 [R] CONCURRENTLY VERIFY <LEVEL> < 50 GAL FOR 1 HR; ${FILL} RELEASE STEP 1;`],
  ],
  [
    'a VERIFY that is true once its ELSE has acted',
    ['TURN ON <FILL>; S 1 [R] VERIFY <FILL> IS OFF ELSE TURN OFF <FILL> AND GO TO S 1;'],
  ],
  [
    'a VERIFY that one test holds and another makes print',
    [`${REPORTING} WAIT 1 SEC;`, `${SAFE} TURN ON <FILL>; ${REPORTING} TURN OFF <FILL>;`],
  ],
  [
    'a redline that sets a flag for a check',
    [`DECLARE NUMBER (N), (M); [R] WHENEVER <LEVEL> > 5 GAL, LET (N) = 1; ${FILL} LET (M) = (N); VERIFY (M) = 1;`],
  ],
  ['an IF that acts', [`${FILL} [R] IF <LEVEL> > 10 GAL, TURN OFF <FILL>;`]],
])('%s meets its requirement', async (_, tests) => {
  expect(await nightOf(tests)).toMatchObject({ reasons: [], requirements: [{ status: 'met', gaps: [] }] });
});

test.each([
  ['a VERIFY that took its ELSE', 'was false in T0', [`${FILL} [R] VERIFY <LEVEL> < 10 GAL ELSE PRINT TEXT(Over);`]],
  ['a VERIFY that only scrubbed', 'never decided true', [`EXPECT SCRUB; ${SAFE} [R] VERIFY <FILL> IS ON ELSE SCRUB;`]],
  ['a VERIFY that was expected to fail', 'never decided true', ['EXPECT NOGO; [R] VERIFY <FILL> IS ON;']],
  [
    'an ALWAYS that was expected to fail',
    'never held',
    [`EXPECT HAZARD; [R] ALWAYS <LEVEL> < 10 GAL; TURN ON <FILL>; WAIT 10 SEC;`],
  ],
  [
    'an ALWAYS behind an expected hazard',
    'never held',
    [`EXPECT HAZARD; ALWAYS <LEVEL> < 5 GAL; [R] ALWAYS <LEVEL> < 10 GAL; TURN ON <FILL>; WAIT 10 SEC;`],
  ],
  ['a redline that never trips', 'never fired', [`${SAFE} ${REDLINE}`]],
  ['a redline that only prints', 'never fired', [`[R] WHENEVER <LEVEL> > 5 GAL, PRINT TEXT(High); ${FILL}`]],
  [
    'an IF that took only its ELSE',
    'never came true',
    [`${FILL} [R] IF <LEVEL> > 99 GAL, SCRUB; ELSE VERIFY <FILL> IS OFF;`],
  ],
  [
    'a redline that reads a value only to print it',
    'never fired',
    [`DECLARE QUANTITY (X); [R] WHENEVER <LEVEL> > 5 GAL, READ <LEVEL> AND SAVE AS (X) AND PRINT (X); ${FILL}`],
  ],
  [
    'a redline that counts only to print the count',
    'never fired',
    [`DECLARE NUMBER (N); [R] WHENEVER <LEVEL> > 5 GAL, LET (N) = (N) + 1; ${FILL} IF (N) > 0, PRINT (N);`],
  ],
  [
    'a VERIFY with two actions that never takes the one that acts',
    'never came true',
    [`${FILL} [R] VERIFY <FILL> IS ON, SCRUB; ELSE PRINT TEXT(Shut);`],
  ],
  [
    'a periodic VERIFY that turns false',
    'was false in T0',
    [`[R] EVERY 1 SEC CONCURRENTLY VERIFY <LEVEL> < 5 GAL ELSE PRINT TEXT(Over); ${FILL}`],
  ],
  [
    'a periodic VERIFY that was expected to fail',
    'never decided true',
    [`EXPECT NOGO; [R] EVERY 1 SEC CONCURRENTLY VERIFY <LEVEL> < 5 GAL; TURN ON <FILL>; WAIT 10 SEC;`],
  ],
  [
    'a VERIFY that is true only of a failed gauge',
    'was false in T0',
    [`MAY FAIL <GAUGE_A> TO 0 GAL; RUNS 5; ${SAFE} ${FILL} [R] VERIFY <GAUGE_A> < 5 GAL ELSE PRINT TEXT(Over);`],
  ],
  ['one of two tagged checks', 'never fired', [`[R] ALWAYS <LEVEL> < 50 GAL; ${REDLINE}`]],
  ['a tagged SCRUB beside a tagged check', 'never made', ['[R] VERIFY <FILL> IS OFF; IF <FILL> IS ON, [R] SCRUB;']],
])('%s leaves it unproven', async (_, lack, tests) => {
  const night = await nightOf(tests);
  expect(night.tests.map(({ status }) => status)).toEqual(['passed']);
  expect(night).toMatchObject({
    decision: 'NO-GO',
    reasons: [{ code: 'requirement-unproven', subject: 'R', message: expect.stringContaining(lack), at: { line: 1 } }],
    requirements: [{ status: 'unproven' }],
    poll: [{ decision: 'NO-GO', open: ['R'] }],
  });
});

test.each([
  ['a test that fails', `EXPECT GO; ${SAFE} FAIL <GAUGE_A> TO 99 GAL;`],
  [
    'a campaign that fails',
    `MAY FAIL <GAUGE_A> TO 99 GAL; MAY FAIL <FILL> TO ON; RUNS 20; ${SAFE} ALWAYS <LEVEL> < 21 GAL; FINALLY WAIT 20 SEC;`,
  ],
])('%s gives no evidence', async (_, tripping) => {
  const tests = [tripping, SAFE].map((start) => `${start} PERFORM PROGRAM (P);`);
  const night = await nightOf(tests, `BEGIN PROGRAM (P); ${REDLINE} END PROGRAM;`);
  expect(night.requirements[0].trippedBy).toEqual(['t.test.goal#T0']);
  expect(night.requirements[0]).toMatchObject({ provenBy: [], gaps: [{ at: { file: 'procedures.goal' } }] });
  expect(night.requirements[0].status).not.toBe('met');
});

const limited = (gallons) =>
  `DECLARE QUANTITY (MOST) = ${gallons} GAL; ${FILL} [R] VERIFY <LEVEL> < (MOST) ELSE PRINT TEXT(Over);`;
const BELOW =
  'BEGIN SUBROUTINE (BELOW) WITH <V>, (MOST); [R] VERIFY <V> < (MOST) ELSE PRINT TEXT(Over); END SUBROUTINE;';
const below = (name, gallons) => `PERFORM SUBROUTINE (BELOW) WITH <${name}>, ${gallons} GAL;`;

test.each([
  ['another limit in a local', [limited(50), limited(5)], ''],
  ['another limit as an argument', [`${FILL} ${below('LEVEL', 50)}`, `${FILL} ${below('LEVEL', 5)}`], BELOW],
  [
    'another variable in the same run',
    [`FAIL <GAUGE_A> TO 0 GAL; ${FILL} ${below('GAUGE_A', 5)} ${below('LEVEL', 5)}`],
    BELOW,
  ],
])('a VERIFY that is false and only prints is not excused by %s', async (_, tests, procedures) => {
  expect(await nightOf(tests, procedures)).toMatchObject({
    reasons: [{ code: 'requirement-unproven', message: expect.stringContaining(`was false in T${tests.length - 1}`) }],
  });
});

test('a VERIFY ... FOR that is released at once has shown nothing', async () => {
  const night = await nightOf([`S 1 [R] CONCURRENTLY VERIFY <LEVEL> < 5 GAL FOR 1 HR; RELEASE STEP 1; ${FILL}`]);
  expect(night.reasons).toMatchObject([{ subject: 'R', message: expect.stringContaining('cut it short') }]);
});

test('a requirement that no test comes to is unproven', async () => {
  const night = await nightOf([FILL], 'BEGIN PROGRAM (P); [R] VERIFY <FILL> IS OFF; END PROGRAM;');
  expect([codesOf(night), night.requirements[0].status]).toEqual([['requirement-unchecked'], 'unproven']);
});

test('an ACCEPT in a plain test also keeps its requirement from being plain met', async () => {
  const check = '[R] ALWAYS <LEVEL> < 10 GAL;';
  const night = await nightOf([
    `ACCEPT <FILL> FOR [R] TEXT(A drain takes it); FAIL <FILL> TO ON; ${check} WAIT 9 SEC;`,
    `${check} WAIT 1 SEC;`,
  ]);
  expect(night).toMatchObject({
    decision: 'GO',
    requirements: [{ status: 'accepted' }],
    acceptedRisks: [{ test: 't.test.goal#T0', variables: ['FILL'], findings: 1 }],
  });
});

test('one that is violated under an ACCEPT is accepted, and no bar to GO', async () => {
  const night = await readinessOf(STAND);
  expect(night.requirements.map(({ id, status }) => `${id} ${status}`)).toEqual(['HAZ-1 accepted', 'FILL-1 met']);
  expect([night.decision, night.poll[0]]).toMatchObject(['GO', { decision: 'GO', open: [], accepted: ['HAZ-1'] }]);
  expect(formatPage(night)).toContain('0 of 1 met, 1 accepted');
});
