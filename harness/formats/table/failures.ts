// Splits a cell of the databank's column `may fail`, such as `worn: TO 0.7 THRU 0.9; gust: BY 20 FOR 10`.
import { FAILURE_KINDS, FAILURES, type FailureKind } from '../../core/failures.ts';

/** The ends of a range, as they were typed. There is one or there are two. */
export type Ends = readonly string[];

export interface WrittenFailure {
  readonly words: string;
  readonly failure: FailureKind;
  readonly amount: Ends | undefined;
  readonly duration: Ends | undefined;
}

export const FAILURE_CELL_FORM =
  'Write each mode as `words: TO a THRU b`, or with `BY`, `DRIFTING` or `FROZEN`, then `FOR seconds` if it passes. Put `;` between modes.';

const KINDS = new Map(
  FAILURE_KINDS.map((kind) => [FAILURES[kind].amount?.keyword ?? FAILURES[kind].words.toUpperCase(), kind]),
);

/** Gives undefined if any part of the cell has another form, so that no mode is dropped unseen. */
export function splitFailures(cell: string): WrittenFailure[] | undefined {
  const modes = cell
    .replace(/\s+/g, ' ')
    .split(';')
    .filter((part) => part.trim())
    .map(splitFailure);
  return modes.every((mode) => mode !== undefined) ? modes : undefined;
}

function splitFailure(text: string): WrittenFailure | undefined {
  const [typed = '', rest = '', ...others] = text.split(':').map((part) => part.trim());
  const words = typed.replace(/^["\u201c\u201e](.*)["\u201c\u201d]$/, '$1').trim();
  const [how = '', duration, ...repeats] = rest.split(/ FOR /i);
  const [keyword = '', ...amount] = how.split(' ');
  const failure = KINDS.get(keyword.toUpperCase());
  if (!words || !failure || others.length > 0 || repeats.length > 0) return undefined;
  if (Boolean(FAILURES[failure].amount) !== amount.length > 0) return undefined;
  const [amounts, durations] = [amount.join(' '), duration].map((ends) => (ends ? ends.split(/ THRU /i) : undefined));
  if ([amounts, durations].some((ends) => ends && ends.length > 2)) return undefined;
  return { words, failure, amount: amounts, duration: durations };
}
