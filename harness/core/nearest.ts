// Finds the name that a misspelt one was meant to be, for "Did you mean" hints.
import { distance } from 'fastest-levenshtein';

const MAX_NAME = 200;

/** Returns the closest candidate, if any is close. Letter case and the order of the candidates do not matter. */
export function nearest(name: string, candidates: Iterable<string>): string | undefined {
  if (name.length > MAX_NAME) return undefined;
  const wanted = name.toUpperCase();
  let least = Math.max(1, Math.ceil(wanted.length / 3));
  let best: string | undefined;
  for (const candidate of candidates) {
    if (Math.abs(candidate.length - wanted.length) > least) continue;
    const edits = countEdits(wanted, candidate.toUpperCase());
    if (edits < least || (edits === least && (best === undefined || candidate < best))) {
      [least, best] = [edits, candidate];
    }
  }
  return best;
}

/** Counts edits as Levenshtein does, except that two swapped neighbours count as one. */
function countEdits(a: string, b: string): number {
  const edits = distance(a, b);
  if (edits !== 2 || a.length !== b.length) return edits;
  let first = 0;
  while (a[first] === b[first]) first++;
  return a[first] === b[first + 1] && a[first + 1] === b[first] && a.slice(first + 2) === b.slice(first + 2) ? 1 : 2;
}
