// Words the error for a discrete that stands where a number is needed, or the reverse, and finds a hint for it.
import { mixedTypes } from '../../core/diagnostics/models.ts';
import type { BinaryOperator, Expression } from '../syntax/tree.ts';
import { TYPE_WORDS, type SegmentContext } from './segment-context.ts';
import { show, showOperator, tightnessOf } from './show.ts';
import type { ValueType } from './variable.ts';

/** What needs a value of some type: an operator, a function, the target of an assignment, or something in words. */
export type User = Expression | string;

/** A part of an expression that has the wrong type. */
export interface Mismatch {
  readonly node: Expression;
  readonly found: ValueType;
  readonly user: User;
}

const MAX_OPERANDS = 40;
const MAX_DEPTH = 100;

/** `whole` is the expression that the mismatch was found in. */
export function reportMismatch(whole: Expression, { node, found, user }: Mismatch, context: SegmentContext): void {
  const comparison = comparisonAround(node, whole);
  const regrouped = comparison && withParentheses(comparison, context);
  const needed = `a ${TYPE_WORDS[found === 'C' ? 'D' : 'C']} value`;
  if (!regrouped && node.kind === 'name' && context.instance.blameArgument(node, needed, TYPE_WORDS[found])) return;

  const hint = regrouped
    ? `A comparison binds more loosely than & and +. Write ${regrouped}`
    : conversionHint(node, found, context);
  context.instance.complain(mixedTypes(node.at, show(node), found, describeUser(user), hint));
}

function describeUser(user: User): string {
  if (typeof user === 'string') return user;
  if (user.kind === 'binary') return `the operator ${showOperator(user.operator)}`;
  return user.kind === 'function' ? user.name : `the assignment to ${show(user)}`;
}

function conversionHint(node: Expression, found: ValueType, context: SegmentContext): string {
  if (found === 'D') return `To make a number of a discrete, write LFS(${show(node)}, 1, 0).`;
  if (node.kind === 'number') return 'The constants of a discrete are ON, OFF, 1 and 0.';
  if (node.kind === 'binary' && context.guess(node.left) === 'D') {
    return 'On discretes, & is and, + is or, and a - before an operand is not: "A but not B" is A & -B.';
  }
  return `To make a discrete of a number, compare it, as in (${show(node, 1)} .GT. 0).`;
}

/** The outermost comparison that has `node` among its operators and operands. */
function comparisonAround(node: Expression, whole: Expression): Expression | undefined {
  const pending: [Expression, Expression | undefined][] = [[whole, undefined]];
  for (const [current, around] of pending) {
    const comparison = around ?? (tightnessOf(current) === 0 ? current : undefined);
    if (current === node) return comparison;
    if (current.kind === 'negate') pending.push([current.operand, comparison]);
    if (current.kind === 'function') for (const argument of current.args) pending.push([argument, undefined]);
    if (current.kind === 'binary') {
      const inner = tightnessOf(current.right) === 0 ? undefined : comparison;
      pending.push([current.left, comparison], [current.right, inner]);
    }
  }
  return undefined;
}

/** Reads `P .GT. 5 & B` as its author meant it, `(P .GT. 5) & B`, if there is such a reading. */
function withParentheses(comparison: Expression, context: SegmentContext): string | undefined {
  const operands: Expression[] = [];
  const operators: BinaryOperator[] = [];
  const flatten = (node: Expression, least: number, depth: number): void => {
    const tightness = tightnessOf(node);
    if (node.kind !== 'binary' || tightness < least || tightness > 2 || depth > MAX_DEPTH) operands.push(node);
    else {
      flatten(node.left, tightness, depth + 1);
      operators.push(node.operator);
      flatten(node.right, tightness + 1, depth + 1);
    }
  };
  flatten(comparison, 0, 0);
  if (operands.length > MAX_OPERANDS) return undefined;

  const compares = (operator: BinaryOperator | undefined) => operator && !['&', '+', '-'].includes(operator);
  const isDiscrete = (i: number) => context.guess(operands[i]!) === 'D';
  let [text, piece, comparisons, start] = ['', '', 0, 0];
  for (const [i, operand] of operands.entries()) {
    const operator = operators[i];
    piece += show(operand, 3);
    const isOr =
      operator === '+' && (isDiscrete(i) || isDiscrete(i + 1) || (comparisons > 0 && compares(operators[i + 1])));
    if (operator && operator !== '&' && !isOr) {
      piece += ` ${showOperator(operator)} `;
      if (compares(operator)) comparisons++;
      continue;
    }
    const isSound = comparisons === 1 || (start === i && context.guess(operand) !== 'C');
    if (!isSound || (start === 0 && !operator)) return undefined;
    text += (comparisons ? `(${piece})` : piece) + (operator ? ` ${operator} ` : '');
    [piece, comparisons, start] = ['', 0, i + 1];
  }
  return text;
}
