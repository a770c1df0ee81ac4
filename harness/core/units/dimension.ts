// The algebra of physical dimensions.

/** The power of each base quantity; none is 0. A unit that we do not know is a base quantity of its own. */
export type Dimension = Readonly<Record<string, number>>;

/** Multiplies `left` by `right` raised to the given power. */
export function combine(left: Dimension, right: Dimension, power: number): Dimension {
  const powers = new Map(Object.entries(left));
  for (const [base, exponent] of Object.entries(right)) {
    const sum = (powers.get(base) ?? 0) + exponent * power;
    // The cube of a cube root is a whole power again.
    powers.set(base, Math.abs(sum - Math.round(sum)) < 1e-9 ? Math.round(sum) : sum);
  }
  return Object.fromEntries([...powers].filter(([, exponent]) => exponent !== 0));
}

export function sameDimension(left: Dimension, right: Dimension): boolean {
  const bases = Object.keys(left);
  return bases.length === Object.keys(right).length && bases.every((base) => left[base] === right[base]);
}
