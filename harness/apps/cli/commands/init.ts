// `goal init` adds an example, npm scripts and a nightly workflow to a folder, and keeps any that it has.
import { Option, type Command } from 'commander';
import { existsSync, lstatSync, mkdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { dirname, join, parse } from 'node:path';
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

const STAND = join(PACKAGE_FOLDER, 'docs', 'examples', 'stand');

const EXAMPLES = {
  oven: [
    'models/oven.csv',
    'models/oven.model',
    'procedures/preheat.goal',
    'procedures/preheat.test.goal',
    'procedures/requirements.csv',
  ],
  stand: [
    'models/stand.csv',
    'models/stand.model',
    'procedures/burns.csv',
    'procedures/firing.goal',
    'procedures/hotfire.goal',
    'procedures/hotfire.test.goal',
    'procedures/requirements.csv',
  ],
};
type Example = keyof typeof EXAMPLES;

/** A new project gets the same workflow that the harness's own repository runs. */
const WORKFLOW = '.github/workflows/nightly.yml';

function templateOf(path: string, example: Example): string {
  if (path === WORKFLOW) return join(PACKAGE_FOLDER, path);
  if (example === 'stand' && EXAMPLES.stand.includes(path)) return join(STAND, path);
  return join(STARTER, `${path.replace(/^\./, '')}.txt`);
}

interface Changes {
  readonly created: string[];
  readonly kept: string[];
  readonly example: boolean;
  readonly manifest: ManifestEdit;
}

export function define(command: Command, context: Context): void {
  const about = 'the example for a project with no sources: an oven, or an engine test stand with an operator';
  command.addOption(new Option('--example <name>', about).choices(Object.keys(EXAMPLES)).default('oven'));
  command.action(async ({ example }: { readonly example: Example }) => {
    const root = context.resolve(context.options.project ?? '.');
    const { manifest, ...changes } = await initialize(root, example).catch((error: unknown) => explain(error, root));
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
      changes.example &&
        example === 'oven' &&
        'For an engine test stand in place of the oven, give an empty folder `--example stand`.',
      manifest.tarball && `Commit ${manifest.tarball} with the project, so that it installs on any machine.`,
      `Next: \`npm install\`, then \`${test}\`. \`npx goal nightly\` writes the readiness report.`,
    );
  });
}

async function initialize(root: string, example: Example): Promise<Changes> {
  const manifest = editManifest(root);
  mkdirSync(root, { recursive: true });
  const changes: Changes = { created: [], kept: [], example: !hasSources(root, example), manifest };
  const { tarball } = manifest;
  for (const path of [
    ...(changes.example ? EXAMPLES[example] : []),
    WORKFLOW,
    '.gitignore',
    ...(tarball ? [tarball] : []),
  ]) {
    const target = join(root, path);
    const isTaken = lstatSync(target, { throwIfNoEntry: false }) !== undefined;
    (isTaken ? changes.kept : changes.created).push(path);
    if (isTaken) continue;
    mkdirSync(dirname(target), { recursive: true });
    writeFileSync(target, path === tarball ? await packHarness() : readFileSync(templateOf(path, example)), {
      flag: 'wx',
    });
  }
  const path = join(root, MANIFEST);
  if (!existsSync(path)) changes.created.push(MANIFEST);
  if (manifest.added.length > 0)
    await writeWhole(existsSync(path) ? realpathSync(path) : path, (write) => write(manifest.text));
  return changes;
}

/** A second plant would make each program without `USE` ambiguous, and a new `models/` would hide sources outside it. */
function hasSources(root: string, example: Example): boolean {
  const tables = EXAMPLES[example].map((path) => parse(path).name);
  return findSources(root).files.some(
    ({ path }) => kindOf(path) !== 'table' || tables.includes(parse(path).name.toLowerCase()),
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
