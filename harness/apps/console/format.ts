// Formats values and times for the console, and parses the times that a user types.
import { formatClock, formatCountdown, secondsOfClock } from '../../core/time.ts';
import { ON_OFF } from '../../core/words.ts';
import type { Destination, Value, VariableInfo } from '../live/protocol.ts';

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

export function hasLimits({ alarmLow, alarmHigh }: VariableInfo): boolean {
  return alarmLow !== undefined || alarmHigh !== undefined;
}

export function alarmOf(value: Value | undefined, variable: VariableInfo): 'LOW' | 'HIGH' | undefined {
  if (typeof value !== 'number') return undefined;
  return value < (variable.alarmLow ?? -Infinity)
    ? 'LOW'
    : value > (variable.alarmHigh ?? Infinity)
      ? 'HIGH'
      : undefined;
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

export function formatMoment({ time, countdown }: { time: number; countdown: number | null }): string {
  return countdown === null ? formatClock(time) : formatCountdown(countdown);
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
