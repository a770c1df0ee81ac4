// Readings and differences. 10 DEGC is 50 DEGF as a reading and 18 DEGF as a difference, so a value in a unit with a zero
// keeps count of the readings in it: its weight. A change of zero shifts it by that many times the gap between the zeros.
import { zerosDiffer } from '../../../core/units/convert.ts';
import { sameDimension } from '../../../core/units/dimension.ts';
import { factorsOf, type Unit } from '../../../core/units/unit.ts';

export const [DIFFERENCE, READING] = [0, 1] as const;

export interface Datum {
  /**
   * The unit whose zero the value counts from, such as DEGF or PSIG. It is the value's own unit, or that of one of its
   * terms.
   */
  readonly zeroUnit: Unit | undefined;
  /**
   * The weights that it may have. A variable has 1, the difference of two 0 and their sum 2; a typed number has 0 or 1.
   * NaN stands for a reading times something that varies.
   */
  readonly weights: readonly number[];
  /**
   * What it looks like, if it could be either: a typed number looks like a reading, and a reading less a typed number
   * like a difference. Only values that look like readings are ever converted on their looks.
   */
  readonly looksLike: typeof DIFFERENCE | typeof READING | undefined;
}

export const EITHER: readonly number[] = [DIFFERENCE, READING];
export const NO_ZERO: Datum = { zeroUnit: undefined, weights: EITHER, looksLike: READING };
const MAX_WEIGHTS = 16;

/** Returns the datum of one typed number, or of a variable, which always holds a reading. */
export function datumOf(unit: Unit | undefined, isVariable: boolean): Datum {
  if (unit?.zero === undefined) return NO_ZERO;
  return { zeroUnit: unit, weights: isVariable ? [READING] : EITHER, looksLike: READING };
}

export function differenceIn(zeroUnit: Unit | undefined): Datum {
  return { zeroUnit, weights: [DIFFERENCE], looksLike: DIFFERENCE };
}

export function onlyWeight({ weights }: Datum): number | undefined {
  return weights.length === 1 && Number.isFinite(weights[0]) ? weights[0] : undefined;
}

export function isDifference(datum: Datum): boolean {
  return onlyWeight(datum) === DIFFERENCE;
}

export function isReading(datum: Datum): boolean {
  return onlyWeight(datum) === READING;
}

/** Returns the unit whose zero the value counts from, unless the value may be a difference. */
export function zeroUnitOfReading({ zeroUnit, weights }: Datum): Unit | undefined {
  return weights.includes(DIFFERENCE) ? undefined : zeroUnit;
}

export function zerosConflict(left: Unit | undefined, right: Unit | undefined): boolean {
  return !!left && !!right && zerosDiffer(left, right) && sameDimension(left.dimension, right.dimension);
}

/**
 * Finds a factor of `unit` whose zero conflicts with the reading, as the `K` of `J/K` does with DEGC. An absolute
 * reading conflicts with none.
 */
export function conflictingFactor(datum: Datum, unit: Unit): Unit | undefined {
  const zeroUnit = zeroUnitOfReading(datum);
  return zeroUnit?.zero ? factorsOf(unit).find(([factor]) => zerosConflict(zeroUnit, factor))?.[0] : undefined;
}

/** Decides whether two values that meet are readings or differences. Returns undefined if that is not clear. */
export function commonWeight(left: Datum, right: Datum): number | undefined {
  const sides = [left, right];
  const bothMayBe = (weight: number) => sides.every(({ weights }) => weights.includes(weight));
  // `<TEMP> - 5 DEGC` may be a deviation from 5 DEGC, or a reading less a margin. Only a reading beside it settles that.
  const isTwoWay = (side: Datum) => !isDifference(side) && side.looksLike === DIFFERENCE;
  if (bothMayBe(DIFFERENCE) && sides.some(isTwoWay)) return undefined;
  if (sides.some(isDifference)) return bothMayBe(DIFFERENCE) ? DIFFERENCE : undefined;
  const isOpen = sides.some(({ weights, looksLike }) => weights.includes(DIFFERENCE) && looksLike === undefined);
  return bothMayBe(READING) && !isOpen ? READING : undefined;
}

export function datumOfSum(left: Datum, operator: '+' | '-', right: Datum): Datum {
  const zeroUnit = left.zeroUnit ?? right.zeroUnit;
  if (!zeroUnit) return NO_ZERO;
  const sign = operator === '+' ? 1 : -1;
  const totals = distinct(left.weights.flatMap((first) => right.weights.map((second) => first + sign * second)));
  // In `100 DEGC - <T>` the number is a reading, since a difference less a reading means nothing.
  const weights = totals.some((total) => total >= 0) ? totals.filter((total) => !(total < 0)) : totals;
  if (operator === '-' && right.zeroUnit && !isDifference(right)) return { zeroUnit, weights, looksLike: DIFFERENCE };
  return { zeroUnit, weights, looksLike: left.looksLike === right.looksLike ? left.looksLike : undefined };
}

/** Returns the datum after a multiplication. `factor` is NaN if it is not a constant. */
export function scaledDatum(datum: Datum, factor: number): Datum {
  if (!datum.zeroUnit) return datum;
  return { ...datum, weights: distinct(datum.weights.map((weight) => (weight === 0 ? 0 : weight * factor))) };
}

function distinct(weights: readonly number[]): number[] {
  const rounded = [...new Set(weights.map((weight) => Math.round(weight * 1e12) / 1e12 + 0))];
  // A third of each of three readings is one reading.
  const whole = rounded.map((weight) =>
    Math.abs(weight - Math.round(weight)) < 1e-9 ? Math.round(weight) + 0 : weight,
  );
  return whole.length > MAX_WEIGHTS ? [NaN] : whole;
}
