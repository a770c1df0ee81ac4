import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { COMMANDS } from '../../harness/apps/cli/commands.ts';
import { PACKAGE_FOLDER } from '../../harness/project/package.ts';
import { goal } from '../support/cli.ts';
import { partsOf, wordsOf } from '../support/page.ts';

const read = (path) => readFileSync(join(PACKAGE_FOLDER, path), 'utf8');
const docs = readdirSync(join(PACKAGE_FOLDER, 'docs'))
  .filter((name) => name.endsWith('.md'))
  .map((name) => `docs/${name}`);
const pages = ['README.md', ...docs];

const proseOf = (page) => read(page).replace(/^```[^]*?^```$/gm, '');
const linksOf = (page) => Array.from(proseOf(page).matchAll(/\]\((?!https?:)([^)\s]+)\)/g), ([, link]) => link);

/** As GitHub makes them. */
const anchorsOf = (page) =>
  Array.from(proseOf(page).matchAll(/^#+ (.*)/gm), ([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

/** A Vitest command may name a test file without its ending. */
const isTestFilter = (path) => existsSync(join(PACKAGE_FOLDER, `${path}.test.ts`));

/** The arguments of each `goal` command in a page's `sh` blocks. */
const commandsOf = (page) =>
  partsOf(read(page))
    .filter(({ info }) => info === 'sh')
    .flatMap(({ body }) => Array.from(body.matchAll(/^(?:npx )?goal ([^#\n]*)/gm), ([, command]) => wordsOf(command)));

test.each(pages)('the links of %s lead to files and headings', (page) => {
  const broken = linksOf(page).filter((link) => {
    const [path, anchor] = link.split('#');
    const target = path ? join(dirname(page), path) : page;
    return !existsSync(join(PACKAGE_FOLDER, target)) || (anchor && !anchorsOf(target).includes(anchor));
  });
  expect(broken).toEqual([]);
});

// Only these folders are ours alone: `models/` and `procedures/` are also those of the reader's project.
test('the source paths that the pages name exist', () => {
  const paths = pages.flatMap((page) => read(page).match(/(?<![\w/-])(?:harness|test)\/[\w./-]*[\w/]/g) ?? []);
  expect(paths).toContain('harness/plant/plant.ts');
  expect(paths.filter((path) => !existsSync(join(PACKAGE_FOLDER, path)) && !isTestFilter(path))).toEqual([]);
});

test('the README leads to the index, and the index to every other page', () => {
  const index = 'docs/README.md';
  expect(linksOf('README.md')).toContain(index);
  const listed = linksOf(index).map((link) => `docs/${link}`);
  expect(docs.filter((page) => !listed.includes(page))).toEqual([index]);
});

test('the page about the command line lists every command, with a link', () => {
  const listed = Array.from(read('docs/command-line.md').matchAll(/^\| \[`goal (\w+)/gm), ([, name]) => name);
  expect(listed.sort()).toEqual(COMMANDS.map(([name]) => name).sort());
});

// Some of them need a server or never end, so this only asks for their help.
test('the commands in the examples have the options that they are given', async () => {
  const commands = pages.flatMap(commandsOf);
  expect(commands.length).toBeGreaterThan(10);
  for (const [name, ...words] of commands) {
    const { stdout } = await goal(PACKAGE_FOLDER, name, '--help');
    expect(stdout).toContain(`Usage: goal ${name}`);
    for (const option of words.filter((word) => word.startsWith('--'))) expect(stdout.split(/\s/)).toContain(option);
  }
}, 180_000);

const onShippedPlants = ['docs/pad.md', 'docs/history.md', 'docs/controllers.md']
  .flatMap(commandsOf)
  .filter(([name]) => name !== 'campaign');

test.each(onShippedPlants)('goal %s %s passes', { timeout: 60_000 }, async (...words) => {
  expect(await goal(PACKAGE_FOLDER, ...words, '--no-cache')).toMatchObject({ status: 0, stderr: '' });
});
