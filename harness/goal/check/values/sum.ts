// The unit rules of `+` and `-`.
import type { Unit } from '../../../core/units/unit.ts';
import type * as tree from '../../syntax/tree.ts';
import type { Formula } from '../condition.ts';
import type { Scope } from '../scope.ts';
import { convertWithWeight, leadingSide, requireFinite, requireOneUnit } from './convert.ts';
import { requireObviousUnit, typedAmount } from './by-hand.ts';
import { fewOf } from './typed-numbers.ts';
import { assumeWeight } from './contents.ts';
import { meetEachOther } from './unitless.ts';
import { arithmetic, localsOf, type NumberValue } from './value.ts';
import { NO_NUMBERS, type TypedNumbers } from './typed-numbers.ts';
import { zerosConflict, DIFFERENCE, EITHER, datumOfSum, isDifference, onlyWeight } from './datum.ts';
import { reportUnclear } from './convert.ts';

/** Brings two terms to one unit, and adds or subtracts them. */
export function checkSum(
  scope: Scope,
  node: tree.Node,
  left: NumberValue,
  operator: '+' | '-',
  right: NumberValue,
): NumberValue | undefined {
  const lead = leadingSide(left, right);
  const other = lead === left ? right : left;
  const [from, to] = [other.datum.zeroUnit, lead.datum.zeroUnit];
  const mixesZeros = zerosConflict(from, to);
  // Only a term of known weight can move to another zero. In `<TF> + 5 DEGC` that is the variable, and `finishSum`
  // moves the sum back.
  const [staying, moving] = mixesZeros && onlyWeight(other.datum) === undefined ? [other, lead] : [lead, other];
  const weight = mixesZeros ? onlyWeight(moving.datum) : DIFFERENCE;
  const locals = localsOf(left, right);
  if (weight === undefined) return reportUnclear(scope, { node, locals }, from!, to!);
  if (mixesZeros) assumeWeight(moving, weight);
  if (!moving.unit && !requireOneUnit(scope, staying)) return undefined;
  if (moving.formula.kind === 'number' && !requireObviousUnit(scope, moving, staying)) return undefined;
  if (!lead.unit) meetEachOther(scope, left.unitless.slice(-1), right.unitless);

  const moved = convertWithWeight(scope, lead.unit ? moving : { ...moving, unitless: [] }, staying, weight);
  if (!moved) return undefined;
  const [a, b] = staying === left ? [left.formula, moved] : [moved, right.formula];
  const formula = requireFinite(scope, { node }, arithmetic(a, operator, b));
  const sum = datumOfSum(left.datum, operator, right.datum);
  // A variable in plain PSI may be a second reading or a drop, and so may a number with no unit.
  const isOpen = operator === '-' && right.named && !right.datum.zeroUnit;
  const looksLike = isOpen ? undefined : operator === '-' && sum.zeroUnit && !right.unit ? DIFFERENCE : sum.looksLike;
  const isShifted = mixesZeros || [left, right].some(hasShiftedLocal);
  const leadingTerm = lead.leadingTerm ?? other.leadingTerm ?? (isShifted ? lead : undefined);
  return (
    formula && {
      ...staying,
      node,
      formula,
      single: false,
      named: staying.named && staying === lead,
      datum: { ...sum, zeroUnit: staying.datum.zeroUnit ?? sum.zeroUnit, looksLike },
      leadingTerm,
      locals,
      typed: {
        ...factorsOfSum(staying, moving, formula),
        terms: sum.zeroUnit ? termsOf(scope, left, operator, right) : [],
      },
      unitless: lead.unit ? [] : [...left.unitless, ...right.unitless],
    }
  );
}

function factorsOfSum(staying: NumberValue, moving: NumberValue, formula: Formula): TypedNumbers {
  if (!staying.unit) return { ...NO_NUMBERS, factors: formula.kind === 'number' ? [formula.value] : [] };
  // The other term's numbers count only if it is a quantity that was added without being converted.
  const counts = (moving.named || moving.isDerived) && moving.unit?.name === staying.unit.name;
  const { factors, possibleFactors } = counts ? moving.typed : NO_NUMBERS;
  const others = factors.filter((factor) => !staying.typed.factors.includes(factor));
  return { ...staying.typed, possibleFactors: fewOf(staying.typed.possibleFactors, possibleFactors, others) };
}

function termsOf(scope: Scope, left: NumberValue, operator: '+' | '-', right: NumberValue): number[] {
  const terms = (side: NumberValue, other: NumberValue) => {
    const amount = typedAmount(scope, side);
    const isTerm = amount !== undefined && other.formula.kind !== 'number';
    return isTerm ? [amount * ((side.unit ?? other.unit)?.scale ?? 1)] : side.typed.terms;
  };
  return fewOf(
    terms(left, right),
    terms(right, left).map((term) => (operator === '+' ? term : -term)),
  );
}

/** A whole formula that mixes zeros must come to one reading or one difference. It is then in the unit of its leading term. */
export function finishSum(scope: Scope, value: NumberValue): NumberValue | undefined {
  const { leadingTerm, datum } = value;
  const zeroUnits = [datum.zeroUnit, leadingTerm?.datum.zeroUnit];
  if (!leadingTerm || !areUnits(zeroUnits)) return value;
  const [weight, second] = datum.weights.filter((each) => EITHER.includes(each));
  if (weight === undefined) return reportUnclear(scope, value, ...zeroUnits);
  if (second !== undefined) return value;
  const formula = convertWithWeight(
    scope,
    { ...value, typed: NO_NUMBERS },
    { ...leadingTerm, typed: NO_NUMBERS },
    weight,
  );
  const settled = { ...datum, zeroUnit: zeroUnits[1], weights: [weight] };
  return (
    formula && {
      ...value,
      formula,
      unit: leadingTerm.unit,
      named: leadingTerm.named,
      datum: settled,
      leadingTerm: undefined,
    }
  );
}

function hasShiftedLocal({ datum, locals }: NumberValue): boolean {
  return !isDifference(datum) && locals.some(({ contents }) => contents.isShifted);
}

function areUnits(pair: readonly (Unit | undefined)[]): pair is [Unit, Unit] {
  return pair.every(Boolean);
}
