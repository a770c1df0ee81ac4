// Gate blocks. In a dense net of logic, finding out which gates must run costs more than running them all. So when any
// gate of a block is queued, one function evaluates all of them without a branch. A needless run of a gate changes
// nothing, unless a command has replaced its output or a failure distorts it. The host then stops using the block.
import { at } from '../../../core/at.ts';
import { memoize } from '../../../core/remember.ts';
import { SPOKES } from '../../codegen/memory.ts';
import type { ChainOperator, SegmentIR, Value } from '../../lower/ir.ts';
import { operandOf, variableOf } from '../../lower/lower.ts';
import { hasPart } from '../../lower/walk.ts';
import type { Node } from '../../schedule/nodes.ts';
import { countReaders, type Readers, readersOf } from '../../schedule/readers.ts';
import type { OptimizationReport } from '../optimizations.ts';

const LOGIC_OPERATORS = ['and', 'or', 'same', 'differs'] as const;
type LogicOperator = (typeof LOGIC_OPERATORS)[number];

/** The values of the IR that a gate may have. */
export type Logic =
  | Extract<Value, { kind: 'cell' | 'state' }>
  | { readonly kind: 'not'; readonly operand: Logic }
  | { readonly kind: 'chain'; readonly first: Logic; readonly rest: readonly (readonly [LogicOperator, Logic])[] };

/** A node that is one assignment of logic to a discrete, at once or after a delay. */
export interface Gate {
  readonly output: number;
  readonly logic: Logic;
  /** The variable that each cell of the logic stands for. */
  readonly variables: readonly number[];
  /** In cycles, and the same for ON and OFF. A gate with a delay above 0 is a relay. */
  readonly delay: number;
}

/** Gates that are consecutive nodes and have the same delay. */
export interface GateBlock {
  /** Its nodes are those from `first` to before `end`. */
  readonly first: number;
  readonly end: number;
  readonly delay: number;
  readonly gates: readonly Gate[];
}

const MIN_GATES = 32;
const MAX_GATES = 256;

/** With these limits on one gate, a block's code stays far below the size at which an engine refuses a function. */
const MAX_PARTS = 256;
const MAX_READERS = 256;

const isLogicOperator = (operator: ChainOperator) => LOGIC_OPERATORS.some((each) => each === operator);

function isLogic(value: Value): value is Logic {
  let parts = 0;
  const fits = (part: Value) =>
    part.kind === 'chain'
      ? part.rest.every(([operator]) => isLogicOperator(operator))
      : part.kind === 'not' || part.kind === 'cell' || part.kind === 'state';
  return !hasPart(value, (part) => !fits(part) || ++parts > MAX_PARTS);
}

/** The only step of a segment and its logic, if the segment can be a gate. */
const gateStepOf = memoize(({ kind, oncePerCycle, statements, cells }: SegmentIR) => {
  const [step] = statements;
  if (kind === 'CMOD' || oncePerCycle || statements.length !== 1) return undefined;
  if (step?.kind !== 'assign' && step?.kind !== 'relay') return undefined;
  if (cells.some(({ discrete, port }) => !discrete || port === undefined)) return undefined;
  const readsItself = step.kind === 'assign' && at(cells, step.cell).assigned?.keepsActive;
  const { value } = step;
  return !readsItself && isLogic(value) ? { step, logic: value } : undefined;
});

function gateOf({ kind, members }: Node, readers: Readers): Gate | undefined {
  const { segment } = at(members, 0);
  const found = kind === 'single' && !segment.aliased ? gateStepOf(segment.ir) : undefined;
  if (!found) return undefined;
  const { step, logic } = found;
  let delay = 0;
  if (step.kind === 'relay') {
    if (step.onDelay === undefined || step.offDelay === undefined) return undefined;
    delay = operandOf(segment, step.onDelay);
    if (delay !== operandOf(segment, step.offDelay) || delay < 1 || delay >= SPOKES) return undefined;
  }
  const variables = segment.ir.cells.map(({ port = 0 }) => variableOf(segment, port));
  const output = at(variables, step.cell);
  return countReaders(readers, output) > MAX_READERS ? undefined : { output, logic, variables, delay };
}

/** Finds the runs of consecutive gates that are long and dense enough, and cuts them into blocks. */
export function findGateBlocks(nodes: readonly Node[], readers: Readers): GateBlock[] {
  const gates = nodes.map((node) => gateOf(node, readers));
  const feedsAGate = ({ output }: Gate) => readersOf(readers, output).some(({ node }) => gates[node]);
  const blocks: GateBlock[] = [];
  for (let start = 0, end = 1; start < gates.length; start = end++) {
    const delay = gates[start]?.delay;
    if (delay === undefined) continue;
    while (gates[end]?.delay === delay) end++;
    const run = gates.slice(start, end).filter((gate) => gate !== undefined);
    // Gates that have nothing to do with each other are seldom busy together.
    if (run.length < MIN_GATES || run.filter(feedsAGate).length < run.length / 2) continue;
    for (let first = 0; first < run.length; first += MAX_GATES) {
      const own = run.slice(first, first + MAX_GATES);
      blocks.push({ first: start + first, end: start + first + own.length, delay, gates: own });
    }
  }
  return blocks;
}

/** The variables that the blocks assign. They should lie side by side, so that a block touches little memory. */
export const outputsOf = (blocks: readonly GateBlock[]): number[] =>
  blocks.flatMap(({ gates }) => gates.map(({ output }) => output));

/** Counts the blocks and their members. */
export function reportGateBlocks(blocks: readonly GateBlock[]): OptimizationReport['gateBlocks'] {
  const members = blocks.flatMap(({ gates }) => gates);
  const relays = members.filter(({ delay }) => delay > 0).length;
  return { blocks: blocks.length, gates: members.length - relays, relays };
}
