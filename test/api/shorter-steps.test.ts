import { expect, test } from 'vitest';
import { runTest } from '../../harness/apps/api/run-test.ts';
import { projectOf } from '../support/project.ts';

/** One Euler step of 0.1 s empties the tank, where the true time constant would take half a second. */
const vent = projectOf({
  'rig.model': `DATABANK RIG; :SYS S; :INIT C P /3000/; :INIT D VENT /OFF/; :INIT C LATE /0/;
:CMOD BLEED; CALL INTGRL(P, LFS(VENT, -P / 0.1, 0), LOW=0); :SYSEND;`,
});
const QUICK = 'TURN ON <VENT>; VERIFY <P> < 15 WITHIN 0.1 SEC';

async function run(text, project = vent) {
  const withTest = project.with({ 't.test.goal': text });
  return (await runTest(withTest, withTest.tests()[0])).failure?.message;
}

test.each([
  ['a check', `${QUICK};`],
  ['a test that states its cycle', `CYCLE 50 MSEC; ${QUICK};`],
  ['a verdict that is allowed either way', `EXPECT GO OR SCRUB; ${QUICK} ELSE SCRUB;`],
  ["a campaign's fault-free run", `MAY FAIL <LATE> TO 1; ${QUICK};`],
  ['a test that only has the comment of a recording', `$ A live simulation, recorded at 1 s. $ ${QUICK};`],
  ['a test that only has the name of a recording', `BEGIN PROGRAM (RECORD OF IT); ${QUICK}; END PROGRAM;`],
])('%s fails if it hangs on the step', async (_, text) => {
  expect(await run(text)).toMatch(/^NOT TESTED: It ends go .* not with steps 4 times shorter/);
});

test.each([
  ['a check with room', 'TURN ON <VENT>; VERIFY <P> < 15 WITHIN 1 SEC;'],
  ['a test of its own cycle', 'CYCLE 50 MSEC; WAIT 1 MSEC; VERIFY <ELAPSED> = 50 MSEC;'],
  ['a recording', `$ A live simulation, recorded at 1 s. $ BEGIN PROGRAM (RECORD OF IT); ${QUICK}; END PROGRAM;`],
])('%s passes', async (_, text) => {
  expect(await run(text)).toBeUndefined();
});

test.each([
  ['the longest delay', ':BMOD; PROP(P, 1, LATE, 5000);'],
  ['an UPDATE, which keeps its T', ':CMOD (1); CALL UPDATE(LATE, LATE + 1, 0.001);'],
  ['a sum, which keeps its T', ':CMOD (1); LATE = LATE + 1;'],
])('a plant with %s passes', async (_, segment) => {
  const project = vent.with({ 'more.model': `DATABANK RIG; :SYS MORE; ${segment} :SYSEND;` });
  expect(await run('WAIT 10 SEC; VERIFY <LATE> < 12;', project)).toBeUndefined();
});
