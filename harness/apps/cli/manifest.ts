// Works out what `goal init` adds to a project's package.json.
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, join } from 'node:path';
import { z } from 'zod';
import { readTextFile } from '../../formats/text.ts';
import { PACKAGE_FOLDER, packageVersion } from '../../project/package.ts';
import { UsageError } from '../../core/usage-error.ts';

export const MANIFEST = 'package.json';

const TABLE = z.record(z.string(), z.unknown()).optional();
const SHAPE = z.looseObject({ scripts: TABLE, dependencies: TABLE, devDependencies: TABLE });
type Manifest = z.infer<typeof SHAPE>;

/** Matches an empty test script, or the one that `npm init` writes. */
const PLACEHOLDER = /^\s*(echo ["']?Error: no test specified["']? && exit 1)?\s*$/;

export interface ManifestEdit {
  readonly text: string;
  /** The keys that were added, such as `scripts.test`. */
  readonly added: readonly string[];
  /** True if `npm test` runs the GOAL tests. */
  readonly runsTests: boolean;
  /** The file of the project that must hold the packed harness, unless the project has the harness already. */
  readonly tarball: string | undefined;
}

export function editManifest(root: string): ManifestEdit {
  const path = join(root, MANIFEST);
  const before = existsSync(path) ? readTextFile(path) : JSON.stringify({ name: nameOf(root), private: true }, null, 2);
  const manifest = parse(before);
  const added: string[] = [];
  const add = (table: 'scripts' | 'devDependencies', name: string, value: unknown) => {
    (manifest[table] ??= {})[name] = value;
    added.push(`${table}.${name}`);
  };
  const lacks = (name: string) => !manifest.dependencies?.[name] && !manifest.devDependencies?.[name];

  const { test = '', nightly } = manifest.scripts ?? {};
  if (typeof test === 'string' && PLACEHOLDER.test(test)) add('scripts', 'test', 'goal test');
  if (nightly === undefined) add('scripts', 'nightly', 'goal nightly');
  const tarball = lacks('goal-harness') && !findsHarness(path) ? `goal-harness-${packageVersion()}.tgz` : undefined;
  if (tarball) add('devDependencies', 'goal-harness', `file:${tarball}`);
  // The Vitest that the harness is developed with runs on every Node that the harness does. A later one may not.
  const own = parse(readTextFile(join(PACKAGE_FOLDER, MANIFEST)));
  if (lacks('vitest')) add('devDependencies', 'vitest', own.devDependencies?.vitest);

  const indent = /^[ \t]+(?=")/m.exec(before)?.[0] ?? 2;
  const text = `${JSON.stringify(manifest, null, indent)}\n`.replaceAll('\n', before.includes('\r\n') ? '\r\n' : '\n');
  return { text, added, tarball, runsTests: /\bgoal test\b/.test(String(manifest.scripts?.test)) };
}

function parse(text: string): Manifest {
  let cause = 'it is not an object, or its scripts or dependencies are not';
  try {
    const data: unknown = JSON.parse(text);
    // Zod's own copy would have the keys in another order.
    if (SHAPE.safeParse(data).success) return data as Manifest;
  } catch (error) {
    cause = (error as Error).message;
  }
  throw new UsageError(`${MANIFEST} cannot be read: ${cause}.`, 'Mend it, and run this again. Nothing was written.');
}

function nameOf(root: string): string {
  return (
    basename(root)
      .toLowerCase()
      .match(/[a-z\d]+/g)
      ?.join('-') ?? 'plant'
  );
}

/** The harness may be installed in a parent folder, as in an npm workspace. */
function findsHarness(manifestPath: string): boolean {
  try {
    return Boolean(createRequire(manifestPath).resolve(`goal-harness/${MANIFEST}`));
  } catch {
    return false;
  }
}
