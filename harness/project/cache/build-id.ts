// Identifies this build of the harness, so that the cache never returns what another build made.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { hashBytes, hashData } from '../hash.ts';
import { CODE_FOLDER, packageVersion } from '../package.ts';

/** These folders hold the code that makes cached results, and the code that stores them. */
const FOLDERS = ['core', 'formats', 'model', 'goal/syntax', 'plant', 'project'];

let id: string | undefined;

/** The id changes with the harness's version, with any edit of its code, and with V8, whose formats the cache uses. */
export function buildId(): string {
  return (id ??= hashData([
    packageVersion(),
    process.versions.v8,
    FOLDERS.map((folder) => hashBytes(Buffer.concat(codeUnder(join(CODE_FOLDER, folder))))),
  ]));
}

function codeUnder(folder: string): Buffer[] {
  return readdirSync(folder, { withFileTypes: true })
    .filter(({ name }) => !name.endsWith('.d.ts'))
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .flatMap((entry) =>
      (entry.isDirectory() ? codeUnder : (file: string) => [readFileSync(file)])(join(folder, entry.name)),
    );
}
