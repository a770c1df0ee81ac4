import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { runProgram } from '../../harness/run/run.ts';
import { briefly } from '../support/project.ts';
import { COUNTDOWN, historyFiles, prepared, project } from './support.ts';

const page = (name) => readFileSync(new URL(`../../docs/${name}.md`, import.meta.url), 'utf8');

test('goal check has nothing to say', () => expect(briefly(project.check())).toEqual([]));

test('every variable has a role, a console and a description, and every measurement its unit and limits', () => {
  const { variables } = prepared(COUNTDOWN).names;
  const lacking = (list, fields) => list.filter((v) => fields.some((f) => v[f] === undefined)).map(({ name }) => name);
  const measurements = variables.filter(({ role, type }) => role === 'sensor' && type === 'C');

  expect(measurements.length).toBeGreaterThan(100);
  expect(lacking(variables, ['role', 'console', 'description'])).toEqual([]);
  expect(lacking(measurements, ['unit', 'low', 'high', 'alarmLow', 'alarmHigh'])).toEqual([]);
});

test('the example on the page about the pad passes', async () => {
  const file = 'procedures/example.test.goal';
  const [, example] = /```goal\n([^]*?)```/.exec(page('pad'));
  expect((await runProgram(prepared(file, {}, project.with({ [file]: example })))).whyNot).toBeNull();
});

test('the table of history has a row for each replay, with the criterion that catches it', () => {
  const rows = page('history').split('\n');
  for (const file of historyFiles) {
    const [, tag] = /Caught by ([A-Z0-9-]+)\./.exec(project.source(file));
    expect(rows.find((row) => row.includes(`(../${file})`))).toContain(tag);
  }
});
