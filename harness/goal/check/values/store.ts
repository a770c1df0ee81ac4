// Checks the assignment of a number to a local.
import { unitsDiffer } from '../../../core/units/convert.ts';
import type * as tree from '../../syntax/tree.ts';
import type { Formula } from '../condition.ts';
import type { Scope } from '../scope.ts';
import type { LocalSlot } from './slot.ts';
import { convertTo, convertWithWeight, takeAsItIs } from './convert.ts';
import { addDependent, give, asStored, newContents, assumeWeight } from './contents.ts';
import { valueOfLocal } from './locals.ts';
import type { NumberValue } from './value.ts';
import { NO_NUMBERS } from './typed-numbers.ts';
import { zerosConflict, DIFFERENCE, isDifference, onlyWeight, READING } from './datum.ts';
import { reportUnclear } from './convert.ts';

/** Converts the value to the local's unit, and records what the local now holds. */
export function store(scope: Scope, local: tree.Local, slot: LocalSlot, value: NumberValue): Formula | undefined {
  scope.declaredAmounts.delete(slot.index);
  // What the local held before is replaced, so its numbers have no part in this conversion.
  const target = { ...valueOfLocal(local, slot), typed: NO_NUMBERS };
  const held = asStored(value);
  if (slot.awaitsUnit && value.unit) {
    // It may have been given a NUMBER before, which is now known to be in this unit.
    takeAsItIs(scope, target, value);
    Object.assign(slot, { unit: value.unit, awaitsUnit: false, contents: newContents(held) });
    addDependent(slot, value);
    return value.formula;
  }
  if (!slot.unit) return convertTo(scope, value, target);

  const [from, to] = [value.datum.zeroUnit, target.datum.zeroUnit];
  const shifts = zerosConflict(from, to) && !isDifference(value.datum);
  if (shifts) {
    // A typed number counts as a reading, unless the local is known to hold differences.
    const isReading =
      value.datum.weights.includes(READING) && (onlyWeight(held.datum) ?? held.datum.looksLike) === READING;
    if (!isReading || isDifference(target.datum)) return reportUnclear(scope, value, from!, to!);
  }
  const weight = shifts ? READING : DIFFERENCE;
  if (zerosConflict(from, to)) assumeWeight(value, weight);
  const formula = convertWithWeight(scope, value, target, weight);
  const isConverted = !value.unit || unitsDiffer(value.unit, slot.unit);
  const kept = { ...held, typed: isConverted ? NO_NUMBERS : held.typed };
  const given = shifts
    ? { ...kept, datum: { ...held.datum, weights: [READING] }, isShifted: true }
    : { ...kept, isScaled: held.isScaled || zerosConflict(from, to) };
  if (formula) give(scope, local, slot, value, given);
  return formula;
}
