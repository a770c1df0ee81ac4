import { expect, test } from 'vitest';
import { checkAllPrograms, checkProgram } from '../../../harness/goal/check/check.ts';
import { parseGoal } from '../../../harness/goal/syntax/parse.ts';

export function plantOf(name, declarations) {
  const declaredAt = { file: 'plant.model', line: 1, column: 1 };
  const plain = { type: 'C', initial: 0, initialized: false, computed: false, integrated: false, selfReading: false };
  const variables = Object.entries(declarations).map(([key, more]) => ({ name: key, declaredAt, ...plain, ...more }));
  return { name, cycle: 0.05, variables, ids: new Map(variables.map((variable, id) => [variable.name, id])) };
}

export const PAD = plantOf('PAD', {
  A: { type: 'D' },
  B: { type: 'D' },
  VENT: { type: 'D', states: ['OPEN', 'CLOSED'] },
  BREAKER: { type: 'D', states: ['CLOSED', 'OPEN'] },
  LAMP: { type: 'D', computed: true },
  X: {},
  P: { unit: 'PSI', low: 0, high: 50 },
  PK: { unit: 'KPA' },
  ULLAGE: { unit: 'PSIA' },
  PG: { unit: 'PSIG' },
  TF: { unit: 'DEGF' },
  TC: { unit: 'DEGC' },
  RAW: { unit: 'COUNTS' },
  LEVEL: { unit: 'GAL', role: 'physical', computed: true, integrated: true },
  GAUGE: { unit: 'GAL', role: 'sensor', computed: true },
  TOTAL: { computed: true, selfReading: true },
  'LV1:POSITION': { unit: 'PCT' },
});

export const parse = (file, text) => parseGoal({ file, text });

export function sourcesOf(files, { plants = [PAD], requirements = undefined, links = [], plantDiagnostics = [] } = {}) {
  const parsed = Object.entries(files).map(([file, text]) => parse(file, text));
  return {
    goalFiles: () => parsed,
    plantNames: () => plants.map(({ name }) => name),
    plant: (wanted) => ({ names: plants.find(({ name }) => name === wanted), diagnostics: plantDiagnostics }),
    requirementIds: () => requirements,
    linkNames: () => links,
    caseTable: () => ({ rows: [], unused: [], diagnostics: [] }),
  };
}

/** Checks the first file, or some text as `case.goal`, in order to run it. */
export function check(files, options = {}) {
  const sources = sourcesOf(typeof files === 'string' ? { 'case.goal': files } : files, options);
  return checkProgram(sources, sources.goalFiles()[0], options);
}

export const checkAll = (files, options = {}) => checkAllPrograms(sourcesOf(files, options));

export const places = (diagnostics) => diagnostics.map(({ code, file, line }) => `${code} ${file}:${line}`);

export function checked(files, options = {}) {
  const { program, diagnostics } = check(files, options);
  expect(diagnostics.filter(({ severity }) => severity === 'error')).toEqual([]);
  return program;
}

export const lastStatement = (text) => checked(text).routines[0].body.at(-1);

/** Each row is some text, its one diagnostic as `code` or `code:line`, and words that the message or the hint has. */
export function reportsOnly(rows, options = {}) {
  test.each(rows.map(([text, expected, ...words]) => ({ text, expected, words })))('$text', (row) => {
    const { program, diagnostics } = check(row.text, options);
    const [code, line = 1] = row.expected.split(':');
    expect(places(diagnostics)).toEqual([`${code} case.goal:${line}`]);
    for (const word of row.words) expect(`${diagnostics[0].message} ${diagnostics[0].hint}`).toContain(word);
    expect(program === undefined).toBe(diagnostics[0].severity === 'error');
  });
}

export function reportsNothing(texts, options = {}) {
  test.each(texts)('%s is clean', (text) => expect(check(text, options).diagnostics).toEqual([]));
}

/** A checked formula or condition on one line, with numbers to six digits. */
export function show(node) {
  switch (node.kind) {
    case 'number':
      return String(Number(node.value.toPrecision(6)));
    case 'variable':
      return `${node.actual ? 'ACTUAL ' : ''}${PAD.variables[node.variable].name}`;
    case 'local':
      return `#${node.local}`;
    case 'builtin':
      return node.name;
    case 'arithmetic':
      return `(${show(node.left)} ${node.operator} ${show(node.right)})`;
    case 'state':
      return `${show(node.subject)} ${node.on ? 'on' : 'off'}`;
    case 'order':
      return `${show(node.subject)} ${node.operator} ${show(node.limit)}`;
    case 'range':
      return `${show(node.subject)} in ${show(node.low)}..${show(node.high)}`;
    case 'clock':
      return `${node.clock} reached ${show(node.time)}`;
    default:
      return `${node.kind}${node.count ?? ''}(${(node.operands ?? [node.operand]).map(show).join(', ')})`;
  }
}
