import fc from 'fast-check';

/** Yields fast-check's own generator, so that one seed drives both its arbitraries and the search's choices. */
class Source extends fc.Arbitrary<fc.Random> {
  generate(random: fc.Random): fc.Value<fc.Random> {
    return new fc.Value(random.clone(), undefined);
  }

  canShrinkWithoutContext(_: unknown): _ is fc.Random {
    return false;
  }

  shrink(): fc.Stream<fc.Value<fc.Random>> {
    return fc.Stream.nil();
  }
}

const STEPS = 2 ** 30;

/** Every chance that a campaign takes. */
export class Rng {
  readonly #random: fc.Random;

  constructor(seed: number) {
    this.#random = fc.sample(new Source(), { seed, numRuns: 1 })[0]!;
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
