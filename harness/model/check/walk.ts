// Walks and evaluates checked expressions.
import { calculate } from '../../core/arithmetic.ts';
import type { ArithmeticOperator, Element, ModelExpression, ModelStatement, Scalar } from './plant.ts';

/** Says whether an expression is a variable, a local or an array element. */
export const isPlace = (node: ModelExpression): node is Scalar | Element =>
  node.kind === 'variable' || node.kind === 'local' || node.kind === 'element';

/** Calls `visit` with each variable, local and array element that an expression reads. Chains may be of any length. */
export function forEachRead(expression: ModelExpression, visit: (read: Scalar | Element) => void): void {
  const pending = [expression];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (isPlace(node)) visit(node);
    for (const operand of operandsOf(node)) pending.push(operand);
  }
}

/** Lists the expressions and all their parts, each before its own parts and otherwise in the order written. */
export function partsOf(expressions: readonly ModelExpression[]): ModelExpression[] {
  const parts: ModelExpression[] = [];
  const pending = expressions.toReversed();
  for (let part = pending.pop(); part; part = pending.pop()) {
    parts.push(part);
    for (const operand of operandsOf(part).toReversed()) pending.push(operand);
  }
  return parts;
}

/** The direct parts of an expression, in the order written. */
export function operandsOf(node: ModelExpression): readonly ModelExpression[] {
  switch (node.kind) {
    case 'variable':
    case 'local':
    case 'number':
    case 'state':
      return [];
    case 'element':
      return node.indices;
    case 'negate':
    case 'not':
      return [node.operand];
    case 'arithmetic':
    case 'compare':
    case 'logic':
      return [node.left, node.right];
    case 'switch':
      return [node.test, node.on, node.off];
    case 'call':
      return node.args;
    case 'lookup':
      return [node.x];
    case 'inside':
      return [node.x, node.low, node.high];
    case 'bit':
      return [node.bit, node.word];
  }
}

/** Gives the statement itself, or the one that its `DIF`s guard. */
export function unguarded(statement: ModelStatement): ModelStatement {
  while (statement.kind === 'if') statement = statement.then;
  return statement;
}

/** Gives the value of an expression of numbers alone, and undefined for any other. */
export function constantValue(expression: ModelExpression): number | undefined {
  if (expression.kind === 'number') return expression.value;
  if (expression.kind === 'negate') {
    const operand = constantValue(expression.operand);
    return operand === undefined ? undefined : -operand;
  }
  if (expression.kind !== 'arithmetic') return undefined;

  const chain = [];
  for (; expression.kind === 'arithmetic'; expression = expression.left) chain.push(expression);
  let value = constantValue(expression);
  for (let link = chain.pop(); link && value !== undefined; link = chain.pop()) {
    const right = constantValue(link.right);
    value = right === undefined ? undefined : calculate(link.operator, value, right);
  }
  return value;
}

/** Says whether an operator takes two numbers and gives a number. */
export function isArithmetic(operator: string): operator is ArithmeticOperator {
  return operator === '+' || operator === '-' || operator === '*' || operator === '/' || operator === '**';
}
