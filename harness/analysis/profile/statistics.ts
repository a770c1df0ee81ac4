// Computes the confidence intervals of a profile: Wilson's for a share of samples, and Welch's for a difference of
// means.
import type { Share } from './profile.ts';

const Z = 1.959964;

export const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);
export const mean = (values: readonly number[]): number => sum(values) / values.length;

/** A share with Wilson's interval, which is also valid for a share near 0. */
export function shareOf(samples: number, total: number): Share {
  if (total === 0) return { samples, share: 0, low: 0, high: 1 };
  const share = samples / total;
  const centre = (samples + Z ** 2 / 2) / (total + Z ** 2);
  const spread = (Z * Math.sqrt(samples * (1 - share) + Z ** 2 / 4)) / (total + Z ** 2);
  return { samples, share, low: Math.max(0, centre - spread), high: Math.min(1, centre + spread) };
}

/** Student's t at 97.5%, for 1 to 10 degrees of freedom. */
const T_TABLE = [12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262, 2.228];

function criticalT(freedom: number): number {
  return (
    T_TABLE[Math.max(1, Math.floor(freedom)) - 1] ??
    Z + (Z ** 3 + Z) / (4 * freedom) + (5 * Z ** 5 + 16 * Z ** 3 + 3 * Z) / (96 * freedom ** 2)
  );
}

/** Welch's 95% interval for how much the mean has risen. Each list needs two values or more. */
export function riseOfMean(
  before: readonly number[],
  after: readonly number[],
): { rise: number; low: number; high: number } {
  const parts = [before, after].map((values) => {
    const centre = mean(values);
    const freedom = values.length - 1;
    return { freedom, variance: sum(values.map((value) => (value - centre) ** 2)) / freedom / values.length };
  });
  const variance = sum(parts.map((part) => part.variance));
  const freedom = variance ** 2 / sum(parts.map((part) => part.variance ** 2 / part.freedom));
  const margin = variance === 0 ? 0 : criticalT(freedom) * Math.sqrt(variance);
  const rise = mean(after) - mean(before);
  return { rise, low: rise - margin, high: rise + margin };
}
