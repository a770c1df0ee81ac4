// Lists the comparisons and the variables of a condition.
import type { Condition, Test } from '../goal/check/condition.ts';
import { surveyCondition, type VariableRead } from '../goal/bytecode/survey.ts';

/** The tests in the order written, each with whether it stands under an odd number of `NOT`s. */
export function testsOf(condition: Condition, negated = false): { test: Test; negated: boolean }[] {
  if (condition.kind === 'not') return testsOf(condition.operand, !negated);
  if ('operands' in condition) return condition.operands.flatMap((operand) => testsOf(operand, negated));
  return [{ test: condition, negated }];
}

export function variablesOf(condition: Condition | null | undefined): readonly VariableRead[] {
  return condition ? surveyCondition(condition).variables : [];
}
