import type { ModelExpression } from '../../../checker/plant/plant.ts';
import { at } from '../../../core/at.ts';
import { toCycles } from '../../../core/time.ts';
import { SPOKES } from '../memory.ts';
import type { Inventory } from './inventory.ts';
import type { Unit } from './units.ts';

/** A unit that is one logic assignment, at once or after a delay. Running it when no input has changed does nothing. */
export interface Gate {
  readonly output: number;
  readonly value: ModelExpression;
  /** In cycles, and the same both ways. With one above 0, the gate is a relay. */
  readonly delay: number;
}

/**
 * Consecutive gates of one delay that are all evaluated, without a branch, when any is queued. In a dense net of logic that is
 * several times as quick as finding out which ones need it.
 */
export interface Bank {
  /** Its units. */
  readonly first: number;
  readonly end: number;
  readonly delay: number;
  readonly gates: readonly Gate[];
}

const SMALLEST_BANK = 32;
const LARGEST_BANK = 256;

/** A bank's code is made by recursion, and a chain may be thousands long. */
const DEEPEST_GATE = 200;

function isLogic(node: ModelExpression, depth = 0): boolean {
  if (depth > DEEPEST_GATE) return false;
  if (node.kind === 'logic') return isLogic(node.left, depth + 1) && isLogic(node.right, depth + 1);
  return node.kind === 'not' ? isLogic(node.operand, depth + 1) : node.kind === 'variable' || node.kind === 'state';
}

function gateOf({ kind, members }: Unit, { plant, options }: Inventory): Gate | undefined {
  const { segment, entangled } = at(members, 0);
  const [statement] = segment.statements;
  if (kind !== 'single' || entangled || segment.kind === 'CMOD' || segment.oncePerCycle) return undefined;
  if (segment.statements.length !== 1 || (statement?.kind !== 'assign' && statement?.kind !== 'relay'))
    return undefined;
  const { target, value } = statement;
  if (target.kind !== 'variable' || at(plant.variables, target.variable).type !== 'D' || !isLogic(value))
    return undefined;
  const output = target.variable;
  if (statement.kind === 'assign') return segment.inputs.includes(output) ? undefined : { output, value, delay: 0 };
  if (statement.onDelay !== statement.offDelay) return undefined;
  const delay = toCycles(statement.onDelay, options.timebase);
  return delay > 0 && delay < SPOKES ? { output, value, delay } : undefined;
}

export function findBanks(units: readonly Unit[], inventory: Inventory): Bank[] {
  if (!inventory.options.skipping || inventory.options.profiling) return [];
  const gates = units.map((unit) => gateOf(unit, inventory));
  const feedsAGate = ({ output }: Gate) =>
    inventory.readers[output]?.some((unit, index) => index % 2 === 0 && gates[unit]);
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
