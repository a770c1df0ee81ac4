// Detects a unit in capitals whose `M` could be milli or mega.
import type { Unit } from './unit.ts';

export interface PrefixDoubt {
  readonly typed: string;
  readonly beside: string;
  /** Two spellings that leave no doubt. */
  readonly meanings: string;
}

/** Maps a spelling that has a small letter to the two units that it could mean in capitals. */
const IN_CAPITALS = new Map([
  ['mJ', 'mJ or MEGAJOULE'],
  ['mN', 'mN or MEGANEWTON'],
  ['mPa', 'mPa or MPa'],
  ['mHz', 'mHz or MHz'],
  ['mΩ', 'mΩ or MEGOHM'],
  ['Mg', 'Mg or mg'],
  ['Mm', 'Mm or mm'],
  ['Ms', 'Ms or ms'],
  ['Ml', 'Ml or ml'],
  ['Mbar', 'Mbar or mbar'],
  ['Mrad', 'Mrad or mrad'],
]);

/**
 * A spelling in capitals has one meaning, but some neighbours show that the other is as likely: `10 MJ` for a variable in
 * `mJ`, or `1 MV`, which is a millivolt, for one in `KV`. To convert it would move a limit a billion times in silence.
 */
export function doubtAboutPrefix(given: Unit, declared: Unit): PrefixDoubt | undefined {
  const has = ({ factors }: Unit, spelling: string) => Object.hasOwn(factors, spelling);
  if ([given, declared].some((unit) => has(unit, 'MV')) && [given, declared].some((unit) => has(unit, 'KV')))
    return { typed: 'MV', beside: 'KV', meanings: 'mV or MEGAVOLT' };
  if (!given.inCapitals) return undefined;
  for (const beside of Object.keys(declared.factors)) {
    const [typed, meanings] = [beside.toUpperCase(), IN_CAPITALS.get(beside)];
    if (meanings && has(given, typed) && !has(declared, typed)) return { typed, beside, meanings };
  }
  return undefined;
}
