import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { folderOf } from '../support/project.ts';
import { TANK } from '../support/tank.ts';
import { plugin, vitestIn } from '../support/vitest.ts';

const TESTS = `BEGIN PROGRAM (FILLS "it" & =1+1); PERFORM PROGRAM (FILL); END PROGRAM;

BEGIN PROGRAM (STICKS);
  FAIL <VALVE> TO SHUT;
  PERFORM PROGRAM (FILL);
END PROGRAM;
BEGIN PROGRAM (WARNS); APPLY 1 TO <GAUGE>; VERIFY <FILL> IS OFF; END PROGRAM;
BEGIN PROGRAM (ENDLESS); TIME LIMIT 1000 HRS; EVERY 50 MSEC CONCURRENTLY VERIFY <FILL> IS OFF; WAIT 999 HRS; END PROGRAM;
BEGIN SUBROUTINE (NOT A TEST); END SUBROUTINE;
`;

const states = (run) => Object.fromEntries(run.map(({ name, state }) => [name, state]));

test('each program is a test, which Vitest can filter and Allure records', async () => {
  const folder = folderOf({
    ...TANK,
    'procedures/tank/fill.test.goal': Buffer.from(`\ufeff${TESTS}`, 'utf16le'),
    'procedures/none.test.goal': 'BEGIN SUBROUTINE (ONLY); END SUBROUTINE;',
    'elsewhere/stray.test.goal': 'VERIFY <FILL> IS ON;',
    'plain.test.ts': `import { test, expect } from 'vitest'; test('plain', () => expect(1).toBe(1));`,
    'reports/allure-results/00000000-0000-0000-0000-000000000000-result.json': '{"name": "LAST NIGHT"}',
    'reports/allure-results/notes.txt': 'mine',
  });
  const { vitest, runs, logs } = await vitestIn(folder, [plugin({ timeout: 1500, detail: 'full' })], {
    includeTaskLocation: true,
  });
  await vitest.start();
  const expected = {
    'FILLS "IT" & =1+1': 'passed',
    STICKS: 'failed',
    WARNS: 'passed',
    ENDLESS: 'failed',
    'none.test.goal': 'failed',
    STRAY: 'failed',
    plain: 'passed',
  };
  expect(states(runs[0])).toEqual(expected);
  const sticks = runs[0].find(({ name }) => name === 'STICKS');
  expect(sticks).toMatchObject({ line: 3, error: { name: 'AssertionError' }, meta: { goal: { verdict: 'nogo' } } });
  expect(sticks.error.frame).toContain('3 |   VERIFY <GAUGE> .GE. 50 GAL WITHIN 30 SEC;');
  expect(runs[0].find(({ name }) => name === 'ENDLESS').error.message).toMatch(/^STOPPED: .* 1500 ms/);
  expect(logs.join()).toContain('warning[command-computed]');

  const results = join(folder, 'reports/allure-results');
  const read = (name) => readFileSync(join(results, name), 'utf8');
  const written = readdirSync(results).flatMap((name) =>
    name.endsWith('-result.json') ? [JSON.parse(read(name))] : [],
  );
  expect(Object.fromEntries(written.map(({ name, status }) => [name, status]))).toEqual(expected);
  const result = written.find(({ name }) => name === 'STICKS');
  expect(result.labels).toContainEqual({ name: 'suite', value: 'tank' });
  expect(result.steps[1].steps[1]).toMatchObject({ status: 'failed', stop: result.steps[0].start + 30_000 });
  expect(read(result.attachments.find(({ name }) => name === 'Timeline').source)).toMatch(/^<svg /);
  const categories = JSON.parse(read('categories.json'));
  expect(categories.filter(({ messageRegex }) => result.statusDetails.message.match(messageRegex))).toMatchObject([
    { name: 'No-go' },
  ]);
  expect(read('notes.txt')).toBe('mine');

  await vitest.start([`${join(folder, 'procedures/tank/fill.test.goal')}:7`]);
  expect(runs[1].filter(({ state }) => state !== 'skipped').map(({ name }) => name)).toEqual(['WARNS']);
}, 120_000);

test('a project with no tests fails', async () => {
  const folder = folderOf(TANK);
  const { vitest } = await vitestIn(folder, [plugin({ allure: false })]);
  await expect(vitest.start()).rejects.toThrow('No test files found');
  expect(existsSync(join(folder, 'reports'))).toBe(false);
});

test('watch mode reruns the tests that an edit affects, on the new sources', async () => {
  const folder = folderOf({
    ...TANK,
    'models/other.model': 'DATABANK OTHER; :SYS O; :INIT D X /ON/; :SYSEND;',
    'procedures/tank.test.goal': 'USE (TANK); PERFORM PROGRAM (FILL);',
    'procedures/other.test.goal': 'USE (OTHER); VERIFY <X> IS ON;',
  });
  const { vitest, runs } = await vitestIn(folder, [plugin({ allure: false })], { watch: true });
  await vitest.start();
  expect(states(runs[0])).toEqual({ TANK: 'passed', OTHER: 'passed' });
  const after = async (file, text) => {
    const before = runs.length;
    if (text === undefined) rmSync(join(folder, file));
    else writeFileSync(join(folder, file), text);
    await vi.waitUntil(() => runs.length > before, { timeout: 60_000 });
    await vitest.waitForTestRunEnd();
    return states(runs.at(-1));
  };

  const model = TANK['models/tank.model'];
  expect(await after('models/tank.model', model.replace('2.0', '1.0'))).toEqual({ TANK: 'failed' });
  expect(await after('procedures/fill.goal', TANK['procedures/fill.goal'].replace('50', '20'))).toEqual({
    TANK: 'passed',
  });
  expect(await after('models/more.model', 'DATABANK OTHER; :SYS P; :BMOD; X = OFF; :SYSEND;')).toEqual({
    OTHER: 'failed',
  });
  expect(await after('models/more.model', undefined)).toEqual({ OTHER: 'passed' });
  expect(await after('procedures/fill.goal', undefined)).toEqual({ TANK: 'failed' });
}, 240_000);

test('watch mode reruns a TypeScript test that loads the project', async () => {
  const folder = folderOf({
    ...TANK,
    'api.test.ts': `import { loadProject } from 'goal-harness'; import { expect, test } from 'vitest';
      test('fills', async () => expect((await loadProject(import.meta.dirname).run('procedures/fill.goal')).verdict).toBe('go'));`,
  });
  const { vitest, runs } = await vitestIn(folder, [plugin({ allure: false })], { watch: true });
  await vitest.start();
  writeFileSync(join(folder, 'models/tank.model'), TANK['models/tank.model'].replace('2.0', '1.0'));
  await vi.waitUntil(() => runs.length > 1, { timeout: 60_000 });
  expect(runs.slice(0, 2).map(states)).toEqual([{ fills: 'passed' }, { fills: 'failed' }]);
}, 120_000);

test.each([
  { files: {}, config: {}, workers: 1 },
  { files: {}, config: { isolate: true }, workers: 2 },
  { files: { 'setup.js': '' }, config: { setupFiles: ['setup.js'] }, workers: 2 },
  { files: { 'plain.test.ts': `import { test } from 'vitest'; test('plain', () => {});` }, config: {}, workers: 3 },
])(
  'GOAL files share a worker unless the user has code or a wish of their own: %j',
  async ({ files, config, workers }) => {
    const tests = Object.fromEntries(
      ['a', 'b'].map((name) => [`procedures/${name}.test.goal`, 'VERIFY <FILL> IS OFF;']),
    );
    const folder = folderOf({ ...TANK, ...tests, ...files });
    const noting = {
      name: 'noting',
      transform: (code, id) =>
        /\.test\.(goal|ts)$/.test(id)
          ? `${code}\n(await import('node:fs')).writeFileSync(${JSON.stringify(join(folder, 'pid'))} + process.pid, '');`
          : null,
    };
    const { vitest, runs } = await vitestIn(folder, [plugin(), noting], {}, config);
    await vitest.start();
    expect(new Set(runs[0].map(({ state }) => state))).toEqual(new Set(['passed']));
    expect(readdirSync(folder).filter((name) => name.startsWith('pid'))).toHaveLength(workers);
  },
);
