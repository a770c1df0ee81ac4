// Readings and differences. 10 DEGC is 50 DEGF as a reading and 18 DEGF as a difference, so a value in a unit with a zero
// keeps count of the readings in it: its weight. A change of zero shifts it by that many times the gap between the zeros.
import * as problem from '../../../core/diagnostics/procedures.ts';
import { zerosDiffer } from '../../../core/units/convert.ts';
import { sameDimension } from '../../../core/units/dimension.ts';
import { factorsOf, type Unit } from '../../../core/units/unit.ts';
import { report, written, type Scope } from '../scope.ts';
import type { NumberValue } from './value.ts';

export const [DIFFERENCE, READING] = [0, 1] as const;

export interface Footing {
  /** The unit with a zero, such as DEGF or PSIG, that it has or that a term of it had. */
  readonly anchor: Unit | undefined;
  /**
   * The weights that it may have. A variable has 1, the difference of two 0 and their sum 2; a typed number has 0 or 1.
   * NaN stands for a reading times something that varies.
   */
  readonly weights: readonly number[];
  /**
   * What it looks like, if it could be either: a typed number looks like a reading, and a reading less a typed number
   * like a difference. Only values that look like readings are ever converted on their looks.
   */
  readonly leaning: typeof DIFFERENCE | typeof READING | undefined;
}

export const EITHER: readonly number[] = [DIFFERENCE, READING];
export const NO_ZERO: Footing = { anchor: undefined, weights: EITHER, leaning: READING };
const MAX_WEIGHTS = 16;

/** That of one number, or of a variable, which always holds a reading. */
export function footingOf(unit: Unit | undefined, isVariable: boolean): Footing {
  if (unit?.zero === undefined) return NO_ZERO;
  return { anchor: unit, weights: isVariable ? [READING] : EITHER, leaning: READING };
}

export function differenceIn(anchor: Unit | undefined): Footing {
  return { anchor, weights: [DIFFERENCE], leaning: DIFFERENCE };
}

export function onlyWeight({ weights }: Footing): number | undefined {
  return weights.length === 1 && Number.isFinite(weights[0]) ? weights[0] : undefined;
}

export function isDifference(footing: Footing): boolean {
  return onlyWeight(footing) === DIFFERENCE;
}

export function isReading(footing: Footing): boolean {
  return onlyWeight(footing) === READING;
}

/** The anchor of a value that surely counts from it. */
export function readingAnchor({ anchor, weights }: Footing): Unit | undefined {
  return weights.includes(DIFFERENCE) ? undefined : anchor;
}

export function clash(left: Unit | undefined, right: Unit | undefined): boolean {
  return !!left && !!right && zerosDiffer(left, right) && sameDimension(left.dimension, right.dimension);
}

/** A DEGC reading cannot stand for kelvins, so in a product it clashes with a unit such as `J/K`. An absolute one suits any. */
export function clashingFactor(footing: Footing, unit: Unit): Unit | undefined {
  const anchor = readingAnchor(footing);
  return anchor?.zero ? factorsOf(unit).find(([factor]) => clash(anchor, factor))?.[0] : undefined;
}

/** Whether two values that meet are readings or differences. Undefined if that is not clear. */
export function commonWeight(left: Footing, right: Footing): number | undefined {
  const sides = [left, right];
  const bothMayBe = (weight: number) => sides.every(({ weights }) => weights.includes(weight));
  // `<TEMP> - 5 DEGC` may be a deviation from 5 DEGC, or a reading less a margin. Only a reading beside it settles that.
  const isTwoWay = (side: Footing) => !isDifference(side) && side.leaning === DIFFERENCE;
  if (bothMayBe(DIFFERENCE) && sides.some(isTwoWay)) return undefined;
  if (sides.some(isDifference)) return bothMayBe(DIFFERENCE) ? DIFFERENCE : undefined;
  const isOpen = sides.some(({ weights, leaning }) => weights.includes(DIFFERENCE) && leaning === undefined);
  return bothMayBe(READING) && !isOpen ? READING : undefined;
}

export function footingOfSum(left: Footing, operator: '+' | '-', right: Footing): Footing {
  const anchor = left.anchor ?? right.anchor;
  if (!anchor) return NO_ZERO;
  const sign = operator === '+' ? 1 : -1;
  const totals = distinct(left.weights.flatMap((first) => right.weights.map((second) => first + sign * second)));
  // In `100 DEGC - <T>` the number is a reading, since a difference less a reading means nothing.
  const weights = totals.some((total) => total >= 0) ? totals.filter((total) => !(total < 0)) : totals;
  if (operator === '-' && right.anchor && !isDifference(right)) return { anchor, weights, leaning: DIFFERENCE };
  return { anchor, weights, leaning: left.leaning === right.leaning ? left.leaning : undefined };
}

/** `factor` is NaN if it varies. */
export function scaledFooting(footing: Footing, factor: number): Footing {
  if (!footing.anchor) return footing;
  return { ...footing, weights: distinct(footing.weights.map((weight) => (weight === 0 ? 0 : weight * factor))) };
}

function distinct(weights: readonly number[]): number[] {
  const rounded = [...new Set(weights.map((weight) => Math.round(weight * 1e12) / 1e12 + 0))];
  // A third of each of three readings is one reading.
  const whole = rounded.map((weight) =>
    Math.abs(weight - Math.round(weight)) < 1e-9 ? Math.round(weight) + 0 : weight,
  );
  return whole.length > MAX_WEIGHTS ? [NaN] : whole;
}

export function reportUnclear(
  scope: Scope,
  { node, locals }: Pick<NumberValue, 'node' | 'locals'>,
  from: Unit,
  to: Unit,
): undefined {
  const twoFaced = locals.find(({ holding }) => holding.footing.weights.length === 0);
  if (twoFaced) return report(scope, problem.readingAndDifference(node.at, twoFaced.name));
  return report(scope, problem.mixedZeros(node.at, written(scope, node), from.name, to.name));
}
