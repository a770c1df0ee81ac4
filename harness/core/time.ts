// Converts between seconds and cycles, and reads and writes clock times.

const MICROSECONDS = 1e6;

export const DEFAULT_CYCLE = 0.05;
export const MIN_CYCLE = 0.005;
export const MAX_CYCLE = 1;

/** No run reaches this cycle, so it stands for "never". Sums of two cycle counts still fit in 32 bits. */
export const NEVER = 2 ** 30 - 1;

/** A point in a run, in seconds. */
export interface Moment {
  readonly time: number;
  /** `<CDT>`, or null before the count has started. */
  readonly countdown: number | null;
}

/** Converts between seconds and cycles. A cycle is a whole number of microseconds, so 3 cycles of 50 ms are exactly 0.15 s. */
export interface Timebase {
  readonly cycleMicroseconds: number;
  /** Every `T` is this many times shorter than the sources say, as far as the cycle allows. Usually the cycle is too. */
  readonly refinement: number;
  /** The cycle is as the sources say, whatever the refinement. */
  readonly keepsCycle?: boolean;
}

/** How many cycles of this timebase make one of those that the sources state. */
export function cyclesPerStatedCycle({ refinement, keepsCycle }: Timebase): number {
  return keepsCycle ? 1 : refinement;
}

export function timebaseOf(cycleSeconds: number, refinement = 1): Timebase {
  return { cycleMicroseconds: Math.max(1, Math.round(toMicroseconds(cycleSeconds) / refinement)), refinement };
}

export function toMicroseconds(seconds: number): number {
  return Math.round(seconds * MICROSECONDS);
}

/** Rounds a duration up to whole cycles, forgiving the rounding error of decimal fractions. */
export function toCycles(seconds: number, { cycleMicroseconds }: Timebase): number {
  if (seconds <= 0) return 0;
  const cycles = (seconds * MICROSECONDS) / cycleMicroseconds;
  return Math.min(NEVER, Math.max(1, Math.ceil(cycles * (1 - 1e-12))));
}

export function toSeconds(cycles: number, { cycleMicroseconds }: Timebase): number {
  return (cycles * cycleMicroseconds) / MICROSECONDS;
}

/** `0:31`, `6:00:00`, `0:06.6`: a span of seconds as a clock shows it. */
export function formatClock(seconds: number): string {
  const milliseconds = Math.round(Math.abs(seconds) * 1000);
  const whole = Math.floor(milliseconds / 1000);
  const [hours, minutes] = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60];
  const twoDigits = (count: number) => String(count).padStart(2, '0');
  const fraction = String((milliseconds % 1000) / 1000).slice(1);
  return `${hours ? `${hours}:${twoDigits(minutes)}` : minutes}:${twoDigits(whole % 60)}${fraction}`;
}

/** `T-0:31`, `T-0`, `T+0:05`: a countdown time as GOAL writes it. */
export function formatCountdown(seconds: number): string {
  if (Math.abs(seconds) < 5e-4) return 'T-0';
  return `T${seconds < 0 ? '-' : '+'}${formatClock(seconds)}`;
}

/** The seconds of `6:00:00`, `1:30.5` or `90`. The caller has checked the form. */
export function secondsOfClock(clock: string): number {
  return clock.split(':').reduce((seconds, part) => seconds * 60 + Number(part), 0);
}
