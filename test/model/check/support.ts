import { expect, it } from 'vitest';
import { checkPlant } from '../../../harness/model/check/check.ts';
import { parseModel } from '../../../harness/model/syntax/parse.ts';
import { parseDatabank } from '../../../harness/formats/table/databank.ts';

export type Files = Record<string, string>;

/** Files under `parts/` are the shipped parts, and `b.csv` is the databank file. */
export function sourcesOf(files: Files) {
  const trees = Object.entries(files)
    .filter(([file]) => file.endsWith('.model'))
    .map(([file, text]) => parseModel({ file, text }));
  return {
    models: trees.filter(({ file }) => !file.startsWith('parts/')),
    parts: trees.filter(({ file }) => file.startsWith('parts/')),
    databank: 'b.csv' in files ? parseDatabank({ file: 'b.csv', text: files['b.csv'] }) : undefined,
  };
}

const USUAL = [
  ...['X', 'Y', 'Z', 'P', 'Q'].map((name) => `:INIT C ${name} /0/;`),
  ...['A', 'B', 'D', 'E'].map((name) => `:INIT D ${name} /OFF/;`),
].join(' ');

/** Text stands for one system with the numbers X, Y, Z, P, Q and the discretes A, B, D, E. It starts on line 1. */
export function filesOf(model: string | Files): Files {
  if (typeof model !== 'string') return model;
  const [system, templates = ''] = model.split('---');
  return { 'p.model': `DATABANK B; :SYS S; ${USUAL} ${system} :SYSEND; ${templates}` };
}

export const check = (model: string | Files) => checkPlant('B', sourcesOf(filesOf(model)));

export function plantOf(model: string | Files) {
  const { plant, diagnostics } = check(model);
  expect(diagnostics).toEqual([]);
  return plant!;
}

export function variableOf(model: string | Files, name: string) {
  const { variables, ids } = plantOf(model);
  return variables[ids.get(name)!];
}

/** `line code` for `p.model`, and `file:line code` for the others. */
export const briefly = (diagnostics) =>
  diagnostics.map(({ file, line, code }) => `${file === 'p.model' ? '' : `${file}:`}${line} ${code}`).join(', ');

/** Each case lists all its diagnostics, then words that their messages and hints must have. */
export function diagnoses(cases: [name: string, model: string | Files, expected: string, ...words: string[]][]) {
  it.each(cases)('%s', (_, model, expected, ...words) => {
    const { plant, diagnostics } = check(model);
    expect(briefly(diagnostics)).toBe(expected);
    expect(plant === undefined).toBe(diagnostics.some(({ severity }) => severity === 'error'));
    const said = diagnostics.map(({ message, hint }) => `${message} ${hint}`).join('\n');
    for (const word of words) expect(said).toContain(word);
  });
}

/** A checked statement or expression on one line, with names for numbers. */
export function spell(node, plant, locals = []) {
  const inner = (part) => spell(part, plant, locals);
  if (typeof node !== 'object') return String(node);
  if (Array.isArray(node)) return `[${node.map(inner).join(' ')}]`;
  if (node.kind === 'variable') return plant.variables[node.variable].name;
  if (node.kind === 'local') return `${locals[node.local].name}:${locals[node.local].type}`;
  if (node.kind === 'number') return String(node.value);
  if (node.kind === 'state') return node.on ? 'ON' : 'OFF';
  const skipped = ['at', ...('operator' in node || 'name' in node ? ['kind'] : [])];
  const parts = Object.entries(node).filter(([key]) => !skipped.includes(key));
  return `(${parts.map(([, part]) => (part === undefined ? '_' : inner(part))).join(' ')})`;
}

export function statementsOf(model: string | Files) {
  const plant = plantOf(model);
  return plant.segments.flatMap(({ statements, locals }) => statements.map((each) => spell(each, plant, locals)));
}
