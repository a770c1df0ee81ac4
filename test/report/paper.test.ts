// The checklist and the as-run log.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { runTest } from '../../harness/apps/api/run-test.ts';
import { loadProject } from '../../harness/project/load.ts';
import { goal, goalJson } from '../support/cli.ts';
import { folderOf } from '../support/project.ts';

const FILES = {
  'rig.csv': `name,type,unit,states,initial,role,description
P,C,PSIG,,40,sensor,Tank pressure
HV,D,,OPEN/CLOSED,,physical,Hand valve
PUMP,D,,,,command,Pump`,
  'rig.model': 'DATABANK RIG; :SYS RIG; :SYSEND;',
  'requirements.csv': 'id,text\nR-1,The tank stays below relief.',
  'fill.goal': `$ Fills the tank. $
BEGIN PROGRAM (FILL) REVISION B;
DECLARE QUANTITY (SEEN) = 0 PSIG;
[R-1] WHENEVER <P> > 90 FOR 2 SEC, SCRUB TEXT(High);
ON SCRUB TURN OFF <PUMP>;
$ Before anything moves. $
STEP 10 DIRECT (VALVE) TEXT(Open the valve) TO OPEN <HV> WITHIN 1 MIN ELSE GO TO STEP 10;
ENTER (SEEN) TEXT(Read the dial) FROM <P> WITHIN 1 MIN;
IF (SEEN) < 2 * (10 PSIG - (SEEN) / 4), TURN ON <PUMP> AND TERMINATE;
PERFORM PROGRAM (WATCH) WITH <P>;
END PROGRAM;
BEGIN SUBROUTINE (WATCH) WITH <GAUGE>;
EVERY 1 SEC CONCURRENTLY VERIFY <GAUGE> < 50 PSIG ELSE PRINT TEXT(high);
WAIT 20 SEC;
END SUBROUTINE;`,
  'trial.test.goal': `MEANWHILE AT 14.5 SEC, APPLY 47 PSIG TO <P>; MEANWHILE AT 15.5 SEC, APPLY 41 PSIG TO <P>;
ALWAYS ACTUAL <P> < 100 PSIG; PERFORM PROGRAM (FILL);`,
};

const textOf = (page) =>
  page
    .replace(/<head>[^]*<\/head>/, '')
    .replace(/<\/(td|div|li|p|h2|dd|dt)>/g, ' ')
    .replace(/<[^>]*>/g, '')
    .replace(/\s+/g, ' ');

async function logOf(files, name, ...args) {
  const folder = folderOf({ ...FILES, ...files });
  const { status } = await goal(folder, 'run', 'trial.test.goal', '--as-run', name, ...args);
  return { status, log: readFileSync(join(folder, name), 'utf8') };
}

describe('goal print', () => {
  test('numbers the steps in plain words, with descriptions, units, redlines, safing, tags and the sources', async () => {
    const folder = folderOf(FILES);
    const text = textOf((await goal(folder, 'print', 'fill.goal')).stdout);
    for (const words of [
      `Revision B File fill.goal Plant RIG Sources SHA-256 ${loadProject(folder).hash}`,
      'FILL, step 2 Whenever, throughout 2 SEC, Tank pressure (P) is above 90 PSIG',
      'FILL, step 3 On a scrub from here on, safe as followsTurn off Pump (PUMP)',
      'Fills the tank.',
      '4S 10 Before anything moves. Operator, do VALVE: “Open the valve”By hand: open Hand valve (HV). Answer within 1 MIN. If no, or no answer: Go to step 4',
      'If no answer: the run ends NO-GO at once, with no safing.',
      '6 If SEEN is below 2 × (10 PSIG − SEEN ÷ 4)',
      '6.1 Turn on Pump (PUMP) 6.2 End this section here',
      '7 Perform WATCH (section 2)with GAUGE = Tank pressure (P)',
      'R-1 The tank stays below relief. FILL, step 2',
    ])
      expect(text).toContain(words);
  });

  test('prints one subroutine to a file, and nothing of a project that has errors', async () => {
    const folder = folderOf(FILES);
    const printed = await goalJson(folder, 'print', 'fill.goal', '--program', 'watch', '-o', 'out/watch.html');
    expect(printed).toMatchObject({ status: 0, program: 'WATCH', steps: 3 });
    expect(readFileSync(join(folder, 'out/watch.html'), 'utf8')).toContain('<h1>WATCH</h1>');
    const broken = folderOf({ ...FILES, 'fill.goal': FILES['fill.goal'].replace('50 PSIG', '50 GAL') });
    const { status, stdout } = await goal(broken, 'print', 'fill.goal');
    expect([status, stdout.includes('<html')]).toEqual([2, false]);
  });
});

describe('the as-run log', () => {
  const FOLDED = 'This step did so 20 more times, the last at 30 s. Closest: 47 PSIG, 3 PSIG to spare.';

  test('has each command, check and answer with its time, its value and who gave it', async () => {
    const text = textOf((await logOf({}, 'log.html')).log);
    for (const words of [
      'GOPassed: it was expected to end GO.',
      'A simulation. No hardware took part.',
      '3 commands, 21 checks and 2 operator steps',
      '0:05 FILL, step 4 Answer VALVE: “Open the valve” Asked at 0:00.DONE Simulated operator',
      '0:05 FILL, step 4 Command Hand valve (HV)OPEN Simulated operator',
      `0:10 WATCH, step 1.1 Checkpassed Tank pressure (P), to be less than 50 PSIG40 PSIG ${FOLDED} Procedure`,
      'Tank pressure (P)47 PSIG Test',
    ])
      expect(text).toContain(words);
  });

  test('puts a slip and a failed check at the front, and never says that such a run passed', async () => {
    const test = 'FAIL OPERATOR (VALVE) SKIPS; FINALLY VERIFY <HV> IS OPEN; PERFORM PROGRAM (FILL);';
    const { status, log } = await logOf({ 'trial.test.goal': test }, 'log.html');
    const [front] = textOf(log).split('Hazards');
    expect(status).toBe(1);
    expect(front).toMatch(
      /NOGODid not pass\..*Exceptions.*Injected slip: reported done, not done.*FAILED Hand valve \(HV\), to be OPENCLOSED \(not met\)/,
    );
    const hollow = await logOf({ 'trial.test.goal': 'WAIT 1 SEC;' }, 'log.html');
    expect(textOf(hollow.log)).toContain('NOT TESTEDDid not pass.');
  });

  test('as CSV has every repeat, and ends with the verdict', async () => {
    const rows = (await logOf({}, 'log.csv')).log.trim().split('\r\n');
    expect(rows.filter((row) => row.includes(',check,'))).toHaveLength(21);
    expect(rows.at(-1)).toMatch(/^30,,,,verdict,.*,go,passed,$/);
  });

  test('is the same for a test of the night, which describes few of the checks that pass', async () => {
    const folder = folderOf(FILES);
    const project = loadProject(folder);
    const { summary } = await runTest(project, project.tests()[0], { detail: 'full', asRun: join(folder, 'logs') });
    expect(textOf(readFileSync(join(folder, 'logs', summary.asRun), 'utf8'))).toContain(FOLDED);
  });

  test("of a case has the case's values, and marks an answer that a script gave", async () => {
    const trial = `CASES (LATE) = 1 SEC, 2 SEC; OPERATOR IS LIVE; APPLY 1 PSIG TO <P>; ALWAYS ACTUAL <P> < 100 PSIG;
      MEANWHILE WAIT (LATE) AND ANSWER (ASK) WITH YES BY TEXT(Ada);
      CONFIRM (ASK) TEXT(Ready?) THAT <P> > 0 WITHIN 9 SEC;`;
    const text = textOf((await logOf({ 'trial.test.goal': trial }, 'log.html', '--case', 'LATE=2s')).log);
    expect(text).toContain('TRIAL: LATE=2 SEC');
    expect(text).toContain('0:02 TRIAL, step 5 Answer ASK: “Ready?” Asked at 0:00.YES Script, for Ada');
  });

  test("may not replace the plant's table", async () => {
    const { status, log } = await logOf({}, 'rig.csv');
    expect([status, log]).toEqual([2, FILES['rig.csv']]);
  });
});

test("users' text stays text on both papers", async () => {
  const markup = '</style><script>1</script>';
  const files = {
    'rig.csv': FILES['rig.csv'].replace('Hand valve', `=1+1 ${markup}`),
    'requirements.csv': `id,text\nR-1,${markup}`,
    'trial.test.goal': `$ ${markup} $\nBEGIN PROGRAM (A "B\\ } &); PRINT TEXT(@${markup}); VERIFY <HV> IS CLOSED; PERFORM PROGRAM (FILL); END PROGRAM;`,
  };
  const checklist = (await goal(folderOf({ ...FILES, ...files }), 'print', 'trial.test.goal')).stdout;
  for (const page of [checklist, (await logOf(files, 'log.html')).log]) {
    expect(page).not.toContain('<script');
    expect(page.match(/<\/style>/g)).toHaveLength(1);
    expect(page).toContain('&lt;script&gt;');
    expect(page).toContain('content: "A \\22 B\\5c  \\7d  \\26 ');
  }
  expect((await logOf(files, 'log.csv')).log).not.toMatch(/,"?[=@]/);
});
