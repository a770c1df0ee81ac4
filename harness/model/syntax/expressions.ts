// The grammar of expressions in a model.
import {
  isWord,
  labelled,
  list,
  oneOf,
  Rule,
  sequence,
  terminal,
  type Terminal,
} from '../../core/syntax/grammar/rules.ts';
import { DOTTED_COMPARISONS, locate, numberOf } from '../../core/syntax/text/token.ts';
import type { BinaryOperator, Element, Expression, Reference } from './tree.ts';

/** Any word, since none is reserved. */
export const name: Terminal = { label: 'a name', accepts: isWord };
/** A name, or `COPY:NAME`. */
export const path: Terminal = { label: 'a name', accepts: (kind) => kind === 'path' || isWord(kind) };
/** The name of an array, with its dot. */
export const array = terminal('an array such as `.A`', 'array');
/** A number with no sign. */
export const number = terminal('a number', 'number');

/** Any expression. Its alternatives are added below. */
export const expression = new Rule<Expression>('a value');
/** Expressions with commas between them. */
export const expressions = list(expression, ',');

/** A name that stands for a value. */
export const reference = sequence([path], ([token]): Reference => {
  return { kind: 'name', name: token.value, at: locate(token) };
});

/** An element of an array, such as `.A(I, J)`. */
export const element = new Rule<Element>().or(
  [array, '(', expressions, ')'],
  ([token, , indices]) => ({ kind: 'element', name: token.value, indices, at: locate(token) }),
  'nesting',
);

const primary = new Rule<Expression>('a value')
  .orAny(reference, element)
  .or([number], ([token]) => ({ kind: 'number', value: numberOf(token), at: locate(token) }))
  .or(['(', expression, ')'], ([, inner]) => inner, 'nesting')
  .or(
    [name, '(', expressions, ')'],
    ([token, , args]) => ({ kind: 'function', name: token.value, args, at: locate(token) }),
    'nesting',
  );

function signed(operand: Rule<Expression>): Rule<Expression> {
  const rule = new Rule<Expression>('a value').orAny(operand);
  return rule.or(
    [oneOf('-', '+'), rule],
    ([sign, operand]) => (sign.kind === '+' ? operand : { kind: 'negate', operand, at: locate(sign) }),
    'chain',
  );
}

function addOperators(rule: Rule<Expression>, left: Rule<Expression>, marks: string[], right: Rule<Expression>) {
  return rule.or(
    [left, labelled('an operator', oneOf(...marks)), right],
    ([left, mark, right]) => {
      const operator = DOTTED_COMPARISONS[mark.kind] ?? (mark.kind as BinaryOperator);
      return { kind: 'binary', operator, left, right, at: locate(mark) };
    },
    // A chain that grows on the left may fill its statement: nearley, the checker and the compiler all loop over it.
    left === rule ? undefined : 'chain',
  );
}

function leftToRight(operand: Rule<Expression>, marks: string[]): Rule<Expression> {
  const rule = new Rule<Expression>('a value').orAny(operand);
  return addOperators(rule, rule, marks, operand);
}

const power = new Rule<Expression>().orAny(primary);
const unary = signed(power);
addOperators(power, primary, ['**'], unary);
expression.orAny([['*', '/'], ['&'], ['+', '-'], Object.keys(DOTTED_COMPARISONS)].reduce(leftToRight, unary));

/** What may stand between the slashes of `:INIT`, where `/` does not divide. */
export const constant = signed(primary);
