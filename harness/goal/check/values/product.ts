// The unit rules of `* / **`. A product keeps its number and takes the product of the units, so `<P> * <AREA>` is in
// PSI*SQIN until it meets a unit of force.
import { nearlyEqual } from '../../../core/arithmetic.ts';
import * as problem from '../../../core/diagnostics/procedures.ts';
import { sameDimension } from '../../../core/units/dimension.ts';
import {
  factorsOf,
  hasNoDimension,
  isFraction,
  multiplied,
  perSecond,
  RATIO,
  unitOf,
  unknownUnit,
} from '../../../core/units/unit.ts';
import type { Unit } from '../../../core/units/unit.ts';
import type * as tree from '../../syntax/tree.ts';
import type { Formula } from '../condition.ts';
import { report, written, type Scope } from '../scope.ts';
import { convertWithWeight, describeUnit, leadingSide, requireFinite, scaleTo } from './convert.ts';
import { makeFactor, typedAmount } from './by-hand.ts';
import { fewOf } from './typed-numbers.ts';
import { assumeWeight } from './contents.ts';
import { finishSum } from './sum.ts';
import { loosened, meetEachOther, meetUnit } from './unitless.ts';
import { COUPLING } from './unitless-number.ts';
import { arithmetic, constant, constantOf, localsOf, PLACEHOLDER, singleValue, type NumberValue } from './value.ts';
import { NO_NUMBERS, type TypedNumbers } from './typed-numbers.ts';
import {
  zerosConflict,
  conflictingFactor,
  DIFFERENCE,
  differenceIn,
  EITHER,
  isDifference,
  NO_ZERO,
  READING,
} from './datum.ts';
import { zeroUnitOfReading, scaledDatum, type Datum } from './datum.ts';
import { reportUnclear } from './convert.ts';

type Operator = '*' | '/';
type WithUnit = NumberValue & { readonly unit: Unit };

const TURNS = unitOf('REV');
const hasUnit = (value: NumberValue): value is WithUnit => value.unit !== undefined;

export function checkProduct(
  scope: Scope,
  node: tree.Node,
  left: NumberValue,
  operator: Operator,
  right: NumberValue,
): NumberValue | undefined {
  if (!hasUnit(left) || !hasUnit(right)) return withPlainNumber(scope, node, left, operator, right);
  if (operator === '*' && isTypedFraction(left)) return withPlainNumber(scope, node, asPlain(left), operator, right);
  if (operator === '*' && isTypedFraction(right)) return withPlainNumber(scope, node, left, operator, asPlain(right));
  const [a, b] = [left, right].map((side) => asFactor(scope, side));
  if (!a || !b) return undefined;
  // A product may yet get more factors, so `finishProduct` brings it to one unit.
  const isRatio = operator === '/' && !a.isDerived && !b.isDerived && sameDimension(a.unit.dimension, b.unit.dimension);
  return isRatio ? checkRatio(scope, node, a, b) : multiply(scope, node, a, operator, b);
}

export function checkPower(
  scope: Scope,
  node: tree.Node,
  left: NumberValue,
  right: NumberValue,
): NumberValue | undefined {
  if (right.unit && !hasNoDimension(right.unit)) {
    const [text, hint] = [
      written(scope, right.node),
      `An exponent has no unit. Divide it by an amount in ${right.unit.name}.`,
    ];
    return report(scope, problem.wrongUnit(right.node.at, text, describeUnit(right.unit), 'a plain number', hint));
  }
  const exponent = right.unit ? inUnit(scope, right, RATIO)?.formula : right.formula;
  const factor = hasUnit(left) ? asFactor(scope, left) : left;
  const base = factor?.unit && hasNoDimension(factor.unit) ? inUnit(scope, factor, RATIO) : factor;
  if (!base || !exponent) return undefined;
  const formula = arithmetic(base.formula, '**', exponent);
  if (!base.unit)
    return result(scope, node, formula, {
      ...base,
      unitless: loosened(base.unitless, COUPLING.factor),
      typed: NO_NUMBERS,
    });

  const power = hasNoDimension(base.unit) ? 1 : constantOf(exponent);
  const unit =
    power === undefined
      ? unknownUnit(`${base.unit.name}**${written(scope, right.node)}`)
      : multiplied(RATIO, base.unit, power);
  const typed = power === undefined || !base.unit.name ? NO_NUMBERS : raised(base.typed, power);
  const datum = datumOfProduct(unit, [{ ...base, unit: base.unit }]);
  return result(scope, node, formula, { ...base, unit, datum, typed, isDerived: true });
}

/**
 * Settles the unit of a product once all its factors are known. It cancels percentages, and turns a unit with no
 * dimension into a ratio.
 */
export function finishProduct(scope: Scope, value: NumberValue): NumberValue | undefined {
  if (!value.isDerived || !value.unit) return value;
  const factors = [...value.typed.factors];
  let [fractions, rest] = [RATIO, RATIO];
  for (const [factor, power] of factorsOf(value.unit)) {
    if (!hasNoDimension(factor)) rest = multiplied(rest, factor, power);
    else fractions = multiplied(fractions, factor, uncancelled(factor, power, factors));
  }
  const { inCapitals } = value.unit;
  const product = {
    ...value,
    unit: { ...multiplied(rest, fractions, 1), inCapitals },
    typed: { ...value.typed, factors },
  };
  // Whether a 100 in a local takes the place of a PCT would depend on what the local holds at the time.
  if (isFraction(fractions) && makeFactor(value.typed.possibleFactors, fractions.scale)) {
    const [{ at }, text] = [value.node, written(scope, value.node)];
    return report(scope, problem.convertedTwice(at, text, fractions.name, 'a ratio', fractions.scale));
  }
  if (hasNoDimension(rest)) return inUnit(scope, product, fractions);
  const countsCycles = sameDimension(rest.dimension, TURNS.dimension) && /HZ|HERTZ/i.test(rest.name);
  return countsCycles ? inUnit(scope, product, TURNS) : product;
}

/**
 * Cancels a fraction against plain numbers, as the 100 cancels the PCT in `<FLOW> * <OPENING> / 100`. Returns the power
 * that is left, and removes the numbers that it used.
 */
function uncancelled(fraction: Unit, power: number, numbers: number[]): number {
  const sign = Math.sign(power);
  const place = numbers.findIndex((number) => nearlyEqual(number, fraction.scale ** sign));
  if (Math.abs(power) < 1 || place < 0) return power;
  numbers.splice(place, 1);
  return uncancelled(fraction, power - sign, numbers);
}

function withPlainNumber(
  scope: Scope,
  node: tree.Node,
  left: NumberValue,
  operator: Operator,
  right: NumberValue,
): NumberValue | undefined {
  const isConstant = ({ formula, unit }: NumberValue) => !unit && formula.kind === 'number';
  const [plain, kept] = right.unit || (!left.unit && isConstant(left)) ? [left, right] : [right, left];
  const isInverse = operator === '/' && plain === left;
  const number = constantOf(plain.formula);
  const by = number === undefined ? NaN : operator === '/' && !isInverse ? 1 / number : number;
  const formula = arithmetic(left.formula, operator, right.formula);
  const typed = numbersOf(scope, left, operator, right);

  if (!hasUnit(kept)) {
    const coupling = number === undefined || isInverse ? COUPLING.factor : COUPLING.scaled;
    const [ones, others] = [loosened(kept.unitless, coupling), loosened(plain.unitless, coupling)];
    meetEachOther(scope, ones, others);
    return result(scope, node, formula, { ...kept, unitless: [...ones, ...others], typed });
  }
  if (!hasNoDimension(kept.unit)) {
    meetUnit(scope, loosened(plain.unitless, COUPLING.factor), {
      ...kept.unit,
      zero: kept.datum.zeroUnit && kept.unit.zero,
    });
  }
  if (!isInverse) {
    // Twice a typed number is just another typed number.
    const datum = formula.kind === 'number' ? kept.datum : scaledDatum(kept.datum, by);
    return result(scope, node, formula, { ...kept, datum, typed });
  }
  const divisor = asFactor(scope, kept);
  if (!divisor) return undefined;
  const unit = multiplied(RATIO, divisor.unit, -1);
  const traits = { ...divisor, unit, datum: datumOfProduct(unit, [divisor]), typed, isDerived: true };
  return result(scope, node, arithmetic(left.formula, '/', divisor.formula), traits);
}

/** Two amounts of one dimension are brought to one unit first, so `1 MIN / 30 SEC` is 2. */
function checkRatio(scope: Scope, node: tree.Node, left: WithUnit, right: WithUnit): NumberValue | undefined {
  const lead = leadingSide(left, right);
  const other = lead === left ? right : left;
  const [from, to] = [other.datum.zeroUnit, lead.datum.zeroUnit];
  const locals = localsOf(left, right);
  const shifts = zerosConflict(from, to) && ![left, right].some(({ datum }) => isDifference(datum));
  // The ratio of two readings depends on the zero, unless that is the absolute one.
  if (shifts && !(to!.zero === 0 && left.single && right.single && lead.datum.weights.length === 1))
    return reportUnclear(scope, { node, locals }, from!, to!);
  if (zerosConflict(from, to)) for (const side of [left, right]) assumeWeight(side, shifts ? READING : DIFFERENCE);
  const moved = convertWithWeight(scope, other, lead, shifts ? READING : DIFFERENCE);
  if (!moved) return undefined;
  const formula = lead === left ? arithmetic(left.formula, '/', moved) : arithmetic(moved, '/', right.formula);
  const typed = numbersOf(scope, left, '/', right);
  return result(scope, node, formula, { ...lead, unit: RATIO, datum: NO_ZERO, typed, isDerived: true, locals: [] });
}

function multiply(scope: Scope, node: tree.Node, left: WithUnit, operator: Operator, right: WithUnit) {
  for (const [one, other] of [
    [left, right],
    [right, left],
  ] as const) {
    const factor = conflictingFactor(one.datum, other.unit);
    if (factor)
      return report(
        scope,
        problem.readingInProduct(node.at, written(scope, node), one.datum.zeroUnit!.name, factor.name),
      );
  }
  const unit = multiplied(left.unit, right.unit, operator === '*' ? 1 : -1);
  const scaled = hasNoDimension(right.unit) ? left : operator === '*' && hasNoDimension(left.unit) ? right : undefined;
  const keepsUnit = scaled !== undefined && !(scaled === left ? right : left).unit.name;
  return result(scope, node, arithmetic(left.formula, operator, right.formula), {
    ...left,
    unit: keepsUnit ? scaled.unit : unit,
    named: keepsUnit ? scaled.named : left.named || right.named,
    datum: scaled ? scaledDatum(scaled.datum, NaN) : datumOfProduct(unit, [left, right]),
    typed: numbersOf(scope, left, operator, right),
    isDerived: keepsUnit ? scaled.isDerived : true,
    locals: scaled?.locals ?? [],
  });
}

/**
 * Returns the datum of a product. A reading keeps its own zero in it. A rate times a time is a difference, and anything
 * else could be either.
 */
function datumOfProduct(unit: Unit, sides: readonly WithUnit[]): Datum {
  const zeroUnits = sides.flatMap(({ datum }) => zeroUnitOfReading(datum) ?? []);
  const offsets = zeroUnits.filter(({ zero }) => zero !== 0);
  const reading = offsets.find(({ dimension }) => dimension.temperature) ?? offsets[0];
  if (reading) return { zeroUnit: reading, weights: [NaN], looksLike: undefined };
  const [zeroUnit] =
    factorsOf(unit).find(
      ([factor, power]) => power > 0 && factor.zero !== undefined && sameDimension(factor.dimension, unit.dimension),
    ) ?? [];
  if (!zeroUnit) return NO_ZERO;
  if (zeroUnits.some(({ dimension }) => sameDimension(dimension, unit.dimension)))
    return { zeroUnit, weights: [READING], looksLike: READING };
  const isRate = (side: WithUnit) => sameDimension(side.unit.dimension, perSecond(unit).dimension);
  return sides.some(isRate) ? differenceIn(zeroUnit) : { zeroUnit, weights: EITHER, looksLike: undefined };
}

function asFactor(scope: Scope, value: WithUnit): WithUnit | undefined {
  if (isFraction(value.unit) && !makeFactor(value.typed.factors, value.unit.scale) && addsToOne(value.node)) {
    return report(scope, problem.oneAndFraction(value.node.at, written(scope, value.node), value.unit.name));
  }
  for (const { contents } of value.locals) contents.isFactor = true;
  const finished = finishSum(scope, value);
  return finished && hasUnit(finished) ? { ...finished, leadingTerm: undefined } : undefined;
}

/** Detects a sum such as `1 + 5 PCT`, where the 1 would be taken for 1 PCT. */
function addsToOne(node: tree.Node | tree.Formula): boolean {
  if (!('kind' in node) || node.kind !== 'arithmetic' || (node.operator !== '+' && node.operator !== '-')) return false;
  return [node.left, node.right].some(
    (side) => side.kind === 'number' && side.parts[0].value === 1 && !side.parts[0].unit,
  );
}

/** Detects a typed fraction such as `90 PCT`, which is 0.9 as a factor. */
function isTypedFraction({ formula, unit, single }: WithUnit): boolean {
  return single && formula.kind === 'number' && hasNoDimension(unit);
}

function asPlain({ node, formula, unit }: WithUnit): NumberValue {
  return { ...singleValue(node, constant((constantOf(formula) ?? NaN) * unit.scale), undefined), typed: NO_NUMBERS };
}

function inUnit(scope: Scope, value: NumberValue, unit: Unit): NumberValue | undefined {
  const formula = scaleTo(scope, value, singleValue(value.node, PLACEHOLDER, unit));
  return formula && { ...value, formula, unit, datum: NO_ZERO };
}

function numbersOf(scope: Scope, left: NumberValue, operator: Operator, right: NumberValue): TypedNumbers {
  const own = (side: NumberValue): TypedNumbers => {
    const declared = !side.unit && side.formula.kind === 'local' ? typedAmount(scope, side) : undefined;
    return declared === undefined ? side.typed : { ...NO_NUMBERS, possibleFactors: [declared] };
  };
  const [a, b] = [own(left), raised(own(right), operator === '*' ? 1 : -1)];
  return {
    factors: [...a.factors, ...b.factors],
    possibleFactors: fewOf(a.possibleFactors, b.possibleFactors),
    terms: [],
  };
}

function raised({ factors, possibleFactors }: TypedNumbers, power: number): TypedNumbers {
  const each = (numbers: readonly number[]) => numbers.map((number) => number ** power);
  return { factors: each(factors), possibleFactors: each(possibleFactors), terms: [] };
}

function result(scope: Scope, node: tree.Node, formula: Formula, traits: NumberValue): NumberValue | undefined {
  return requireFinite(scope, { node }, formula) && { ...traits, node, formula, single: false };
}
