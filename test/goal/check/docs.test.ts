import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { QUANTITIES } from '../../../harness/core/units/table.ts';
import { projectOf, runGoal } from '../../support/project.ts';

const page = ['procedures', 'units']
  .map((name) => readFileSync(new URL(`../../../docs/${name}.md`, import.meta.url), 'utf8'))
  .join('\n');
const blocks = [...page.matchAll(/^```(\w+) ?(\S*)\n(.*?)^```$/gms)].map(([, kind, file, text]) => ({
  kind,
  file,
  text,
}));
const plant = Object.fromEntries(blocks.filter(({ file }) => file).map(({ file, text }) => [file, text]));
const examples = blocks.filter(({ file }) => !file).map(({ text }) => text);
const rows = page.split('\n').map((line) => line.split(/(?<!\\)\|/).map((cell) => cell.trim()));
const project = projectOf(plant);

test.each(examples.map((text) => [text.split('\n')[0], text]))('the example %s passes', async (_, text) => {
  expect(await runGoal(project, text, { file: 'example.test.goal' })).toMatchObject({ passed: true, diagnostics: [] });
});

test.each(QUANTITIES)('the units of $name are listed', ({ name, units }) => {
  expect(rows.find(([, quantity]) => quantity === name)[2]).toBe(units.map(([words]) => `\`${words}\``).join(', '));
});
