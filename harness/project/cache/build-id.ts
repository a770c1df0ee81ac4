import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { hashBytes, hashData } from '../hash.ts';
import { CODE_FOLDER, packageVersion } from '../package.ts';

/** The code that makes what is cached, and the code that stores it. */
const FOLDERS = ['core', 'formats', 'model', 'goal/syntax', 'plant', 'project'];

let id: string | undefined;

/** Changes with the harness's version, with any edit of its code, and with the engine, whose formats the cache uses. */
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
