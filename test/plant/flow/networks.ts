import fc from 'fast-check';
import { solveFlow } from '../../../harness/plant/solvers/flow/solve.ts';

/** Nodes count from 1, as in a model. */
export type Link = readonly [from: number, to: number, conductance: number, head?: number];

export interface Network {
  readonly unknowns: number;
  readonly pressures: readonly number[];
  readonly links: readonly Link[];
}

/** Lays a network out in cells, with spare columns as in the paper. */
export function layOut({ unknowns, pressures, links }: Network) {
  const nodes = pressures.length;
  const columns = nodes + 2;
  const matrix = (index: number) => ({ start: 3 + nodes + index * nodes * columns, rows: nodes, columns });
  const [conductances, heads, flows] = [matrix(0), matrix(1), matrix(2)];
  const call = { nodes, unknowns, conductances, heads, flows, pressures: { start: 3, rows: nodes, columns: 1 } };
  const cells = new Float64Array(matrix(3).start);
  const cell = (array: { start: number }, i: number, j: number) => array.start + (i - 1) * columns + j - 1;
  cells.set(pressures, 3);
  for (const [i, j, conductance, head = 0] of links) {
    cells[cell(conductances, i, j)] = conductance;
    cells[cell(heads, i, j)] = head;
  }
  return {
    cells,
    call,
    cell,
    solve: () => solveFlow(cells, call),
    pressures: () => [...cells.subarray(3, 3 + nodes)],
    flow: (i: number, j: number) => cells[cell(flows, i, j)],
  };
}

/** Round values make ties, balanced bridges and links with no flow; `orders` is how far apart the conductances lie. */
export function networks(mostNodes: number, orders: number): fc.Arbitrary<Network> {
  const fraction = fc.noBias(fc.integer({ min: 0, max: 1e6 })).map((count) => count / 1e6);
  const pressure = fc.oneof(
    fc.constantFrom(0, 14.7, 100),
    fraction.map((share) => 300 * share - 50),
  );
  const conductance = fc.oneof(
    fc.constantFrom(1, 2),
    fraction.map((share) => 10 ** (orders * (share - 0.5))),
  );
  const head = fc.oneof({ arbitrary: fc.constant(0), weight: 4 }, pressure);
  return fc.integer({ min: 2, max: mostNodes }).chain((nodes) => {
    const node = fc.integer({ min: 1, max: nodes });
    return fc.record({
      unknowns: fc.integer({ min: Math.max(0, nodes - 4), max: nodes }),
      pressures: fc.array(pressure, { minLength: nodes, maxLength: nodes }),
      links: fc.uniqueArray(fc.tuple(node, node, conductance, head), {
        maxLength: 3 * nodes,
        size: 'max',
        selector: ([i, j]) => i * 1000 + j,
      }),
    });
  });
}
