// Locates the installed package's own files, including the library of parts that it ships.
import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { findSources, readContent } from './find.ts';
import { kindOf, SourceFile } from './source-file.ts';

/** This is `harness/` when the code runs from source, and `dist/` when it is built. */
export const CODE_FOLDER = realpathSync(dirname(dirname(fileURLToPath(import.meta.url))));
export const PACKAGE_FOLDER = dirname(CODE_FOLDER);
export const PARTS_FOLDER = join(PACKAGE_FOLDER, 'models', 'parts');

/** Diagnostics show the shipped parts under this path. No source of a project can have such a path. */
export const PARTS_PATH = 'node_modules/goal-harness/models/parts';

export function packageVersion(): string {
  return (JSON.parse(readFileSync(join(PACKAGE_FOLDER, 'package.json'), 'utf8')) as { version: string }).version;
}

let parts: readonly SourceFile[] | undefined;

/** Every project gets the same objects, so that a process parses each part at most once. */
export function shippedParts(): readonly SourceFile[] {
  return (parts ??= (existsSync(PARTS_FOLDER) ? findSources(PARTS_FOLDER).files : [])
    .filter(({ path }) => kindOf(path) === 'model')
    .map(({ path, realPath }) => ({ path: `${PARTS_PATH}/${path}`, realPath }))
    .map((found) => new SourceFile(found.path, 'part', () => readContent(found))));
}

export function isShipped({ path }: SourceFile): boolean {
  return path.startsWith(`${PARTS_PATH}/`);
}
