// A campaign fails and varies variables. So that it can do the same with the operator, each step and its time
// have a stand-in: a variable that is in no plant, and whose id is below zero.
import { stepName } from '../../core/slips.ts';
import type { PlantNames, Variable, VariableId } from '../../model/check/variable.ts';
import type { OperatorHeader, OperatorStep } from './header.ts';

export const DEFAULT_OPERATOR_TIME = 5;

export const isStandIn = (id: VariableId) => id < 0;

/** It is undefined if the run has no such step. */
export function idOfStep(steps: readonly OperatorStep[], name: string): VariableId | undefined {
  const index = steps.findIndex((step) => step.name === name);
  return index < 0 ? undefined : -1 - 2 * index;
}

export const idOfTime = (step: VariableId): VariableId => step - 1;

const isTime = (id: VariableId) => id % 2 === 0;

/** Takes the stand-in of a step, or that of its time. */
export function stepOf({ steps }: OperatorHeader, id: VariableId): OperatorStep {
  return steps[Math.floor((-1 - id) / 2)]!;
}

/** Gives a variable of the plant, or a stand-in. */
export function variableOrStandIn({ variables }: PlantNames, operator: OperatorHeader, id: VariableId): Variable {
  if (!isStandIn(id)) return variables[id]!;
  const idle = { initialized: false, read: false, computed: false, integrated: false, selfReading: false };
  const { name, at, sources, varied } = stepOf(operator, id);
  if (isTime(id))
    return { ...idle, name: `${stepName(name)} TAKES`, type: 'C', unit: 'SEC', initial: varied!.usual, declaredAt: at };
  const { type = 'D', unit, initial = 0 } = variables[sources[0] ?? -1] ?? {};
  return { ...idle, name: stepName(name), type, initial, declaredAt: at, ...(unit && { unit }) };
}
