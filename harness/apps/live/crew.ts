// Decides which variables the crew may read and set. Every method of the server uses these two rules.
import { isCommand, type Variable } from '../../model/check/variable.ts';

export function isVisibleToCrew({ role }: Pick<Variable, 'role'>): boolean {
  return role !== 'physical';
}

export function isSettableByCrew(variable: Variable): boolean {
  return isCommand(variable);
}
