// Declares and looks up the locals of a routine.
import * as problem from '../../../core/diagnostics/procedures.ts';
import { isFraction, type Unit } from '../../../core/units/unit.ts';
import type * as tree from '../../syntax/tree.ts';
import { report, type Scope } from '../scope.ts';
import type { LocalSlot } from './slot.ts';
import { newContents, NOTHING_STORED, type StoredValue } from './contents.ts';
import { newUnitless } from './unitless.ts';
import { COUPLING } from './unitless-number.ts';
import { singleValue, type NumberValue } from './value.ts';
import { isVariable } from './variables.ts';

export function addLocal(
  scope: Scope,
  { name, at }: tree.Local,
  type: LocalSlot['type'],
  unit: Unit | undefined,
  held: StoredValue = NOTHING_STORED,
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
    contents: newContents(held),
    unitless,
  };
  scope.locals.set(name, slot);
  return slot;
}

export function valueOfLocal(node: tree.Node, slot: LocalSlot): NumberValue {
  const value = singleValue(node, { kind: 'local', local: slot.index }, slot.unit);
  if (!slot.unit) return { ...value, unitless: [{ number: slot.unitless, coupling: COUPLING.exact, at: node.at }] };
  const { datum, isDerived, typed } = slot.contents;
  return { ...value, datum, isDerived, typed, locals: datum.zeroUnit || isFraction(slot.unit) ? [slot] : [] };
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
