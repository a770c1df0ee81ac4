// Solves the linear system of one Newton step of `FLOW`.
import { MAX_NODES } from './network.ts';

/*
 * Solves a network of linear links, each with the flow `offset + slope * (shift[from] - shift[to])`, by eliminating one
 * node after another and joining its neighbours (the star-mesh transform). This is Gaussian elimination, but it never
 * subtracts slopes nor sums a node's flows, so a pinhole still counts beside a main that is 1e100 times wider.
 */

const MAX_PLACES = MAX_NODES + 1;
const ELIMINATED = 2 * MAX_PLACES;

/** The result, which is how far each place's pressure must move. The last place is the ground, which does not move. */
export const shift = new Float64Array(MAX_PLACES);

/**
 * These are square matrices, of which only the cells with `row < column` are used. They are all 0 between solutions.
 */
const slopes = new Float64Array(MAX_PLACES * MAX_PLACES);
const offsets = new Float64Array(MAX_PLACES * MAX_PLACES);
const degree = new Int32Array(MAX_PLACES);

/** The nodes in the order of elimination. Each has a run of entries, which are the links that it had then. */
const order = new Int32Array(MAX_PLACES);
const firstEntry = new Int32Array(MAX_PLACES + 1);
const totalSlope = new Float64Array(MAX_PLACES);
const neighbour = new Int32Array((MAX_PLACES * MAX_PLACES) >> 1);
const slopeTo = new Float64Array(neighbour.length);
const offsetTo = new Float64Array(neighbour.length);

/** Adds a link to the system. `ground` is the last place, and so also the number of the others. */
export function addLink(ground: number, from: number, to: number, slope: number, offset: number): void {
  if (from === to || slope === 0) return;
  const cell = Math.min(from, to) * (ground + 1) + Math.max(from, to);
  if (slopes[cell] === 0) {
    degree[from]!++;
    degree[to]!++;
  }
  slopes[cell]! += slope;
  offsets[cell]! += from < to ? offset : -offset;
}

/** Fills `shift` so that the links added since the last call balance at every place but the ground. */
export function solveLinks(ground: number): void {
  for (let turn = 0; turn < ground; turn++) {
    order[turn] = leastConnected(ground);
    detach(ground, turn);
    joinNeighbours(ground, turn);
  }
  for (let place = 0; place <= ground; place++) degree[place] = 0;

  shift[ground] = 0;
  for (let turn = ground - 1; turn >= 0; turn--) {
    let sum = 0;
    for (let entry = firstEntry[turn]!; entry < firstEntry[turn + 1]!; entry++) {
      sum += slopeTo[entry]! * shift[neighbour[entry]!]! - offsetTo[entry]!;
    }
    shift[order[turn]!] = sum / totalSlope[turn]!;
  }
}

/** Eliminating the node with the fewest links first keeps a sparse network sparse. */
function leastConnected(ground: number): number {
  let best = 0;
  for (let place = 1; place < ground; place++) if (degree[place]! < degree[best]!) best = place;
  return best;
}

/** Moves a node's links from the matrices to its entries. */
function detach(ground: number, turn: number): void {
  const node = order[turn]!;
  let entry = firstEntry[turn]!;
  let total = 0;
  for (let other = 0; other <= ground; other++) {
    const cell = Math.min(node, other) * (ground + 1) + Math.max(node, other);
    const slope = slopes[cell]!;
    if (slope === 0) continue;
    neighbour[entry] = other;
    slopeTo[entry] = slope;
    offsetTo[entry++] = node < other ? offsets[cell]! : -offsets[cell]!;
    total += slope;
    slopes[cell] = offsets[cell] = 0;
    degree[other]!--;
  }
  degree[node] = ELIMINATED;
  totalSlope[turn] = total;
  firstEntry[turn + 1] = entry;
}

function joinNeighbours(ground: number, turn: number): void {
  const end = firstEntry[turn + 1]!;
  const perTotal = 1 / totalSlope[turn]!;
  for (let one = firstEntry[turn]!; one < end; one++) {
    const share = slopeTo[one]! * perTotal;
    for (let other = one + 1; other < end; other++) {
      const offset = share * offsetTo[other]! - slopeTo[other]! * perTotal * offsetTo[one]!;
      addLink(ground, neighbour[one]!, neighbour[other]!, share * slopeTo[other]!, offset);
    }
  }
}
