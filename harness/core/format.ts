// Formats numbers, quantities and states for people to read.
import { ON_OFF } from './words.ts';

const DIGITS = 6;
/** Stands for a reading that a device has lost. */
export const UNKNOWN = 'unknown';

export function formatNumber(value: number, digits = DIGITS): string {
  if (Number.isInteger(value) && Math.abs(value) < 1e6) return String(value);
  return String(Number(value.toPrecision(digits)));
}

export function formatQuantity(value: number, unit: string | null | undefined, digits = DIGITS): string {
  return unit ? `${formatNumber(value, digits)} ${unit}` : formatNumber(value, digits);
}

export function formatState(value: number, states: readonly [on: string, off: string] = ON_OFF): string {
  return states[value ? 0 : 1];
}

/** Returns the usual number of digits, or as many more as it takes to tell a value from a limit that it misses. */
export function digitsToTellApart(value: number, limits: readonly number[]): number {
  let digits = DIGITS;
  const looksAlike = (limit: number) =>
    Math.abs(limit - value) < 1e-4 * Math.abs(value) && formatNumber(limit, digits) === formatNumber(value, digits);
  while (digits < 15 && limits.some(looksAlike)) digits++;
  return digits;
}

/** What is needed to print a variable's value. */
export interface Measure {
  readonly unit?: string | undefined;
  /** Only a discrete has these. */
  readonly states?: readonly [on: string, off: string] | undefined;
}
