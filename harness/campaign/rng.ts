// Gives a campaign its seeded random numbers. One generator drives both fast-check's arbitraries and the search's
// choices.
import fc from 'fast-check';
import { xorshift128plus } from 'pure-rand/generator/xorshift128plus';

const STEPS = 2 ** 30;

export class Rng {
  readonly #random: fc.Random;

  constructor(seed: number) {
    // The generator takes 32 bits. A fraction is folded in, so that `Math.random()` serves as a seed.
    const generator = xorshift128plus(seed ^ ((seed % 1) * 2 ** 32));
    // `fc.sample` jumps once too, so a seed means the same here as there.
    generator.jump();
    this.#random = new fc.Random(generator);
    // The first outputs of nearby seeds are alike, so they are discarded.
    for (let count = 0; count < 32; count++) this.fraction();
  }

  draw<Item>(arbitrary: fc.Arbitrary<Item>): Item {
    return arbitrary.generate(this.#random, undefined).value;
  }

  /** Draws evenly from 0 up to, but not including, 1. */
  fraction(): number {
    return this.#random.nextInt(0, STEPS - 1) / STEPS;
  }

  chance(probability: number): boolean {
    return this.fraction() < probability;
  }

  integer(low: number, high: number): number {
    return this.#random.nextInt(low, high);
  }

  between(low: number, high: number): number {
    const share = this.fraction();
    return low * (1 - share) + high * share;
  }

  /** Draws from a range so that each order of magnitude is equally likely. */
  logUniform(low: number, high: number): number {
    return low * (Math.max(low, high) / low) ** this.fraction();
  }

  sign(): number {
    return this.chance(0.5) ? 1 : -1;
  }

  /** Draws from a nearly normal distribution, with a mean of 0 and a standard deviation of 1. */
  normal(): number {
    return 2 * (this.fraction() + this.fraction() + this.fraction()) - 3;
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.integer(0, items.length - 1)]!;
  }

  /** Picks an item with a chance proportional to its weight. It gives undefined if every weight is 0. */
  weighted<Item>(items: readonly Item[], weightOf: (item: Item) => number): Item | undefined {
    const weights = items.map(weightOf);
    let rest = this.fraction() * weights.reduce((sum, weight) => sum + weight, 0);
    return items.find((_, index) => (rest -= weights[index]!) < 0);
  }

  shuffled<Item>(items: readonly Item[]): Item[] {
    return this.draw(fc.shuffledSubarray([...items], { minLength: items.length }));
  }
}
