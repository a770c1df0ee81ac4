// Converts a value to the unit of what it is compared with, added to or assigned to, or reports why it cannot.
import * as problem from '../../../core/diagnostics/procedures.ts';
import { nearest } from '../../../core/nearest.ts';
import {
  conversionBetween,
  convert,
  scalingBetween,
  spareAngle,
  type Conversion,
} from '../../../core/units/convert.ts';
import { doubtAboutPrefix } from '../../../core/units/prefixes.ts';
import { AMBIGUOUS_UNITS } from '../../../core/units/table.ts';
import { hasNoDimension, isFraction, quantityOf, unitOf, unitSpellings, type Unit } from '../../../core/units/unit.ts';
import type { Formula } from '../condition.ts';
import { report, written, type Scope } from '../scope.ts';
import { makeFactor, requireObviousUnit, requireStillFraction, requireUnscaled, requireUnshifted } from './by-hand.ts';
import { isUsedBothWays, assumeWeight, useAsDifference, useAsReading } from './contents.ts';
import { loosened, meetEachOther, meetUnit } from './unitless.ts';
import { COUPLING } from './unitless-number.ts';
import { arithmetic, constant, localsOf, type NumberValue } from './value.ts';
import { zerosConflict, conflictingFactor, commonWeight, DIFFERENCE, isDifference, isReading } from './datum.ts';

const PERCENT = unitOf('PCT');

/**
 * Picks the side whose unit the others are converted to. A variable or a local comes first, then a typed number, then a
 * product.
 */
export function leadingSide(first: NumberValue, ...others: NumberValue[]): NumberValue {
  const sides = [first, ...others].filter(({ unit }) => unit);
  const stated = sides.filter(({ isDerived }) => !isDerived);
  return stated.find(({ named }) => named) ?? stated[0] ?? sides[0] ?? first;
}

/**
 * Converts a value to the unit of the other side of a test, or of what it is assigned to. It decides whether the two
 * are readings or differences.
 */
export function convertTo(scope: Scope, value: NumberValue, target: NumberValue): Formula | undefined {
  if (isDifference(target.datum)) useAsDifference(scope, value);
  if (isDifference(value.datum)) useAsDifference(scope, target);
  if (isReading(target.datum)) useAsReading(scope, value);
  if (isReading(value.datum)) useAsReading(scope, target);
  if (!requireObviousUnit(scope, value, target)) return undefined;
  if (!requireStillFraction(scope, value, target) || !requireStillFraction(scope, target, value)) return undefined;
  if ((!value.unit && !requireOneUnit(scope, target)) || (!target.unit && !requireOneUnit(scope, value)))
    return undefined;
  const [from, to] = [value.datum.zeroUnit, target.datum.zeroUnit];
  // If the dimensions differ, that is the error to report, and the zeros do not matter.
  if (!from || !to || !zerosConflict(from, to) || !scalingBetween(value.unit ?? from, target.unit ?? to))
    return convertWithWeight(scope, value, target, DIFFERENCE);
  const weight = commonWeight(value.datum, target.datum);
  if (weight === undefined) return reportMismatch(scope, value, target, from, to);
  for (const side of [value, target]) assumeWeight(side, weight);
  return convertWithWeight(scope, value, target, weight);
}

/** Reports a value that must move between two zeros, though it could be a reading or a difference. */
export function reportUnclear(
  scope: Scope,
  { node, locals }: Pick<NumberValue, 'node' | 'locals'>,
  from: Unit,
  to: Unit,
): undefined {
  const mixed = locals.find(({ contents }) => contents.datum.weights.length === 0);
  if (mixed) return report(scope, problem.readingAndDifference(node.at, mixed.name));
  return report(scope, problem.mixedZeros(node.at, written(scope, node), from.name, to.name));
}

function reportMismatch(scope: Scope, value: NumberValue, target: NumberValue, from: Unit, to: Unit): undefined {
  const sides = [value, target];
  // A local that was converted the other way has been reported already.
  if (localsOf(value, target).some(({ contents }) => isUsedBothWays(contents))) return undefined;
  const difference = sides.find(({ datum }) => isDifference(datum));
  const reading = sides.find(({ datum }) => isReading(datum));
  if (difference && reading) {
    const cure = problem.cureForDifference(written(scope, reading.node));
    return report(
      scope,
      problem.mixedZeros(difference.node.at, written(scope, difference.node), from.name, to.name, cure),
    );
  }
  const { node } = sides.find(({ datum }) => commonWeight(datum, datum) === undefined) ?? value;
  return reportUnclear(scope, { node, locals: localsOf(value, target) }, from, to);
}

/** Converts a value to the target's unit as a difference, such as an offset, a rate or a tolerance. */
export function scaleTo(scope: Scope, value: NumberValue, target: NumberValue): Formula | undefined {
  useAsDifference(scope, value);
  if (!requireObviousUnit(scope, value, target)) return undefined;
  const datum = { ...value.datum, weights: [DIFFERENCE] };
  return convertWithWeight(scope, { ...value, datum }, target, DIFFERENCE);
}

/** Scales a value to the target's unit, and shifts it by `weight` times the gap between their zeros. */
export function convertWithWeight(
  scope: Scope,
  value: NumberValue,
  target: NumberValue,
  weight: number,
): Formula | undefined {
  const [from, to] = [value.unit, target.unit];
  if (!from || !to) {
    takeAsItIs(scope, value, target);
    return value.formula;
  }
  const scaling = scalingBetween(from, to);
  if (!scaling) {
    const [{ at }, text] = [value.node, written(scope, value.node)];
    return report(scope, problem.wrongUnit(at, text, describeUnit(from), describeUnit(to), cureFor(value, from, to)));
  }
  if (!areZerosSound(scope, value, to) || !areZerosSound(scope, target, from)) return undefined;
  const doubt = (value.named || target.named) && (doubtAboutPrefix(from, to) ?? doubtAboutPrefix(to, from));
  if (doubt) return report(scope, problem.prefixInDoubt(value.node.at, doubt));

  // `100 * <A> / <B>` is a percentage already, and `<OPENING> / 100` a ratio.
  const hasRatio = (!from.name && isFraction(to)) || (!to.name && isFraction(from));
  if (
    hasRatio &&
    (makeFactor(value.typed.factors, scaling.factor) || makeFactor(target.typed.factors, 1 / scaling.factor))
  )
    return value.formula;
  const { factor } = scaling;
  if (!requireUnscaled(scope, value, from, to, factor) || !requireUnscaled(scope, target, to, from, 1 / factor))
    return undefined;
  const [old, fresh] = [value.datum.zeroUnit, target.datum.zeroUnit];
  const shifts = weight !== DIFFERENCE && old && fresh && zerosConflict(old, fresh);
  if (shifts && !(requireUnshifted(scope, value, old, fresh) && requireUnshifted(scope, target, fresh, old)))
    return undefined;
  const shift = shifts ? (weight * (old.zero! - fresh.zero!)) / to.scale : 0;
  return requireFinite(scope, value, applyConversion(value.formula, { factor, shift }));
}

/**
 * Handles two values of which at least one has no unit. Nothing is converted, but that one is recorded as used in the
 * other's unit.
 */
export function takeAsItIs(scope: Scope, one: NumberValue, other: NumberValue): void {
  const [plain, measured] = one.unit ? [other, one] : [one, other];
  const { unit, datum } = measured;
  if (!unit) return meetEachOther(scope, plain.unitless, measured.unitless);
  // A ratio may be used in any unit but a percentage.
  if (!unit.name)
    return meetUnit(
      scope,
      loosened(plain.unitless, COUPLING.scaled),
      makeFactor(measured.typed.factors, 100) ? PERCENT : unit,
    );
  meetUnit(scope, plain.unitless, { ...unit, zero: isDifference(datum) ? undefined : datum.zeroUnit?.zero });
}

/** Reports a sum such as `<TF> - 20 DEGC` beside a plain number, which could be in either of its units. */
export function requireOneUnit(scope: Scope, value: NumberValue): boolean {
  const [from, to] = [value.datum.zeroUnit, value.leadingTerm?.datum.zeroUnit];
  if (!from || !to || !zerosConflict(from, to)) return true;
  return reportUnclear(scope, value, from, to) ?? false;
}

function areZerosSound(scope: Scope, { node, datum, isDerived }: NumberValue, other: Unit): boolean {
  const factor = isDerived && datum.weights.some(Number.isNaN) ? conflictingFactor(datum, other) : undefined;
  if (!factor || !datum.zeroUnit) return true;
  return (
    report(scope, problem.readingInProduct(node.at, written(scope, node), datum.zeroUnit.name, factor.name)) ?? false
  );
}

export function applyConversion(formula: Formula, conversion: Conversion): Formula {
  if (formula.kind === 'number') return constant(convert(formula.value, conversion));
  const { factor, shift } = conversion;
  const scaled = factor === 1 ? formula : arithmetic(formula, '*', constant(factor));
  return shift === 0 ? scaled : arithmetic(scaled, '+', constant(shift));
}

export function requireFinite(
  scope: Scope,
  { node }: Pick<NumberValue, 'node'>,
  formula: Formula,
): Formula | undefined {
  if (formula.kind !== 'number' || Number.isFinite(formula.value)) return formula;
  return report(scope, problem.notFinite(node.at, written(scope, node)));
}

export function describeUnit(unit: Unit): string {
  if (!unit.name) return 'no unit (a ratio)';
  const quantity = unit.known ? quantityOf(unit) : 'not a known unit';
  return quantity ? `${unit.name} (${quantity})` : unit.name;
}

/** Returns a hint for a unit that is not in the table, if it looks like a misspelling of one that would fit. */
export function suggestUnit(unit: Unit, wanted: Unit): string | undefined {
  if (unit.known) return undefined;
  const meanings = AMBIGUOUS_UNITS.get(unit.name);
  if (meanings) return `Typed like that, ${unit.name} could be two units. Write ${meanings}.`;
  const fitting = [wanted.name, ...unitSpellings()].filter((name) => conversionBetween(unitOf(name), wanted));
  const near = nearest(unit.name, fitting);
  return near && `Did you mean ${near}?`;
}

function cureFor({ isDerived }: NumberValue, from: Unit, to: Unit): string {
  if (spareAngle(from, to) && (isDerived || !hasNoDimension(to)))
    return 'An angle is left over or missing. Say whether turns or radians count: multiply or divide by 1 REV or by 1 RAD.';
  if (isDerived)
    return 'A product has the product of its units. Give each factor its unit, such as 10 SQIN or 0.5 PSI/V.';
  if (to.known)
    return suggestUnit(from, to) ?? `Use ${to.name || 'PCT'} or another unit of ${quantityOf(to) ?? 'that kind'}.`;
  return (
    suggestUnit(from, to) ?? suggestUnit(to, from) ?? `A unit that is not known matches only itself. Use ${to.name}.`
  );
}
