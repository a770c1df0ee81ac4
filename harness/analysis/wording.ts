// Puts values, times, failures and margins into words, for explanations and reports alike.
import { FAILURES } from '../core/failures.ts';
import type { Variable } from '../model/check/variable.ts';
import { formatClock, formatCountdown } from '../core/time.ts';
import { ON_OFF } from '../core/words.ts';
import { formatNumber, formatQuantity, UNKNOWN, type Measure } from '../core/format.ts';
import type { Answer, Approach, FailureInForce, Moment } from '../executive/record.ts';

/** What it takes to put a value into words. */
export type { Measure };

export function measureOf({ type, unit, states }: Variable): Measure {
  return type === 'D' ? { states: states ?? ON_OFF } : { unit };
}

export { formatNumber };

export function formatValue(value: number, { unit, states }: Measure, digits?: number): string {
  if (Number.isNaN(value)) return UNKNOWN;
  if (states) return states[value ? 0 : 1];
  return formatQuantity(value, unit, digits);
}

/** `12.5 s` under a minute, and as a clock shows it from there on. */
export function formatElapsed(seconds: number): string {
  return seconds < 60 ? `${formatNumber(seconds)} s` : formatClock(seconds);
}

/** Gives the elapsed time and the countdown time, as in `8:29 (T-0:31)`. */
export function formatMoment({ time, countdown }: Moment): string {
  return countdown === null ? formatElapsed(time) : `${formatElapsed(time)} (${formatCountdown(countdown)})`;
}

/** The countdown time if there is one, since that is what people go by. */
export function formatMomentBriefly({ time, countdown }: Moment): string {
  return countdown === null ? formatElapsed(time) : formatCountdown(countdown);
}

export function shorten(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, Math.max(0, length - 1)).trimEnd()}…` : text;
}

/** Describes a failure, as in `stuck at 24 V`. */
export function describeFailure(failure: FailureInForce): string {
  const { period } = failure;
  return `${describeKind(failure)}${period === undefined ? '' : `, for half of every ${formatElapsed(period)}`}`;
}

function describeKind({ kind, amount, unit, states }: FailureInForce): string {
  const { words, amount: form } = FAILURES[kind];
  if (amount === null) return words;
  const value = formatValue(amount, { unit: unit ?? undefined, states: states ?? undefined });
  const suffix = { value: '', offset: '', rate: ' a second', sigma: '' }[form?.kind ?? 'value'];
  // A valve is stuck OPEN, where a gauge is stuck at a number.
  return `${states ? words.replace(/ at$/, '') : words} ${value}${suffix}`;
}

/** Describes a margin, as in `1.5 V to spare` or `0.2 V beyond the limit`. */
export function describeMargin({ margin, unit }: Pick<Approach, 'margin' | 'unit'>): string {
  if (margin === 0) return 'right at the limit';
  return `${formatValue(Math.abs(margin), { unit: unit ?? undefined })} ${margin > 0 ? 'to spare' : 'beyond the limit'}`;
}

/** Describes how an operator step ended, as in `(CLEAR): YES` or `(SUPPLY): 300 PSIG (a slip: a wrong value)`. */
export function describeAnswer({ step, reply, slip }: Answer): string {
  return `(${step}): ${reply ?? 'no answer'}${slip ? ` (a slip${reply ? `: ${slip}` : ''})` : ''}`;
}
