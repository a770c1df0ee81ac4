import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { PACKAGE_FOLDER, PARTS_FOLDER } from '../../harness/project/package.ts';
import { loadProject } from '../../harness/project/load.ts';
import { declaredModesOf } from '../../harness/model/check/declared-modes.ts';
import { rangesText } from '../../harness/model/check/failure-text.ts';
import { model } from '../spec/models/support.ts';
import { check, folderOf, projectOf, runGoal } from '../support/project.ts';
import { rig } from './rig.ts';

const PAGE = join(PACKAGE_FOLDER, 'docs', 'parts.md');
const [guide] = readFileSync(PAGE, 'utf8').split(/(?<=-->\n)/);

/** The amounts of failure modes are made from these parameters. */
const CONSTANTS = ['BOTTOM', 'TOP', 'FULL', 'VOLUME'];

const source = readdirSync(PARTS_FOLDER)
  .map((file) => readFileSync(join(PARTS_FOLDER, file), 'utf8'))
  .join('\n');
const parts = [...source.matchAll(/^\$ (\w+): ([^$]*?)\n\n([^$]*?)\s*\$[^$]*?:SYS \1\((.*?)\);(.*?):SYSEND;/gms)]
  .map(([, name, summary, sheet, parameters, body]) => ({
    name,
    summary,
    sheet,
    parameters: parameters.replaceAll(/ \[.*?\]/g, ''),
    declared: parameters.split(', '),
    body,
  }))
  .sort((a, b) => (a.name < b.name ? -1 : 1));

test("the catalogue is what the parts' own comments say", async () => {
  expect(parts).toHaveLength(source.match(/^:SYS /gm)!.length);
  const entries = parts.map(({ name, summary, sheet, parameters, body }) =>
    [
      `### ${name}`,
      summary[0].toUpperCase() + summary.slice(1).replace(/\s+/g, ' '),
      `\`\`\`text\n${name}(${parameters})\n\n${sheet.replace(/^ {2}/gm, '')}\n\n${body.match(/^:FAIL .*/gm).join('\n')}\n\`\`\``,
    ].join('\n\n'),
  );
  await expect(`${guide}\n${entries.join('\n\n')}\n`).toMatchFileSnapshot(PAGE);
});

test("the page's example has no warning, and its tests pass", async () => {
  const [model, procedures] = [...guide.matchAll(/```text\n(.*?)```/gs)].map(([, text]) => text);
  const project = loadProject(folderOf({ 'stand.model': model, 'stand.test.goal': procedures }), { cache: false });
  expect(check(project)).toEqual([]);
  const programs = procedures.match(/(?<=BEGIN PROGRAM \().*(?=\))/g)!;
  expect(programs).toHaveLength(2);
  for (const program of programs) {
    expect(await runGoal(project, undefined, { file: 'stand.test.goal', program })).toMatchObject({ passed: true });
  }
});

describe.each(parts)('the entry of $name', ({ name, sheet, parameters, declared, body }) => {
  const rowOf = (word: string) =>
    new RegExp(`^ +(?:Parameters|Variables)? +(?:\\w+, )*${word}\\b.*`, 'm').exec(sheet)?.[0];
  const names = parameters.split(/,\s*/);

  test("lists every parameter and variable, and the part is in the page's overview", () => {
    const variables = body.match(/(?<=:INIT [CD] )\w+/g) ?? [];
    expect([...names, ...variables].filter((word) => !rowOf(word))).toEqual([]);
    expect(guide).toContain(`\`${name}\``);
  });

  // The units of a PID's gains depend on what it controls.
  test.skipIf(name === 'PID')('declares each unit that it lists for a parameter', () => {
    const listed = names.map((word) => {
      const unit = new RegExp(`\\b${word}(?:, \\w+)* +([A-Z\\d/]+)(?: |$)`).exec(rowOf(word)!)?.[1];
      return unit ? `${word} [${unit}]` : word;
    });
    expect(declared).toEqual(listed);
  });

  test('declares failure modes, each of which can be run at both its ends', async () => {
    const isVariable = (word: string) => !rowOf(word)!.includes('a constant') && !CONSTANTS.includes(word);
    const initials = names
      .filter(isVariable)
      .map((word) => [word, rowOf(word)!.includes('discrete') || 5 + names.indexOf(word)]);
    const args = names.map((word, index) => (isVariable(word) ? word : 50 + index));
    const copy = `:SUBSYS ${name} AS COPY(${args.join()});`;
    const project = projectOf(model(Object.fromEntries(initials), copy));
    const failures = project.plant(project.plantNames()[0]).names.variables.flatMap((variable) =>
      declaredModesOf(variable.name === 'GAP' ? { ...variable, low: 0, high: 1 } : variable).flatMap((mode) => {
        expect(mode.obstacle).toBeUndefined();
        return [mode.amount?.low, mode.amount?.high].map((end) => {
          const ranges = { ...mode, amount: mode.amount && { low: end, high: end }, duration: undefined };
          return `FAIL <${variable.name}>${rangesText(variable, ranges)}; WAIT 1 SEC; RESET ALL;`;
        });
      }),
    );
    expect(failures.length).toBeGreaterThan(0);
    const run = rig(Object.fromEntries(initials), copy);
    expect(await run(failures.join('\n'))).toMatchObject({ ELAPSED: failures.length });
  });
});
