import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { packageVersion } from '../../harness/project/package.ts';
import { readinessOf } from '../nightly/support.ts';
import { goal, goalJson } from '../support/cli.ts';
import { folderOf } from '../support/project.ts';

const read = (folder, path) => readFileSync(join(folder, path), 'utf8');
/** A project that has the harness needs no copy of it. */
const INSTALLED = { 'package.json': '{"devDependencies":{"goal-harness":"1"}}' };
const TESTS = 'procedures/preheat.test.goal';

test('the example is clean and passes, and without its redline the campaign finds the hazard', async () => {
  const folder = folderOf(INSTALLED);
  expect((await goal(folder, 'init')).status).toBe(0);
  expect(await goalJson(folder, 'check')).toMatchObject({ status: 0, diagnostics: [] });
  expect(await goalJson(folder, 'run', TESTS)).toMatchObject({ passed: true });
  expect(await goalJson(folder, 'campaign', TESTS)).toMatchObject({
    passed: true,
    plan: expect.toSatisfy(({ cells, decided }) => decided === cells),
    diagnostics: [],
  });

  writeFileSync(
    join(folder, 'procedures/preheat.goal'),
    read(folder, 'procedures/preheat.goal').replace(/WHENEVER.*/, ''),
  );
  const { findings } = await goalJson(folder, 'campaign', TESTS);
  expect(findings).toMatchObject([{ verdict: 'hazard', faults: [{ name: 'TC1' }] }]);
});

test("the example's night is GO, with every requirement met", async () => {
  const folder = folderOf(INSTALLED);
  const { created } = await goalJson(folder, 'init');
  const sources = created.filter((path) => /^(models|procedures)\//.test(path));
  expect(await readinessOf(Object.fromEntries(sources.map((path) => [path, read(folder, path)])))).toMatchObject({
    decision: 'GO',
    requirements: [
      { id: 'OVEN-1', status: 'met' },
      { id: 'OVEN-2', status: 'met' },
    ],
  });
});

test('with its safety contactor left on, the campaign finds a welded contactor in the aftermath', async () => {
  const folder = folderOf(INSTALLED);
  await goal(folder, 'init');
  writeFileSync(
    join(folder, 'procedures/preheat.goal'),
    read(folder, 'procedures/preheat.goal').replace('  TURN OFF <POWER>, <SAFETY>;', '  TURN OFF <POWER>;'),
  );
  expect((await goalJson(folder, 'campaign', TESTS)).findings).toMatchObject([
    {
      verdict: 'hazard',
      tags: ['OVEN-2'],
      reason: expect.stringContaining('after the procedure had ended go'),
      statements: ['FAIL <POWER> TO ON AT 0 SEC;'],
    },
  ]);
});

test('a folder that is new gets a package.json, and a copy of the harness', async () => {
  const folder = join(folderOf({}), 'My Stand');
  await goal('.', 'init', '--project', folder);
  const { name, scripts, devDependencies } = JSON.parse(read(folder, 'package.json'));
  expect([name, scripts]).toEqual(['my-stand', { test: 'goal test', nightly: 'goal nightly' }]);
  // The workflow is the repository's own, and may run no script that a new project lacks.
  expect(read(folder, '.github/workflows/nightly.yml').match(/npm run \S+/g)).toEqual(['npm run nightly']);
  expect(devDependencies['goal-harness']).toBe(`file:goal-harness-${packageVersion()}.tgz`);
  expect(existsSync(join(folder, `goal-harness-${packageVersion()}.tgz`))).toBe(true);
  expect(await goalJson(folder, 'init')).toMatchObject({ status: 0, created: [], added: [] });
});

test("nothing of the user's is overwritten, and no second plant is added", async () => {
  const files = {
    'package.json': '{"scripts":{"test":"jest","nightly":"x"},"dependencies":{"goal-harness":"1","vitest":"4"}}',
    '.gitignore': 'mine',
    '.github/workflows/nightly.yml': 'mine',
    'rig.model': 'DATABANK RIG; :SYS RIG; :SYSEND;',
  };
  const folder = folderOf(files);
  expect((await goal(folder, 'init')).stdout).toContain('npx goal test');
  for (const [path, text] of Object.entries(files)) expect(read(folder, path)).toBe(text);
  expect(existsSync(join(folder, 'models'))).toBe(false);
});

test("npm's placeholder is replaced, and the file keeps its order, indent and line ends", async () => {
  const layout = (scripts) => {
    const manifest = { version: '1.0.0', scripts, devDependencies: { vitest: '4', 'goal-harness': '1' }, name: 'x' };
    return `${JSON.stringify(manifest, null, '\t')}\n`.replaceAll('\n', '\r\n');
  };
  const folder = folderOf({ 'package.json': layout({ test: 'echo "Error: no test specified" && exit 1' }) });
  await goal(folder, 'init');
  expect(read(folder, 'package.json')).toBe(layout({ test: 'goal test', nightly: 'goal nightly' }));
});

test.each(['{', '[]', '{"scripts":3}'])('with the package.json %s, nothing is written', async (text) => {
  const folder = folderOf({ 'package.json': text });
  expect(await goal(folder, 'init')).toMatchObject({ status: 2, stderr: expect.stringContaining('package.json') });
  expect([read(folder, 'package.json'), existsSync(join(folder, 'models'))]).toEqual([text, false]);
});

test('a file where a folder belongs is named', async () => {
  const { status, stderr } = await goal(folderOf({ procedures: '' }), 'init');
  expect([status, stderr]).toEqual([2, expect.stringMatching(/Cannot use .*procedures/)]);
});
