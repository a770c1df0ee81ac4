import * as problem from '../../../core/diagnostics/procedures.ts';
import { isFraction, type Unit } from '../../../core/units/unit.ts';
import type * as tree from '../../syntax/tree.ts';
import { report, type LocalSlot, type Scope } from '../scope.ts';
import { newHolding, NOTHING_HELD, type Held } from './holding.ts';
import { newUnitless, TIE } from './unitless.ts';
import { singleValue, type NumberValue } from './value.ts';
import { isVariable } from './variables.ts';

export function addLocal(
  scope: Scope,
  { name, at }: tree.Local,
  type: LocalSlot['type'],
  unit: Unit | undefined,
  held: Held = NOTHING_HELD,
): LocalSlot | undefined {
  const first = scope.locals.get(name);
  if (first) return report(scope, problem.duplicateLocal(at, `(${name})`, first.at.line));
  const unitless = newUnitless(scope, `(${name})`);
  const slot = {
    index: scope.locals.size,
    name,
    at,
    type,
    unit,
    awaitsUnit: false,
    holding: newHolding(held),
    unitless,
  };
  scope.locals.set(name, slot);
  return slot;
}

export function valueOfLocal(node: tree.Node, slot: LocalSlot): NumberValue {
  const value = singleValue(node, { kind: 'local', local: slot.index }, slot.unit);
  if (!slot.unit) return { ...value, unitless: [{ number: slot.unitless, tie: TIE.exact, at: node.at }] };
  const { footing, isDerived, typed } = slot.holding;
  return { ...value, footing, isDerived, typed, locals: footing.anchor || isFraction(slot.unit) ? [slot] : [] };
}

/** One DECLARE mends every use of a name, so only the first use is reported. */
export function resolveLocal(scope: Scope, { name, at }: tree.Local): LocalSlot | undefined {
  const slot = scope.locals.get(name);
  if (slot) return slot.type && slot;
  if (scope.program.broken || scope.undeclared.has(name)) return undefined;
  scope.undeclared.add(name);
  if (isVariable(scope, name)) return report(scope, problem.unknownLocal(at, name, `the variable <${name}>`));
  const near = scope.session.suggest(at.file, name, () => scope.locals.keys());
  return report(scope, problem.unknownLocal(at, name, near && `(${near})`));
}
