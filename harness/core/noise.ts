// Makes the noise of `NOISE` and of `FAIL ... NOISY`. It has no state: a sample is a hash of the seed, the place and the
// sample's number. So checkpoints, workers and replays repeat it, and noise in one place never shifts that in another.
import { cyclesPerStatedCycle, type Timebase } from './time.ts';

export const DEFAULT_NOISE_SEED = 1;
export const MAX_NOISE_SEED = 2 ** 32 - 1;

/** No sample lies farther from 0 than this, since the uniform numbers behind it have 32 bits. */
export const MAX_SIGMAS = 7;

const WORD = 2 ** 32;

/** The finaliser of MurmurHash3, in which each bit of the input changes about half the bits of the output. */
function mix(word: number): number {
  word = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
  word = Math.imul(word ^ (word >>> 13), 0xc2b2ae35);
  return word ^ (word >>> 16);
}

/** Turns the name of a source of noise into a whole number of 52 bits. */
export function placeOf(name: string): number {
  let [low, high] = [1, 2];
  for (let index = 0; index < name.length; index++) {
    low = mix(low + name.charCodeAt(index));
    high = mix(high ^ low) + index;
  }
  return (high >>> 12) * WORD + (low >>> 0);
}

/** Gives a number from the standard normal distribution, by the Box-Muller transform. */
export function normalAt(seed: number, place: number, sample: number): number {
  const key = mix(mix(seed) ^ place);
  const first = mix(mix(sample ^ key) + mix(seed + Math.floor(place / WORD)));
  const second = mix(mix(first + 0x9e3779b9) ^ key);
  const uniform = (word: number) => ((word >>> 0) + 0.5) / WORD;
  return Math.sqrt(-2 * Math.log(uniform(first))) * Math.cos(2 * Math.PI * uniform(second));
}

/** Gives the sample of a noisy variable. It lasts one stated cycle, so a run with shorter steps meets the same noise. */
export function noiseOfVariable(seed: number, name: string, cycle: number, timebase: Timebase): number {
  return normalAt(seed, placeOf(name), Math.floor(cycle / cyclesPerStatedCycle(timebase)));
}
