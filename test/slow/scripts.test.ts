// Real runs of a project that has Vitest files beside its GOAL tests.
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderOf } from '../support/project.ts';
import { latest, STAND, start } from '../nightly/support.ts';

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

const HELPER = "import { beforeAll, expect, test } from 'vitest'; import { stand } from '../lib/stand.ts';\n";
const SLOW = { timeout: 240_000 };

test('the night runs them, and counts them', SLOW, async () => {
  const folder = folderOf({
    ...FILES,
    'test/bad.test.ts': `${HELPER}test.each([1, 2])('twin', (n) => { if (n > 1) throw new Error('Too many'); });\ntest.skip('later', () => {});`,
    'test/broken.test.ts': `${HELPER}throw new Error('No such plant');`,
    'test/runs.test.ts': `${HELPER}const SPILL = 'ALWAYS <LEVEL> < 9 GAL; TURN ON <FILL>; WAIT 1 MIN;';
      test('unread', async () => expect((await stand.runText(SPILL)).values.FILL).toBe(true));
      test('stepped', () => { const run = stand.start('procedures/fill.goal'); run.fail('FILL', { to: true }); run.fail('GAUGE_A'); run.fail('GAUGE_B'); run.advance(60); });
      let early; beforeAll(async () => void (early = await stand.runText(SPILL)));
      test('read', () => expect(early).toMatchObject({ verdict: 'hazard' }));
      test('scrubbed', async () => expect((await stand.runText('SCRUB;')).time).toBe(0));
      test('hollow', async () => expect((await stand.runText('WHENEVER <FILL> IS ON, FAIL <GAUGE_A>;')).verdict).toBe('go'));
      test('warned', () => stand.runText('APPLY 1 GAL TO <GAUGE_A>;'));`,
  });
  symlinkSync(folderOf({ 'linked.test.goal': 'VERIFY <FILL> IS OFF;' }), join(folder, 'procedures/shared'), 'junction');
  expect((await start(folder, 'nightly').ended).status).toBe(1);
  const { tests, reasons, warnings, certified } = JSON.parse(latest(folder, 'readiness.json'));
  expect(tests.map(({ key, status, link }) => [key, status, link !== null])).toEqual([
    ['procedures/fill.test.goal#IT FILLS', 'passed', true],
    ['procedures/shared/linked.test.goal#LINKED', 'passed', true],
    ['test/bad.test.ts#twin', 'passed', true],
    ['test/bad.test.ts#twin (2)', 'failed', true],
    ['test/bad.test.ts#later', 'skipped', false],
    ['test/broken.test.ts#broken.test.ts', 'missing', false],
    ['test/fill (1).test.ts#the fill > ends full', 'passed', true],
    ['test/runs.test.ts#unread', 'failed', true],
    ['test/runs.test.ts#stepped', 'failed', true],
    ['test/runs.test.ts#read', 'passed', true],
    ['test/runs.test.ts#scrubbed', 'passed', true],
    ['test/runs.test.ts#hollow', 'failed', true],
    ['test/runs.test.ts#warned', 'passed', true],
  ]);
  const unread = {
    code: 'test-failed',
    message: expect.stringMatching(/a run ended hazard.*no test read its verdict/),
  };
  expect(reasons).toMatchObject([
    { code: 'runner-failed', message: 'test/broken.test.ts: No such plant' },
    { code: 'test-failed', message: 'Too many', at: { file: 'test/bad.test.ts', line: 2 } },
    { code: 'test-skipped' },
    { code: 'no-result' },
    unread,
    unread,
    { code: 'test-failed', message: expect.stringMatching(/never ran.*no test read `passed`/) },
  ]);
  expect(warnings).toMatchObject([
    { code: 'command-computed', at: { file: 'test/runs.test.ts', line: 9 }, tests: ['test/runs.test.ts#warned'] },
  ]);
  expect(Object.keys(certified.sources)).toEqual(
    expect.arrayContaining(['test/bad.test.ts', 'lib/stand.ts', 'lib/setup.ts']),
  );
});

test('goal test runs them, and fails on a forgotten `only` or `await`', SLOW, async () => {
  const folder = folderOf({
    ...FILES,
    'test/only.test.ts': `${HELPER}test.only('one', () => {}); test('two', () => {});`,
    'test/hasty.test.ts': `${HELPER}test('hasty', () => void stand.runText('ALWAYS <LEVEL> < 9 GAL; TURN ON <FILL>; WAIT 1 MIN;'));`,
  });
  const { status, output } = await start(folder, 'test').ended;
  expect([status, output]).toEqual([1, expect.stringMatching(/Test Files +2 failed \| 2 passed \(4\)/)]);
  for (const words of ['Unexpected .only', 'NOT TESTED: a run']) expect(output).toContain(words);
});

test('goal test does not pass while a test is not run', SLOW, async () => {
  const folder = folderOf({ ...plain, 'procedures/gauge.tests.goal': 'VERIFY <FILL> IS ON;' });
  expect(await start(folder, 'test').ended).toEqual({
    status: 1,
    output: expect.stringMatching(/1 passed[^]*test-misnamed/),
  });
});
