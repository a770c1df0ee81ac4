// The plain evaluator of model expressions must agree with the compiled plant.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createProject } from '../../harness/index.ts';
import { operandsOf } from '../../harness/model/check/walk.ts';
import { evaluate } from '../../harness/model/evaluate.ts';
import { projectOf } from '../support/project.ts';

const NUMBERS = [
  ...['-A', 'A + B', 'A - B', 'A * B', 'A / (ABS(B) + 1)', 'ABS(A) ** 1.5', 'LFS(P, A, B)', 'CLAMP(A, B, C)'],
  ...['MIN(A, B, C)', 'MAX(A, B, C)', 'INT(A)', 'SQRT(ABS(A))', 'MOD(A, 3)', 'ATAN2(A, B)', 'SIN(A)', 'EXP(A)'],
  ...['BAND(A, B)', 'BOR(A, B)', 'BXOR(A, B)', 'LOOKUP(A, -4, 1, 0, 3, 2, -1)'],
];
const STATES = [
  ...['LT', 'LE', 'EQ', 'NE', 'GE', 'GT'].map((operator) => `A .${operator}. B`),
  ...['-P', 'P & Q', 'P + Q', 'P .EQ. Q', 'P .NE. Q'],
];
const FILES = {
  'all.model': `DATABANK ALL; :SYS ALL;
    ${['A', 'B', 'C', ...NUMBERS.map((_, index) => `N${index}`)].map((name) => `:INIT C ${name} /0/;`).join('\n')}
    ${['P', 'Q', 'BETWEEN', 'BIT', ...STATES.map((_, index) => `S${index}`)].map((name) => `:INIT D ${name} /OFF/;`).join('\n')}
    :BMOD;
    ${NUMBERS.map((text, index) => `N${index} = ${text};`).join('\n')}
    ${STATES.map((text, index) => `S${index} = ${text};`).join('\n')}
    CALL DLM(BETWEEN, A, B, C); DECODE(BIT, 1, A);
    :SYSEND;`,
};

test('every operator gives what the compiled plant gives', () => {
  const { variables, segments } = projectOf(FILES).plant().checked();
  const statements = segments.flatMap((segment) => segment.statements);
  expect(statements).toHaveLength(NUMBERS.length + STATES.length + 2);
  const plant = createProject(FILES).simulate();
  const read = ({ variable }) => Number(plant.read(variables[variable].name));
  const valueOf = (node) => (node.kind === 'variable' ? read(node) : evaluate(node, operandsOf(node).map(valueOf)));

  const half = fc.integer({ min: -12, max: 12 }).map((count) => count / 2);
  const inputs = fc.record({ A: half, B: half, C: half, P: fc.boolean(), Q: fc.boolean() });
  const agrees = (values) => {
    for (const [name, value] of Object.entries(values)) plant.set(name, value);
    for (const { target, value } of statements)
      expect(valueOf(value), variables[target.variable].name).toBeCloseTo(read(target), 10);
  };
  fc.assert(fc.property(inputs, agrees), { seed: 1, numRuns: 200 });
});
