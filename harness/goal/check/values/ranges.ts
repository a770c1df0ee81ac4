// Checks the two tests of a range: `BETWEEN` and `+/-`.
import { nearlyEqual } from '../../../core/arithmetic.ts';
import { emptyRange } from '../../../core/diagnostics/procedures.ts';
import type * as tree from '../../syntax/tree.ts';
import type { Formula, Test } from '../condition.ts';
import { report, written, type Scope } from '../scope.ts';
import { convertTo, leadingSide, scaleTo, takeAsItIs } from './convert.ts';
import { checkNumber } from './formula.ts';
import { arithmetic, constantOf, type NumberValue } from './value.ts';
import { differenceIn } from './datum.ts';

export function checkBetween(scope: Scope, node: Extract<tree.Test, { kind: 'between' }>): Test | undefined {
  const [value, from, to] = [node.subject, node.low, node.high].map((side) => checkNumber(scope, side));
  if (!value || !from || !to) return undefined;
  const lead = leadingSide(value, from, to);
  meetOtherSides(scope, [value, from, to], lead);
  const [subject, low, high] = [value, from, to].map((side) => inUnitOf(scope, side, lead));
  if (!subject || !low || !high) return undefined;
  if (isBackward(constantOf(low), constantOf(high))) {
    const [first, second] = [written(scope, node.low), written(scope, node.high)];
    const hint = `Put the lower limit first: BETWEEN ${second} AND ${first}.`;
    return report(scope, emptyRange(node.low.at, `BETWEEN ${first} AND ${second}`, hint));
  }
  return { kind: 'range', subject, low, high, wording: wordingOf(scope, node, lead) };
}

export function checkAround(scope: Scope, node: Extract<tree.Test, { kind: 'around' }>): Test | undefined {
  const [value, middle, spread] = [node.subject, node.centre, node.tolerance].map((side) => checkNumber(scope, side));
  if (!value || !middle || !spread) return undefined;
  const lead = leadingSide(value, middle);
  const [subject, centre] = [value, middle].map((side) => inUnitOf(scope, side, lead));
  meetOtherSides(scope, [value, middle, { ...spread, datum: differenceIn(undefined) }], lead);
  const tolerance = subject && centre && scaleTo(scope, spread, lead);
  if (!subject || !centre || !tolerance) return undefined;
  if ((constantOf(tolerance) ?? 0) < 0) {
    const range = `${written(scope, node.centre)} +/- ${written(scope, node.tolerance)}`;
    return report(scope, emptyRange(node.tolerance.at, range, 'A tolerance cannot be negative. Remove its sign.'));
  }
  const [low, high] = [arithmetic(centre, '-', tolerance), arithmetic(centre, '+', tolerance)];
  return { kind: 'range', subject, low, high, wording: wordingOf(scope, node, lead) };
}

/** Ends that the tests hold to be equal are not backward. */
export function isBackward(low: number | undefined, high: number | undefined): boolean {
  if (low === undefined || high === undefined) return false;
  return low > high && !nearlyEqual(low, high);
}

/** A side with no unit meets each of the others, and not only the leading one. */
function meetOtherSides(scope: Scope, sides: readonly NumberValue[], lead: NumberValue): void {
  const [first, second] = sides.filter((side) => side !== lead);
  if (first && second && !(first.unit && second.unit)) takeAsItIs(scope, first, second);
}

function inUnitOf(scope: Scope, side: NumberValue, lead: NumberValue): Formula | undefined {
  return side === lead ? side.formula : convertTo(scope, side, lead);
}

function wordingOf(scope: Scope, node: tree.Node & { subject: tree.Formula }, { unit }: NumberValue) {
  return { text: written(scope, node), subject: written(scope, node.subject), unit: unit?.name || undefined };
}
