// Formats values and times for the console, and parses the times that a user types.
import { formatClock, formatCountdown, secondsOfClock } from '../../core/time.ts';
import { ON_OFF } from '../../core/words.ts';
import type { CountMoment, Destination, Value, VariableInfo } from '../live/protocol.ts';

type Shown = Pick<VariableInfo, 'unit' | 'states' | 'low' | 'high'>;

/** With a range, the decimals are fixed, so that a reading does not jump about. */
export function formatNumber(value: number, { low, high }: Shown = {}): string {
  if (low === undefined || high === undefined || !(high > low) || Math.abs(value) >= 1e9)
    return String(Number(value.toPrecision(6)));
  const decimals = Math.max(0, Math.min(12, 3 - Math.floor(Math.log10(high - low))));
  return value.toFixed(decimals).replace(/^-(?=[0.]*$)/, '');
}

export function formatValue(value: Value | undefined, variable: Shown): string {
  if (value === undefined) return '…';
  if (typeof value === 'boolean') return (variable.states ?? ON_OFF)[value ? 0 : 1];
  return `${formatNumber(value, variable)} ${variable.unit ?? ''}`.trimEnd();
}

export function formatLimits({ alarmLow, alarmHigh }: VariableInfo): string {
  if (alarmLow === undefined) return alarmHigh === undefined ? '' : `≤ ${alarmHigh}`;
  return alarmHigh === undefined ? `≥ ${alarmLow}` : `${alarmLow} to ${alarmHigh}`;
}

/** Gives the position of a value between two ends, from 0 to 1. The ends may be in either order. */
export function fractionOf(value: number, from: number, to: number): number {
  return from === to ? Number(value >= to) : Math.max(0, Math.min(1, (value - from) / (to - from)));
}

/** Formats a time with a fixed width, as in `00:09:00.0`. */
export function formatDigits(seconds: number): string {
  const tenths = Math.floor(Math.abs(seconds) * 10 + 1e-6);
  const parts = [tenths / 36_000, (tenths / 600) % 60, (tenths / 10) % 60];
  return `${parts.map((part) => String(Math.floor(part)).padStart(2, '0')).join(':')}.${tenths % 10}`;
}

/** While the count stands, the time for which it has stood follows it, as in `T-9:00 +12:30`. */
export function formatMoment({ time, countdown, held = 0 }: CountMoment): string {
  if (countdown === null) return formatClock(time);
  return formatCountdown(countdown) + (held >= 1 ? ` +${formatClock(Math.floor(held + 1e-6))}` : '');
}

const DURATION_UNITS = [
  [/^(ms|msecs?)$/, 0.001],
  [/^(|s|secs?|seconds?)$/, 1],
  [/^(m|mins?|minutes?)$/, 60],
  [/^(h|hrs?|hours?)$/, 3600],
] as const;

/** Gives the seconds of `5`, `5 s`, `2 min 30 s` or `2:30`. */
export function parseDuration(given: string): number | undefined {
  const text = given.trim().toLowerCase();
  if (/^(\d+:){1,2}\d+(\.\d+)?$/.test(text)) return secondsOfClock(text);
  const parts = [...text.matchAll(/(\d+\.?\d*|\.\d+)\s*(?:([a-z]+)\s*|$)/gy)];
  if (parts.length === 0 || parts.map(([whole]) => whole).join('') !== text) return undefined;
  const secondsOf = (unit = '') => DURATION_UNITS.find(([words]) => words.test(unit))?.[1] ?? NaN;
  const seconds = parts.reduce((sum, [, count, unit]) => sum + Number(count) * secondsOf(unit), 0);
  return Number.isFinite(seconds) ? seconds : undefined;
}

/** Ends a user's text with exactly one mark. */
export function asSentence(text: string): string {
  return /[.!?]$/.test(text) ? text : `${text}.`;
}

/** `T-9:00` is a time of the count; `1:30` or `90` is an elapsed time. */
export function parseDestination(text: string): Destination | undefined {
  const [, sign, clock] = /^(?:T?([-+−]))?((?:\d+:){0,2}\d+(?:\.\d+)?)$/i.exec(text.replace(/\s/g, '')) ?? [];
  if (clock === undefined) return undefined;
  const seconds = secondsOfClock(clock);
  return sign === undefined ? { time: seconds } : { countdown: sign === '+' ? seconds : 0 - seconds };
}

/** Finds the variables that have every word of the query in their name, console or description. */
export function search(variables: readonly VariableInfo[], query: string): readonly VariableInfo[] {
  const words = query.toUpperCase().match(/\S+/g);
  if (!words) return variables;
  return variables.filter(({ name, console = '', description = '' }) => {
    const text = `${name} ${console} ${description}`.toUpperCase();
    return words.every((word) => text.includes(word));
  });
}
