// Gives the name of the variable that a tag such as `PT-207` or `Fuel Line Pressure` stands for.

const PLAIN = /^[A-Z]\w*(?::[A-Z]\w*)*$/;

/**
 * Each run of blanks and marks becomes one `_`, and accents are dropped. A model's names start with a letter, so
 * `10-PT-101` becomes `TAG_10_PT_101`. A name that a model could already use stays as it is.
 */
export function variableName(tag: string): string {
  const capitals = tag.toUpperCase();
  if (PLAIN.test(capitals)) return capitals;
  const name = capitals
    .normalize('NFD')
    .replace(/\p{M}/gu, '')
    .replace(/(?<![\p{L}\d]):|:(?![A-Z])/gu, ' ')
    .split(/[^\p{L}\d:]+/u)
    .filter(Boolean)
    .join('_');
  return /^\d.*[A-Z]/.test(name) ? `TAG_${name}` : name;
}

export function isVariableName(name: string): boolean {
  return PLAIN.test(name);
}
