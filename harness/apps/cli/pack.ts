// Packs the harness as `npm pack` does, so that a new project can carry it to another machine. npm itself would first
// run the build, which an installed harness lacks.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { create } from 'tar';
import { globSync } from 'tinyglobby';
import { PACKAGE_FOLDER } from '../../project/package.ts';

/** npm packs these whatever `files` says. */
const ALWAYS_PACKED = ['package.json', 'README.md', 'LICENSE'];

export function packHarness(): Promise<Buffer> {
  const { files } = JSON.parse(readFileSync(join(PACKAGE_FOLDER, 'package.json'), 'utf8')) as { files: string[] };
  const paths = globSync([...ALWAYS_PACKED, ...files], { cwd: PACKAGE_FOLDER, dot: true }).sort();
  return create({ cwd: PACKAGE_FOLDER, prefix: 'package', gzip: true, portable: true, noMtime: true }, paths).concat();
}
