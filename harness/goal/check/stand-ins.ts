// A campaign fails and varies variables. So that it can do the same with the operator, the operator's time and each step
// have a stand-in: a variable that is in no plant, and whose id is below zero.
import { stepName } from '../../core/slips.ts';
import type { PlantNames, Variable, VariableId } from '../../model/check/variable.ts';
import type { OperatorHeader, OperatorStep } from './header.ts';

export const DEFAULT_OPERATOR_TIME = 5;

export const OPERATOR_TIME: VariableId = -1;

export const isStandIn = (id: VariableId) => id < 0;

/** It is undefined if the run has no such step. */
export function idOfStep(steps: readonly OperatorStep[], name: string): VariableId | undefined {
  const index = steps.findIndex((step) => step.name === name);
  return index < 0 ? undefined : -2 - index;
}

export function stepOf({ steps }: OperatorHeader, id: VariableId): OperatorStep {
  return steps[-2 - id]!;
}

/** Gives a variable of the plant, or a stand-in. */
export function variableOrStandIn({ variables }: PlantNames, operator: OperatorHeader, id: VariableId): Variable {
  if (!isStandIn(id)) return variables[id]!;
  const idle = { initialized: false, read: false, computed: false, integrated: false, selfReading: false };
  if (id === OPERATOR_TIME) {
    const [initial, declaredAt] = [operator.takes ?? DEFAULT_OPERATOR_TIME, { file: '', line: 1, column: 1 }];
    return { ...idle, name: 'OPERATOR TAKES', type: 'C', unit: 'SEC', initial, declaredAt };
  }
  const { name, at, sources } = stepOf(operator, id);
  const { type = 'D', unit, initial = 0 } = variables[sources[0] ?? -1] ?? {};
  return { ...idle, name: stepName(name), type, initial, declaredAt: at, ...(unit && { unit }) };
}
