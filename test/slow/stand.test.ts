import { join } from 'node:path';
import { expect, test } from 'vitest';
import { TestFile } from '../../harness/apps/api/test-file.ts';
import { loadProject } from '../../harness/project/load.ts';
import { PACKAGE_FOLDER } from '../../harness/project/package.ts';

const stand = loadProject(join(PACKAGE_FOLDER, 'docs', 'examples', 'stand'), { cache: false });
const file = new TestFile(stand, 'procedures/hotfire.test.goal');

test.each(file.tests.filter(({ campaign }) => campaign))('on the test stand, $name', async (entry) => {
  expect((await file.run(entry)).failure).toBeUndefined();
});
