// The grammar of tests and conditions.
import { after, list, oneOf, optional, Rule, sequence } from '../../core/syntax/grammar/rules.ts';
import { DOTTED_COMPARISONS } from '../../core/syntax/text/token.ts';
import type { Comparison } from '../../core/syntax/tree.ts';
import { count, node } from './atoms.ts';
import { formula, reading, value } from './formulas.ts';
import type { Condition } from './tree.ts';

const OPPOSITE = { '<': '>=', '<=': '>', '=': '!=', '!=': '=', '>=': '<', '>': '<=' } as const;

const not = sequence([optional('NOT')], ([word]) => word !== undefined);
const equalTo = after('EQUAL', 'TO');

const inWords = new Rule<Comparison>()
  .or([equalTo], () => '=')
  .or(['GREATER', 'THAN', optional(after('OR', equalTo))], ([, , orEqual]) => (orEqual ? '>=' : '>'))
  .or(['LESS', 'THAN', optional(after('OR', equalTo))], ([, , orEqual]) => (orEqual ? '<=' : '<'));

const comparison = new Rule<Comparison>('a comparison')
  .or([oneOf(...Object.keys(DOTTED_COMPARISONS), '<', '<=', '=', '>=', '>')], ([{ kind }]) => {
    return DOTTED_COMPARISONS[kind] ?? (kind as Comparison);
  })
  .or(['IS', not, inWords], ([, negated, operator]) => (negated ? OPPOSITE[operator] : operator));

const placedComparison = sequence([comparison], ([operator], first, last) => {
  return { operator, operatorSpan: { start: first.start, end: last.end } };
});

export const condition = new Rule<Condition>('a condition');

const test = new Rule<Condition>('a condition');
test
  .or([formula, placedComparison, value], ([subject, comparison, limit], first, last) => {
    return { kind: 'order', subject, ...comparison, limit, ...node(first, last) };
  })
  .or([formula, 'IS', not, value], ([subject, , negated, value], first, last) => {
    return { kind: 'is', subjects: [subject], negated, value, ...node(first, last) };
  })
  .or([list(reading, ','), 'ARE', not, value], ([subjects, , negated, value], first, last) => {
    return { kind: 'is', subjects, negated, value, ...node(first, last) };
  })
  .or([formula, 'IS', not, 'BETWEEN', formula, 'AND', formula], ([subject, , negated, , low, , high], first, last) => {
    return { kind: 'between', subject, negated, low, high, ...node(first, last) };
  })
  .or([formula, 'IS', not, formula, '+/-', formula], ([subject, , negated, centre, , tolerance], first, last) => {
    return { kind: 'around', subject, negated, centre, tolerance, ...node(first, last) };
  })
  .or(['NOT', test], ([, operand], first, last) => ({ kind: 'not', operand, ...node(first, last) }), 'chain')
  .or(['(', condition, ')'], ([, inner]) => inner, 'nesting')
  .or(
    ['AT', 'LEAST', count, 'OF', '(', list(condition, ','), ')'],
    ([, , count, , , operands], first, last) => ({ kind: 'atLeast', count, operands, ...node(first, last) }),
    'nesting',
  );

function joined(operand: Rule<Condition>, kind: 'and' | 'or'): Rule<Condition> {
  return new Rule<Condition>('a condition').or([list(operand, kind.toUpperCase())], ([operands], first, last) =>
    operands.length === 1 ? operands[0] : { kind, operands, ...node(first, last) },
  );
}

condition.orAny(joined(joined(test, 'and'), 'or'));
