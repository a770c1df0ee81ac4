// The workbooks here were written by a spreadsheet library, and not by the tests' own writer.
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { goalJson } from '../support/cli.ts';
import { folderOf } from '../support/project.ts';

function copyOf(name) {
  const folder = folderOf({});
  cpSync(join(import.meta.dirname, 'workbooks', name), folder, { recursive: true });
  return folder;
}

test.each([
  ['chart-sheet', 50],
  ['padded-percent', 0.5],
])('the databank of %s starts the level at %d', async (name, level) => {
  expect(await goalJson(copyOf(name), 'run', 'a.test.goal')).toMatchObject({ status: 0, values: { LEVEL: level } });
});

test('a recording with date and time cells passes midnight as its CSV does', async () => {
  const folder = copyOf('midnight');
  const compare = (file) => goalJson(folder, 'compare', 't.model', file, '--tolerance', '0.1');
  const result = await compare('run.xlsx');
  expect(result).toMatchObject({ status: 0, duration: 4 });
  expect(result).toEqual(await compare('run.csv'));
});
