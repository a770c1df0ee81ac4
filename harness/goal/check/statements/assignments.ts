// Checks the statements that declare and assign locals: `DECLARE`, `LET`, `ASSIGN` and `READ`.
import * as problem from '../../../core/diagnostics/procedures.ts';
import type * as tree from '../../syntax/tree.ts';
import type { Formula } from '../condition.ts';
import type { StatementBody } from '../program.ts';
import { report, written, type Scope } from '../scope.ts';
import type { LocalSlot } from '../values/slot.ts';
import { checkAlone } from '../values/comparisons.ts';
import { checkNumber, checkValue } from '../values/formula.ts';
import { addLocal, resolveLocal } from '../values/locals.ts';
import { checkState } from '../values/state.ts';
import { store } from '../values/store.ts';
import type { NumberValue } from '../values/value.ts';
import { isDifference } from '../values/datum.ts';

type Assignments = { local: number; value: Formula }[];

/** A `let` sets its locals together, so a value that may read an earlier local needs a `let` of its own. */
export function checkDeclare(scope: Scope, node: tree.StatementOf<'declare'>): StatementBody {
  const sets = node.locals.flatMap(({ local, value }) => declare(scope, node.type, local, value));
  if (sets.every(({ value }) => value.kind === 'number') || sets.length === 1) return { kind: 'let', sets };
  const source = { at: node.at, text: written(scope, node), label: undefined, tags: scope.tags };
  return { kind: 'sequence', action: sets.map((set) => ({ ...source, kind: 'let', sets: [set] })) };
}

export function checkLet(scope: Scope, { local, value }: tree.StatementOf<'let'>): StatementBody {
  return { kind: 'let', sets: assign(scope, local, value) };
}

export function checkRead(scope: Scope, { sources, locals, at }: tree.StatementOf<'read'>): StatementBody | undefined {
  if (sources.length !== locals.length) return report(scope, problem.readLengths(at, sources.length, locals.length));
  return { kind: 'let', sets: locals.flatMap((local, index) => assign(scope, local, sources[index])) };
}

function declare(
  scope: Scope,
  type: tree.StatementOf<'declare'>['type'],
  local: tree.Local,
  node: tree.Value | undefined,
): Assignments {
  if (type === 'state') {
    const state = node && checkState(scope, node, `(${local.name})`);
    return setting(noteStates(scope, addLocal(scope, local, 'state', undefined), node), state);
  }
  const value = node && checkNumber(scope, node, `Write DECLARE STATE (${local.name}) for a local that holds a state.`);
  if (type === 'number') {
    if (value?.unit?.name) report(scope, problem.unitDropped(value.node.at, local.name, value.unit.name));
    const slot = addLocal(scope, local, 'number', undefined);
    return setting(slot, slot && value && initialize(scope, local, slot, value));
  }
  const slot = addLocal(scope, local, node && !value ? undefined : 'number', undefined);
  if (!slot) return [];
  slot.awaitsUnit = true;
  const formula = value && initialize(scope, local, slot, value);
  if (node)
    [slot.awaitsUnit, slot.contents.isFresh] = [
      false,
      formula?.kind === 'number' && !isDifference(slot.contents.datum),
    ];
  return setting(slot, formula);
}

function initialize(scope: Scope, local: tree.Local, slot: LocalSlot, value: NumberValue): Formula | undefined {
  const formula = store(scope, local, slot, value);
  if (formula?.kind === 'number') scope.declaredAmounts.set(slot.index, formula.value);
  return formula;
}

export function assign(scope: Scope, local: tree.Local, node: tree.Value | undefined): Assignments {
  const slot = resolveLocal(scope, local);
  if (!slot || !node) return setting(slot, checkAlone(scope, node));
  if (slot.type === 'state') return setting(noteStates(scope, slot, node), checkState(scope, node, `(${slot.name})`));
  const value = checkNumber(
    scope,
    node,
    `(${slot.name}) holds a number. A local for a state is declared with DECLARE STATE.`,
  );
  return setting(slot, value && store(scope, local, slot, value));
}

/** A state that passes through a local still must not meet one whose words are the other way round. */
function noteStates(scope: Scope, slot: LocalSlot | undefined, node: tree.Value | undefined): LocalSlot | undefined {
  const value = node?.kind === 'variable' || node?.kind === 'local' ? checkValue(scope, node) : undefined;
  if (slot && value?.type === 'state') slot.givenStates = value.givenStates ?? value.states;
  return slot;
}

function setting(slot: LocalSlot | undefined, value: Formula | undefined): Assignments {
  return slot && value ? [{ local: slot.index, value }] : [];
}
