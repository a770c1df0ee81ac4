// Gives each unit one canonical spelling.
import { AMBIGUOUS_UNITS, QUANTITIES, spellingsOf } from './table.ts';

const hasSmallLetter = (word: string) => word !== word.toUpperCase();
const withPrefixAsTyped = (word: string) => word.charAt(0) + word.slice(1).toUpperCase();

/** The spellings that capitals would turn into another unit, such as `mPa` and `Mg`. */
const CASE_SENSITIVE = new Map(
  QUANTITIES.flatMap(({ units }) => units.flatMap(spellingsOf))
    .filter(hasSmallLetter)
    .map((spelling) => [withPrefixAsTyped(spelling), spelling]),
);

/**
 * Returns the spelling under which a unit is kept and shown. It is in capitals, unless they would change its prefix,
 * and it reads back as the same unit.
 */
export function unitName(typed: string): string {
  return typed
    .trim()
    .replace(/\s+/g, ' ')
    .normalize()
    .replace(/\p{L}+/gu, wordName);
}

function wordName(word: string): string {
  if (AMBIGUOUS_UNITS.has(word) || !hasSmallLetter(word)) return word;
  // The capital of µ looks like an M.
  if (/^[µμ]/.test(word)) return withPrefixAsTyped(word);
  // Someone who types no capital at all has not chosen between two prefixes.
  const chosen = word === word.toLowerCase() ? undefined : CASE_SENSITIVE.get(withPrefixAsTyped(word));
  return chosen ?? word.toUpperCase();
}
