import { unitsDiffer } from '../../../core/units/convert.ts';
import type * as tree from '../../syntax/tree.ts';
import type { Formula } from '../condition.ts';
import type { LocalSlot, Scope } from '../scope.ts';
import { convertTo, convertWeighing, takeAsItIs } from './convert.ts';
import { follow, give, heldOf, newHolding, takeFor } from './holding.ts';
import { valueOfLocal } from './locals.ts';
import { NO_NUMBERS, type NumberValue } from './value.ts';
import { clash, DIFFERENCE, isDifference, onlyWeight, READING, reportUnclear } from './zeros.ts';

/** A value that is given to a local, in the local's unit. */
export function store(scope: Scope, local: tree.Local, slot: LocalSlot, value: NumberValue): Formula | undefined {
  scope.declaredAmounts.delete(slot.index);
  // What the local held before is replaced, so its numbers have no part in this conversion.
  const target = { ...valueOfLocal(local, slot), typed: NO_NUMBERS };
  const held = heldOf(value);
  if (slot.awaitsUnit && value.unit) {
    // It may have been given a NUMBER before, which is now known to be in this unit.
    takeAsItIs(scope, target, value);
    Object.assign(slot, { unit: value.unit, awaitsUnit: false, holding: newHolding(held) });
    follow(slot, value);
    return value.formula;
  }
  if (!slot.unit) return convertTo(scope, value, target);

  const [from, to] = [value.footing.anchor, target.footing.anchor];
  const shifts = clash(from, to) && !isDifference(value.footing);
  if (shifts) {
    // A typed number counts as a reading, unless the local is known to hold differences.
    const isReading =
      value.footing.weights.includes(READING) && (onlyWeight(held.footing) ?? held.footing.leaning) === READING;
    if (!isReading || isDifference(target.footing)) return reportUnclear(scope, value, from!, to!);
  }
  const weight = shifts ? READING : DIFFERENCE;
  if (clash(from, to)) takeFor(value, weight);
  const formula = convertWeighing(scope, value, target, weight);
  const isConverted = !value.unit || unitsDiffer(value.unit, slot.unit);
  const kept = { ...held, typed: isConverted ? NO_NUMBERS : held.typed };
  const given = shifts
    ? { ...kept, footing: { ...held.footing, weights: [READING] }, isShifted: true }
    : { ...kept, isScaled: held.isScaled || clash(from, to) };
  if (formula) give(scope, local, slot, value, given);
  return formula;
}
