// Maps values to pixels, and chooses round values for ticks.
export interface Scale {
  (value: number): number;
  readonly low: number;
  readonly high: number;
}

/** Maps `low` to `start` and `high` to `end`. What lies outside stays at the edge. */
export function linearScale(low: number, high: number, start: number, end: number): Scale {
  // The values are halved first, because the span of two huge doubles can overflow.
  const share = (value: number) => (high > low ? (value / 2 - low / 2) / (high / 2 - low / 2) : 0.5);
  return Object.assign((value: number) => start + Math.min(1, Math.max(0, share(value))) * (end - start), {
    low,
    high,
  });
}

/** The range of the values, with some padding above and below. */
export function paddedRange(values: readonly number[]): [low: number, high: number] {
  if (values.length === 0) return [0, 1];
  const low = values.reduce((least, value) => Math.min(least, value));
  const high = values.reduce((most, value) => Math.max(most, value));
  const size = Math.max(Math.abs(low), Math.abs(high));
  const air = high - low > size * 1e-9 ? high * 0.12 - low * 0.12 : size * 0.05 || 1;
  return [Math.max(-Number.MAX_VALUE, low - air), Math.min(Number.MAX_VALUE, high + air)];
}

/** The least of 1, 2 or 5 times a power of ten that is no less than `rough`. */
export function roundStep(rough: number): number {
  const power = 10 ** Math.floor(Math.log10(rough));
  return power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
}

const CLOCK_STEPS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10800, 21600];

export function clockStep(rough: number): number {
  if (rough <= 0.5) return roundStep(rough);
  return CLOCK_STEPS.find((step) => step >= rough) ?? 3600 * roundStep(rough / 3600);
}

export function multiplesWithin(low: number, high: number, step: number): number[] {
  const first = Math.ceil(low / step - 1e-9);
  const count = Math.floor(high / step + 1e-9) - first + 1;
  return Array.from({ length: count > 0 && Number.isFinite(step) ? count : 0 }, (_, index) =>
    Number(((first + index) * step).toPrecision(14)),
  );
}
