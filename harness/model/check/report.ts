// Collects the checker's diagnostics.
import type { Diagnostic } from '../../core/diagnostic.ts';
import { nearest } from '../../core/nearest.ts';

/** How many names may be compared in all to find suggestions. Past that, a long list of names is no longer searched. */
const SEARCH_BUDGET = 2_000_000;
const SHORT_LIST = 64;

/** A line of a template is checked once for each copy, but each of its mistakes is kept once. */
export class Report {
  readonly #byPlace = new Map<string, Diagnostic>();
  #budget = SEARCH_BUDGET;
  #copy: Report | undefined;

  add(diagnostic: Diagnostic): void {
    const key = `${diagnostic.code} ${diagnostic.line}:${diagnostic.column} ${diagnostic.file}`;
    if (!this.#byPlace.has(key)) this.#byPlace.set(key, diagnostic);
    this.#copy?.add(diagnostic);
  }

  /** Gives the result of `work` and all the diagnostics that it adds, even those that were known already. */
  during<Result>(work: () => Result): [Result, Diagnostic[]] {
    const copy = (this.#copy = new Report());
    const result = work();
    this.#copy = undefined;
    return [result, copy.list()];
  }

  nearest(name: string, known: ReadonlySet<string> | ReadonlyMap<string, unknown>): string | undefined {
    if (known.size > SHORT_LIST) {
      if (this.#budget < 0) return undefined;
      this.#budget -= known.size;
    }
    return nearest(name, known.keys());
  }

  /** Gives the diagnostics, sorted by file, line and column. */
  list(): Diagnostic[] {
    return [...this.#byPlace.values()].sort(
      (a, b) => compareText(a.file, b.file) || a.line - b.line || a.column - b.column,
    );
  }
}

/** Compares in ASCII order, whatever the locale. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}
