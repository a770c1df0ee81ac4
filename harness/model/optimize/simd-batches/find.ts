// SIMD batches. Instances of one kernel that are due together take their fast paths two at a time, one in each lane of
// a vector. They may only do so if they cannot affect each other, so this module sorts them into groups of one level
// with nothing aliased. A batch is then drawn from one group.
import { at } from '../../../core/at.ts';
import type { Node } from '../../schedule/nodes.ts';
import type { OptimizationReport } from '../optimizations.ts';
import type { Speculation } from '../speculation/predict.ts';

/** A kernel whose instances take their fast paths in batches. */
export interface BatchedKernel extends Speculation {
  /** Each instance is in one group, if only by itself. A group has a node in every word of the queue that it spans. */
  readonly groups: readonly (readonly number[])[];
}

/** In groups that are smaller than this on average, a node too seldom finds a partner. */
const MIN_GROUP = 4;

/** The number of the 64-bit word of the queue that holds a node. */
export const wordOf = (node: number): number => node >>> 6;

function splitIntoGroups(instances: readonly number[], nodes: readonly Node[]): number[][] {
  const segmentOf = (node: number) => at(at(nodes, node).members, 0).segment;
  const belongsWith = (node: number, last: number) =>
    wordOf(node) - wordOf(last) <= 1 &&
    segmentOf(node).wired.level === segmentOf(last).wired.level &&
    !segmentOf(node).aliased &&
    !segmentOf(last).aliased;
  const groups: number[][] = [];
  instances.forEach((node, index) => {
    if (index > 0 && belongsWith(node, at(instances, index - 1))) groups.at(-1)?.push(node);
    else groups.push([node]);
  });
  return groups;
}

/** Gives those of the kernels whose instances fall into large enough groups. */
export function findSimdGroups(speculated: readonly Speculation[], nodes: readonly Node[]): BatchedKernel[] {
  return speculated
    .map((speculation) => ({ ...speculation, groups: splitIntoGroups(speculation.nodes, nodes) }))
    .filter((kernel) => kernel.nodes.length >= MIN_GROUP * kernel.groups.length);
}

/** Counts the groups. */
export function reportSimdBatches(batched: readonly BatchedKernel[]): OptimizationReport['simdBatches'] {
  return {
    groups: batched.reduce((sum, { groups }) => sum + groups.length, 0),
    nodes: batched.reduce((sum, { nodes }) => sum + nodes.length, 0),
  };
}
