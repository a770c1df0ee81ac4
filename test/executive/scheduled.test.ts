import { expect, test } from 'vitest';
import { briefly, check, projectOf, runGoal } from '../support/project.ts';

const project = projectOf({
  'rig.model': `DATABANK RIG; :SYS RIG; :INIT C IN /0/; :INIT C OUT /0/; :INIT D LAMP /OFF/;
    :CMOD COPY(0.05); OUT = IN; :SYSEND;`,
  'long.goal': `BEGIN SUBROUTINE (LONG);
    FINALLY VERIFY <LAMP> IS ON; FAIL <OUT> AT 9 SEC; MEANWHILE AT 9 SEC, TURN ON <LAMP>; WAIT 1 HR; END SUBROUTINE;`,
});
const run = (text) => runGoal(project, text, { file: 'case.test.goal' });

test('AT comes before the models run and the tasks move, and AFTER when both are done', async () => {
  const { log } = await run(`
    MEANWHILE AFTER 1 SEC, APPLY 2 TO <IN> AND PRINT TEXT(after);
    MEANWHILE AT 1 SEC, APPLY 1 TO <IN>;
    MEANWHILE AT 1 SEC, PRINT TEXT(task);
    WHENEVER <IN> = 2, PRINT TEXT(seen);
    WAIT 1 SEC; PRINT TEXT(main), <OUT>; WAIT 1 SEC;`);
  expect(log.map(({ time, text }) => `${time} ${text}`)).toEqual(['1 task', '1 main 1', '1 after', '1 seen']);
});

test.each([
  [
    'ALWAYS <LAMP> IS OFF; MEANWHILE AFTER 1 SEC, TURN ON <LAMP>; MEANWHILE AFTER 1 SEC, TURN OFF <LAMP>; WAIT 2 SEC;',
    'hazard',
    1,
    false,
  ],
  ['WAIT 1 SEC; MEANWHILE AT 0 SEC, TURN ON <LAMP>; VERIFY <LAMP> IS ON;', 'go', 1, true],
  ['MEANWHILE AFTER 1 SEC, VERIFY <LAMP> IS ON; WAIT 1 SEC;', 'nogo', 1, false],
  ['MEANWHILE AT 2 SEC, VERIFY <LAMP> IS ON; VERIFY <LAMP> IS OFF FOR 1 SEC;', 'nogo', 1, false],
  [
    'EXPECT SCRUB; ON SCRUB WAIT 2 SEC; MEANWHILE AT 1 SEC, TURN ON <LAMP>; FINALLY VERIFY <LAMP> IS ON; SCRUB;',
    'scrub',
    2,
    true,
  ],
  ['STOP AFTER 1 SEC, VERIFY <LAMP> IS OFF; PERFORM PROGRAM (LONG);', 'go', 1, true],
  ['STOP AFTER 1 SEC, VERIFY <LAMP> IS ON; WAIT 1 HR;', 'nogo', 1, false],
  ['STOP AFTER 1 SEC, VERIFY <LAMP> IS OFF FOR 1 SEC; WAIT 1 HR;', 'nogo', 1, false],
  ['STOP AFTER 1 SEC, VERIFY <LAMP> IS OFF; MEANWHILE AT 2 SEC, TURN ON <LAMP>; WAIT 1 HR;', 'nogo', 1, false],
  ['STOP AFTER 1 SEC, VERIFY <LAMP> IS OFF; MEANWHILE VERIFY <LAMP> IS ON WITHIN 5 SEC; WAIT 1 HR;', 'nogo', 1, false],
  ['STOP AFTER 1 SEC, VERIFY <LAMP> IS OFF; FAIL <OUT> AT 2 SEC; WAIT 1 HR;', 'go', 1, false],
  ['STOP AFTER 1 SEC, VERIFY <LAMP> IS OFF; ON SCRUB WAIT 1 HR; SCRUB;', 'scrub', 1, false],
  ['STOP AFTER 2 SEC, VERIFY <LAMP> IS OFF; WAIT 1 SEC;', 'nogo', 1, false],
  ['ALWAYS <LAMP> IS OFF; STOP AFTER 1 SEC, TURN ON <LAMP>; WAIT 1 HR;', 'hazard', 1, false],
])('%s', async (text, verdict, time, passed) => {
  expect(await run(text)).toMatchObject({ verdict, time, passed });
});

test.each([
  ['MEANWHILE AT T-0:05, TURN ON <LAMP>;', 'error cue-at-countdown a.goal:1'],
  ['MEANWHILE AFTER 5, TURN ON <LAMP>;', 'error needs-time-unit a.goal:1'],
  ['STOP AFTER 1 SEC, TURN ON <LAMP>;', 'error stop-outside-test a.goal:1'],
])('%s gets %s', (text, expected) => {
  expect(briefly(check(project.with({ 'a.goal': text })).filter(({ file }) => file === 'a.goal'))).toEqual([expected]);
});
