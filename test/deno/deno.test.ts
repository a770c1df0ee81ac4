import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PACKAGE_FOLDER } from '../../harness/project/package.ts';
import { canBuild, tankFiles } from '../fmus/tank.ts';
import { projectWith, program } from '../limits/inputs.ts';
import { times } from '../support/text.ts';
import { goal, goalJson } from '../support/cli.ts';
import { partsOf, saveBlock } from '../support/page.ts';
import { BUILT_GOAL, execute, shell } from '../support/process.ts';
import { folderOf } from '../support/project.ts';

const BIN = join(PACKAGE_FOLDER, 'node_modules', '.bin');
const options = { env: { PATH: `${BIN}:${process.env.PATH}`, DENO_NO_UPDATE_CHECK: '1' } };
const deno = (folder, ...args) => execute(folder, ['deno', ...args], options);
const TESTS = 'procedures/preheat.test.goal';
const page = partsOf(readFileSync(join(PACKAGE_FOLDER, 'docs/deno.md'), 'utf8'));

/** The project of `goal init`, with this checkout installed in it. */
async function oven({ redline }) {
  const folder = folderOf({});
  await goal(folder, 'init');
  mkdirSync(join(folder, 'node_modules'));
  symlinkSync(PACKAGE_FOLDER, join(folder, 'node_modules/goal-harness'));
  for (const block of page) saveBlock(folder, block);
  const procedure = join(folder, 'procedures/preheat.goal');
  if (!redline) writeFileSync(procedure, readFileSync(procedure, 'utf8').replace(/WHENEVER.*/, ''));
  return folder;
}

/** The same data, with each number to 1e-9 of its size. */
function nearly(data) {
  if (typeof data === 'number') return expect.closeTo(data, 9 - Math.log10(Math.max(1, Math.abs(data))));
  if (typeof data !== 'object' || data === null) return data;
  if (Array.isArray(data)) return data.map(nearly);
  return Object.fromEntries(
    Object.entries(data).map(([key, value]) => [key, key === 'wall' ? expect.anything() : nearly(value)]),
  );
}

test('the library gives the values that it gives on Node', async () => {
  const script = join(import.meta.dirname, 'library.mjs');
  const [onNode, onDeno] = await Promise.all([
    shell(PACKAGE_FOLDER, `node '${script}'`),
    shell(PACKAGE_FOLDER, `deno run --quiet --no-lock -A '${script}'`, options),
  ]);
  expect(JSON.parse(onNode).map(({ verdict }) => verdict)).toEqual(['go', 'hazard', 'go']);
  expect(JSON.parse(onDeno)).toEqual(nearly(JSON.parse(onNode)));
});

test.each([
  [0, 'check'],
  [0, 'run', TESTS],
  [2, 'run', 'missing.goal'],
  [1, 'campaign', TESTS, '--seed', '7', '--workers', '2'],
])('goal ends with %i, and prints what it does on Node: %s', async (expected, ...args) => {
  const folder = await oven({ redline: false });
  const { status, stdout } = await deno(folder, 'run', '-A', BUILT_GOAL, ...args, '--json');
  expect(status).toBe(expected);
  expect({ status, ...JSON.parse(stdout) }).toEqual(nearly(await goalJson(folder, ...args)));
});

test('goal nightly finds the hazard, and writes its pages', async () => {
  const folder = await oven({ redline: false });
  const { status, stdout, output } = await deno(
    folder,
    'run',
    '-A',
    BUILT_GOAL,
    'nightly',
    '--seed',
    '7',
    '--runs',
    '200',
    '--json',
  );
  expect(status, output).toBe(1);
  const { decision, reasons } = JSON.parse(stdout);
  expect([decision, reasons]).toMatchObject(['NO-GO', [{ code: 'finding', at: { file: TESTS, line: 15 } }]]);
  expect(readFileSync(join(folder, 'reports/latest/index.html'), 'utf8')).toContain('NO ONE FAILURE OVERHEATS IT');
});

test('the commands of docs/deno.md pass', async () => {
  const folder = await oven({ redline: true });
  const script = page.flatMap(({ info, body }) => (info === 'sh' ? body : [])).join('');
  const output = await shell(folder, `set -e\n${script}`, options);
  expect(output).toMatch(
    /0 errors[^]*Tests +2 passed[^]*2 passed \| 0 failed[^]*1 passed \| 0 failed \| 1 filtered out/,
  );
});

test('under Deno.test a finding fails, at its GOAL line, and so do a project with no test and a misnamed test', async () => {
  const folder = await oven({ redline: false });
  writeFileSync(join(folder, 'procedures/slip.tests.goal'), 'VERIFY <ELAPSED> > 1 SEC;');
  mkdirSync(join(folder, 'empty'));
  saveBlock(
    join(folder, 'empty'),
    page.find(({ info }) => info.includes('goal.test.js')),
  );
  const { status, output } = await deno(folder, 'test', '-A', '--no-check');
  expect(status).toBe(1);
  expect(output).toMatch(/FAIL <TC1>[^]*preheat\.test\.goal:15/);
  expect(output).toContain('NOT TESTED');
  expect(output).toContain('test-misnamed');
  expect(output).toContain('1 passed | 3 failed');
});

test('a project that does not fit in the heap is refused', async () => {
  const folder = folderOf(projectWith(program(times(200_000, () => 'VERIFY <A> IS BETWEEN 0 AND 2;'))));
  const env = { ...options.env, DENO_V8_FLAGS: '--max-old-space-size=100' };
  const { status, output } = await execute(folder, ['deno', 'run', '-A', BUILT_GOAL, 'check'], { env });
  expect([status, output]).toEqual([2, expect.stringMatching(/t\.goal:\d+: .* 100 MB of memory/)]);
});

test.skipIf(!canBuild)('an FMU runs', async () => {
  const folder = folderOf({ ...tankFiles(), 'fill.goal': 'TURN ON <PUMP>; WAIT UNTIL <FULL> IS ON;' });
  const { stdout } = await deno(folder, 'run', '--no-lock', '-A', BUILT_GOAL, 'run', 'fill.goal', '--json');
  expect(JSON.parse(stdout)).toMatchObject({ verdict: 'go', time: 20.05 });
});
