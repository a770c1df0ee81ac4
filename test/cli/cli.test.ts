import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { PACKAGE_FOLDER, packageVersion } from '../../harness/project/package.ts';
import { Project } from '../../harness/project/project.ts';
import { goal, goalJson } from '../support/cli.ts';
import { folderOf } from '../support/project.ts';

const RIG = {
  'models/rig.csv':
    'name,type,unit,states,role,description\nLEVEL,C,GAL,,,Tank level\nINLET,D,,OPEN/CLOSED,command,Inlet valve\n',
  'models/rig.model': 'DATABANK RIG;\n:SYS RIG;\n:CMOD (0.1); INTGRL(LEVEL, LFS(INLET, 1, 0));\n:SYSEND;\n',
};
const rig = (text, file = 'procedures/fill.goal') => folderOf({ ...RIG, [file]: text });
const FILL = ['run', 'procedures/fill.goal'];

describe('goal run --json', () => {
  test('has the fields that the manual lists', async () => {
    const folder = rig('PRINT TEXT(FILL STARTED);\nOPEN <INLET>;\nVERIFY <LEVEL> .GT. 20 GAL WITHIN 12.5 SEC;');
    expect(await goalJson(folder, ...FILL)).toEqual({
      status: 1,
      program: 'FILL',
      verdict: 'nogo',
      passed: false,
      whyNot: expect.any(String),
      time: 12.5,
      aftermath: null,
      accepted: [],
      reason: expect.stringContaining('<LEVEL> .GT. 20 GAL'),
      location: { file: 'procedures/fill.goal', line: 3 },
      log: [{ time: 0, text: 'FILL STARTED' }],
      values: { LEVEL: expect.closeTo(12.5), INLET: true, CDT: 0, ELAPSED: 12.5, HOLDING: false },
      wall: { load: expect.any(Number), run: expect.any(Number) },
      diagnostics: [],
    });
  });

  test('a go has no reason or location', async () => {
    expect(await goalJson(rig('WAIT 1 SEC;'), ...FILL)).toMatchObject({
      status: 0,
      passed: true,
      reason: null,
      location: null,
    });
  });

  test('a test that checks nothing does not pass, and says why', async () => {
    const run = await goalJson(rig('WAIT 1 SEC;', 'procedures/idle.test.goal'), 'run', 'procedures/idle.test.goal');
    expect(run).toMatchObject({ status: 1, verdict: 'go', passed: false, whyNot: expect.stringMatching(/check/) });
  });

  test('--program picks one, and an error in another of the file stops it', async () => {
    const programs = (body) =>
      `BEGIN PROGRAM (A); ${body} END PROGRAM;\nBEGIN PROGRAM (THE B); WAIT 2 SEC; END PROGRAM;`;
    expect(await goalJson(rig(programs('')), ...FILL, '--program', 'the b')).toMatchObject({
      program: 'THE B',
      time: 2,
    });
    expect(await goalJson(rig(programs('OPEN <X>;')), ...FILL, '--program', 'THE B')).toMatchObject({
      status: 2,
      verdict: 'invalid',
    });
  });

  test('--timeout stops a run in wall time, and keeps its log', async () => {
    const folder = rig('TIME LIMIT 9999 HRS;\nPRINT TEXT(BEGUN);\nS 1 WAIT 50 MSEC; GO TO S 1;');
    expect(await goalJson(folder, ...FILL, '--timeout', '0.05')).toMatchObject({
      status: 1,
      verdict: 'error',
      reason: expect.stringContaining('0.05 s of wall time'),
      location: { line: 3 },
      log: [{ text: 'BEGUN' }],
    });
  });
});

describe('the FILE of goal run', () => {
  test('is found from the current folder or from the project', async () => {
    const folder = rig('SCRUB;');
    for (const file of ['fill.goal', './procedures/fill.goal', join(folder, 'procedures/fill.goal')]) {
      const run = await goalJson(join(folder, 'procedures'), '--project', '..', 'run', file);
      expect(run.location.file).toBe('procedures/fill.goal');
    }
  });

  test('may be outside the sources', async () => {
    const folder = folderOf({
      ...RIG,
      'procedures/fill.goal': 'WAIT 3 SEC;',
      'replay.goal': 'PERFORM PROGRAM (FILL);',
    });
    expect(await goalJson(folder, 'run', 'replay.goal')).toMatchObject({ status: 0, time: 3 });
  });

  test.each(['procedures/fil.goal', 'models/rig.model', 'procedures', ''])('%j is refused', async (file) => {
    expect(await goalJson(rig(''), 'run', file)).toMatchObject({ status: 2, diagnostics: [{ code: 'no-such-file' }] });
  });
});

describe('goal run for people', () => {
  test('prints a timeline of the count, and the verdict', async () => {
    const folder = rig(`EXPECT SCRUB; FINALLY VERIFY <INLET> IS CLOSED;
PRINT TEXT(CALL TO STATIONS); START COUNTDOWN AT T-9:00;
WHEN <CDT> IS T-5:00, HOLD COUNTDOWN AND RESUME COUNTDOWN; WHEN <CDT> IS T-0:31, HOLD COUNTDOWN; WAIT 138 SEC; RESUME COUNTDOWN;
WHEN <CDT> IS T-0:06.6, PRINT TEXT(ENGINE START); FAIL <LEVEL> TO 3 GAL;
SCRUB TEXT(LOW LEVEL);`);
    const { stdout, status } = await goal(folder, ...FILL);
    expect(stdout.replace(/\(\S+ s of wall time\)/, '(wall)')).toMatchInlineSnapshot(`
      "   COUNT  ELAPSED
                 0:00    CALL TO STATIONS
      T-9:00     0:00    * count started
      T-0:31     8:29    * count held
      T-0:31    10:47    * count resumed after a hold of 2:18
      T-0:06.6  11:11.4  ENGINE START
      T-0:06.6  11:11.4  * failure: LEVEL stuck at 3 GAL
      T-0:06.6  11:11.4  * scrub: LOW LEVEL
      T-0:06.6  11:11.4  * count held

      SCRUB at T-0:06.6, after 11:11.4 (wall)
      FILL passed, as it expects this verdict: LOW LEVEL (procedures/fill.goal:5)
      "
    `);
    expect(status).toBe(0);
  });

  test('says what it left out', async () => {
    const { stdout } = await goal(
      rig('BEGIN PROGRAM (A); MAY FAIL <INLET>; END PROGRAM; BEGIN PROGRAM (B); END PROGRAM;'),
      ...FILL,
    );
    expect(stdout).toMatch(/1 more program, not run[^]*only its fault-free run/);
  });

  test('explains a failure', async () => {
    const { stdout } = await goal(rig('OPEN <INLET>;\nVERIFY <LEVEL> .GT. 20 GAL WITHIN 5 SEC;'), ...FILL);
    for (const part of ['procedures/fill.goal:2', '2 | VERIFY <LEVEL>', '5 GAL', 'FILL did not pass'])
      expect(stdout).toContain(part);
  });

  test("keeps control characters in users' text from the terminal", async () => {
    const { stdout } = await goal(rig('PRINT TEXT(A\x1b[2JB); SCRUB TEXT(\x1b[2J);'), ...FILL);
    expect(stdout).toContain('[2J');
    expect(stdout).not.toContain('\x1b');
  });
});

describe('goal check', () => {
  test('prints only the diagnostics as JSON', async () => {
    const { stdout, status } = await goal(rig('OPEN <INLTE>;'), 'check', '--json');
    const text = expect.any(String);
    const place = { file: 'procedures/fill.goal', line: 1, column: 6 };
    expect(JSON.parse(stdout)).toEqual({
      diagnostics: [{ severity: 'error', code: text, ...place, message: text, hint: text }],
    });
    expect(status).toBe(2);
  });

  test('does not count the note of further errors as one', async () => {
    expect((await goal(rig('OPEN <X>;\n'.repeat(150)), 'check')).stdout).toMatch(
      /50 more errors[^]*: more than 100 errors/,
    );
  });

  test('passes with a warning, unless it is strict', async () => {
    const folder = folderOf(RIG);
    const warned = folderOf({
      'a.model': 'DATABANK A;\n:SYS A;\n:INIT D B /OFF/;\n:DMOD;\nB(0.07, 1) = ON;\n:SYSEND;',
    });
    const runs = [
      await goal(folder, 'check', '--strict'),
      await goal(warned, 'check'),
      await goal(warned, 'check', '--strict'),
    ];
    expect(runs.map(({ status }) => status)).toEqual([0, 0, 1]);
    expect(runs[1].stdout).toContain('Checked 1 model file and 0 GOAL files: 0 errors, 1 warning.');
  });
});

describe('goal list', () => {
  const FILES = {
    ...RIG,
    'procedures/requirements.csv': 'id,text\nR-1,The tank fills\nR-2,It never spills\n',
    'procedures/a.test.goal': `BEGIN PROGRAM (FILLS); WHEN <INLET> IS OPEN, BEGIN SEQUENCE;
[R-1] VERIFY <LEVEL> .GT. 1 GAL; END SEQUENCE; END PROGRAM;
BEGIN PROGRAM (SURVIVES); MAY FAIL <INLET>; END PROGRAM;
BEGIN SUBROUTINE (HELPER); END SUBROUTINE;`,
  };

  test('variables, narrowed by words', async () => {
    const { variables } = await goalJson(folderOf(FILES), 'list', 'variables', 'valve');
    expect(variables).toMatchObject([
      { plant: 'RIG', name: 'INLET', type: 'D', initial: false, states: ['OPEN', 'CLOSED'] },
    ]);
    expect((await goal(folderOf(FILES), 'list', 'variables')).stdout).toMatchInlineSnapshot(`
      "PLANT  NAME   TYPE  UNIT         INITIAL  ROLE     DESCRIPTION
      RIG    INLET  D     OPEN/CLOSED  CLOSED   command  Inlet valve
      RIG    LEVEL  C     GAL          0                 Tank level

      2 variables.
      "
    `);
  });

  test('tests', async () => {
    expect((await goalJson(folderOf(FILES), 'list', 'tests')).tests).toEqual([
      { name: 'FILLS', campaign: false, location: { file: 'procedures/a.test.goal', line: 1 } },
      { name: 'SURVIVES', campaign: true, location: { file: 'procedures/a.test.goal', line: 3 } },
    ]);
  });

  test('requirements, with the statements that carry them', async () => {
    expect((await goalJson(folderOf(FILES), 'list', 'requirements')).requirements).toMatchObject([
      { id: 'R-1', statements: [{ file: 'procedures/a.test.goal', line: 2 }] },
      { id: 'R-2', statements: [] },
    ]);
  });

  test('does not pass off a list that errors may have cut', async () => {
    const folder = folderOf({ ...FILES, 'procedures/b.test.goal': 'BEGIN PROGRM (LOST);' });
    expect(await goal(folder, 'list', 'tests')).toMatchObject({
      status: 2,
      stdout: expect.stringContaining('errors may hide'),
    });
  });
});

describe('usage', () => {
  test.each([
    [[], /No command/],
    [['chek'], /Did you mean check/],
    [['run'], /missing required argument 'file'/],
    [[...FILL, '--timeout', 'soon'], /must be a number/],
    [[...FILL, '--refinement', '2.5'], /whole number from 2/],
    [['check', '--what'], /unknown option/],
    [['check', 'extra'], /too many arguments/],
    [['check', '--project', 'nowhere'], /nowhere is not a folder/],
    [['list', 'cats'], /variables, modes, tests, requirements/],
    [['list', 'variables', '--plant', 'pad'], /no plant pad/],
  ])('%j is an error with status 2', async (args, message) => {
    const folder = rig('');
    expect(await goal(folder, ...args)).toMatchObject({ status: 2, stdout: '', stderr: expect.stringMatching(/\S/) });
    const diagnostics = [{ code: 'usage', message: expect.stringMatching(message) }];
    expect(await goalJson(folder, ...args)).toMatchObject({ status: 2, verdict: 'invalid', diagnostics });
  });

  test('help and the version are not', async () => {
    expect(await goal('.', '--version')).toMatchObject({ status: 0, stdout: `${packageVersion()}\n` });
    for (const args of [
      ['help', 'run'],
      ['run', '--help'],
    ])
      expect(await goal('.', ...args)).toMatchObject({
        status: 0,
        stdout: expect.stringMatching(/--converge[^]*--project/),
      });
  });

  test('a fault of the harness is no pass, and shows no stack', async () => {
    vi.spyOn(Project.prototype, 'check').mockImplementationOnce(() => {
      throw new TypeError('planted');
    });
    const { status, stderr } = await goal(rig(''), 'check');
    expect([status, stderr.split('\n')[0]]).toEqual([2, 'error: The harness itself has failed: planted']);
    expect(stderr).not.toContain('.ts:');
  });
});

test('the process writes all of a long answer to a pipe, and exits with the status', { timeout: 60_000 }, () => {
  const folder = rig('DECLARE NUMBER (N);\nS 1 LET (N) = (N) + 1; PRINT (N); IF (N) .LT. 50000, GO TO S 1;\nSCRUB;');
  const command = ['dist/cli/main.js', '--project', folder, ...FILL, '--json'];
  const { status, stdout, stderr } = spawnSync(process.execPath, command, {
    cwd: PACKAGE_FOLDER,
    encoding: 'utf8',
    maxBuffer: 2 ** 24,
  });
  expect([status, stderr]).toEqual([1, '']);
  expect(JSON.parse(stdout).log).toHaveLength(50_000);
});
