// Shared kernels. Nodes that differ only in their variables and constants are instances of one kernel, and share its
// function. That is safe because the function is generated from the kernel alone. A plant of thousands of valves then
// has little code, which is quick to compile and stays in the processor's cache.
import { Interner } from '../../core/interner.ts';
import type { KernelOutline } from '../schedule/kernel.ts';
import type { Schedule } from '../schedule/schedule.ts';
import type { OptimizationReport } from './optimizations.ts';

/** Gives nodes with equal outlines the same kernel. */
export class KernelSharing {
  readonly #outlines = new Interner<KernelOutline>();

  kernelOf(outline: KernelOutline): number {
    return this.#outlines.numberOf(outline);
  }
}

/** Counts the kernels that have several instances. */
export function reportSharedKernels({ kernels, instances }: Schedule): OptimizationReport['sharedKernels'] {
  const counts = kernels.map(() => 0);
  for (const { kernel } of instances) counts[kernel.index]!++;
  const shared = counts.filter((count) => count > 1);
  return { kernels: shared.length, nodes: shared.reduce((sum, count) => sum + count, 0) };
}
