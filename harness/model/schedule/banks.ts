import { at } from '../../core/at.ts';
import { memoize } from '../../core/remember.ts';
import type { Form } from '../lower/form.ts';
import { SPOKES } from '../codegen/memory.ts';
import type { Inventory } from './inventory.ts';
import { hasPart } from './parts.ts';
import { readersOf } from './readers.ts';
import { operandOf, variableOf } from './segments.ts';
import type { Value } from './shape.ts';
import type { Node } from './nodes.ts';

/** A node that is one logic assignment, at once or after a delay. Running it when no input has changed does nothing. */
export interface Gate {
  readonly output: number;
  readonly value: Value;
  /** The variable that each of the value's cells stands for. */
  readonly variables: readonly number[];
  /** In cycles, and the same both ways. With one above 0, the gate is a relay. */
  readonly delay: number;
}

/**
 * Consecutive gates of one delay that are all evaluated, without a branch, when any is queued. In a dense net of logic that is
 * several times as quick as finding out which ones need it.
 */
export interface Bank {
  /** Its nodes. */
  readonly first: number;
  readonly end: number;
  readonly delay: number;
  readonly gates: readonly Gate[];
}

const SMALLEST_BANK = 32;
const LARGEST_BANK = 256;

/** With these, a bank's code stays far below the size at which an engine refuses a function. */
const MAX_PARTS = 256;
const MAX_READERS = 256;

const LOGIC: readonly string[] = ['and', 'or', 'same', 'differs'];

const isLogic = (part: Value) =>
  part.kind === 'chain'
    ? part.rest.every(([operator]) => LOGIC.includes(operator))
    : part.kind === 'not' || part.kind === 'cell' || part.kind === 'state';

/** The one step of a form that is fit for a bank. */
const gateStepOf = memoize(({ kind, oncePerCycle, statements, cells }: Form) => {
  const [step] = statements;
  if (kind === 'CMOD' || oncePerCycle || statements.length !== 1) return undefined;
  if (step?.kind !== 'assign' && step?.kind !== 'relay') return undefined;
  if (cells.some(({ discrete, link }) => !discrete || link === undefined)) return undefined;
  const readsItself = step.kind === 'assign' && at(cells, step.cell).output?.carried;
  let parts = 0;
  return readsItself || hasPart(step.value, (part) => !isLogic(part) || ++parts > MAX_PARTS) ? undefined : step;
});

function gateOf({ kind, members }: Node, { readers: { starts } }: Inventory): Gate | undefined {
  const segment = at(members, 0);
  const step = kind === 'single' && !segment.entangled ? gateStepOf(segment.form) : undefined;
  if (!step) return undefined;
  let delay = 0;
  if (step.kind === 'relay') {
    if (step.onDelay === undefined || step.offDelay === undefined) return undefined;
    delay = operandOf(segment, step.onDelay);
    if (delay !== operandOf(segment, step.offDelay) || delay < 1 || delay >= SPOKES) return undefined;
  }
  const variables = segment.form.cells.map(({ link = 0 }) => variableOf(segment.wired, link));
  const output = at(variables, step.cell);
  const readers = at(starts, output + 1) - at(starts, output);
  return readers > MAX_READERS ? undefined : { output, value: step.value, variables, delay };
}

export function findBanks(nodes: readonly Node[], inventory: Inventory): Bank[] {
  if (!inventory.options.skipping || inventory.options.profiling) return [];
  const gates = nodes.map((node) => gateOf(node, inventory));
  const feedsAGate = ({ output }: Gate) => readersOf(inventory.readers, output).some(({ node }) => gates[node]);
  const banks: Bank[] = [];
  for (let start = 0, end = 1; start < gates.length; start = end++) {
    const delay = gates[start]?.delay;
    if (delay === undefined) continue;
    while (gates[end]?.delay === delay) end++;
    const run = gates.slice(start, end).filter((gate) => gate !== undefined);
    // Gates that have nothing to do with each other are seldom busy together.
    if (run.length < SMALLEST_BANK || run.filter(feedsAGate).length < run.length / 2) continue;
    for (let first = 0; first < run.length; first += LARGEST_BANK) {
      const banked = run.slice(first, first + LARGEST_BANK);
      banks.push({ first: start + first, end: start + first + banked.length, delay, gates: banked });
    }
  }
  return banks;
}
