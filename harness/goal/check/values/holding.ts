// What a local holds. Tasks and jumps may run its statements in any order, so whatever it is given anywhere counts everywhere.
import * as problem from '../../../core/diagnostics/procedures.ts';
import type { Location } from '../../../core/location.ts';
import { sameDimension } from '../../../core/units/dimension.ts';
import { isFraction } from '../../../core/units/unit.ts';
import type * as tree from '../../syntax/tree.ts';
import { report, type LocalSlot, type Scope } from '../scope.ts';
import { fewOf, makeFactor } from './by-hand.ts';
import { constantOf, NO_NUMBERS, type NumberValue, type TypedNumbers } from './value.ts';
import { DIFFERENCE, EITHER, isDifference, NO_ZERO, onlyWeight, READING, type Footing } from './zeros.ts';

export interface Holding {
  /** It has no weights once it has been given both a reading and a difference. */
  footing: Footing;
  /** These two are as in `NumberValue`. */
  isDerived: boolean;
  typed: TypedNumbers;
  /** It has had only the number that it was declared with, which says nothing of what it is for. */
  isFresh: boolean;
  /** It was given a number that was converted from another zero, as a reading. */
  isShifted: boolean;
  /** It was given a number that was converted from another zero, as a difference. */
  isScaled: boolean;
  /** It has been used as a difference. */
  metDifference: boolean;
  /** It has been compared with a reading, or given to a variable. */
  metReading: boolean;
  /** It has been a factor of a product of units. */
  isFactor: boolean;
  /** The weights that conversions have taken it to have. */
  readonly takenFor: Set<number>;
  /** The locals that were given a formula of it. */
  readonly followers: Set<LocalSlot>;
}

/** All that passes with a number from an argument to its parameter, besides its unit. */
export type Held = Pick<Holding, 'footing' | 'isDerived' | 'typed' | 'isShifted' | 'isScaled'>;

export const NOTHING_HELD: Held = {
  footing: NO_ZERO,
  isDerived: false,
  typed: NO_NUMBERS,
  isShifted: false,
  isScaled: false,
};

export function newHolding(held: Held): Holding {
  return {
    ...held,
    isFresh: false,
    metDifference: false,
    metReading: false,
    isFactor: false,
    takenFor: new Set(),
    followers: new Set(),
  };
}

/** Once it is stored, a value is one reading, one difference, or a number that may serve as either. */
export function heldOf({ footing, unit, isDerived, named, typed, locals }: NumberValue): Held {
  const isShifted = !isDifference(footing) && locals.some(({ holding }) => holding.isShifted);
  const isScaled = isDifference(footing) && locals.some(({ holding }) => holding.isScaled);
  // The factor of `60 * 1 MIN` only makes another typed number.
  const numbers = named || isDerived ? typed : { ...NO_NUMBERS, terms: typed.terms };
  const held = { footing, isShifted, isScaled, isDerived, typed: numbers };
  const { anchor, weights } = footing;
  const isStored = anchor && unit && sameDimension(anchor.dimension, unit.dimension) && weights.length > 0;
  if (!isStored || isDifference(footing)) return held;
  return { ...held, footing: { ...footing, weights: weights.includes(DIFFERENCE) ? EITHER : [READING] } };
}

/** Notes that a conversion between zeros has taken the value to have this weight. */
export function takeFor({ locals, footing }: Pick<NumberValue, 'locals' | 'footing'>, weight: number): void {
  const own = onlyWeight(footing) === undefined ? weight : undefined;
  for (const { holding } of locals)
    holding.takenFor.add(onlyWeight(holding.footing) ?? own ?? holding.footing.leaning ?? NaN);
}

/** For a value that is compared with a difference, or is an offset or a tolerance. */
export function useAsDifference(
  scope: Scope,
  { locals, footing, node }: Pick<NumberValue, 'locals' | 'footing' | 'node'>,
): void {
  if (isDifference(footing)) return;
  for (const { name, holding } of locals) {
    if (holding.isShifted) report(scope, problem.readingAndDifference(node.at, name));
    holding.metDifference = true;
  }
}

/** For a value that is compared with a reading, or given to a variable. */
export function useAsReading(scope: Scope, { locals, footing, node }: NumberValue): void {
  if (!footing.weights.includes(DIFFERENCE)) return;
  for (const { name, holding } of locals) {
    if (holding.isScaled) report(scope, problem.readingAndDifference(node.at, name));
    holding.metReading = true;
  }
}

/** Whether the local was converted as a reading and used as a difference, or the other way round. */
export function isMisread({ isShifted, isScaled, metDifference, metReading }: Holding): boolean {
  return (isShifted && metDifference) || (isScaled && metReading);
}

export function follow(slot: LocalSlot, { locals }: NumberValue): void {
  for (const source of locals) if (source !== slot) source.holding.followers.add(slot);
}

/** Takes in what a `LET` or a `READ` gives the local. */
export function give(scope: Scope, { at }: tree.Node, slot: LocalSlot, value: NumberValue, given: Held): void {
  const { holding } = slot;
  const before = holding.footing;
  // A 0 clears a reading and a difference alike.
  if (constantOf(value.formula) === 0 && !given.isShifted) return;
  giveNumbers(scope, at, slot, given.typed);
  if (!before.anchor) return;
  follow(slot, value);
  const footing = { ...(holding.isFresh ? given.footing : merged(before, given.footing)), anchor: before.anchor };
  Object.assign(holding, { footing, isFresh: false, isShifted: holding.isShifted || given.isShifted });
  holding.isScaled ||= given.isScaled;

  const misread = isMisread(holding) ? [slot] : [];
  const now = meaningOf(footing);
  if (now !== meaningOf(before) || footing.weights.length < before.weights.length) {
    if ([...holding.takenFor].some((weight) => weight !== now)) misread.push(slot);
    if (now !== meaningOf(before)) misread.push(...unsettleFollowers(slot));
  }
  if (misread.length > 0) report(scope, problem.readingAndDifference(at, slot.name));
}

/** A factor stays certain only while every value that the local is given has it. */
function giveNumbers(scope: Scope, at: Location, { name, unit, holding }: LocalSlot, given: TypedNumbers): void {
  const held = holding.typed;
  if (unit && isFraction(unit) && holding.isFactor) {
    const [wasRatio, isRatio] = [held, given].map(({ factors }) => makeFactor(factors, unit.scale));
    if (wasRatio !== isRatio) report(scope, problem.convertedTwice(at, `(${name})`, unit.name, 'a ratio', unit.scale));
  }
  const factors = held.factors.filter((factor) => given.factors.includes(factor));
  const others = [...held.factors, ...given.factors].filter((factor) => !factors.includes(factor));
  const possibleFactors = fewOf(held.possibleFactors, given.possibleFactors, others);
  holding.typed = { factors, possibleFactors, terms: fewOf(held.terms, given.terms) };
}

function meaningOf(footing: Footing): number | undefined {
  return footing.weights.length === 0 ? undefined : (onlyWeight(footing) ?? footing.leaning);
}

function merged(held: Footing, given: Footing): Footing {
  const meaning = meaningOf(held);
  if (meaning !== meaningOf(given)) return { ...held, weights: [] };
  return given.weights.length < held.weights.length ? given : held;
}

/** What they were given is now in doubt too. Returns those that a conversion has relied on. */
function unsettleFollowers(slot: LocalSlot): LocalSlot[] {
  const reached = new Set(slot.holding.followers);
  for (const { holding } of reached) {
    holding.footing = { ...holding.footing, weights: [] };
    for (const follower of holding.followers) if (follower !== slot) reached.add(follower);
  }
  return [...reached].filter(({ holding }) => holding.takenFor.size > 0);
}
