// Lists the nodes that read each variable, which are those that a change of it must queue.
import type { Node } from './nodes.ts';

/** Variable `v` has the entries from `starts[v]` to before `starts[v + 1]`, with its readers in rising order. */
export interface Readers {
  readonly starts: Int32Array;
  readonly nodes: Int32Array;
  /** The bits to set in each reader's mask. */
  readonly bits: Int32Array;
}

/** `variables` is how many the plant has. */
export function findReaders(allNodes: readonly Node[], variables: number): Readers {
  const starts = new Int32Array(variables + 1);
  const lastReader = new Int32Array(variables).fill(-1);
  allNodes.forEach(({ members }, node) => {
    for (const { segment } of members)
      for (const variable of segment.wired.inputs) {
        if (lastReader[variable] !== node) starts[variable + 1]!++;
        lastReader[variable] = node;
      }
  });
  for (let variable = 0; variable < variables; variable++) starts[variable + 1]! += starts[variable]!;

  const [nodes, bits] = [new Int32Array(starts[variables]!), new Int32Array(starts[variables]!)];
  const ends = starts.slice();
  lastReader.fill(-1);
  allNodes.forEach(({ members }, node) => {
    for (const { segment, bit, inputBit } of members)
      for (const variable of segment.wired.inputs) {
        if (lastReader[variable] !== node) nodes[ends[variable]!++] = node;
        lastReader[variable] = node;
        bits[ends[variable]! - 1]! |= bit | inputBit;
      }
  });
  return { starts, nodes, bits };
}

/** How many nodes read the variable. */
export const countReaders = ({ starts }: Readers, variable: number): number =>
  starts[variable + 1]! - starts[variable]!;

/** The entries of one variable. */
export function readersOf({ starts, nodes, bits }: Readers, variable: number): { node: number; bits: number }[] {
  const first = starts[variable]!;
  return Array.from(nodes.subarray(first, starts[variable + 1]), (node, index) => ({
    node,
    bits: bits[first + index]!,
  }));
}
