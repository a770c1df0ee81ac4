import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PACKAGE_FOLDER } from '../../harness/project/package.ts';
import { goal } from '../support/cli.ts';
import { wordsOf } from '../support/page.ts';
import { folderOf } from '../support/project.ts';
import { plugin, vitestIn } from '../support/vitest.ts';

const pages = ['api', 'testing']
  .map((name) => readFileSync(join(PACKAGE_FOLDER, `docs/${name}.md`), 'utf8'))
  .join('\n');
const files = Object.fromEntries(
  Array.from(pages.matchAll(/^```\w+ title="(.*)"\n([^]*?)^```$/gm), ([, name, text]) => [name, text]),
);

test('the examples of the API pass, and the failure that is shown is the real one', async () => {
  const config = `import { expect, test } from 'vitest'; import config from './vitest.config.ts';
    test('config', () => expect(config.plugins[0].name).toBe('goal-harness'));`;
  const { vitest, runs } = await vitestIn(folderOf({ ...files, 'config.test.ts': config }), [plugin()]);
  await vitest.start();
  const failed = runs[0].filter(({ state }) => state !== 'passed');
  expect(failed.map(({ name, error }) => (name === 'THE VALVE STICKS' ? name : error))).toEqual(['THE VALVE STICKS']);
  expect(runs[0]).toHaveLength(8);
  const [{ error }] = failed;
  expect(/^AssertionError: [^`]*/m.exec(pages)[0]).toBe(`${error.name}: ${error.message}\n${error.frame}\n`);
}, 120_000);

test('the commands for plots and traces write their files', async () => {
  const folder = folderOf(files);
  for (const [, command] of pages.matchAll(/^npx goal (.*)/gm)) await goal(folder, ...wordsOf(command));
  for (const file of ['fill.csv', 'fill.vcd', 'why.svg', 'count.svg'])
    expect(statSync(join(folder, file)).size).toBeGreaterThan(500);
});
