// The project that the tutorial ends with. sessions.test.ts holds the page to what its commands print.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PACKAGE_FOLDER } from '../../harness/project/package.ts';
import { edited, readinessOf } from '../nightly/support.ts';
import { goalJson } from '../support/cli.ts';
import { folderOf } from '../support/project.ts';

const page = readFileSync(join(PACKAGE_FOLDER, 'docs/tutorial.md'), 'utf8');
const files = Object.fromEntries(
  Array.from(page.matchAll(/^```\w+ title="(.*)"\n([^]*?)^```$/gm), ([, name, text]) => [name, text]),
);

test("the tutorial's night is GO, with its requirement met", async () => {
  expect(await readinessOf(files)).toMatchObject({ decision: 'GO', requirements: [{ id: 'TANK-1', status: 'met' }] });
});

test('with the supply valve left open, the campaign finds a stuck inlet in the aftermath', async () => {
  const oneValve = edited(files, 'procedures/fill.goal', /, <(SUPPLY|V2:SHUT)>/g, '');
  const { findings } = await goalJson(folderOf(oneValve), 'campaign', 'procedures/fill.test.goal');
  expect(findings).toMatchObject([
    {
      verdict: 'hazard',
      tags: ['TANK-1'],
      reason: expect.stringContaining('after the procedure had ended'),
      statements: ['FAIL <INLET> TO OPEN AT 0 SEC;'],
    },
  ]);
});
