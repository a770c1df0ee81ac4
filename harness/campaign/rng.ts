// The seeded random numbers of a campaign. One generator drives both fast-check's arbitraries and the search's choices.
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
    // The first outputs of nearby seeds are alike.
    for (let count = 0; count < 32; count++) this.share();
  }

  draw<Item>(arbitrary: fc.Arbitrary<Item>): Item {
    return arbitrary.generate(this.#random, undefined).value;
  }

  /** From 0 up to, but not, 1. */
  share(): number {
    return this.#random.nextInt(0, STEPS - 1) / STEPS;
  }

  chance(probability: number): boolean {
    return this.share() < probability;
  }

  whole(low: number, high: number): number {
    return this.#random.nextInt(low, high);
  }

  between(low: number, high: number): number {
    const share = this.share();
    return low * (1 - share) + high * share;
  }

  /** Each order of magnitude is as likely as another. */
  scale(low: number, high: number): number {
    return low * (Math.max(low, high) / low) ** this.share();
  }

  sign(): number {
    return this.chance(0.5) ? 1 : -1;
  }

  /** Nearly normal, with a deviation of 1. */
  bell(): number {
    return 2 * (this.share() + this.share() + this.share()) - 3;
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.whole(0, items.length - 1)]!;
  }

  /** Undefined if nothing has any weight. */
  weighted<Item>(items: readonly Item[], weightOf: (item: Item) => number): Item | undefined {
    const weights = items.map(weightOf);
    let rest = this.share() * weights.reduce((sum, weight) => sum + weight, 0);
    return items.find((_, index) => (rest -= weights[index]!) < 0);
  }

  shuffled<Item>(items: readonly Item[]): Item[] {
    return this.draw(fc.shuffledSubarray([...items], { minLength: items.length }));
  }
}
