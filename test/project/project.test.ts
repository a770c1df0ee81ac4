import { describe, expect, test } from 'vitest';
import { loadProject } from '../../harness/project/load.ts';
import { Project } from '../../harness/project/project.ts';
import { Execution } from '../../harness/run/execution.ts';
import { runProgram } from '../../harness/run/run.ts';
import { briefly, check, folderOf, prepareGoal, projectOf, runGoal } from '../support/project.ts';

const tank = (rate = 1) =>
  `DATABANK RIG;\n:SYS TANK;\n:INIT C LEVEL /0/;\n:INIT D PUMP /OFF/;\n:CMOD (0.1); INTGRL(LEVEL, LFS(PUMP, ${rate}, 0));\n:SYSEND;\n`;
const LAMP = 'DATABANK LAMP;\n:SYS LAMP;\n:INIT D LIT /ON/;\n:SYSEND;\n';
const FILL = 'USE (RIG); TURN ON <PUMP>; WAIT 10 SEC;';
const FILES = { 'tank.model': tank(), 'lamp.model': LAMP, 'case.goal': FILL };
const level = async (project) => +(await runGoal(project)).values.LEVEL.toFixed(6);

describe('what stops a run', () => {
  test('not the errors of another plant, another procedure or the requirements, though check has them', async () => {
    const files = {
      ...FILES,
      'lamp.model': LAMP.replace('/ON/', 'ON'),
      'other.goal': 'WAIT;',
      'requirements.csv': 'a,b\n1,2\n',
    };
    expect(await level(files)).toBe(10);
    expect(new Set(check(files).map(({ file }) => file))).toEqual(
      new Set(['lamp.model', 'other.goal', 'requirements.csv']),
    );
  });

  test.each([
    ['a broken model that names no databank', { 'more.model': 'DATABNK RIG;\n:SYS MORE;\n:SYSEND;' }, 'more.model'],
    ['its only model, which has lost its name', { 'tank.model': tank().replace('DATABANK', 'DATABNK') }, 'tank.model'],
    ['a binary model', { 'more.model': new Uint8Array([0, 1, 2, 0, 0, 0, 3]) }, 'more.model'],
    ['two files for its databank', { 'a/rig.csv': 'name,type\nA,C', 'b/RIG.csv': 'name,type\nB,C' }, 'b/RIG.csv'],
    ['a cycle that is too long for the plant', { 'case.goal': `CYCLE 1 SEC; ${FILL}` }, 'tank.model'],
  ])('%s', (_, more, file) => {
    const project = projectOf({ ...FILES, ...more });
    const { program, diagnostics } = project.prepare({ file: 'case.goal' });
    expect(program).toBeUndefined();
    expect(diagnostics).toContainEqual(expect.objectContaining({ severity: 'error', file }));
    expect(project.check()).toEqual(expect.arrayContaining(diagnostics));
  });

  test('a file that is not there, with the one that was meant', () => {
    const { diagnostics } = projectOf({ 'procedures/fill.goal': '' }).prepare({ file: 'fill.goal' });
    expect(diagnostics).toMatchObject([{ code: 'no-such-file', hint: 'Did you mean procedures/fill.goal?' }]);
  });

  test('a controller that never answers', async () => {
    const outcome = await runGoal({ ...FILES, 'drive.link.json': '{"command": ["true"]}' }, `ATTACH (DRIVE); ${FILL}`);
    expect(outcome).toMatchObject({ verdict: 'error', reason: expect.stringContaining('DRIVE') });
  });
});

describe('check', () => {
  test('does not pass a project with no sources', () => {
    expect(briefly(check({}))).toEqual(['error no-sources .:1']);
  });

  test.each([
    ['names', (i) => `USE (RIG);\n`.repeat(+!i) + `TURN ON <NO${i}>;\n`],
    ['syntax', () => 'TURN;\n'],
  ])('lists 100 errors of %s for a file, and counts the rest', (_, line) => {
    const diagnostics = check({ ...FILES, 'many.goal': Array.from({ length: 130 }, (_, i) => line(i)).join('') });
    expect(diagnostics).toHaveLength(101);
    expect(diagnostics[100].message).toMatch(/\b30 more/);
  });

  test('a databank of templates alone is no plant', () => {
    const library = 'DATABANK LIB;\n:SYS TWICE(X, Y);\n:BMOD;\nY = 2 * X;\n:SYSEND;';
    expect(projectOf({ 'tank.model': tank(), 'lib.model': library }).plantNames()).toEqual(['RIG']);
  });
});

describe('a copy with files replaced', () => {
  test('shares the plants that it leaves alone, and leaves the original as it was', async () => {
    const original = projectOf(FILES);
    expect(original.with({ 'case.goal': 'USE (RIG);' }).plant('RIG')).toBe(original.plant('rig'));
    const faster = original.with({ 'tank.model': tank(2) });
    expect(faster.plant('LAMP')).toBe(original.plant('LAMP'));
    expect([await level(faster), await level(original)]).toEqual([20, 10]);
    expect(original.with({ 'lamp.model': undefined }).plantNames()).toEqual(['RIG']);
  });

  test('sees a change in a template of another databank, however indirect', async () => {
    const inner = (factor) => `DATABANK B;\n:SYS INNER(Y);\n:BMOD;\nY = ${factor};\n:SYSEND;`;
    const original = projectOf({
      'rig.model': 'DATABANK RIG;\n:SYS RIG;\n:INIT C LEVEL /0/;\n:SUBSYS OUTER AS O(LEVEL);\n:SYSEND;',
      'outer.model': 'DATABANK A;\n:SYS OUTER(Y);\n:SUBSYS INNER AS I(Y);\n:SYSEND;',
      'inner.model': inner(3),
      'case.goal': 'WAIT 1 SEC;',
    });
    expect([await level(original), await level(original.with({ 'inner.model': inner(4) }))]).toEqual([3, 4]);
  });
});

describe('a snapshot', () => {
  test('goes through JSON, and makes the same project', async () => {
    const link = {
      'ctl/drive.link.json': '{"command": ["node", "drive.mjs"], "files": ["drive.mjs"]}',
      'ctl/drive.mjs': '// é',
    };
    const original = loadProject(folderOf({ ...FILES, ...link }));
    const copy = Project.fromSnapshot(JSON.parse(JSON.stringify(original.snapshot())));
    expect([copy.hash, copy.files]).toEqual([original.hash, original.files]);
    expect(copy.source('ctl/drive.mjs')).toBe('// é');
    expect(await level(copy)).toBe(10);
    expect(copy.with({ 'ctl/drive.mjs': '' }).hash).not.toBe(original.hash);
  });

  test('is refused if it is damaged, or of another version', () => {
    const snapshot = projectOf(FILES).snapshot();
    const files = snapshot.files.with(0, { ...snapshot.files[0], content: btoa('WAIT 1 SEC;') });
    expect(() => Project.fromSnapshot({ ...snapshot, files })).toThrow(/damaged/);
    expect(() => Project.fromSnapshot({ ...snapshot, version: 2 })).toThrow(/version 2/);
  });
});

describe('a prepared program', () => {
  const project = projectOf(FILES);

  test('starts afresh on a used plant, and runs beside itself', async () => {
    const { program } = project.prepare({ text: `${FILL} PRINT <LEVEL>; FAIL <PUMP> TO OFF;` });
    const outcomes = [
      await runProgram(program),
      ...(await Promise.all([runProgram(program), runProgram(program), runProgram(program)])),
    ];
    expect(outcomes.map(({ log }) => log[0].text)).toEqual(['10', '10', '10', '10']);
  });

  test('has a shorter cycle when refined', () => {
    expect(prepareGoal(project, undefined, { refinement: 4 }).program.timebase.cycleMicroseconds).toBe(12_500);
  });

  test('may be a plant alone', () => {
    const { program } = project.preparePlant(project.plant('LAMP'));
    const simulation = program.start();
    simulation.step();
    expect(simulation.values().LIT).toBe(true);
  });

  test.each([
    ['statements', 'S 1 WAIT 50 MSEC; GO TO S 1;'],
    ['cycles', 'TURN ON <PUMP>; WAIT 9000 HRS;'],
  ])('is stopped by a signal in a long run of %s, and can go on', async (_, body) => {
    const execution = new Execution(prepareGoal(project, `USE (RIG); TIME LIMIT 10000 HRS; ${body}`).program);
    const { simulation } = execution;
    const times = [0];
    for (const turn of [0, 1]) {
      await expect(execution.runToEnd(AbortSignal.timeout(10))).rejects.toThrow(/timeout/);
      expect(simulation.time).toBeGreaterThan(times[turn]);
      times.push(simulation.time);
    }
    expect(simulation.outcome).toBeUndefined();
  });
});
