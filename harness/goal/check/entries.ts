// Reads what a person says or types at an operator step.
import type { Entry, StepKind } from '../../core/slips.ts';
import { conversionBetween, convert } from '../../core/units/convert.ts';
import { unitOf } from '../../core/units/unit.ts';
import { ON_OFF } from '../../core/words.ts';
import type { Variable } from '../../model/check/variable.ts';

/** `yes` also stands for "done". A number is in the unit of the variable that was read, and a state is 1 or 0. */
export type Reply = 'yes' | 'no' | number;

export interface Refusal {
  readonly refused: string;
}

/** Reads a value of a variable. A person must give the unit, while a test may leave it out, as in `FAIL`. */
export function valueEntered(
  { type, unit, states = ON_OFF }: Variable,
  entry: Entry,
  needsUnit: boolean,
): number | Refusal {
  if (type === 'D') {
    const place = 'word' in entry ? [...states, ...ON_OFF].indexOf(entry.word) : -1;
    return place < 0 ? { refused: `${states.join(' or ')} is wanted` } : 1 - (place % 2);
  }
  const refusal = { refused: unit ? `a number with a unit such as ${unit} is wanted` : 'a plain number is wanted' };
  if ('word' in entry) return refusal;
  if (!entry.unit) return unit && needsUnit ? refusal : entry.value;
  const conversion = unit && conversionBetween(unitOf(entry.unit), unitOf(unit));
  const value = conversion ? convert(entry.value, conversion) : NaN;
  return Number.isFinite(value) ? value : refusal;
}

/** Reads an answer. `source` is the variable of an `ENTER`. Any step can be answered `NO`. */
export function replyTo(kind: StepKind, source: Variable | undefined, entry: Entry): Reply | Refusal {
  const word = 'word' in entry ? entry.word : '';
  const value = source && valueEntered(source, entry, true);
  if (typeof value === 'number') return value;
  if (word === 'NO') return 'no';
  const isYes = word === 'YES' || (word === 'DONE' && kind === 'direct');
  return value ?? (isYes ? 'yes' : { refused: `${kind === 'direct' ? 'DONE' : 'YES'} or NO is wanted` });
}
