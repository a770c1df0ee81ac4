import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { parseGoal } from '../../harness/goal/syntax/parse.ts';
import { parseModel } from '../../harness/model/syntax/parse.ts';
import { parseDatabank } from '../../harness/formats/table/databank.ts';

export const sample = (name) => readFileSync(new URL(`samples/${name}`, import.meta.url), 'utf8');

export const goal = (text, file = 'case.goal') => parseGoal({ file, text });
export const model = (text) => parseModel({ file: 'p.model', text });
export const databank = (text) => parseDatabank({ file: 'p.csv', text });
export const inSegment = (text) => `DATABANK P; :SYS S; :CMOD;\n${text}\n:SYSEND;`;

export function clean(tree) {
  expect(tree.diagnostics).toEqual([]);
  return tree;
}

/** `line:column message hint` for each diagnostic. */
export const said = ({ diagnostics }) => diagnostics.map((d) => `${d.line}:${d.column} ${d.message} ${d.hint}`);

const PLACES = ['at', 'start', 'end', 'fullEnd', 'operatorSpan'];

/** A tree without its places. */
export const bare = (tree) =>
  JSON.parse(JSON.stringify(tree, (key, value) => (PLACES.includes(key) ? undefined : value)));
