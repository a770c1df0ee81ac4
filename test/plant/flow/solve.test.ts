import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { runs } from '../../reference/effort.ts';
import { exactPressures } from './exact.ts';
import { layOut, networks, type Link, type Network } from './networks.ts';

const largest = ({ links }: Network, pressures: number[]) =>
  Math.max(...pressures.map(Math.abs), ...links.map((link) => Math.abs(link[3] ?? 0)));

/** Solves, and checks that solving again writes nothing. */
function solved(network: Network) {
  const laid = layOut(network);
  expect(laid.solve()).toBeTypeOf('string');
  const before = Buffer.from(laid.cells.slice().buffer);
  expect(laid.solve()).toBe('unchanged');
  expect(before.equals(Buffer.from(laid.cells.buffer))).toBe(true);
  return laid;
}

const series = (first: number, second: number, supply = 100): Network => ({
  unknowns: 1,
  pressures: [0, supply, 0],
  links: [
    [2, 1, first],
    [1, 3, second],
  ],
});

describe('known answers', () => {
  test('two orifices in series', () => {
    const { pressures, flow } = solved(series(2, 1));
    expect(pressures()[0]).toBeCloseTo(80, 11);
    expect(flow(2, 1)).toBeCloseTo(Math.sqrt(80), 11);
    expect(flow(1, 3)).toBeCloseTo(Math.sqrt(80), 11);
  });

  test('a wide pipe carries exactly what the leak behind it takes', () => {
    const { flow } = solved(series(1e6, 1));
    expect(flow(2, 1) / flow(1, 3)).toBeCloseTo(1, 12);
  });

  test('a balanced bridge and a dead end carry nothing at all', () => {
    // prettier-ignore
    const links: Link[] = [[4, 1, 0.2, 60], [4, 2, 0.6, 60], [1, 5, 0.1], [2, 5, 0.3], [1, 2, 5], [1, 3, 3]];
    const { pressures, flow } = solved({ unknowns: 3, pressures: [1, 2, 3, 40, 0], links });
    expect([flow(1, 2), flow(1, 3)]).toEqual([0, 0]);
    expect(pressures()[2]).toBeCloseTo(80, 10);
  });

  test('a drop that is only rounding noise carries nothing', () => {
    expect(solved({ unknowns: 0, pressures: [0.1, 0.3], links: [[1, 2, 1e9, 0.2]] }).flow(1, 2)).toBe(0);
  });

  test('the lowest node of a cut-off group keeps its pressure, and a pump there still works', () => {
    const { pressures } = solved({ unknowns: 3, pressures: [7, 30, 99, 1], links: [[3, 2, 1, 5]] });
    expect(pressures()).toEqual([7, 30, expect.closeTo(25, 11), 1]);
  });

  test('a pump loop of wide pipes floats between two pinholes', () => {
    // prettier-ignore
    const links: Link[] = [[1, 2, 1e20, 20], [2, 1, 1e20], [3, 1, 1e-20], [2, 4, 1e-20]];
    const { pressures } = solved({ unknowns: 2, pressures: [0, 0, 100, 0], links });
    expect(pressures().slice(0, 2)).toEqual([expect.closeTo(45, 10), expect.closeTo(55, 10)]);
  });

  test.each([1e300, 1e30, 1e-30, 1e-250])('pressures of the size %d', (supply) => {
    expect(solved(series(2, 1, supply)).pressures()[0] / supply).toBeCloseTo(0.8, 12);
  });

  test('a supply or a valve may decay all the way to nothing', () => {
    for (let size = 1; size > 0; size /= 7) {
      expect(solved(series(2, 1, size)).pressures()[0]).toBeLessThanOrEqual(size);
      expect(solved(series(1, size)).pressures()[0]).toBeCloseTo(100 / (1 + size * size), 10);
    }
  });

  test('a vented network comes to exactly 0, from any start', () => {
    expect(solved({ ...series(2, 1), pressures: [1e200, 0, 0] }).pressures()).toEqual([0, 0, 0]);
  });

  test('256 nodes in a line', () => {
    const links = Array.from({ length: 255 }, (_, index): Link => [index || 255, index < 254 ? index + 1 : 256, 3]);
    const { pressures } = solved({ unknowns: 254, pressures: [...Array(254).fill(0), 255, 0], links });
    for (const [index, value] of pressures().slice(0, 254).entries()) expect(value).toBeCloseTo(254 - index, 9);
  });
});

describe('the cells', () => {
  test('entries of .Q with no link become 0, and columns past n are ignored', () => {
    const { cells, call, cell, solve, flow } = solved(series(2, 1));
    cells[cell(call.flows, 3, 2)] = cells[cell(call.flows, 1, 4)] = 9;
    cells[cell(call.conductances, 1, 4)] = -1;
    expect(solve()).toBe('changed');
    expect([flow(3, 2), flow(1, 4)]).toEqual([0, 9]);
  });

  test.each([
    [series(2, -1), 'negative conductance, -1, from node 1 to node 3'],
    [series(1e308, 1e308), 'not finite'],
    [{ unknowns: 1, pressures: [0, 1.7e308], links: [[2, 1, 1, 1.7e308]] }, 'did not converge'],
    [{ unknowns: 1, pressures: Array(257).fill(0), links: [] }, 'at most 256 nodes'],
  ])('a problem writes nothing, and does not spoil the next call: %#', (network, words) => {
    const { cells, solve } = layOut(network);
    const before = cells.slice();
    expect(solve()).toEqual({ problem: expect.stringContaining(words) });
    expect(cells.every((value, index) => value === before[index])).toBe(true);
    expect(solved(series(2, 1)).pressures()[0]).toBeCloseTo(80, 11);
  });
});

describe.each([0, 3, 12, 40])('random networks with conductances %d orders apart', { timeout: 0 }, (orders) => {
  test('the pressures are those of a slow, exact method', () => {
    const property = fc.property(networks(8, orders), (network) => {
      const exact = exactPressures(network);
      const errors = solved(network)
        .pressures()
        .map((value, node) => Math.abs(value - exact[node]));
      expect(Math.max(...errors)).toBeLessThanOrEqual(1e-11 * largest(network, exact) + 1e-20);
    });
    fc.assert(property, runs(40));
  });

  test('each flow follows its drop, and the flows balance but for noise', () => {
    const property = fc.property(networks(40, orders), (network) => {
      const laid = solved(network);
      const pressures = laid.pressures();
      const noise = 1e-13 * largest(network, pressures);
      const [net, slack] = [pressures.map(() => 0), pressures.map(() => 0)];
      for (const [i, j, conductance, head = 0] of network.links) {
        const root = laid.flow(i, j) / conductance;
        const drop = pressures[i - 1] + head - pressures[j - 1];
        if (!(Math.abs(root * Math.abs(root) - drop) <= noise)) expect.fail(`the flow from ${i} to ${j} is wrong`);
        net[i - 1] -= laid.flow(i, j);
        net[j - 1] += laid.flow(i, j);
        for (const node of [i, j]) slack[node - 1] += conductance * Math.sqrt(noise) * (root ? 1e-6 : 1);
      }
      expect(net.slice(0, network.unknowns).filter((sum, node) => Math.abs(sum) > slack[node])).toEqual([]);
    });
    fc.assert(property, runs(150));
  });

  test('networks of up to 256 nodes converge', () => {
    fc.assert(
      fc.property(fc.noBias(networks(256, orders)), (network) => void solved(network)),
      runs(4),
    );
  });
});
