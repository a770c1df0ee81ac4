// What the crew may see and touch. Every route asks here.
import type { Variable } from '../../model/check/variable.ts';

export function isVisibleToCrew({ role }: Pick<Variable, 'role'>): boolean {
  return role !== 'physical';
}

export function isSettableByCrew({ role, computed }: Variable): boolean {
  return !computed && role !== 'physical' && role !== 'sensor';
}
