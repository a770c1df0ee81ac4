// Reads the pipe network of a `FLOW` statement from a model's arrays, and finds which pressures are unknown.

/** An array of a model, row-major, from `start` in the cells. An array of one dimension has one column. */
export interface FlowArray {
  readonly start: number;
  readonly rows: number;
  readonly columns: number;
}

/** The arguments of one `FLOW` statement. The first `unknowns` nodes have pressures that are to be found. */
export interface FlowCall {
  readonly nodes: number;
  readonly unknowns: number;
  readonly conductances: FlowArray;
  readonly heads: FlowArray;
  readonly pressures: FlowArray;
  readonly flows: FlowArray;
}

export const MAX_NODES = 256;
export const MAX_LINKS = MAX_NODES * MAX_NODES;

/** The network being solved. It is scratch space, which `readNetwork` fills anew for each call. Nodes count from 0. */
export const network = {
  nodes: 0,
  pressure: new Float64Array(MAX_NODES),
  /** How many pressures are to be found. */
  free: 0,
  /** Each node's index among the unknown pressures. All the nodes that keep their pressure share the place `free`. */
  place: new Int32Array(MAX_NODES),
  /** The links are in the order of `.G`'s cells. */
  links: 0,
  from: new Uint8Array(MAX_LINKS),
  to: new Uint8Array(MAX_LINKS),
  conductance: new Float64Array(MAX_LINKS),
  head: new Float64Array(MAX_LINKS),
};

const { pressure, place, from, to, conductance, head } = network;

/** A union-find forest of the connected groups. The root of each is its lowest-numbered node. */
const parent = new Int32Array(MAX_NODES);
const reachesKnown = new Uint8Array(MAX_NODES);

/** Fills `network`, and gives what is wrong with it, if anything. */
export function readNetwork(cells: Float64Array, call: FlowCall): string | undefined {
  const { nodes, conductances, heads, pressures } = call;
  if (nodes > MAX_NODES) return `FLOW solves at most ${MAX_NODES} nodes, and this network has ${nodes}`;
  let links = 0;
  for (let i = 0; i < nodes; i++) {
    pressure[i] = cells[pressures.start + i * pressures.columns]!;
    const row = conductances.start + i * conductances.columns;
    for (let j = 0; j < nodes; j++) {
      const value = cells[row + j]!;
      if (value === 0) continue;
      if (value < 0) return `FLOW has a negative conductance, ${value}, from node ${i + 1} to node ${j + 1}`;
      from[links] = i;
      to[links] = j;
      conductance[links] = value;
      head[links++] = cells[heads.start + i * heads.columns + j]!;
    }
  }
  network.nodes = nodes;
  network.links = links;
  placeNodes(call.unknowns);
  return undefined;
}

/** Known nodes keep their pressure, and so does the lowest-numbered node of each group that is cut off from them. */
function placeNodes(unknowns: number): void {
  const { nodes, links } = network;
  for (let node = 0; node < nodes; node++) {
    parent[node] = node;
    reachesKnown[node] = 0;
  }
  for (let link = 0; link < links; link++) {
    const one = rootOf(from[link]!);
    const other = rootOf(to[link]!);
    parent[Math.max(one, other)] = Math.min(one, other);
  }
  for (let node = unknowns; node < nodes; node++) reachesKnown[rootOf(node)] = 1;

  let free = 0;
  for (let node = 0; node < nodes; node++) {
    const kept = node >= unknowns || (parent[node] === node && !reachesKnown[node]);
    place[node] = kept ? -1 : free++;
  }
  for (let node = 0; node < nodes; node++) if (place[node] === -1) place[node] = free;
  network.free = free;
}

function rootOf(node: number): number {
  while (parent[node] !== node) {
    parent[node] = parent[parent[node]!]!;
    node = parent[node]!;
  }
  return node;
}
