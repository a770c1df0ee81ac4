// Checks the calls of the two routines that take whole arrays.
import { MAX_ARRAY_BOUND, MAX_FLOW_NODES } from '../../core/limits.ts';
import type { Call, Routine } from './call.ts';
import { wholeNumbers, type Range } from './constants.ts';

const COUNT = wholeNumbers(1, MAX_ARRAY_BOUND, 'It is the number of elements to sort.');
const TWO: Range = { holds: (value) => value === 2, words: '2', advice: 'ASRT has one mode, which sorts upward.' };
const NODES = wholeNumbers(1, MAX_FLOW_NODES, `The limit for one network is ${MAX_FLOW_NODES} nodes.`);

/** Puts the indices of an array into the order of its values. */
export const ASRT: Routine = {
  least: 4,
  most: 4,
  synopsis: 'ASRT(.I, .A, n, 2)',
  needsPeriod: false,
  targets: () => [],
  check(call) {
    const count = call.number(2, 'The count of ASRT', COUNT) ?? 1;
    call.number(3, 'The last argument of ASRT', TWO);
    const [order, values] = [sized(call, 0, [count]), sized(call, 1, [count])];
    if (order === undefined || values === undefined) return undefined;
    if (order === values) return call.refuse(call.args[0]!.at, 'cannot put the indices into the array that it sorts');
    return { kind: 'sort', at: call.at, order, values, count };
  },
};

/** Solves a network of pipes for its pressures and flows. */
export const FLOW: Routine = {
  least: 6,
  most: 11,
  synopsis: 'FLOW(n, m, .G, .HP, .P, .Q [, .A, .B, .RA, .RB, .R])',
  needsPeriod: false,
  targets: () => [],
  check(call) {
    const stated = call.number(0, 'The number of nodes of FLOW', NODES);
    const range = wholeNumbers(0, stated ?? Infinity, 'Nodes 1 to m are unknown, out of n in all; n comes first.');
    const [nodes, unknowns] = [stated ?? 1, call.number(1, 'The number of unknown nodes of FLOW', range) ?? 0];
    const square = [nodes, nodes];
    const [conductances, heads] = [sized(call, 2, square), sized(call, 3, square)];
    const [pressures, flows] = [sized(call, 4, [nodes]), sized(call, 5, square)];
    for (let scratch = 6; scratch < call.args.length; scratch++) call.array(scratch);

    if (conductances === undefined || heads === undefined || pressures === undefined || flows === undefined) {
      return undefined;
    }
    if (flows === conductances || flows === heads) {
      return call.refuse(call.args[5]!.at, 'cannot put the flows into an array that it reads');
    }
    return { kind: 'flow', at: call.at, nodes, unknowns, conductances, heads, pressures, flows };
  },
};

/** Gives the id of an array argument, which must have at least these bounds. */
function sized(call: Call, index: number, least: readonly number[]): number | undefined {
  const array = call.array(index);
  if (!array) return undefined;
  const { id, name, bounds } = array;
  const [rows = 1, columns = 1] = bounds;
  if (rows >= least[0]! && (least[1] === undefined ? columns === 1 : columns >= least[1])) return id;
  if (!bounds.every(Number.isFinite)) return undefined;
  const [needed, given] = [least, bounds].map((sizes) => `${name}(${sizes.join(', ')})`);
  return call.refuse(call.args[index]!.at, `needs ${needed} or larger, but the array is declared as ${given}`);
}
