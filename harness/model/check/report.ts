import type { Diagnostic } from '../../core/diagnostic.ts';
import { nearest } from '../../core/nearest.ts';

/** Names compared in all. Past it, a large plant with thousands of unknown names gets no suggestions from long lists. */
const SEARCH_BUDGET = 2_000_000;
const SHORT_LIST = 64;

/** Collects diagnostics. A line of a template is checked once for each copy, but each of its mistakes is kept once. */
export class Report {
  readonly #byPlace = new Map<string, Diagnostic>();
  #budget = SEARCH_BUDGET;
  #copy: Report | undefined;

  add(diagnostic: Diagnostic): void {
    const key = `${diagnostic.code} ${diagnostic.line}:${diagnostic.column} ${diagnostic.file}`;
    if (!this.#byPlace.has(key)) this.#byPlace.set(key, diagnostic);
    this.#copy?.add(diagnostic);
  }

  /** The result of `work`, and all that it adds, be it known already or not. */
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

  /** By file, line and column. */
  list(): Diagnostic[] {
    return [...this.#byPlace.values()].sort(
      (a, b) => compareText(a.file, b.file) || a.line - b.line || a.column - b.column,
    );
  }
}

/** ASCII order, whatever the locale. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}
