import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { applyEdit } from '../../../harness/campaign/mutation/mutants.ts';
import { listMutants, mutateProject } from '../../../harness/campaign/mutation/mutate.ts';
import { goal, goalJson } from '../../support/cli.ts';
import { briefly, folderOf, projectOf } from '../../support/project.ts';
import { TANK } from '../../support/tank.ts';

const manual = readFileSync('docs/mutation.md', 'utf8');
const [procedure, nominal, overfill] = [...manual.matchAll(/```goal\n([^]*?)```/g)].map(([, text]) => text);
const PROJECT = { ...TANK, 'procedures/fill.goal': procedure, 'procedures/fill.test.goal': nominal };
const brief = ({ mutants }) => mutants.map(({ at, kind, status }) => `${at.line} ${kind} ${status}`);

describe('the mutants', () => {
  const changesOf = (text) => {
    const project = projectOf({ ...TANK, 'procedures/fill.goal': text });
    return listMutants(project).map(({ edit }) => {
      const mutated = applyEdit(text, edit);
      const errors = project
        .with({ [edit.file]: mutated })
        .check()
        .filter(({ severity }) => severity === 'error');
      expect(briefly(errors)).toEqual([]);
      expect(mutated.split('\n')).toHaveLength(text.split('\n').length);
      return mutated.replace(/\s+/g, ' ');
    });
  };

  test('of a check', () => {
    expect(changesOf('S 5 VERIFY <GAUGE> IS NOT\n GREATER THAN -5 GAL\n WITHIN 1 SEC ELSE GOTO S 5;')).toEqual([
      'S 5 VERIFY 0 = 0 ELSE GOTO S 5;',
      'S 5 VERIFY <GAUGE> .GE. -5 GAL WITHIN 1 SEC ELSE GOTO S 5;',
      'S 5 VERIFY <GAUGE> IS NOT GREATER THAN -5.5 GAL WITHIN 1 SEC ELSE GOTO S 5;',
      'S 5 VERIFY <GAUGE> IS NOT GREATER THAN -4.5 GAL WITHIN 1 SEC ELSE GOTO S 5;',
    ]);
  });

  test('of a redline, and of the steps before its scrub', () => {
    expect(changesOf('S 1 WHENEVER <VALVE> IS OPEN FOR 1 SEC, TURN OFF <FILL> AND SCRUB; RELEASE S 1;')).toEqual([
      'S 1 WHENEVER 0 = 1 FOR 1 SEC, TURN OFF <FILL> AND SCRUB; RELEASE S 1;',
      'S 1 WHENEVER NOT (<VALVE> IS OPEN) FOR 1 SEC, TURN OFF <FILL> AND SCRUB; RELEASE S 1;',
      'S 1 WHENEVER <VALVE> IS OPEN FOR 1 SEC, PRINT TEXT(A step was dropped) AND SCRUB; RELEASE S 1;',
    ]);
  });

  test('of operator steps, which keep their names for the slips that tests state', () => {
    const shut = 'DIRECT (SHUT) TEXT(Shut it) TO TURN OFF <FILL> WITHIN 9 SEC';
    const asks = (condition) => `CONFIRM (SEEN) TEXT(Open?) THAT ${condition} WITHIN 9 SEC`;
    expect(changesOf(`ON SCRUB ${shut}; ${asks('<VALVE> IS OPEN')};`)).toEqual([
      `ON SCRUB CONFIRM (SHUT) TEXT(Shut it) THAT 0 = 0 WITHIN 9 SEC; ${asks('<VALVE> IS OPEN')};`,
      `ON SCRUB ${shut}; ${asks('0 = 0')};`,
      `ON SCRUB ${shut}; ${asks('NOT (<VALVE> IS OPEN)')};`,
    ]);
  });

  test('of a range, a zero and a named limit', () => {
    const changes = changesOf('DECLARE QUANTITY (TOP) = 9 GAL; IF <GAUGE> IS BETWEEN 0 GAL AND (TOP), SCRUB;');
    expect(changes.map((text) => text.slice(text.indexOf('IF'), -', SCRUB;'.length))).toEqual([
      'IF 0 = 1',
      'IF NOT (<GAUGE> IS BETWEEN 0 GAL AND (TOP))',
      'IF <GAUGE> IS BETWEEN 1 GAL AND (TOP)',
      'IF <GAUGE> IS BETWEEN -1 GAL AND (TOP)',
      'IF <GAUGE> IS BETWEEN 0 GAL AND (TOP) * 1.1',
      'IF <GAUGE> IS BETWEEN 0 GAL AND (TOP) * 0.9',
    ]);
  });

  test("leave the tests' own checks and the hazards alone, and follow safing into what it performs", () => {
    const project = projectOf({
      ...TANK,
      'procedures/fill.goal': `BEGIN PROGRAM (FILL); ALWAYS <LEVEL> < 9 GAL; FINALLY PERFORM PROGRAM (END STATE);
        MEANWHILE VERIFY <FILL> IS OFF; TURN ON <FILL>; END PROGRAM;
        BEGIN SUBROUTINE (END STATE); VERIFY <FILL> IS OFF; END SUBROUTINE;
        BEGIN SUBROUTINE (SAFE); TURN OFF <FILL>; END SUBROUTINE;`,
      'procedures/a.test.goal': `BEGIN PROGRAM (SUBJECT); ON SCRUB PERFORM PROGRAM (SAFE); END PROGRAM;
        BEGIN PROGRAM (A TEST); PERFORM PROGRAM (SUBJECT); VERIFY <FILL> IS OFF; END PROGRAM;`,
    });
    expect(listMutants(project).map(({ at, kind }) => `${at.file}:${at.line} ${kind}`)).toEqual([
      'procedures/a.test.goal:1 safing',
      'procedures/fill.goal:4 safing',
    ]);
  });
});

describe('a mutant', () => {
  const kinds = ['redline', 'safing'];

  test('is killed once a test provokes what it took away', async () => {
    expect(brief(await mutateProject(projectOf(PROJECT), { kinds }))).toEqual([
      '2 safing unreached',
      '3 redline survived',
    ]);
    const result = await mutateProject(projectOf({ ...PROJECT, 'procedures/over.test.goal': overfill }), { kinds });
    expect(result).toMatchObject({ score: 1, total: 2 });
    expect(result.mutants[1]).toMatchObject({ tried: 1, killedBy: { file: 'procedures/over.test.goal' } });
  });

  test.each(['', 'ACCEPT <VALVE> FOR [X-1] TEXT(known);'])('is killed by a campaign %s', async (accept) => {
    const campaign = `BEGIN PROGRAM (C); MAY FAIL <GAUGE> TO 0 GAL AT 0 SEC THRU 20 SEC; RUNS 20; ${accept}
      [X-1] ALWAYS <LEVEL> < 70 GAL; FINALLY VERIFY <FILL> IS OFF; PERFORM PROGRAM (FILL); END PROGRAM;`;
    const project = projectOf({ ...PROJECT, 'procedures/c.test.goal': campaign });
    const [mutant] = (await mutateProject(project, { kinds: ['safing'] })).mutants;
    expect(mutant).toMatchObject({ status: 'killed', killedBy: { program: 'C', campaign: true } });
    expect(brief(await mutateProject(project, { kinds: ['safing'], campaigns: false }))).toEqual([
      '2 safing unreached',
    ]);
  });

  test('that does not check is not killed', async () => {
    const fill = 'BEGIN PROGRAM (FILL); WAIT 1 SEC OR UNTIL <GAUGE> > 1.7E308 GAL; END PROGRAM;';
    const tests = 'BEGIN PROGRAM (T); PERFORM PROGRAM (FILL); VERIFY <FILL> IS OFF; END PROGRAM;';
    const project = projectOf({ ...TANK, 'procedures/fill.goal': fill, 'procedures/fill.test.goal': tests });
    const result = await mutateProject(project, { kinds: ['limit'] });
    expect([brief(result), result.score]).toEqual([['1 limit invalid', '1 limit survived'], 0]);
  });

  test('has the same fate on two workers', async () => {
    const project = projectOf(PROJECT);
    expect(await mutateProject(project, { workers: 2 })).toEqual(await mutateProject(project, { workers: 1 }));
  });

  test('is left untried by a budget or an interruption', async () => {
    const project = projectOf(PROJECT);
    const sample = await mutateProject(project, { maxMutants: 3 });
    expect(sample.counts.untried).toBe(sample.total - 3);
    const stopper = new AbortController();
    const onProgress = ({ stage, done }) => stage === 'mutants' && done === 2 && stopper.abort();
    const partial = await mutateProject(project, { signal: stopper.signal, onProgress, workers: 1 });
    expect(partial).toMatchObject({ interrupted: true, counts: { untried: sample.total - 2 } });
  });
});

describe('goal mutate', () => {
  test('prints what the manual shows', async () => {
    const { status, stdout } = await goal(folderOf(PROJECT), 'mutate', '--kind', 'check', 'redline', 'safing');
    const untimed = (text) => text.replace(/\(\S+ s of wall time\)/, '');
    expect(untimed(stdout)).toBe(untimed(/```text\n([^]*?)```/.exec(manual)![1]));
    expect(status).toBe(1);
  });

  test('tries only a sample of the size that was asked for', async () => {
    const { total, counts } = await goalJson(folderOf(PROJECT), 'mutate', '--mutants', '2');
    expect(total - counts.untried).toBe(2);
  });

  test('passes at the score that was asked for', async () => {
    const result = await goalJson(folderOf(PROJECT), 'mutate', 'procedures/fill.goal', '--min-score', '10');
    expect(result).toMatchObject({ status: 0, passed: true, version: 1, total: 9 });
  });

  test.each([
    [{ 'procedures/bad.test.goal': 'VERIFY <FILL> IS ON;' }, [], 'procedures/bad.test.goal: BAD'],
    [{ 'procedures/bad.goal': 'VERIFY <NOPE> IS ON;' }, [], 'NOPE'],
    [{}, ['nowhere'], 'nowhere is no GOAL file'],
    [{}, ['procedures/fill.test.goal'], 'nothing to mutate'],
  ])('refuses %j %j', async (files, args, message) => {
    const { status, stdout, stderr } = await goal(folderOf({ ...PROJECT, ...files }), 'mutate', ...args);
    expect([status, stdout + stderr]).toEqual([2, expect.stringContaining(message)]);
  });
});
