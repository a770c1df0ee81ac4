// Tracks what each local may hold. Tasks and jumps can run statements in any order, so the analysis is
// flow-insensitive: an assignment anywhere counts everywhere.
import * as problem from '../../../core/diagnostics/procedures.ts';
import type { Location } from '../../../core/location.ts';
import { sameDimension } from '../../../core/units/dimension.ts';
import { isFraction } from '../../../core/units/unit.ts';
import type * as tree from '../../syntax/tree.ts';
import { report, type Scope } from '../scope.ts';
import type { Contents, LocalSlot } from './slot.ts';
import { makeFactor } from './by-hand.ts';
import { fewOf } from './typed-numbers.ts';
import { constantOf, type NumberValue } from './value.ts';
import { NO_NUMBERS, type TypedNumbers } from './typed-numbers.ts';
import { DIFFERENCE, EITHER, isDifference, NO_ZERO, onlyWeight, READING, type Datum } from './datum.ts';

/** The facts besides its unit that go with a number into a local or a parameter. */
export type StoredValue = Pick<Contents, 'datum' | 'isDerived' | 'typed' | 'isShifted' | 'isScaled'>;

export const NOTHING_STORED: StoredValue = {
  datum: NO_ZERO,
  isDerived: false,
  typed: NO_NUMBERS,
  isShifted: false,
  isScaled: false,
};

export function newContents(held: StoredValue): Contents {
  return {
    ...held,
    isFresh: false,
    metDifference: false,
    metReading: false,
    isFactor: false,
    assumedWeights: new Set(),
    dependents: new Set(),
  };
}

/** Once it is stored, a value is one reading, one difference, or a number that may serve as either. */
export function asStored({ datum, unit, isDerived, named, typed, locals }: NumberValue): StoredValue {
  const isShifted = !isDifference(datum) && locals.some(({ contents }) => contents.isShifted);
  const isScaled = isDifference(datum) && locals.some(({ contents }) => contents.isScaled);
  // The factor of `60 * 1 MIN` only makes another typed number.
  const numbers = named || isDerived ? typed : { ...NO_NUMBERS, terms: typed.terms };
  const held = { datum, isShifted, isScaled, isDerived, typed: numbers };
  const { zeroUnit, weights } = datum;
  const isStored = zeroUnit && unit && sameDimension(zeroUnit.dimension, unit.dimension) && weights.length > 0;
  if (!isStored || isDifference(datum)) return held;
  return { ...held, datum: { ...datum, weights: weights.includes(DIFFERENCE) ? EITHER : [READING] } };
}

/**
 * Records that a conversion between zeros has assumed this weight, so that a later assignment which contradicts it is
 * reported.
 */
export function assumeWeight({ locals, datum }: Pick<NumberValue, 'locals' | 'datum'>, weight: number): void {
  const own = onlyWeight(datum) === undefined ? weight : undefined;
  for (const { contents } of locals)
    contents.assumedWeights.add(onlyWeight(contents.datum) ?? own ?? contents.datum.looksLike ?? NaN);
}

/** Records that a value is compared with a difference, or serves as an offset or a tolerance. */
export function useAsDifference(
  scope: Scope,
  { locals, datum, node }: Pick<NumberValue, 'locals' | 'datum' | 'node'>,
): void {
  if (isDifference(datum)) return;
  for (const { name, contents } of locals) {
    if (contents.isShifted) report(scope, problem.readingAndDifference(node.at, name));
    contents.metDifference = true;
  }
}

/** Records that a value is compared with a reading, or is given to a variable. */
export function useAsReading(scope: Scope, { locals, datum, node }: NumberValue): void {
  if (!datum.weights.includes(DIFFERENCE)) return;
  for (const { name, contents } of locals) {
    if (contents.isScaled) report(scope, problem.readingAndDifference(node.at, name));
    contents.metReading = true;
  }
}

/** Whether the local was converted as a reading and used as a difference, or the other way round. */
export function isUsedBothWays({ isShifted, isScaled, metDifference, metReading }: Contents): boolean {
  return (isShifted && metDifference) || (isScaled && metReading);
}

export function addDependent(slot: LocalSlot, { locals }: NumberValue): void {
  for (const source of locals) if (source !== slot) source.contents.dependents.add(slot);
}

/** Merges the value of a `LET` or a `READ` into what is known about the local. */
export function give(scope: Scope, { at }: tree.Node, slot: LocalSlot, value: NumberValue, given: StoredValue): void {
  const { contents } = slot;
  const before = contents.datum;
  // A 0 clears a reading and a difference alike, so it says nothing about the local.
  if (constantOf(value.formula) === 0 && !given.isShifted) return;
  giveNumbers(scope, at, slot, given.typed);
  if (!before.zeroUnit) return;
  addDependent(slot, value);
  const datum = { ...(contents.isFresh ? given.datum : merged(before, given.datum)), zeroUnit: before.zeroUnit };
  Object.assign(contents, { datum, isFresh: false, isShifted: contents.isShifted || given.isShifted });
  contents.isScaled ||= given.isScaled;

  const misread = isUsedBothWays(contents) ? [slot] : [];
  const now = meaningOf(datum);
  if (now !== meaningOf(before) || datum.weights.length < before.weights.length) {
    if ([...contents.assumedWeights].some((weight) => weight !== now)) misread.push(slot);
    if (now !== meaningOf(before)) misread.push(...invalidateDependents(slot));
  }
  if (misread.length > 0) report(scope, problem.readingAndDifference(at, slot.name));
}

/** A factor stays certain only while every value that the local is given has it. */
function giveNumbers(scope: Scope, at: Location, { name, unit, contents }: LocalSlot, given: TypedNumbers): void {
  const held = contents.typed;
  if (unit && isFraction(unit) && contents.isFactor) {
    const [wasRatio, isRatio] = [held, given].map(({ factors }) => makeFactor(factors, unit.scale));
    if (wasRatio !== isRatio) report(scope, problem.convertedTwice(at, `(${name})`, unit.name, 'a ratio', unit.scale));
  }
  const factors = held.factors.filter((factor) => given.factors.includes(factor));
  const others = [...held.factors, ...given.factors].filter((factor) => !factors.includes(factor));
  const possibleFactors = fewOf(held.possibleFactors, given.possibleFactors, others);
  contents.typed = { factors, possibleFactors, terms: fewOf(held.terms, given.terms) };
}

function meaningOf(datum: Datum): number | undefined {
  return datum.weights.length === 0 ? undefined : (onlyWeight(datum) ?? datum.looksLike);
}

function merged(held: Datum, given: Datum): Datum {
  const meaning = meaningOf(held);
  if (meaning !== meaningOf(given)) return { ...held, weights: [] };
  return given.weights.length < held.weights.length ? given : held;
}

/** Marks every local that was computed from this one as unclear too. Returns those on which a conversion has relied. */
function invalidateDependents(slot: LocalSlot): LocalSlot[] {
  const reached = new Set(slot.contents.dependents);
  for (const { contents } of reached) {
    contents.datum = { ...contents.datum, weights: [] };
    for (const dependent of contents.dependents) if (dependent !== slot) reached.add(dependent);
  }
  return [...reached].filter(({ contents }) => contents.assumedWeights.size > 0);
}
