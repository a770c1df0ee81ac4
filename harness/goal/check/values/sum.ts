import type { Unit } from '../../../core/units/unit.ts';
import type * as tree from '../../syntax/tree.ts';
import type { Formula } from '../condition.ts';
import type { Scope } from '../scope.ts';
import { convertWeighing, leadingSide, requireFinite, requireOneUnit } from './convert.ts';
import { fewOf, requireObviousUnit, typedAmount } from './by-hand.ts';
import { takeFor } from './holding.ts';
import { meetEachOther } from './unitless.ts';
import { arithmetic, localsOf, NO_NUMBERS, type NumberValue, type TypedNumbers } from './value.ts';
import { clash, DIFFERENCE, EITHER, footingOfSum, isDifference, onlyWeight, reportUnclear } from './zeros.ts';

/** The unit rules of `+` and `-`. */
export function checkSum(
  scope: Scope,
  node: tree.Node,
  left: NumberValue,
  operator: '+' | '-',
  right: NumberValue,
): NumberValue | undefined {
  const lead = leadingSide(left, right);
  const other = lead === left ? right : left;
  const [from, to] = [other.footing.anchor, lead.footing.anchor];
  const mixesZeros = clash(from, to);
  // Only a term of known weight can move to another zero. In `<TF> + 5 DEGC` that is the variable, and `finish` moves the sum back.
  const [staying, moving] = mixesZeros && onlyWeight(other.footing) === undefined ? [other, lead] : [lead, other];
  const weight = mixesZeros ? onlyWeight(moving.footing) : DIFFERENCE;
  const locals = localsOf(left, right);
  if (weight === undefined) return reportUnclear(scope, { node, locals }, from!, to!);
  if (mixesZeros) takeFor(moving, weight);
  if (!moving.unit && !requireOneUnit(scope, staying)) return undefined;
  if (moving.formula.kind === 'number' && !requireObviousUnit(scope, moving, staying)) return undefined;
  if (!lead.unit) meetEachOther(scope, left.unitless.slice(-1), right.unitless);

  const moved = convertWeighing(scope, lead.unit ? moving : { ...moving, unitless: [] }, staying, weight);
  if (!moved) return undefined;
  const [a, b] = staying === left ? [left.formula, moved] : [moved, right.formula];
  const formula = requireFinite(scope, { node }, arithmetic(a, operator, b));
  const sum = footingOfSum(left.footing, operator, right.footing);
  // A variable in plain PSI may be a second reading or a drop, and so may a number with no unit.
  const isOpen = operator === '-' && right.named && !right.footing.anchor;
  const leaning = isOpen ? undefined : operator === '-' && sum.anchor && !right.unit ? DIFFERENCE : sum.leaning;
  const isShifted = mixesZeros || [left, right].some(hasShiftedLocal);
  const home = lead.home ?? other.home ?? (isShifted ? lead : undefined);
  return (
    formula && {
      ...staying,
      node,
      formula,
      single: false,
      named: staying.named && staying === lead,
      footing: { ...sum, anchor: staying.footing.anchor ?? sum.anchor, leaning },
      home,
      locals,
      typed: {
        ...factorsOfSum(staying, moving, formula),
        terms: sum.anchor ? termsOf(scope, left, operator, right) : [],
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
  const { home, footing } = value;
  const anchors = [footing.anchor, home?.footing.anchor];
  if (!home || !areUnits(anchors)) return value;
  const [weight, second] = footing.weights.filter((each) => EITHER.includes(each));
  if (weight === undefined) return reportUnclear(scope, value, ...anchors);
  if (second !== undefined) return value;
  const formula = convertWeighing(scope, { ...value, typed: NO_NUMBERS }, { ...home, typed: NO_NUMBERS }, weight);
  const settled = { ...footing, anchor: anchors[1], weights: [weight] };
  return formula && { ...value, formula, unit: home.unit, named: home.named, footing: settled, home: undefined };
}

function hasShiftedLocal({ footing, locals }: NumberValue): boolean {
  return !isDifference(footing) && locals.some(({ holding }) => holding.isShifted);
}

function areUnits(pair: readonly (Unit | undefined)[]): pair is [Unit, Unit] {
  return pair.every(Boolean);
}
