// The tables of docs/diagnostics.md are made from the catalogue: `npx vitest run test/docs/diagnostics -u` brings them up to date.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CODE_FOLDER, PACKAGE_FOLDER } from '../../harness/project/package.ts';

const PAGE = join(PACKAGE_FOLDER, 'docs', 'diagnostics.md');
const CATALOGUE = join(CODE_FOLDER, 'core', 'diagnostics');
const TITLES = {
  project: 'The project and its files',
  syntax: 'Syntax and tables',
  models: 'Models',
  procedures: 'Procedures',
  run: 'During a run',
  stand: 'On a real stand',
  campaigns: 'Campaigns',
  links: 'Controllers',
  fmus: 'FMUs',
};

const names = new Set([...Object.keys(TITLES), ...readdirSync(CATALOGUE).map((file) => file.replace(/\.ts$/, ''))]);
const topics = await Promise.all(
  [...names].map(async (name) => ({
    title: TITLES[name] ?? name[0].toUpperCase() + name.slice(1),
    kinds: Object.values(await import(join(CATALOGUE, `${name}.ts`)))
      .filter(({ code }) => code)
      .sort((a, b) => (a.code < b.code ? -1 : 1)),
  })),
);

test('docs/diagnostics.md lists the catalogue', async () => {
  const [introduction] = /^[^]*?<!-- .* -->\n/.exec(readFileSync(PAGE, 'utf8'));
  const tables = topics.map(({ title, kinds }) => {
    const rows = kinds.map(
      ({ code, severity, about }) => `| \`${code}\` | ${severity} | ${about.replaceAll('|', '\\|')} |\n`,
    );
    return `\n## ${title}\n\n| Code | Is | Means |\n| --- | --- | --- |\n${rows.join('')}`;
  });
  await expect(introduction + tables.join('')).toMatchFileSnapshot(PAGE);
});

test('every diagnostic is defined in the catalogue, and exported from it', () => {
  const definitions = readdirSync(CODE_FOLDER, { recursive: true })
    .filter((file) => file.endsWith('.ts'))
    .flatMap((file) => readFileSync(join(CODE_FOLDER, file), 'utf8').match(/\bdefine(Error|Warning)[(<]/g) ?? []);
  expect(definitions).toHaveLength(topics.flatMap(({ kinds }) => kinds).length);
});
