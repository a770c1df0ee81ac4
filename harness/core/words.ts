// Small helpers for the wording of messages.

/** The states of a discrete that names none of its own. */
export const ON_OFF: readonly [on: string, off: string] = ['ON', 'OFF'];

/** Writes a count such as `1,000,000`, whatever the locale. */
export function grouped(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ',');
}

/** Writes a count with its noun, such as `1 test` or `2,000 tests`. */
export function countOf(count: number, noun: string): string {
  return `${grouped(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/** Returns a hint that offers the name that was probably meant, or the other advice if there is no such name. */
export function didYouMean(name: string | undefined, otherwise: string): string {
  return name ? `Did you mean ${name}?` : otherwise;
}
