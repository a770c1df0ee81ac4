// Executes the `FLOW` statement, which solves a network of pipes for its pressures and flows.
import { network, readNetwork, type FlowCall } from './network.ts';
import { balance, flow } from './newton.ts';

export type { FlowArray, FlowCall } from './network.ts';

/**
 * The result is a pure function of the cells. Nothing is written if there is a problem. Nor is anything written when it
 * is called again on its own result, so that its segment can sleep.
 */
export function solveFlow(cells: Float64Array, call: FlowCall): 'changed' | 'unchanged' | { readonly problem: string } {
  const problem = readNetwork(cells, call);
  if (problem !== undefined) return { problem };
  if (!balance()) return { problem: 'FLOW did not converge: it found no pressures that balance the flows' };
  for (let link = 0; link < network.links; link++) {
    if (Number.isFinite(flow[link])) continue;
    return {
      problem: `FLOW's flow from node ${network.from[link]! + 1} to node ${network.to[link]! + 1} is not finite`,
    };
  }
  const pressuresChanged = writePressures(cells, call);
  return writeFlows(cells, call) || pressuresChanged ? 'changed' : 'unchanged';
}

function writePressures(cells: Float64Array, { unknowns, pressures }: FlowCall): boolean {
  let changed = false;
  for (let node = 0; node < unknowns; node++) {
    const cell = pressures.start + node * pressures.columns;
    if (cells[cell] === network.pressure[node]) continue;
    cells[cell] = network.pressure[node]!;
    changed = true;
  }
  return changed;
}

function writeFlows(cells: Float64Array, { nodes, flows }: FlowCall): boolean {
  const { links, from, to } = network;
  let changed = false;
  let link = 0;
  for (let i = 0; i < nodes; i++) {
    const row = flows.start + i * flows.columns;
    for (let j = 0; j < nodes; j++) {
      const value = link < links && to[link] === j && from[link] === i ? flow[link++]! : 0;
      if (cells[row + j] === value) continue;
      cells[row + j] = value;
      changed = true;
    }
  }
  return changed;
}
