// Writes an expression out again, for a message.
import type { BinaryOperator, Expression } from '../syntax/tree.ts';

const COMPARISONS: Partial<Record<BinaryOperator, string>> = {
  '<': '.LT.',
  '<=': '.LE.',
  '=': '.EQ.',
  '!=': '.NE.',
  '>=': '.GE.',
  '>': '.GT.',
};
const TIGHTNESS: Partial<Record<BinaryOperator, number>> = { '+': 1, '-': 1, '&': 2, '*': 3, '/': 3, '**': 5 };
const [NEGATION, OPERAND] = [4, 6];
const [MAX_DEPTH, MAX_LENGTH] = [12, 100];

/** Gives an operator as a model writes it. */
export const showOperator = (operator: BinaryOperator): string => COMPARISONS[operator] ?? operator;

/** Gives 0 for a comparison, and more for what binds tighter. */
export function tightnessOf(expression: Expression): number {
  if (expression.kind === 'binary') return TIGHTNESS[expression.operator] ?? 0;
  return expression.kind === 'negate' ? NEGATION : OPERAND;
}

/** Gives an expression as text, cut short if it is long. It gets parentheses unless it binds as tightly as asked. */
export function show(expression: Expression, tightness = 0, depth = 0): string {
  if (depth > MAX_DEPTH) return '...';
  const own = tightnessOf(expression);
  const inner = (operand: Expression, needed = 0) => show(operand, needed, depth + 1);
  const list = (operands: readonly Expression[]) => operands.map((operand) => inner(operand)).join(', ');

  let text: string;
  if (expression.kind === 'number') text = String(expression.value);
  else if (expression.kind === 'name') text = expression.name;
  else if (expression.kind === 'element') text = `${expression.name}(${list(expression.indices)})`;
  else if (expression.kind === 'function') text = `${expression.name}(${list(expression.args)})`;
  else if (expression.kind === 'negate') text = `-${inner(expression.operand, own)}`;
  else {
    const { operator, left, right } = expression;
    const [forLeft, forRight] = operator === '**' ? [own + 1, NEGATION] : [Math.max(own, 1), own + 1];
    text = `${inner(left, forLeft)} ${showOperator(operator)} ${inner(right, forRight)}`;
  }
  if (text.length > MAX_LENGTH) text = `${text.slice(0, MAX_LENGTH)}...`;
  return own < tightness ? `(${text})` : text;
}
