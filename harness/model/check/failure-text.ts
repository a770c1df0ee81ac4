// Writes the parts of a failure as GOAL text.
import { amountKindOf, FAILURES, type FailureKind, type Range } from '../../core/failures.ts';
import { unitOf } from '../../core/units/unit.ts';
import { ON_OFF } from '../../core/words.ts';
import { OBSTACLES, type DeclaredMode } from './declared-modes.ts';
import type { Variable } from './variable.ts';

interface Ranges {
  readonly failure: FailureKind;
  readonly amount: Range | undefined;
  readonly period?: number | undefined;
  readonly onset?: Range | undefined;
  readonly duration: Range | undefined;
}

const numberText = (value: number) => String(value).toUpperCase();
export const secondsText = (seconds: number) => `${numberText(seconds)} SEC`;

/** Writes the `INTERMITTENT` clause, with a blank before it, if there is a period. */
export const periodText = (period: number | undefined) => (period ? ` INTERMITTENT ${secondsText(period)}` : '');

export function amountText({ type, states, unit }: Variable, failure: FailureKind, amount: number): string {
  if (type === 'D') return (states?.every((word) => /^[A-Z]+$/.test(word)) ? states : ON_OFF)[amount ? 0 : 1]!;
  // A number with no unit is read in the variable's own unit, so a unit that might be parsed differently is left out.
  const perSecond = { value: '', offset: '', rate: '/SEC', sigma: '' }[amountKindOf(failure) ?? 'value'];
  const pattern = perSecond ? /^[A-Z]+$/ : /^[A-Z]+(\/[A-Z]+)?$/;
  if (!unit || !pattern.test(unit) || !unitOf(unit).known) return numberText(amount);
  return `${numberText(amount)} ${unit}${perSecond}`;
}

/** Writes what follows the name in `MAY FAIL`, with a blank before it. It is empty for a lasting, frozen mode. */
export function rangesText(
  variable: Variable,
  { failure, amount, period, onset, duration }: Ranges,
  digits = 15,
): string {
  const span = (word: string, range: Range | undefined, text: (value: number) => string) =>
    range
      ? ` ${word} ${[...new Set([range.low, range.high])].map((end) => text(Number(end.toPrecision(digits)))).join(' THRU ')}`
      : '';
  const keyword = FAILURES[failure].amount?.keyword;
  let how = keyword ? span(keyword, amount, (end) => amountText(variable, failure, end)) : '';
  if (variable.type === 'D' && amount && amount.low < amount.high) how = ' TO ANY';
  return `${how}${periodText(period)}${span('AT', onset, secondsText)}${span('FOR', duration, secondsText)}`;
}

/** Describes a declared mode for a reader, such as `TO 2 PCT THRU 100 PCT` or `FROZEN`. */
export function describeMode(variable: Variable, mode: DeclaredMode): string {
  if (mode.obstacle) return `cannot be tried: ${OBSTACLES[mode.obstacle]}`;
  const { amount, words } = FAILURES[mode.failure];
  return `${amount ? '' : words.toUpperCase()}${rangesText(variable, mode, 8)}`.trim();
}
