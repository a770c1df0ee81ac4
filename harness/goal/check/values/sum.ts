import type { Unit } from '../../../core/units/unit.ts';
import type * as tree from '../../syntax/tree.ts';
import type { Scope } from '../scope.ts';
import { convertWeighing, leadingSide, requireFinite, requireOneUnit } from './convert.ts';
import { takeFor } from './holding.ts';
import { meetEachOther } from './unitless.ts';
import { arithmetic, localsOf, type NumberValue } from './value.ts';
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
  if (!lead.unit) meetEachOther(scope, left.unitless.slice(-1), right.unitless);

  const moved = convertWeighing(scope, lead.unit ? moving : { ...moving, unitless: [] }, staying, weight);
  if (!moved) return undefined;
  const [a, b] = staying === left ? [left.formula, moved] : [moved, right.formula];
  const formula = requireFinite(scope, { node }, arithmetic(a, operator, b));
  const sum = footingOfSum(left.footing, operator, right.footing);
  // A variable in plain PSI may be a second reading or a drop.
  const isOpen = operator === '-' && right.named && !right.footing.anchor;
  const isShifted = mixesZeros || [left, right].some(hasShiftedLocal);
  const home = lead.home ?? other.home ?? (isShifted ? lead : undefined);
  return (
    formula && {
      ...staying,
      node,
      formula,
      single: false,
      named: staying.named && staying === lead,
      footing: { ...sum, anchor: staying.footing.anchor ?? sum.anchor, leaning: isOpen ? undefined : sum.leaning },
      home,
      locals,
      factors: staying.unit ? staying.factors : formula.kind === 'number' ? [formula.value] : [],
      unitless: lead.unit ? [] : [...left.unitless, ...right.unitless],
    }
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
  const formula = convertWeighing(scope, value, home, weight);
  const settled = { ...footing, anchor: anchors[1], weights: [weight] };
  return formula && { ...value, formula, unit: home.unit, named: home.named, footing: settled, home: undefined };
}

function hasShiftedLocal({ footing, locals }: NumberValue): boolean {
  return !isDifference(footing) && locals.some(({ holding }) => holding.isShifted);
}

function areUnits(pair: readonly (Unit | undefined)[]): pair is [Unit, Unit] {
  return pair.every(Boolean);
}
