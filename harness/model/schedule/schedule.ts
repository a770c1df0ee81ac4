// The scheduling phase: it groups segments into the nodes that the queue holds, finds which nodes each variable must
// queue, and describes each node as an instance of a kernel.
import type { WiredPlant } from '../check/wired.ts';
import type { LoweredSegment } from '../lower/lower.ts';
import type { BuildOptions } from '../options.ts';
import type { Kernel, KernelInstance } from './kernel.ts';
import { linkNodes } from './link.ts';
import { groupIntoNodes, type Node } from './nodes.ts';
import type { SchedulePolicy } from './policy.ts';
import { findReaders, type Readers } from './readers.ts';
import { Resources } from './resources.ts';

/** All that code and memory are generated from. */
export interface Schedule {
  readonly plant: WiredPlant;
  /** In the order of the queue. A node's number is its index here. */
  readonly nodes: readonly Node[];
  readonly readers: Readers;
  readonly kernels: readonly Kernel[];
  /** One for each node. */
  readonly instances: readonly KernelInstance[];
  readonly resources: Resources;
}

/** The segments must be in the order of the queue. */
export function scheduleSegments(
  plant: WiredPlant,
  segments: readonly LoweredSegment[],
  options: BuildOptions,
  policy: SchedulePolicy,
): Schedule {
  const nodes = groupIntoNodes(segments, policy);
  const readers = findReaders(nodes, plant.variables.length);
  const resources = new Resources(plant, segments, options, policy.adjacentVariables(nodes, readers));
  return { plant, nodes, readers, resources, ...linkNodes(nodes, { plant, readers, resources, policy }) };
}
