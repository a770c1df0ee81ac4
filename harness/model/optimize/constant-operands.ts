// Constant operands. An operand that has the same value in every instance of a kernel goes into the kernel's code. The
// frames are then smaller, and a run loads less.
import { at } from '../../core/at.ts';
import type { Schedule } from '../schedule/schedule.ts';
import type { OptimizationReport } from './optimizations.ts';

/** Given the operands of each instance of a kernel, says for each operand whether all the instances agree on it. */
export function agreedOperands(instances: readonly (readonly number[])[]): boolean[] {
  const first = at(instances, 0);
  const agreed = first.map(() => true);
  for (const operands of instances)
    for (let operand = 0; operand < operands.length; operand++)
      if (!Object.is(operands[operand], first[operand])) agreed[operand] = false;
  return agreed;
}

/** Counts the operands that are in code. */
export function reportConstantOperands({ kernels }: Schedule): OptimizationReport['constantOperands'] {
  const counts = kernels.map(({ sources }) => sources.filter((source) => 'constant' in source).length);
  return { operands: counts.reduce((sum, count) => sum + count, 0) };
}
