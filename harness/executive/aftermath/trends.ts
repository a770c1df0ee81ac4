// Tells a variable that is going somewhere from one that only swings to and fro, as under a thermostat.
import type { Sample } from '../run/state.ts';

/** A variable that has turned round this often is swinging, unless it has since left the range of its swings. */
const SWINGING_TURNS = 2;
/** It has left that range when it is beyond it by this share of its width. Samples may have missed the true peaks. */
const BEYOND_RANGE = 0.1;

export interface Trend {
  /** For each cycle, lately. It is 0 for a variable that is still or swinging. */
  readonly rate: number;
  /** How far it has come since the first sample. */
  readonly distance: number;
}

/** The rate is taken since the variable last turned round, but from no earlier than the cycle `since`. */
export function trendOf(samples: readonly Sample[], valueAt: (sample: Sample) => number, since: number): Trend {
  const values = samples.map(valueAt);
  let [turns, lastTurn, direction] = [0, 0, 0];
  for (let index = 1; index < values.length; index++) {
    const step = Math.sign(values[index]! - values[index - 1]!);
    if (step * direction < 0) [turns, lastTurn] = [turns + 1, index - 1];
    direction = step || direction;
  }
  const now = values.at(-1)!;
  const distance = Math.abs(now - values[0]!);
  if (direction === 0 || (turns >= SWINGING_TURNS && isWithin(values.slice(0, lastTurn + 1), now)))
    return { rate: 0, distance };
  const start = Math.max(
    lastTurn,
    samples.findLastIndex(({ cycle }) => cycle <= since),
  );
  const cycles = samples.at(-1)!.cycle - samples[start]!.cycle;
  return { rate: cycles > 0 ? (now - values[start]!) / cycles : 0, distance };
}

function isWithin(earlier: readonly number[], value: number): boolean {
  const [low, high] = [Math.min(...earlier), Math.max(...earlier)];
  const slack = BEYOND_RANGE * (high - low);
  return value >= low - slack && value <= high + slack;
}
