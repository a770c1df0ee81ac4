import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { loadProject } from '../../harness/project/load.ts';
import { checkProject } from '../../harness/project/not-run.ts';
import { PACKAGE_FOLDER } from '../../harness/project/package.ts';
import { vitestFilesOf } from '../../harness/project/script-tests.ts';
import { goal } from '../support/cli.ts';
import { briefly, folderOf } from '../support/project.ts';

const MODEL = 'DATABANK RIG; :SYS RIG; :INIT D VALVE /OFF/; :SYSEND;';
const BASE = {
  'models/rig.model': MODEL,
  'procedures/shut.goal': 'BEGIN PROGRAM (SHUT); TURN OFF <VALVE>; END PROGRAM;',
  'procedures/shut.test.goal': 'BEGIN PROGRAM (IT SHUTS); PERFORM PROGRAM (SHUT); VERIFY <VALVE> IS OFF; END PROGRAM;',
};
const program = (header = '') =>
  `BEGIN PROGRAM (OTHER);\n${header} ALWAYS <VALVE> IS OFF; PERFORM PROGRAM (SHUT); END PROGRAM;`;
const PERFORMER = { 'procedures/other.test.goal': 'BEGIN PROGRAM (IT RUNS); PERFORM PROGRAM (OTHER); END PROGRAM;' };
const SCRIPT =
  "import { test } from 'vitest'; import { loadProject } from 'goal-harness'; test('a', () => loadProject());";

const projectWith = (files) => loadProject(folderOf({ ...BASE, ...files }));
const problemsOf = (files) => briefly(checkProject(projectWith(files)));

test.each([
  ...['a.tests.goal', 'a_test.goal', 'a-TEST.goal', 'a test.goal', 'aTest.goal', 'test.goal', 'test_a.goal'],
  ...['a.spec.goal', 'a.tset.goal', 'a.test (1).goal', 'a.test copy.goal', 'a.test.old.goal', 'a.test.goal.goal'],
  ...['a.test.goal.txt', 'a.test.gaol', 'a.goal.test', 'a.test.goal ', 'tests/a.goal'],
])('%j is a slip, among the sources or outside them', (name) => {
  for (const path of [`procedures/${name}`, `more/${name}`])
    expect(problemsOf({ [path]: program() })).toEqual([`error test-misnamed ${path}:1`]);
});

test.each([
  ['.old/a.test.goal', 'test-passed-over'],
  ['procedures/.old/a.test.goal', 'test-passed-over'],
  ['procedures/.a.test.goal', 'test-passed-over'],
  ['reports/kept/a.test.goal', 'test-passed-over'],
  ['checks/a.test.goal', 'test-among-models', { 'checks/stub.model': MODEL }],
  ['checks/deep/a.test.goal', 'test-among-models', { 'checks/models/notes.txt': '' }],
])('%s is passed over', (path, code, more = {}) => {
  expect(problemsOf({ [path]: program(), ...more })).toEqual([`error ${code} ${path}:1`]);
});

test.each([
  ['procedures/a.goal', program('EXPECT GO;')],
  ['procedures/a.goal', program('MAY FAIL <VALVE> TO OFF;').replace('ALWAYS <', 'ALWAYS ACTUAL <')],
  ['checks/a.goal', program('EXPECT SCRUB;')],
  [
    'procedures/a.test.goal',
    `BEGIN PROGRAM (A); VERIFY <VALVE> IS OFF; END PROGRAM; ${program('EXPECT GO;').replaceAll(/(?<=BEGIN |END )PROGRAM/g, 'SUBROUTINE')}`,
  ],
])('a program with the header of a test is not run: %s %#', (path, text) => {
  expect(problemsOf({ [path]: text })).toContain(`error program-not-run ${path}:2`);
});

test.each([
  ['a test in capitals', { 'procedures/A.TEST.GOAL': program() }],
  ['a test outside the sources', { 'replays/a.test.goal': program('EXPECT GO;') }],
  ['a procedure that no test performs', { 'procedures/latest.goal': program() }],
  ['a procedure of a test stand', { 'procedures/test_stand_safing.goal': program() }],
  ['a procedure called a test, which a test performs', { 'procedures/leak_test.goal': program(), ...PERFORMER }],
  ['a program with EXPECT that a test performs', { 'procedures/a.goal': program('EXPECT GO;'), ...PERFORMER }],
  [
    'a project of its own',
    { 'example/models/rig.model': MODEL, 'example/procedures/a.test.goal': 'EXPECT GO; VERIFY <VALVE> IS OFF;' },
  ],
  [
    "editors' and packages' files",
    Object.fromEntries(
      [
        'procedures/._a.test.goal',
        'procedures/~$a.test.goal',
        'procedures/a.test.goal~',
        'node_modules/a/a.test.goal',
        '.git/a.test.goal',
      ].map((path) => [path, program()]),
    ),
  ],
])('%s is no error', (_, files) => expect(problemsOf(files)).toEqual([]));

test.each([
  [
    'only its replay performs',
    program('MAY FAIL <VALVE> TO OFF;'),
    'BEGIN PROGRAM (OTHER WITH VALVE FAILED); PERFORM PROGRAM (OTHER); END PROGRAM;',
    2,
  ],
  [
    'takes its failures from a subroutine',
    `${program('PERFORM PROGRAM (FAILURES);')} BEGIN SUBROUTINE (FAILURES); MAY FAIL <VALVE> TO OFF; END SUBROUTINE;`,
    'VERIFY <VALVE> IS OFF;',
    1,
  ],
])('a campaign outside the test files that %s is not run', (_, campaign, test, line) => {
  expect(problemsOf({ 'procedures/a.goal': campaign, 'procedures/b.test.goal': test })).toContain(
    `error program-not-run procedures/a.goal:${line}`,
  );
});

test.each([
  ['EXPECT SCRUB;', '', true],
  ['EXPECT SCRUB;', 'EXPECT GO OR SCRUB;', true],
  ['EXPECT SCRUB TEXT(Stuck);', 'EXPECT SCRUB;', true],
  ['EXPECT SCRUB TEXT(Stuck);', 'EXPECT SCRUB TEXT(stuck open);', false],
  ['EXPECT SCRUB OR NOGO;', 'EXPECT NOGO;', false],
  ['EXPECT GO OR SCRUB;', '', false],
])('%s in a program that a test with %j performs is never judged: %s', (own, expectation, isError) => {
  const files = {
    'procedures/a.goal': program(own),
    'procedures/b.test.goal': `${expectation} PERFORM PROGRAM (OTHER);`,
  };
  expect(problemsOf(files)).toEqual(isError ? ['error expect-not-judged procedures/a.goal:2'] : []);
});

test.each([
  ['ALWAYS <VALVE> IS OFF; PERFORM PROGRAM (SHUT);', {}, true],
  ['MEANWHILE FAIL <VALVE> TO ON; VERIFY <VALVE> IS ON;', {}, true],
  ['VERIFY <VALVE> IS OFF;', {}, false],
  [
    'VERIFY <VALVE> IS OFF; PERFORM PROGRAM (SHUT);',
    { 'a.test.ts': `${SCRIPT} run('PERFORM PROGRAM (Spare);');` },
    false,
  ],
])(
  'a subroutine of a test file that no test performs, with %s, is a test that is not run: %#',
  (body, more, isError) => {
    const text = `BEGIN PROGRAM (A); VERIFY <VALVE> IS OFF; END PROGRAM;\nBEGIN SUBROUTINE (SPARE); ${body} END SUBROUTINE;`;
    expect(problemsOf({ 'procedures/a.test.goal': text, ...more })).toEqual(
      isError ? ['error subroutine-not-run procedures/a.test.goal:2'] : [],
    );
  },
);

test.each(['requirements.csv', 'procedures/safety-requirements.csv'])(
  '%s adds to the list, and is not read',
  (path) => {
    const list = 'id,text\nR,It shuts.';
    const beside = (text) => problemsOf({ 'procedures/requirements.csv': list, [path]: text });
    expect([beside(`${list}\nS,It opens.`), beside(list)]).toEqual([[`error requirements-not-read ${path}:1`], []]);
  },
);

test('a link is followed to the tests behind it', () => {
  const folder = folderOf(BASE);
  symlinkSync(folderOf({ 'a.tests.goal': program() }), join(folder, 'shared'), 'junction');
  symlinkSync(folder, join(folder, 'loop'), 'junction');
  expect(briefly(checkProject(loadProject(folder)))).toEqual(['error test-misnamed shared/a.tests.goal:1']);
});

test.each(['requirements.csv', 'docs/Requirements.xlsx', 'procedures/requirement.csv'])('%s is no list', (path) => {
  expect(problemsOf({ [path]: 'id,text\nR,It shuts.' })).toEqual([`error requirements-not-read ${path}:1`]);
  expect(problemsOf({ [path]: '', 'procedures/requirements.csv': 'id,text\nR,It shuts.' })).toEqual([]);
});

test('goal check says it first, with the cure', async () => {
  const { status, stdout } = await goal(
    folderOf({ ...BASE, 'models/a.model': '?', 'procedures/z.tests.goal': program() }),
    'check',
  );
  expect([status, stdout]).toEqual([
    2,
    expect.stringMatching(/^error\[test-misnamed\][^]*Rename the file to z\.test\.goal/),
  ]);
});

describe('a Vitest file', () => {
  const using = (specifier) => SCRIPT.replace('goal-harness', specifier);
  const HELPER = "export * from 'goal-harness';";
  const CONFIG = "export default { test: { setupFiles: [resolve(__dirname, 'lib', 'setup.ts')] } };";
  const filesOf = (files) => vitestFilesOf(projectWith(files)).map(({ path }) => path);

  test.each([
    ['it imports the package', { 'a.test.ts': SCRIPT }],
    ['it imports an entry point', { 'procedures/a.spec.mjs': using('goal-harness/chai') }],
    ['it imports it late, and uses globals', { 'a.test.js': "test('a', async () => await import(`goal-harness`));" }],
    [
      'a helper does',
      { 'test/a.test.ts': using('./rig.js'), 'test/rig.ts': "export * from '../lib';", 'lib/index.ts': HELPER },
    ],
    ['an alias may lead to it', { 'a.test.ts': using('@/rig'), 'src/rig.ts': HELPER }],
    [
      'an installed helper depends on it',
      { 'a.test.ts': using('rig'), 'node_modules/rig/package.json': '{"dependencies":{"goal-harness":"1"}}' },
    ],
    [
      'a setup file imports it',
      { 'a.test.ts': "test('a', () => rig.check());", 'lib/setup.ts': HELPER, 'vitest.config.ts': CONFIG },
    ],
    ['it has another name', { 'checks/a.tests.ts': SCRIPT }],
    ['it has a model beside it', { 'test/a.test.ts': SCRIPT, 'test/stub.model': MODEL }],
    ['a helper declares its tests', { 'a.test.ts': "import './suite.ts';", 'suite.ts': SCRIPT }],
  ])('is a test of the project if %s', (_, files) => expect(filesOf(files)).toEqual(Object.keys(files).slice(0, 1)));

  test.each([
    ['it does not import the package', { 'a.test.ts': using('node:fs'), 'rig.ts': HELPER }],
    ['it only quotes an import', { 'a.test.ts': `// from 'goal-harness'\nconst text = \`${SCRIPT}\`;` }],
    [
      'only the configuration imports it',
      { 'a.test.ts': using('lodash'), 'vitest.config.ts': "import 'goal-harness/vitest';" },
    ],
    [
      'a setup file only adds the chai plugin',
      { 'a.test.ts': using('node:fs'), 'lib/setup.ts': "import 'goal-harness/chai';", 'vitest.config.ts': CONFIG },
    ],
    [
      'it is in a project of its own',
      { 'b/a.test.ts': SCRIPT, 'b/rig.model': MODEL, 'b/a.test.goal': 'VERIFY <VALVE> IS OFF;' },
    ],
    [
      'it registers the GOAL tests with Deno',
      { 'goal.test.js': "import { registerGoalTests } from 'goal-harness/deno';" },
    ],
  ])('is none if %s', (_, files) => expect([filesOf(files), problemsOf(files)]).toEqual([[], []]));

  test('that cannot be run is reported', () => {
    const files = { '.old/a.test.ts': SCRIPT, 'b.test.ts': SCRIPT.replace('vitest', 'node:test') };
    expect(problemsOf(files)).toEqual(['error test-passed-over .old/a.test.ts:1', 'error other-runner b.test.ts:1']);
    const elsewhere = { 'b.test.ts': `// @goal-run-elsewhere\n${files['b.test.ts']}` };
    expect(problemsOf(elsewhere)).toEqual(['warning run-elsewhere b.test.ts:1']);
  });

  test("of the harness's own is no test of the countdown", () => {
    expect(vitestFilesOf(loadProject(PACKAGE_FOLDER)).map(({ path }) => path)).toEqual([]);
  });
});
