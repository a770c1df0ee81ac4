import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { AtomicFile } from '../../harness/formats/atomic-write.ts';
import { shell } from '../support/process.ts';
import { folderOf } from '../support/project.ts';

const contentsOf = (folder) => readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), 'utf8')]);

test('a file keeps its old contents until the new ones are committed', () => {
  const folder = folderOf({ a: 'old' });
  const file = new AtomicFile(join(folder, 'a'));
  file.write('ne');
  file.write('w');
  expect(readFileSync(join(folder, 'a'), 'utf8')).toBe('old');
  file.commit();
  file.discard();
  expect(contentsOf(folder)).toEqual([['a', 'new']]);
});

test('a write that is cut short fails, and leaves the old file and no draft', async () => {
  const folder = folderOf({ a: 'old' });
  const built = new URL('../../dist/formats/atomic-write.js', import.meta.url);
  const script = `import('${built}').then((m) => m.writeAtomically('a', 'x'.repeat(1e5))).catch((e) => console.log(e.code))`;
  expect(await shell(folder, `ulimit -f 4; node -e "${script}"`)).toContain('EFBIG');
  expect(contentsOf(folder)).toEqual([['a', 'old']]);
});
