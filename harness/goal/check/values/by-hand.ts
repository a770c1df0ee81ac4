// Finds conversions that a formula makes by hand, as in `<FLOW> * <SPELL> / 60` or `<TEMP> + 273.15`.
// The checker would convert such a formula a second time, so it refuses it.
import { EQUAL_SHARE, nearlyEqual } from '../../../core/arithmetic.ts';
import * as problem from '../../../core/diagnostics/procedures.ts';
import { isOne } from '../../../core/units/convert.ts';
import { customaryUnits } from '../../../core/units/customary.ts';
import { sameDimension } from '../../../core/units/dimension.ts';
import { factorsOf, hasNoDimension, isFraction, SECONDS, type Unit } from '../../../core/units/unit.ts';
import { report, written, type Scope } from '../scope.ts';
import { constantOf, type NumberValue } from './value.ts';
import { MAX_NUMBERS, type TypedNumbers } from './typed-numbers.ts';

/** A factor that was typed by hand has three or four digits. */
const TYPED_ACCURACY = 0.005;
/** A quantity has many units, so a number must come closer to count as a conversion to one that the text does not name. */
const UNNAMED_ACCURACY = 0.001;
/** People type 14.5, 14.7 or 15 PSI for the atmosphere. */
const ATMOSPHERE_ACCURACY = 0.025;
/** A whole number up to this is more likely a count than a conversion to a unit that the text does not name. */
const MAX_COUNT = 20;
const TIME_FACTORS = [60, 3600, 1 / 60, 1 / 3600];

/** Returns the value of a typed number, or of a local that still holds the number that it was declared with. */
export function typedAmount(scope: Scope, { formula }: NumberValue): number | undefined {
  return formula.kind === 'local' ? scope.declaredAmounts.get(formula.local) : constantOf(formula);
}

/** Whether some of the numbers, multiplied together, make a conversion by this factor. */
export function makeFactor(numbers: readonly number[], factor: number, accuracy = TYPED_ACCURACY): boolean {
  if (numbers.length === 0 || Math.abs(factor - 1) < 4 * TYPED_ACCURACY) return false;
  const products = numbers.slice(-MAX_NUMBERS).reduce((all, next) => [...all, ...all.map((each) => each * next)], [1]);
  return products.some((signed) => {
    const product = Math.abs(signed);
    // A round number such as 2 or 0.5 is not a rounded conversion, and a power of ten needs no rounding.
    const isExact = isPowerOfTen(factor) || hasOneDigit(product);
    return Math.abs(product / factor - 1) < (isExact ? EQUAL_SHARE : accuracy);
  });
}

/** Reports a value that is about to be scaled by `factor`, if its own numbers have made all or part of that conversion. */
export function requireUnscaled(scope: Scope, value: NumberValue, from: Unit, to: Unit, factor: number): boolean {
  const numbers = allFactors(value.typed);
  if (numbers.length === 0 || isOne(factor) || !(value.named || value.isDerived)) return true;
  const isPartOfIt = (step: number) =>
    (value.isDerived ? !isCount(step) : TIME_FACTORS.some((each) => nearlyEqual(each, step))) &&
    makeFactor(numbers, step, UNNAMED_ACCURACY);
  const done = makeFactor(numbers, factor)
    ? { unit: to, factor }
    : customaryUnits(from).find((each) => !hasNoDimension(from) && isPartOfIt(each.factor));
  if (!done) return true;
  const [{ at }, text] = [value.node, written(scope, value.node)];
  report(scope, problem.convertedTwice(at, text, from.name || 'a ratio', done.unit.name || 'a ratio', done.factor));
  return false;
}

/** Reports a percentage that was made a ratio by hand, as in `<OPENING> / 100`, and then meets a typed percentage. */
export function requireStillFraction(scope: Scope, value: NumberValue, limit: NumberValue): boolean {
  const { unit, node } = value;
  const isProduct = 'operator' in node && (node.operator === '*' || node.operator === '/');
  if (!unit || !isFraction(unit) || !value.named || !isProduct) return true;
  // Beside anything but a typed limit, it may well be a hundredth part, as in `<ERROR> < 0.01 * <SETPOINT>`.
  if (!limit.unit || !isFraction(limit.unit) || !constantOf(limit.formula)) return true;
  if (!makeFactor(value.typed.factors, unit.scale)) return true;
  report(scope, problem.convertedTwice(node.at, written(scope, node), unit.name, 'a ratio', unit.scale));
  return false;
}

/** Reports a reading that is about to move from one zero to another, if a typed term has moved it there already. */
export function requireUnshifted(scope: Scope, value: NumberValue, from: Unit, to: Unit): boolean {
  const gap = from.zero! - to.zero!;
  const accuracy = from.dimension.temperature ? TYPED_ACCURACY : ATMOSPHERE_ACCURACY;
  if (!value.typed.terms.some((term) => Math.abs(term / gap - 1) < accuracy)) return true;
  report(scope, problem.shiftedTwice(value.node.at, written(scope, value.node), from.name, to.name));
  return false;
}

/** Reports a plain number that meets a product, unless the unit that it would be taken in is the obvious one. */
export function requireObviousUnit(scope: Scope, plain: NumberValue, product: NumberValue): boolean {
  const { unit } = product;
  if (plain.unit || !unit || !product.isDerived || constantOf(plain.formula) === 0) return true;
  const customary = customaryUnits(unit);
  if (hasNoDimension(unit) || isPowerOrRate(unit)) return true;
  const hasFraction = factorsOf(unit).some(([factor]) => hasNoDimension(factor));
  if (customary.length === 0 && !hasFraction) return true;
  // Milliamperes times volts are milliwatts, but a reader takes a plain limit for watts.
  const hasPrefix = isDecimalMultiple(unit) && factorsOf(unit).some(([factor]) => isDecimalMultiple(factor));
  const isCustomary = !hasFraction && !hasPrefix && customary.some(({ factor }) => isOne(factor));
  const numbers = allFactors(product.typed);
  if (isCustomary || customary.some(({ factor }) => makeFactor(numbers, factor))) return true;
  const [limit, text] = [written(scope, plain.node), written(scope, product.node)];
  report(scope, problem.unclearUnit(plain.node.at, limit, text, unit.name));
  return false;
}

function allFactors({ factors, possibleFactors }: TypedNumbers): number[] {
  return [...factors, ...possibleFactors];
}

/** Tells whether the unit is a power or a rate of one simple unit, such as `PSI^2` or `GAL/SEC`. */
function isPowerOrRate(unit: Unit): boolean {
  const factors = factorsOf(unit);
  const others = factors.filter(([{ dimension }, power]) => power > 0 || !sameDimension(dimension, SECONDS.dimension));
  return others.length <= 1 && factors.length - others.length <= 1;
}

function isDecimalMultiple({ scale }: Unit): boolean {
  return !isOne(scale) && isPowerOfTen(scale);
}

function isCount(factor: number): boolean {
  const size = Math.max(factor, 1 / factor);
  return nearlyEqual(size, Math.round(size)) && Math.round(size) <= MAX_COUNT;
}

function isPowerOfTen(number: number): boolean {
  return nearlyEqual(10 ** Math.round(Math.log10(number)), number);
}

function hasOneDigit(number: number): boolean {
  return [number, 1 / number].some((each) => nearlyEqual(Number(each.toPrecision(1)), each));
}
