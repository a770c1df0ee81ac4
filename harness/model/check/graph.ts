// Finds the strongly connected components of a directed graph, by Tarjan's algorithm.
/** A directed graph in flat arrays: the edges of node `n` lead to `targets[starts[n] .. starts[n + 1])`. */
export interface Graph {
  readonly starts: Int32Array;
  readonly targets: Int32Array;
}

/** `edges` holds pairs: from, to, from, to, ... */
export function graphOf(nodes: number, edges: ArrayLike<number>): Graph {
  const starts = new Int32Array(nodes + 1);
  for (let i = 0; i < edges.length; i += 2) starts[edges[i]!]!++;
  for (let node = 1; node <= nodes; node++) starts[node]! += starts[node - 1]!;
  const targets = new Int32Array(edges.length / 2);
  for (let i = edges.length - 2; i >= 0; i -= 2) targets[--starts[edges[i]!]!] = edges[i + 1]!;
  return { starts, targets };
}

/**
 * Calls `visit` with each strongly connected component, after every component that it leads to.
 * It keeps a stack of its own, since a plant's graph can be as deep as it is large.
 */
export function forEachComponent(
  { starts, targets }: Graph,
  visit: (members: Int32Array, from: number, to: number) => void,
): void {
  const nodes = starts.length - 1;
  const DONE = 2 ** 31 - 1;
  const entered = new Int32Array(nodes);
  const earliest = new Int32Array(nodes);
  const nextEdge = starts.slice();
  const path = new Int32Array(nodes);
  const open = new Int32Array(nodes);
  let [clock, openCount] = [0, 0];

  for (let root = 0; root < nodes; root++) {
    if (entered[root]) continue;
    path[0] = root;
    for (let depth = 0; depth >= 0;) {
      const node = path[depth]!;
      if (!entered[node]) {
        entered[node] = earliest[node] = ++clock;
        open[openCount++] = node;
      }
      if (nextEdge[node]! < starts[node + 1]!) {
        const target = targets[nextEdge[node]!]!;
        if (!entered[target]) path[++depth] = target;
        else {
          earliest[node] = Math.min(earliest[node]!, earliest[target]!);
          nextEdge[node]!++;
        }
        continue;
      }
      depth--;
      if (earliest[node] !== entered[node]) continue;
      const end = openCount;
      do earliest[open[--openCount]!] = DONE;
      while (open[openCount] !== node);
      visit(open, openCount, end);
    }
  }
}
