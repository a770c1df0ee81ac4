// Names the code that decides how a run ends, so that results are taken only from the same code.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { once } from '../core/remember.ts';
import { hashBytes } from '../project/hash.ts';
import { CODE_FOLDER, packageVersion } from '../project/package.ts';

/** These folders hold the code that decides how a run ends. */
const DECIDING = ['core', 'formats', 'model', 'goal', 'plant', 'executive', 'links', 'project', 'run', 'campaign'];

/** Gives the version with a hash of the code, since two builds from a repository may share a version. */
export const harnessVersion = once(() => {
  const files = DECIDING.flatMap((folder) =>
    readdirSync(join(CODE_FOLDER, folder), { recursive: true, encoding: 'utf8' })
      .filter((file) => /(?<!\.d)\.[jt]s$/.test(file))
      .map((file) => `${folder}/${file.replaceAll('\\', '/')}`),
  );
  const code = Buffer.concat(files.sort().map((file) => readFileSync(join(CODE_FOLDER, file))));
  return `${packageVersion()}+${hashBytes(code).slice(0, 12)}`;
});
