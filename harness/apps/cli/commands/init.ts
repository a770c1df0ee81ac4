// `goal init` adds an example, npm scripts and a nightly workflow to a folder, and keeps any that it has.
import type { Command } from 'commander';
import { existsSync, lstatSync, mkdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { findSources } from '../../../project/find.ts';
import { PACKAGE_FOLDER } from '../../../project/package.ts';
import { kindOf } from '../../../project/source-file.ts';
import { UsageError } from '../../../core/usage-error.ts';
import { EXIT, type Context } from '../context.ts';
import { editManifest, MANIFEST, type ManifestEdit } from '../manifest.ts';
import { writeWhole } from '../output-file.ts';
import { packHarness } from '../pack.ts';

/** The starter's files end in `.txt`, so that they are not sources of any project and npm packs them all. */
const STARTER = join(PACKAGE_FOLDER, 'harness', 'apps', 'cli', 'starter');

const EXAMPLE = [
  'models/oven.csv',
  'models/oven.model',
  'procedures/preheat.goal',
  'procedures/preheat.test.goal',
  'procedures/requirements.csv',
];
/** A new project gets the same workflow that the harness's own repository runs. */
const WORKFLOW = '.github/workflows/nightly.yml';

const templateOf = (path: string) =>
  path === WORKFLOW ? join(PACKAGE_FOLDER, path) : join(STARTER, `${path.replace(/^\./, '')}.txt`);

interface Changes {
  readonly created: string[];
  readonly kept: string[];
  readonly example: boolean;
  readonly manifest: ManifestEdit;
}

export function define(command: Command, context: Context): void {
  command.action(async () => {
    const root = context.resolve(context.options.project ?? '.');
    const { manifest, ...changes } = await initialize(root).catch((error: unknown) => explain(error, root));
    context.status = EXIT.passed;
    if (context.options.json) return context.printJson({ ...changes, added: manifest.added });

    const { green, dim } = context.colors;
    const lines = [
      ...changes.created.map((path) => `${green('created')}  ${path}`),
      ...manifest.added.map((key) => `${green('added')}    ${key} to ${MANIFEST}`),
      ...changes.kept.map((path) => `${dim('kept')}     ${path}`),
    ];
    const test = manifest.runsTests ? 'npm test' : 'npx goal test';
    context.print(
      lines.join('\n'),
      !changes.example && 'The project has sources of its own, so no example was added.',
      manifest.tarball && `Commit ${manifest.tarball} with the project, so that it installs on any machine.`,
      `Next: \`npm install\`, then \`${test}\`. \`npx goal nightly\` writes the readiness report.`,
    );
  });
}

async function initialize(root: string): Promise<Changes> {
  const manifest = editManifest(root);
  mkdirSync(root, { recursive: true });
  const changes: Changes = { created: [], kept: [], example: !hasSources(root), manifest };
  const { tarball } = manifest;
  for (const path of [...(changes.example ? EXAMPLE : []), WORKFLOW, '.gitignore', ...(tarball ? [tarball] : [])]) {
    const target = join(root, path);
    const isTaken = lstatSync(target, { throwIfNoEntry: false }) !== undefined;
    (isTaken ? changes.kept : changes.created).push(path);
    if (isTaken) continue;
    mkdirSync(dirname(target), { recursive: true });
    writeFileSync(target, path === tarball ? await packHarness() : readFileSync(templateOf(path)), { flag: 'wx' });
  }
  const path = join(root, MANIFEST);
  if (!existsSync(path)) changes.created.push(MANIFEST);
  if (manifest.added.length > 0)
    await writeWhole(existsSync(path) ? realpathSync(path) : path, (write) => write(manifest.text));
  return changes;
}

/** A second plant would make each program without `USE` ambiguous, and a new `models/` would hide sources outside it. */
function hasSources(root: string): boolean {
  return findSources(root).files.some(
    ({ path }) => kindOf(path) !== 'table' || /(^|\/)(oven|requirements)\.\w+$/i.test(path),
  );
}

function explain(error: unknown, root: string): never {
  if (!(error instanceof Error && 'syscall' in error)) throw error;
  const { code, path = root } = error as NodeJS.ErrnoException;
  throw new UsageError(
    `Cannot use ${path} (${code}).`,
    'Run this in a folder that can be written to. Nothing was overwritten.',
  );
}
