import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { folderOf } from '../support/project.ts';
import { plugin, vitestIn } from '../support/vitest.ts';

const page = readFileSync(new URL('../../docs/campaigns.md', import.meta.url), 'utf8');
const files = Object.fromEntries(
  Array.from(page.matchAll(/^```\w+ title="(.*)"\n([^]*?)^```$/gm), ([, name, text]) => [name, text]),
);

test('under Vitest, the campaign of docs/campaigns.md fails with its finding, and its property holds', async () => {
  const { vitest, runs } = await vitestIn(folderOf(files), [plugin()]);
  await vitest.start();
  expect(runs[0].toSorted((a, b) => a.state.localeCompare(b.state))).toMatchObject([
    { state: 'failed', error: { message: expect.stringContaining('FAIL <MAIN> TO ON AT 0 SEC;') } },
    { state: 'passed' },
  ]);
}, 120_000);
