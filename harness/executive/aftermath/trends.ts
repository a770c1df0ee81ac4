// Measures a variable's trend, and tells real drift from a steady oscillation, such as that under a thermostat.
import type { TrendSample } from '../run/state.ts';

/** A variable that has reversed this often is oscillating, unless it has since left the range of its oscillation. */
const OSCILLATION_REVERSALS = 2;
/** It has left that range when it is outside by this fraction of the width, since samples may miss the true peaks. */
const BEYOND_RANGE = 0.1;

/** For steady noise the ratio is 2. With this many samples it is below 1.2 once in a hundred times. */
const NOISE_SAMPLES = 32;
const STEADY_RATIO = 1.2;

export interface Trend {
  /** The recent change per cycle. It is 0 for a variable that is constant or oscillating. */
  readonly rate: number;
  /** How far the variable has moved since the first sample. */
  readonly distance: number;
}

/** The rate is measured since the variable last reversed, but from no earlier than the cycle `since`. */
export function trendOf(
  samples: readonly TrendSample[],
  valueAt: (sample: TrendSample) => number,
  since: number,
  isNoisy: boolean,
): Trend {
  const values = samples.map(valueAt);
  let [reversals, lastReversal, direction] = [0, 0, 0];
  for (let index = 1; index < values.length; index++) {
    const step = Math.sign(values[index]! - values[index - 1]!);
    if (step * direction < 0) [reversals, lastReversal] = [reversals + 1, index - 1];
    direction = step || direction;
  }
  const now = values.at(-1)!;
  const distance = Math.abs(now - values[0]!);
  if (direction === 0 || (reversals >= OSCILLATION_REVERSALS && isWithin(values.slice(0, lastReversal + 1), now)))
    return { rate: isNoisy ? rateUnderNoise(samples, valueAt) : 0, distance };
  const start = Math.max(
    lastReversal,
    samples.findLastIndex(({ cycle }) => cycle <= since),
  );
  const cycles = samples.at(-1)!.cycle - samples[start]!.cycle;
  return { rate: cycles > 0 ? (now - values[start]!) / cycles : 0, distance };
}

/**
 * Noise reverses a variable all the time, and may hide a slow drift or a random walk. In both, neighbouring samples lie
 * closer together than others do, which von Neumann's ratio shows.
 */
function rateUnderNoise(all: readonly TrendSample[], valueAt: (sample: TrendSample) => number): number {
  const samples = all.slice(-NOISE_SAMPLES);
  const values = samples.map(valueAt);
  const mean = (numbers: readonly number[]) => numbers.reduce((sum, each) => sum + each) / numbers.length;
  const centre = mean(values);
  const variance = mean(values.map((value) => (value - centre) ** 2));
  const steps = mean(values.slice(1).map((value, index) => (value - values[index]!) ** 2));
  if (steps >= STEADY_RATIO * variance) return 0;
  const width = Math.max(...values) - Math.min(...values);
  return (values.at(-1)! < centre ? -width : width) / (samples.at(-1)!.cycle - samples[0]!.cycle);
}

function isWithin(earlier: readonly number[], value: number): boolean {
  const [low, high] = [Math.min(...earlier), Math.max(...earlier)];
  const slack = BEYOND_RANGE * (high - low);
  return value >= low - slack && value <= high + slack;
}
