// Lists what a condition reads, and the limits that it compares with.
import type { VariableId } from '../../model/check/variable.ts';
import type { Condition, Formula, Test } from '../check/condition.ts';
import { calculate } from '../../core/arithmetic.ts';
import { memoize } from '../../core/remember.ts';

export interface VariableRead {
  readonly variable: VariableId;
  readonly actual: boolean;
}

export interface TestSurvey {
  readonly test: Test;
  /** The variables of its subject come first, then those of its limits. */
  readonly variables: readonly VariableRead[];
  /** Its limits that are plain numbers, in the unit of its wording. */
  readonly limits: readonly number[];
}

export interface ConditionSurvey {
  /** They are in the order written, which is how a margin numbers them. */
  readonly tests: readonly TestSurvey[];
  /** Each variable appears once, in the order written. */
  readonly variables: readonly VariableRead[];
  readonly locals: readonly number[];
  readonly readsClocks: boolean;
}

/** What a condition reads, and the constants that it compares with. */
export const surveyCondition = memoize((condition: Condition): ConditionSurvey => {
  const tests = testsOf(condition);
  const leaves = tests.flatMap(leavesOfTest);
  return {
    tests: tests.map((test) => ({
      test,
      variables: variablesAmong(leavesOfTest(test)),
      limits: limitsOf(test).map(constantValue).filter(Number.isFinite),
    })),
    variables: variablesAmong(leaves),
    locals: leaves.flatMap((leaf) => (leaf.kind === 'local' ? leaf.local : [])),
    readsClocks: leaves.some(({ kind }) => kind === 'builtin'),
  };
});

export function subjectOf(test: Test): Formula {
  return test.kind === 'clock' ? { kind: 'builtin', name: test.clock } : test.subject;
}

export function limitsOf(test: Test): Formula[] {
  switch (test.kind) {
    case 'state':
      return [];
    case 'order':
      return [test.limit];
    case 'range':
      return [test.low, test.high];
    case 'clock':
      return [test.time];
  }
}

function testsOf(condition: Condition): Test[] {
  if ('wording' in condition) return [condition];
  return condition.kind === 'not' ? testsOf(condition.operand) : condition.operands.flatMap(testsOf);
}

function leavesOfTest(test: Test): Formula[] {
  return [subjectOf(test), ...limitsOf(test)].flatMap(leavesOf);
}

function leavesOf(formula: Formula): Formula[] {
  if (formula.kind === 'arithmetic') return [...leavesOf(formula.left), ...leavesOf(formula.right)];
  return 'operand' in formula ? leavesOf(formula.operand) : [formula];
}

function variablesAmong(leaves: readonly Formula[]): VariableRead[] {
  const reads = leaves.filter((leaf) => leaf.kind === 'variable');
  return [...new Map(reads.map(({ variable, actual }) => [`${variable} ${actual}`, { variable, actual }])).values()];
}

/** Returns NaN if the formula is not a constant. */
function constantValue(formula: Formula): number {
  switch (formula.kind) {
    case 'number':
      return formula.value;
    case 'negate':
      return -constantValue(formula.operand);
    case 'abs':
      return Math.abs(constantValue(formula.operand));
    case 'arithmetic':
      return calculate(formula.operator, constantValue(formula.left), constantValue(formula.right));
    case 'variable':
    case 'local':
    case 'builtin':
      return NaN;
  }
}

/** Checked statements and instructions are plain data, so this finds the locals in any of their conditions and formulas. */
export function localsIn(data: unknown, locals = new Set<number>()): Set<number> {
  if (typeof data !== 'object' || data === null) return locals;
  const { kind, local } = data as { kind?: string; local: number };
  if (kind === 'local') return locals.add(local);
  for (const part of Object.values(data)) localsIn(part, locals);
  return locals;
}
