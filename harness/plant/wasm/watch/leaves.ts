// Lists the limits and the operands in a watch's IR.
import type { ConditionIR, FormulaIR, TestIR } from './lower.ts';

/** The formulas that a test compares its subject with. */
export function limitsOf(test: TestIR): FormulaIR[] {
  if (test.kind === 'range') return [test.low, test.high];
  return test.kind === 'state' ? [] : [test.kind === 'order' ? test.limit : test.time];
}

function leavesOfFormula(formula: FormulaIR): FormulaIR[] {
  if (formula.kind === 'chain')
    return [formula.first, ...formula.rest.map(([, operand]) => operand)].flatMap(leavesOfFormula);
  return 'operand' in formula ? leavesOfFormula(formula.operand) : [formula];
}

/** The numbers, variables and built-in values that a condition reads, from the left. */
export function leavesOf(condition: ConditionIR): FormulaIR[] {
  if ('subject' in condition) return [condition.subject, ...limitsOf(condition)].flatMap(leavesOfFormula);
  return condition.kind === 'not' ? leavesOf(condition.operand) : condition.operands.flatMap(leavesOf);
}
