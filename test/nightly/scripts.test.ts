// Real runs of a project that has Vitest files beside its GOAL tests.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderOf } from '../support/project.ts';
import { latest, STAND, start } from './support.ts';

const { 'procedures/faults.test.goal': _, ...plain } = STAND;
const FILES = {
  ...plain,
  'vitest.config.ts': `import { fileURLToPath } from 'node:url';
    const setupFiles: string[] = ['lib/setup.ts'];
    export default {
      resolve: { alias: { '@': fileURLToPath(new URL('lib', import.meta.url)) } },
      test: { exclude: ['**/fill*'], setupFiles },
    };`,
  'lib/setup.ts': 'globalThis.FULL = 50;',
  'lib/stand.ts': "import { loadProject } from 'goal-harness'; export const stand = loadProject();",
  'test/other.test.ts': "import { test } from 'vitest'; test('is not about the plant', () => { throw new Error(); });",
  'test/fill (1).test.ts': `import { describe, expect, test } from 'vitest';
    import { stand } from '@/stand';
    describe('the fill', () => {
      test('ends full', async () => expect((await stand.run('procedures/fill.goal')).values.LEVEL).toBeCloseTo(FULL, 0));
    });`,
};

test('goal test and the night run them, and count them', { timeout: 240_000 }, async () => {
  const folder = folderOf(FILES);
  expect(await start(folder, 'test').ended).toEqual({
    status: 0,
    output: expect.stringMatching(/Tests +2 passed \(2\)/),
  });

  const helper = "import { test } from 'vitest'; import '../lib/stand.ts';\n";
  writeFileSync(
    join(folder, 'test/bad.test.ts'),
    `${helper}test.each([1, 2])('twin', (n) => { if (n > 1) throw new Error('Too many'); });\ntest.skip('later', () => {});`,
  );
  writeFileSync(join(folder, 'test/broken.test.ts'), `${helper}throw new Error('No such plant');`);
  expect((await start(folder, 'nightly').ended).status).toBe(1);
  const { tests, reasons, certified } = JSON.parse(latest(folder, 'readiness.json'));
  expect(tests.map(({ key, status, link }) => [key, status, link !== null])).toEqual([
    ['procedures/fill.test.goal#IT FILLS', 'passed', true],
    ['test/bad.test.ts#twin', 'passed', true],
    ['test/bad.test.ts#twin (2)', 'failed', true],
    ['test/bad.test.ts#later', 'skipped', false],
    ['test/broken.test.ts#broken.test.ts', 'missing', false],
    ['test/fill (1).test.ts#the fill > ends full', 'passed', true],
  ]);
  expect(reasons).toMatchObject([
    { code: 'runner-failed', message: 'test/broken.test.ts: No such plant' },
    { code: 'test-failed', message: 'Too many', at: { file: 'test/bad.test.ts', line: 2 } },
    { code: 'test-skipped' },
    { code: 'no-result' },
  ]);
  expect(Object.keys(certified.sources)).toEqual(expect.arrayContaining(['test/bad.test.ts', 'lib/stand.ts']));
});

test('goal test does not pass while a test is not run', { timeout: 240_000 }, async () => {
  const folder = folderOf({ ...plain, 'procedures/gauge.tests.goal': 'VERIFY <FILL> IS ON;' });
  expect(await start(folder, 'test').ended).toEqual({
    status: 1,
    output: expect.stringMatching(/1 passed[^]*test-misnamed/),
  });
});
