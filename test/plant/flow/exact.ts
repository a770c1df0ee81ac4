import type { Network } from './networks.ts';

/*
 * A slow method that shares nothing with the solver: it takes each link as a resistor of its present drop over its
 * present flow, solves by Gaussian elimination, and repeats. That lowers the network's energy each time, so it
 * converges from anywhere. It works in whole numbers of 2^-400, so rounding plays no part.
 */

const BITS = 400n;
const ROUNDS = 150;

const fixed = (value: number) => BigInt(Math.round(value * 2 ** 200)) << (BITS - 200n);
const float = (value: bigint) => Number(value) / 2 ** Number(BITS);

export function exactPressures(network: Network): number[] {
  const free = freeNodes(network);
  const pressures = network.pressures.map(fixed);
  for (let round = 0; round < ROUNDS; round++) {
    const rows = free.map(() => Array<bigint>(free.length + 1).fill(0n));
    for (const [i, j, conductance, head = 0] of network.links) {
      const drop = pressures[i - 1] + fixed(head) - pressures[j - 1];
      const slope = fixed(conductance / Math.sqrt(Math.max(Math.abs(float(drop)), 1e-24)));
      for (const [node, other, sign] of [[i, j, 1n] as const, [j, i, -1n] as const]) {
        const row = rows[free.indexOf(node)];
        if (!row) continue;
        row[free.indexOf(node)] += slope;
        if (free.includes(other)) row[free.indexOf(other)] -= slope;
        row[free.length] -= (sign * slope * drop) >> BITS;
      }
    }
    eliminate(rows).forEach((step, index) => (pressures[free[index] - 1] += step));
  }
  return pressures.map(float);
}

function eliminate(rows: bigint[][]): bigint[] {
  rows.forEach((pivot, at) => {
    for (const row of rows) {
      const factor = row[at];
      if (row !== pivot && factor) pivot.forEach((value, column) => (row[column] -= (factor * value) / pivot[at]));
    }
  });
  return rows.map((row, at) => (row[rows.length] << BITS) / row[at]);
}

/** The unknown nodes, less the lowest of each group that reaches no known one. */
function freeNodes({ unknowns, links }: Network): number[] {
  return Array.from({ length: unknowns }, (_, index) => index + 1).filter((node) => {
    const group = new Set([node]);
    for (const member of group) for (const [i, j] of links) if (i === member || j === member) group.add(i).add(j);
    return [...group].some((member) => member > unknowns || member < node);
  });
}
