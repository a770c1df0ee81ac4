// A new user's first hour, in empty folders outside the checkout. It needs the npm registry, or npm's cache of it.
import { copyFileSync, cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { PACKAGE_FOLDER } from '../../harness/project/package.ts';
import { partsOf, patternOf, saveBlock } from '../support/page.ts';
import { BUILT_GOAL, execute, shell } from '../support/process.ts';

const scratch = mkdtempSync(join(tmpdir(), 'goal-package-'));
const tool = (name) => `'${join(PACKAGE_FOLDER, 'node_modules', '.bin', name)}'`;
const read = (...path) => readFileSync(join(...path), 'utf8');
const manifest = JSON.parse(read(PACKAGE_FOLDER, 'package.json'));
const env = { npm_config_prefer_offline: 'true', npm_config_audit: 'false', npm_config_fund: 'false' };

function emptyFolder(name) {
  mkdirSync(join(scratch, name));
  return join(scratch, name);
}

let packed;
const tarball = () => join(scratch, packed.filename);

beforeAll(async () => {
  const { stdout } = await execute(PACKAGE_FOLDER, ['npm', 'pack', '--json', '--pack-destination', scratch]);
  [packed] = Object.values(JSON.parse(stdout));
});
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

test.concurrent('from a git URL, goal init gives a project whose tests pass', { timeout: 600_000 }, async () => {
  const repository = emptyFolder('repository');
  const files = await shell(PACKAGE_FOLDER, 'git ls-files -z --cached --others --exclude-standard');
  for (const file of files.split('\0').filter((file) => file && existsSync(join(PACKAGE_FOLDER, file))))
    cpSync(join(PACKAGE_FOLDER, file), join(repository, file));
  await shell(repository, 'git init -q && git add -A && git -c user.name=test -c user.email= commit -qm Test');

  const line = `npm i -D git+${pathToFileURL(repository)} && npx goal init && npm install && npm test`;
  expect(await shell(emptyFolder('from git'), line, { env })).toMatch(/Tests +2 passed/);
});

test.concurrent('from the tarball, the tutorial goes as its page shows', { timeout: 600_000 }, async () => {
  const folder = emptyFolder('tutorial');
  copyFileSync(tarball(), join(folder, packed.filename));
  let printed = '';
  for (const block of partsOf(read(PACKAGE_FOLDER, 'docs/tutorial.md'))) {
    saveBlock(folder, block);
    if (block.info === 'sh') printed += await shell(folder, `set -e\n${block.body}`, { env });
    for (const step of block.info === 'console' ? block.body.split(/^\$ /m).slice(1) : []) {
      const [, command, shown] = /(.*)\n([^]*)/.exec(step);
      expect((await execute(folder, ['sh', '-c', command])).output).toMatch(patternOf(shown));
    }
  }
  expect(printed).toMatch(/Tests +4 passed/);
  expect(JSON.parse(read(folder, 'reports/latest/readiness.json')).decision).toBe('GO');

  // The same installation serves a user of TypeScript.
  for (const [name, flags] of Object.entries({ consumer: '', config: '--skipLibCheck' })) {
    copyFileSync(join(import.meta.dirname, 'consumer', `${name}.ts`), join(folder, `${name}.mts`));
    await shell(folder, `${tool('tsc')} --noEmit --strict --module nodenext --target es2023 ${flags} ${name}.mts`);
  }
  const entries = Object.keys(manifest.exports).filter((entry) => !entry.endsWith('.json'));
  const imports = entries.map((entry) => `await import('goal-harness${entry.slice(1)}');`).join('');
  await shell(folder, `node --input-type=module -e "${imports}"`);
});

test('the tarball holds what users need, and nothing else', () => {
  const paths = packed.files.map(({ path }) => path);
  const needed =
    /^(dist\/.*\.(js|d\.ts)|models\/parts\/.*|docs\/examples\/.*|harness\/.*(?<!\.[jt]s)|.*\/nightly\.yml|LICENSE|README\.md|package\.json)$/;
  expect(paths.filter((path) => !needed.test(path))).toEqual([]);
  expect(paths).toEqual(
    expect.arrayContaining([
      'LICENSE',
      'models/parts/valve.model',
      manifest.bin.goal,
      'harness/apps/console/index.html',
      'harness/apps/console/styles/base.css',
      'harness/lsp/vscode/package.json',
      'harness/lsp/vscode/syntaxes/goal.tmLanguage.json',
    ]),
  );
});

test('goal init packs the same files as npm', async () => {
  const folder = emptyFolder('started');
  await shell(folder, `node '${BUILT_GOAL}' init`);
  const paths = (await shell(folder, `tar -tzf ${packed.filename}`)).trim().split('\n');
  expect(paths.sort()).toEqual(packed.files.map(({ path }) => `package/${path}`).sort());
});

test('publint and attw find nothing wrong', async () => {
  await shell(scratch, `${tool('publint')} --strict ${tarball()}`);
  await shell(scratch, `${tool('attw')} --profile esm-only --no-definitely-typed ${tarball()}`);
});

test('the lock file names no registry', () => {
  expect(read(PACKAGE_FOLDER, 'package-lock.json')).not.toContain('"resolved"');
});
