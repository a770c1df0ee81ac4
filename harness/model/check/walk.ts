import { calculate } from '../../core/arithmetic.ts';
import type { ArithmeticOperator, Element, ModelExpression, ModelStatement, Scalar } from './plant.ts';

/** Calls `visit` with each variable, local and array element that an expression reads. Chains may be of any length. */
export function forEachRead(expression: ModelExpression, visit: (read: Scalar | Element) => void): void {
  const pending = [expression];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (node.kind === 'variable' || node.kind === 'local' || node.kind === 'element') visit(node);
    for (const operand of operandsOf(node)) pending.push(operand);
  }
}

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

/** The statement itself, or the one that its `DIF`s guard. */
export function unguarded(statement: ModelStatement): ModelStatement {
  while (statement.kind === 'if') statement = statement.then;
  return statement;
}

/** The value of an expression of numbers alone, or undefined. */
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

export function isArithmetic(operator: string): operator is ArithmeticOperator {
  return operator === '+' || operator === '-' || operator === '*' || operator === '/' || operator === '**';
}
