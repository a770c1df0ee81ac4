// The choices that scheduling leaves to its caller. Each has a plain answer that is always right.
import type { LoweredSegment } from '../lower/lower.ts';
import type { KernelOutline } from './kernel.ts';
import type { GroupingPolicy, Node } from './nodes.ts';
import type { Readers } from './readers.ts';

/** The answers decide how quick the plant is, and never what it computes. */
export interface SchedulePolicy extends GroupingPolicy {
  /** Whether a CMOD runs at every `T`, even after a run that did not leave it active. The plain answer is yes. */
  runsEveryPeriod(segment: LoweredSegment): boolean;
  /** Whether a `PROP` tap assigns in every cycle, and not only when its value changes. The plain answer is yes. */
  assignsEveryCycle(tap: { readonly hasOtherWriter: boolean }): boolean;
  /** Variables that are to lie side by side in this order, and in no node's frame. The plain answer is none. */
  adjacentVariables(nodes: readonly Node[], readers: Readers): Iterable<number>;
  /**
   * The number of the next node's kernel: that of an earlier node with an equal outline, or (plainly) the next free
   * one.
   */
  kernelOf(outline: KernelOutline): number;
  /** Given the operands of each instance of a kernel, says which of them go into its code. The plain answer is none. */
  operandsInCode(instances: readonly (readonly number[])[]): readonly boolean[];
}
