// The grammar of formulas, amounts with units, and countdown times.
import { labelled, list, oneOf, optional, Rule, sequence, terminal } from '../../core/syntax/grammar/rules.ts';
import { excerpt, joinedName, numberOf, refuse, type Token } from '../../core/syntax/text/token.ts';
import type { ArithmeticOperator } from '../../core/syntax/tree.ts';
import { local, node, number, variableOf, variableToken, word } from './atoms.ts';
import type { Amount, Formula, Local, Name, Value, Variable } from './tree.ts';

/**
 * A keyword is not a unit, or else the statement after a forgotten `;` could pass for one. The few listed here cause no
 * such mistake.
 */
const unitWord = terminal('a unit', 'word', 'symbol', 'S', 'STEP', 'CYCLE', 'RUNS', 'FAULTS', 'NUMBER', 'step');
const unitTail = sequence([labelled('an operator', oneOf('/', '-', '*')), unitWord], (tokens) => tokens);
const unit = sequence([unitWord, optional(list(unitTail))], ([head, tail = []], first, last) => {
  return joinedName([head, ...tail.flat()], first, last);
});

const amount = sequence([number, unit], ([token, unit], first, last): Amount => {
  return { value: numberOf(token), unit, ...node(first, last) };
});

const countdown = terminal('a time such as `T-0:31`', 'countdown');
const clockFields = (token: Token) => token.value.replace(/^T ?[-+] ?/, '').split(':');

function secondsOf(token: Token): number {
  const fields = clockFields(token).map(Number);
  const seconds = fields.reduce((sum, field) => sum * 60 + field);
  if (fields.slice(1).some((field) => field >= 60) || !Number.isFinite(seconds)) {
    refuse(token, `${excerpt(token.value)} is not a time.`, 'Minutes and seconds after a colon run from 00 to 59.');
  }
  return token.value.includes('-') ? 0 - seconds : seconds;
}

/** Builds a countdown time that is written with units, such as `T-9 MIN 30 SEC`. */
function countdownInUnits(
  [token, unit, more = []]: [Token, Name, Amount[] | undefined],
  first: Token,
  last: Token,
): Formula {
  if (clockFields(token).length > 1) {
    refuse(token, `${excerpt(token.value)} takes no unit.`, 'It is already in minutes and seconds. Is a `;` missing?');
  }
  const end = token.start + unit.at.column - token.column + (unit.at.length ?? 0);
  const head = { value: Math.abs(secondsOf(token)), unit, ...node(token, token), end: Math.max(token.end, end) };
  const time: Formula = { kind: 'number', parts: [head, ...more], ...node(first, last) };
  return token.value.includes('-') ? { kind: 'negate', operand: time, ...node(first, last) } : time;
}

export const formula = new Rule<Formula>('a value');
export const value = new Rule<Value>('a value').orAny(formula, word);

export const sensed = sequence([optional(oneOf('ACTUAL', 'SEEN')), variableToken], ([qualifier, token]) =>
  variableOf(token, qualifier),
);
export const reading = new Rule<Variable | Local>('a `<VARIABLE>`').orAny(sensed, local);

const parenthesized = new Rule<Formula>().or(
  ['(', formula, ')'],
  ([, inner], first, last) => ({ ...inner, start: first.start, end: last.end }),
  'nesting',
);

const primary = new Rule<Formula>()
  .orAny(reading, parenthesized)
  .or([number], ([token]) => {
    return { kind: 'number', parts: [{ value: numberOf(token), ...node(token, token) }], ...node(token, token) };
  })
  .or([list(amount)], ([parts], first, last) => ({ kind: 'number', parts, ...node(first, last) }))
  .or([countdown], ([token]) => ({ kind: 'countdown', seconds: secondsOf(token), ...node(token, token) }))
  .or([countdown, unit, optional(list(amount))], countdownInUnits)
  .or(['ABS', new Rule<Formula>('`(`').orAny(parenthesized, local)], ([, operand], first, last) => {
    return { kind: 'abs', operand, ...node(first, last) };
  });

function addOperators(rule: Rule<Formula>, left: Rule<Formula>, marks: ArithmeticOperator[], right: Rule<Formula>) {
  return rule.or(
    [left, labelled('an operator', oneOf(...marks)), right],
    ([left, { kind }, right], first, last) => {
      return { kind: 'arithmetic', operator: kind as ArithmeticOperator, left, right, ...node(first, last) };
    },
    'chain',
  );
}

const unary = new Rule<Formula>('a value').orAny(primary);
unary.or(
  [oneOf('-', '+'), unary],
  ([sign, operand], first, last) =>
    sign.kind === '+' ? { ...operand, start: sign.start } : { kind: 'negate', operand, ...node(first, last) },
  'chain',
);
addOperators(unary, primary, ['**'], unary);

const product = new Rule<Formula>('a value').orAny(unary);
addOperators(product, product, ['*', '/'], unary);
addOperators(formula.orAny(product), formula, ['+', '-'], product);
