// Starts a project from this clone, as the README does, and runs it elsewhere under Vitest 5. It needs Node 22, and the
// npm registry or npm's cache of it.
import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { BUILT_GOAL, execute, shell } from '../support/process.ts';
import { folderOf } from '../support/project.ts';

const env = { npm_config_prefer_offline: 'true', npm_config_audit: 'false', npm_config_fund: 'false' };

const OWN_FILES = {
  'vitest.config.mjs': `import { goal } from 'goal-harness/vitest'; export default { plugins: [goal()] };`,
  'cold.test.ts': `import { expect, test } from 'vitest';
    import { loadProject } from 'goal-harness';
    test('the oven starts cold', async () => {
      const result = await loadProject(import.meta.dirname).runText('VERIFY <TC1> .LT. 100 DEGF;');
      expect(result.passed).toBe(true);
    });`,
};

test('a new project installs elsewhere, and its tests and its night run', { timeout: 600_000 }, async () => {
  const [started, folder] = [join(folderOf({}), 'my-plant'), join(folderOf({}), 'checkout')];
  await shell('.', `node '${BUILT_GOAL}' init --project '${started}'`);
  renameSync(started, folder);
  const read = (path) => readFileSync(join(folder, path), 'utf8');
  await shell(folder, 'npm install --save-dev vitest@5', { env });
  expect(JSON.parse(read('node_modules/vitest/package.json')).version).toMatch(/^5\./);
  expect(read('package-lock.json')).not.toMatch(/"link": true|file:\.\.|file:\//);
  for (const [path, text] of Object.entries(OWN_FILES)) writeFileSync(join(folder, path), text);

  expect(await shell(folder, 'npx vitest run -t "PREHEATS|cold"')).toMatch(/Tests +2 passed/);

  const procedure = 'procedures/preheat.goal';
  writeFileSync(join(folder, procedure), read(procedure).replace(/WHENEVER.*/, ''));
  expect((await execute(folder, ['npm', 'run', 'nightly', '--', '--runs', '60'])).status).toBe(1);
  const { reasons, tests } = JSON.parse(read('reports/latest/readiness.json'));
  expect(reasons.map(({ code }) => code)).not.toContain('runner-failed');
  expect(tests.map(({ status }) => status).sort()).toEqual(['failed', 'passed', 'passed']);
  expect(tests.map(({ link }) => link)).toEqual(Array(3).fill(expect.stringMatching(/^allure\/index.html#\w+$/)));
});
