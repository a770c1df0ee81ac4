// Checks a condition, and sends each kind of test to its own check.
import { voteCount } from '../../../core/diagnostics/procedures.ts';
import type * as tree from '../../syntax/tree.ts';
import type { Condition } from '../condition.ts';
import { report, type Scope } from '../scope.ts';
import { checkIs, checkOrder } from './comparisons.ts';
import { checkAround, checkBetween } from './ranges.ts';

/** This stands in for a test that has an error. It is never true. */
const NEVER: Condition = { kind: 'or', operands: [] };

export function checkCondition(scope: Scope, node: tree.Condition): Condition {
  const each = (operands: readonly tree.Condition[]) => operands.map((operand) => checkCondition(scope, operand));
  switch (node.kind) {
    case 'not':
      return { kind: 'not', operand: checkCondition(scope, node.operand) };
    case 'and':
    case 'or':
      return { kind: node.kind, operands: each(node.operands) };
    case 'atLeast': {
      const { count, operands } = node;
      if (count < 1 || count > operands.length) report(scope, voteCount(node.at, count, operands.length));
      return { kind: 'atLeast', count, operands: each(operands) };
    }
    case 'is': {
      const operands = node.subjects.map((subject) => checkIs(scope, node, subject) ?? NEVER);
      return operands.length === 1 && operands[0] ? operands[0] : { kind: 'and', operands };
    }
    case 'order':
      return checkOrder(scope, node) ?? NEVER;
    case 'between':
    case 'around': {
      const range = (node.kind === 'between' ? checkBetween(scope, node) : checkAround(scope, node)) ?? NEVER;
      return node.negated ? { kind: 'not', operand: range } : range;
    }
  }
}
