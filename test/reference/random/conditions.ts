import fc from 'fast-check';
import type { PlantNames } from '../../../harness/model/check/variable.ts';
import type { Condition } from '../../../harness/goal/check/condition.ts';
import { weighted } from './expressions.ts';

const node = (kind: string | string[], fields: Record<string, fc.Arbitrary<unknown>>) =>
  fc.record({ kind: fc.constantFrom(...[kind].flat()), ...fields }, { noNullPrototype: true });

const variable = (type: string) =>
  node('variable', { variable: fc.nat(200), actual: fc.boolean(), type: fc.constant(type) });
const number = node('number', { value: fc.constantFrom(1, 0, 2, 3, 0.3, -1, 4.7, 12, 1e-13, 9e-13) });
const local = node('local', { local: fc.nat(1) });
const clock = fc.constantFrom('ELAPSED', 'CDT');
const term = weighted<unknown>([3, number], [6, variable('C')], [1, local], [1, node('builtin', { name: clock })]);
const formula = weighted(
  [6, term],
  [1, node(['negate', 'abs'], { operand: term })],
  [2, node('arithmetic', { operator: fc.constantFrom('+', '-', '*', '/'), left: term, right: term })],
);

const wording = fc.constant({ text: '', subject: '', unit: undefined });
const discrete = weighted<unknown>([5, variable('D')], [1, node('builtin', { name: fc.constant('HOLDING') })]);
const test = weighted<unknown>(
  [2, node('state', { wording, subject: discrete, on: fc.boolean() })],
  [
    5,
    node('order', {
      wording,
      operator: fc.constantFrom('<', '<=', '=', '!=', '>=', '>'),
      subject: formula,
      limit: formula,
    }),
  ],
  [1, node('range', { wording, subject: formula, low: fc.constant({ kind: 'number', value: -1 }), high: formula })],
  [1, node('clock', { wording, clock, time: weighted<unknown>([3, number], [1, formula]) })],
);

function joined(operand: fc.Arbitrary<unknown>) {
  const operands = fc.array(operand, { minLength: 2, maxLength: 4 });
  return weighted(
    [4, test],
    [1, node('not', { operand })],
    [2, node(['and', 'or'], { operands })],
    [1, node('atLeast', { count: fc.integer({ min: 1, max: 2 }), operands })],
  );
}

/** Conditions that name their variables by type and number, and read two locals. `fitted` ties one to a plant. */
export const conditions = joined(joined(test));

export function fitted(condition: unknown, names: PlantNames): Condition {
  return JSON.parse(JSON.stringify(condition), (_, part) => {
    if (part.kind !== 'variable') return part;
    const ids = [...names.ids.values()].filter((id) => names.variables[id].type === part.type);
    return { kind: 'variable', variable: ids[part.variable % ids.length], actual: part.actual };
  });
}
