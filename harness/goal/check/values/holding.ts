// What a local holds. Tasks and jumps may run its statements in any order, so whatever it is given anywhere counts everywhere.
import * as problem from '../../../core/diagnostics/procedures.ts';
import { sameDimension } from '../../../core/units/dimension.ts';
import type * as tree from '../../syntax/tree.ts';
import { report, type LocalSlot, type Scope } from '../scope.ts';
import { constantOf, type NumberValue } from './value.ts';
import { DIFFERENCE, EITHER, isDifference, NO_ZERO, onlyWeight, READING, type Footing } from './zeros.ts';

export interface Holding {
  /** It has no weights once it has been given both a reading and a difference. */
  footing: Footing;
  /** These two are as in `NumberValue`. */
  isDerived: boolean;
  factors: readonly number[];
  /** It has had only the number that it was declared with, which says nothing of what it is for. */
  isFresh: boolean;
  /** It was given a number that was converted from another zero, as a reading. */
  isShifted: boolean;
  /** It has been used as a difference. */
  metDifference: boolean;
  /** The weights that conversions have taken it to have. */
  readonly takenFor: Set<number>;
  /** The locals that were given a formula of it. */
  readonly followers: Set<LocalSlot>;
}

/** All that passes with a number from an argument to its parameter, besides its unit. */
export type Held = Pick<Holding, 'footing' | 'isDerived' | 'factors' | 'isShifted'>;

export const NOTHING_HELD: Held = { footing: NO_ZERO, isDerived: false, factors: [], isShifted: false };

export function newHolding(held: Held): Holding {
  return { ...held, isFresh: false, metDifference: false, takenFor: new Set(), followers: new Set() };
}

/** Once it is stored, a value is one reading, one difference, or a number that may serve as either. */
export function heldOf({ footing, unit, isDerived, factors, locals }: NumberValue): Held {
  const isShifted = !isDifference(footing) && locals.some(({ holding }) => holding.isShifted);
  const held = { footing, isShifted, isDerived, factors: isDerived ? factors : [] };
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

export function follow(slot: LocalSlot, { locals }: NumberValue): void {
  for (const source of locals) if (source !== slot) source.holding.followers.add(slot);
}

/** Takes in what a `LET` or a `READ` gives the local. */
export function give(scope: Scope, { at }: tree.Node, slot: LocalSlot, value: NumberValue, given: Held): void {
  const { holding } = slot;
  const before = holding.footing;
  if (holding.isDerived) holding.factors = [...new Set([...holding.factors, ...given.factors])];
  // A 0 clears a reading and a difference alike.
  if (!before.anchor || (constantOf(value.formula) === 0 && !given.isShifted)) return;
  follow(slot, value);
  const footing = { ...(holding.isFresh ? given.footing : merged(before, given.footing)), anchor: before.anchor };
  Object.assign(holding, { footing, isFresh: false, isShifted: holding.isShifted || given.isShifted });

  const misread = holding.isShifted && holding.metDifference ? [slot] : [];
  const now = meaningOf(footing);
  if (now !== meaningOf(before) || footing.weights.length < before.weights.length) {
    if ([...holding.takenFor].some((weight) => weight !== now)) misread.push(slot);
    if (now !== meaningOf(before)) misread.push(...unsettleFollowers(slot));
  }
  if (misread.length > 0) report(scope, problem.readingAndDifference(at, slot.name));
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
