// Remembers the typed numbers that went into a value, so that `by-hand.ts` can find conversions among them.

/** Bounds the work on a formula with very many numbers. */
export const MAX_NUMBERS = 8;

/** The typed numbers that have gone into a value. Any of them may be a conversion that was made by hand. */
export interface TypedNumbers {
  /** The plain numbers that it has been multiplied by. */
  readonly factors: readonly number[];
  /** Those that it may have been multiplied by, depending on what a local holds at the time. */
  readonly possibleFactors: readonly number[];
  /** The amounts that may have been added to it, in SI. They are kept only in a unit with a zero. */
  readonly terms: readonly number[];
}

export const NO_NUMBERS: TypedNumbers = { factors: [], possibleFactors: [], terms: [] };

/** Keeps the last few distinct numbers. */
export function fewOf(...lists: (readonly number[])[]): number[] {
  return [...new Set(lists.flat())].slice(-MAX_NUMBERS);
}
