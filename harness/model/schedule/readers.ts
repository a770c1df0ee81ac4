import type { Node } from './nodes.ts';

/** The nodes that read each variable, in rising order. Variable `v` has the entries from `starts[v]` to `starts[v + 1]`. */
export interface Readers {
  readonly starts: Int32Array;
  readonly nodes: Int32Array;
  /** What to set in each node's mask. */
  readonly bits: Int32Array;
}

export function findReaders(allNodes: readonly Node[], variables: number): Readers {
  const starts = new Int32Array(variables + 1);
  const lastReader = new Int32Array(variables).fill(-1);
  allNodes.forEach(({ members }, node) => {
    for (const { wired } of members)
      for (const variable of wired.inputs) {
        if (lastReader[variable] !== node) starts[variable + 1]!++;
        lastReader[variable] = node;
      }
  });
  for (let variable = 0; variable < variables; variable++) starts[variable + 1]! += starts[variable]!;

  const [nodes, bits] = [new Int32Array(starts[variables]!), new Int32Array(starts[variables]!)];
  const ends = starts.slice();
  lastReader.fill(-1);
  allNodes.forEach(({ members }, node) => {
    for (const { wired, bit, stirBit } of members)
      for (const variable of wired.inputs) {
        if (lastReader[variable] !== node) nodes[ends[variable]!++] = node;
        lastReader[variable] = node;
        bits[ends[variable]! - 1]! |= bit | stirBit;
      }
  });
  return { starts, nodes, bits };
}

export function readersOf({ starts, nodes, bits }: Readers, variable: number): { node: number; bits: number }[] {
  const first = starts[variable]!;
  return Array.from(nodes.subarray(first, starts[variable + 1]), (node, index) => ({
    node,
    bits: bits[first + index]!,
  }));
}
