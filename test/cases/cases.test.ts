import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { createProject } from '../../harness/apps/api/project.ts';
import { recordOf } from '../../harness/apps/live/session/record.ts';
import { complete } from '../../harness/apps/lsp/completion.ts';
import { mutateProject } from '../../harness/campaign/mutation/mutate.ts';
import { formatPage } from '../../harness/report/readiness/page/page.ts';
import { open } from '../live/by-hand.ts';
import { edited, findingsOf, nextNight, readinessOf } from '../nightly/support.ts';
import { goal, goalJson } from '../support/cli.ts';
import { folderOf, projectOf, runGoal } from '../support/project.ts';
import { workbook } from '../support/workbook.ts';

const FILE = 'fill.test.goal';
const PLANT = {
  'tank.model': `DATABANK TANK; :SYS TANK; :INIT D PUMP /OFF/; :INIT D SPARE /OFF/; :INIT C LEVEL /0/ GAL;
    :CMOD; CALL INTGRL(LEVEL, LFS(PUMP, 1, 0)); :SYSEND;`,
  'run.goal': 'BEGIN SUBROUTINE (RUN) WITH (SPELL); TURN ON <PUMP>; WAIT (SPELL); TURN OFF <PUMP>; END SUBROUTINE;',
};
const BODY = 'ALWAYS <LEVEL> < 25 GAL; PERFORM SUBROUTINE (RUN) WITH (SPELL);';
const filesWith = (header, more = {}) => ({ ...PLANT, [FILE]: `${header}\n${BODY}`, ...more });
/** The last case overfills the tank. */
const THREE = filesWith('CASES (SPELL) = 10 SEC, 20 SEC, 0.5 MIN;');

const namesOf = (files) =>
  projectOf(files)
    .tests()
    .map(({ name }) => name);
const problemsOf = (files) =>
  projectOf(files)
    .check()
    .map(({ code, file, line }) => `${code} ${file}:${line}`);

describe('the cases', () => {
  test('multiply, and may be numbers, quantities, times and states', async () => {
    const text = `CASES (N) = 1, -2.5; CASES (S) = on; CASES (T) = T-0:31, 1 MIN 5 SEC; PRINT (N), (S), (T); VERIFY (N) < 2;`;
    const { cases } = await createProject({ ...PLANT, [FILE]: text }).run(FILE);
    expect(cases.map(({ program, log }) => [program, log[0].text])).toEqual([
      ['FILL: N=1, S=ON, T=T-0:31', '1 ON -31 SEC'],
      ['FILL: N=1, S=ON, T=1 MIN 5 SEC', '1 ON 65 SEC'],
      ['FILL: N=-2.5, S=ON, T=T-0:31', '-2.5 ON -31 SEC'],
      ['FILL: N=-2.5, S=ON, T=1 MIN 5 SEC', '-2.5 ON 65 SEC'],
    ]);
  });

  const many = Array.from({ length: 40 }, (_, index) => `${index + 1} SEC`).join(', ');
  test.each([
    ['CASES (SPELL) = 1 SEC, 1 SEC;', 'bad-case'],
    ['CASES (SPELL) = 1 SEC, <LEVEL>;', 'bad-case'],
    ['CASES (SPELL) = LONG;', 'bad-case'],
    ['CASES (SPELL) = 900 SEC, 1,200 SEC;', 'bad-case'],
    ['CASES (SPELL) = 2,5 SEC;', 'bad-case'],
    ['CASES (SPELL) = 1 SEC, 2 PSI;', 'needs-time-unit', 'run.goal'],
    ['CASES (SPELL) = 1 SEC; CASES (SPELL) = 2 SEC;', 'duplicate-local'],
    ['CASES (SPELL) = 1 SEC; CASES (OTHER) = 2;', 'case-unused'],
    ['CASES FROM (NOWHERE);', 'unknown-cases'],
    [`CASES (SPELL) = ${many}; CASES (SPELL) = ${many};`, 'too-many-cases'],
  ])('%s gives %s', (header, code, file = FILE) =>
    expect(problemsOf(filesWith(header))).toEqual([`${code} ${file}:1`]),
  );

  test('a program whose cases have errors is still a test, so that it fails', () =>
    expect(namesOf(filesWith('CASES FROM (NOWHERE);'))).toEqual(['FILL']));

  test('a subroutine has none, and a PERFORM must name one', () => {
    const subroutine = 'BEGIN SUBROUTINE (S); CASES (A) = 1; VERIFY (A) = 1; END SUBROUTINE;';
    expect(problemsOf({ ...THREE, 's.goal': subroutine })).toContain('bad-case s.goal:1');
    expect(problemsOf({ ...THREE, 'b.test.goal': 'PERFORM PROGRAM (FILL);' })).toEqual(['needs-case b.test.goal:1']);
    expect(problemsOf({ ...THREE, 'b.test.goal': 'PERFORM PROGRAM (Fill: spell=20 sec);' })).toEqual([]);
  });
});

describe('CASES FROM', () => {
  const from = (content, name = 'spells.csv') => filesWith('CASES FROM (SPELLS);', { [name]: content });

  test.each([
    ['one column', 'spell\n1.5 s\n2 s\n'],
    ['a unit in the heading', 'Spell [s],Notes\n1.5,first\n2,\n'],
    ['a note that is the name of a local', 'spell (s),notes\n1.5,spell\n2,\n'],
    ['a title, decimal commas and empty rows', '\ufeffTest matrix\r\n;\r\nSpell (s);Who\r\n1,5;Ann\r\n;\r\n2;Bo\r\n'],
    ['a workbook', workbook({ Cover: [['Signed']], Matrix: [['Spell (s)'], [1.5], [2]] }), 'spells.xlsx'],
  ])('reads %s', (_, content, name?) => {
    expect(problemsOf(from(content, name))).toEqual([]);
    expect(namesOf(from(content, name))).toEqual(['FILL: SPELL=1.5 S', 'FILL: SPELL=2 S']);
  });

  test.each([
    ['spell (s),who\n1,Ann\n,Bo\n', 'table-cell spells.csv:3'],
    ['spell\n1 s\n"2 s; SCRUB"\n', 'bad-case spells.csv:3'],
    ['spell\n1 s\nto be decided\n', 'bad-case spells.csv:3'],
    ['spell (s),temp\n1,20\n2,30\n', 'case-column-ignored spells.csv:1'],
    ['spell (s),temp\n1,20\n2,\n', 'case-column-ignored spells.csv:1'],
    ['spell (s)\n1\n30-35\n', 'bad-case spells.csv:3'],
    ['case,spell (s)\nshort,1\n#A1 long,9\n', 'table-cell spells.csv:3'],
    ['spell (s)\n', 'table spells.csv:1'],
    ['time (s)\n1\n', 'table spells.csv:1'],
  ])('%j gives %s', (content, problem) => expect(problemsOf(from(content))).toEqual([problem]));

  test('a column for a local that the program declares is an error', () => {
    const files = Object.entries(from('spell (s),extra (s)\n1,5\n2,\n')).map(([name, text]) => [
      name,
      text.replace(/CASES FROM \(SPELLS\);/, '$& DECLARE QUANTITY (EXTRA) = 1 SEC; WAIT (EXTRA);'),
    ]);
    expect(problemsOf(Object.fromEntries(files))).toEqual(['case-declared spells.csv:1']);
  });

  test('the table is one of the sources that workers get, and that the hash covers', () =>
    expect(projectOf(from('spell\n1 s\n')).hash).not.toBe(projectOf(from('spell\n2 s\n')).hash));
});

describe('every way in runs all the cases, or says that it did not', () => {
  test('goal run', async () => {
    const folder = folderOf(THREE);
    const all = await goalJson(folder, 'run', FILE);
    expect(all).toMatchObject({
      status: 1,
      passed: false,
      verdict: 'hazard',
      program: 'FILL: SPELL=0.5 MIN',
      total: 3,
    });
    expect(all.table.rows.map(({ margins }) => Math.round(margins[0].margin) + 0)).toEqual([15, 5, 0]);
    const some = await goal(folder, 'run', FILE, '--case', 'spell=10', '--case', 'spell=20000ms');
    expect(some).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('2 cases passed, and 1 of its 3 were not run'),
    });
    for (const args of [
      ['--case', 'spell=11s'],
      ['--case', 'burn=1s'],
      ['--case', 'spell=10psi'],
      ['--trace', 'a.csv'],
    ])
      expect((await goal(folder, 'run', FILE, ...args)).status).toBe(2);
  });

  test('the as-run log, which names its case', async () => {
    const folder = folderOf(THREE);
    expect((await goal(folder, 'run', FILE, '--case', 'spell=10s', '--as-run', 'log.html')).status).toBe(0);
    expect(readFileSync(join(folder, 'log.html'), 'utf8')).toContain('FILL: SPELL=10 SEC');
  });

  test('the API', async () => {
    const project = createProject(THREE);
    for (const result of [await project.run(FILE), await project.runText(THREE[FILE])])
      expect([result.passed, result.cases.map(({ passed }) => passed)]).toEqual([false, [true, true, false]]);
    expect(await project.run(FILE, { case: { SPELL: '20 s' } })).toMatchObject({ passed: true, time: 20 });
    expect(() => project.start(FILE)).toThrow(/has 3 cases/);
    expect(project.start(FILE, { case: { spell: 10 } }).time).toBe(0);
  });

  test('a live simulation, whose record repeats its case', async () => {
    const project = projectOf(THREE);
    await expect(open({ file: FILE }, project)).rejects.toThrow();
    const { session, play } = await open({ file: FILE, program: 'FILL: SPELL=10 SEC' }, project);
    await play('resume 10', 1200);
    expect(await runGoal(project, await recordOf(session), { file: 'saved.test.goal' })).toMatchObject({
      passed: true,
      time: 10,
    });
  });

  test('mutation', async () => {
    const files = {
      ...filesWith('CASES (SPELL) = 10 SEC, 30 SEC;'),
      'run.goal': PLANT['run.goal'].replace('TURN ON', 'WHENEVER <LEVEL> > 20 GAL, TURN OFF <PUMP>; TURN ON'),
    };
    const { mutants } = await mutateProject(projectOf(files));
    expect(mutants.flatMap(({ killedBy }) => killedBy?.program ?? [])).toContain('FILL: SPELL=30 SEC');
  });

  const CAMPAIGN = filesWith('CASES (SPELL) = 10 SEC, 20 SEC; MAY FAIL <PUMP> TO ON FOR 8 SEC; RUNS 8;');

  test('goal campaign, whose replay is that of one case', async () => {
    const folder = folderOf(CAMPAIGN);
    const { status, cases } = await goalJson(folder, 'campaign', FILE, '--save', '--workers', '1', '--sweep');
    expect([status, cases.map(({ passed }) => passed)]).toEqual([1, [true, false]]);
    const [{ saved, replay, time }] = cases[1].findings;
    expect(replay).toContain('PERFORM PROGRAM (FILL: SPELL=20 SEC);');
    expect(await goalJson(folder, 'run', saved)).toMatchObject({ verdict: 'hazard', time });
  });

  test('the night, which has the table, and closes no finding whose case was only taken out', async () => {
    const first = await readinessOf(CAMPAIGN);
    expect(first.decision).toBe('NO-GO');
    expect(first.cases).toMatchObject([
      { program: 'FILL', rows: [{ passed: true }, { values: ['20 SEC'], passed: false }] },
    ]);
    expect(formatPage(first)).toContain('id="cases"');
    for (const cases of ['10 SEC', '10 SEC, 11 SEC']) {
      const narrowed = await nextNight(first, edited(CAMPAIGN, FILE, '10 SEC, 20 SEC', cases));
      expect([narrowed.decision, findingsOf(narrowed)]).toEqual(['NO-GO', ['PUMP known']]);
    }
    const mended = await nextNight(
      first,
      edited(CAMPAIGN, 'run.goal', 'TURN ON', 'WHENEVER <LEVEL> > 15 GAL, TURN OFF <PUMP>; TURN ON'),
    );
    expect(findingsOf(mended)).toEqual(['PUMP fixed']);
  });
});

test('the editor offers the locals of the cases, and the tables', () => {
  const labelsAfter = (text) => {
    const project = projectOf({ ...PLANT, 'spells.csv': 'spell\n1 s\n', [FILE]: text });
    const lines = text.split('\n');
    return complete(project, FILE, { line: lines.length - 1, character: lines.at(-1).length }).items.map(
      ({ label }) => label,
    );
  };
  expect(labelsAfter('CASES (SPELL) = 1 SEC;\nWAIT (')).toEqual(['SPELL']);
  expect(labelsAfter('CASES FROM (SPELLS); WAIT (SPELL);\nWAIT (')).toEqual(['SPELL']);
  expect(labelsAfter('CASES FROM (')).toEqual(['SPELLS']);
});
