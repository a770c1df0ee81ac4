// Follows a page as its reader would. A block with a `title` is saved under that name, and each `$ npx goal` line of a
// `console` block is run. The page must show what they print: `npx vitest run test/docs/sessions -u` brings it up to date.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PACKAGE_FOLDER } from '../../harness/project/package.ts';
import { canBuild, tankFmu } from '../fmus/tank.ts';
import { goal } from '../support/cli.ts';
import { partsOf, patternOf, saveBlock, wordsOf } from '../support/page.ts';
import { folderOf } from '../support/project.ts';

/** `goal init` would spend seconds on packing the harness for a project that lacks it. */
const INSTALLED = { 'package.json': '{"devDependencies":{"goal-harness":"1"}}' };

async function replay(folder, session) {
  let shown = '';
  for (const [line, command] of session.matchAll(/^\$ npx goal (.*)\n/gm)) {
    const args = wordsOf(command);
    const { stdout, stderr } = await goal(folder, ...args);
    shown += line + (stdout + stderr).replace(/\(\S+ s of wall time\)/g, '(… s of wall time)');
  }
  expect(shown).not.toBe('');
  return patternOf(session).test(shown) ? session : shown;
}

test.each([
  'docs/tutorial.md',
  'docs/architecture.md',
  'docs/command-line.md',
  'docs/compare.md',
  'docs/data-links.md',
  'docs/files.md',
  ...(canBuild ? ['docs/fmus.md'] : []),
  'docs/fit.md',
  'docs/campaigns.md',
  'docs/cases.md',
  'docs/stand.md',
  'docs/failure-modes.md',
  'docs/passing.md',
  'docs/people.md',
  'docs/safety-review.md',
])('%s shows what its commands print', async (page) => {
  const path = join(PACKAGE_FOLDER, page);
  const folder = folderOf(
    page === 'docs/fmus.md' ? { 'Tank.fmu': tankFmu() } : page === 'docs/stand.md' ? INSTALLED : {},
  );
  let followed = '';
  for (const { text: part, info, body } of partsOf(readFileSync(path, 'utf8'))) {
    saveBlock(folder, { info, body });
    followed += info === 'console' ? `\`\`\`console\n${await replay(folder, body)}\`\`\`` : part;
  }
  await expect(followed).toMatchFileSnapshot(path);
});
