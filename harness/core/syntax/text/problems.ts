// Collects the errors found while one file is read.
import type { Diagnostic } from '../../diagnostic.ts';
import { readingStopped } from '../../diagnostics/syntax.ts';
import { grouped } from '../../words.ts';

/**
 * This is far more than are ever listed, so that their count means something, yet few enough to refuse rubbish quickly.
 */
const MAX_ERRORS = 2000;
const MAX_LINES_NAMED = 5;

/** The errors of one file. */
export class Problems {
  readonly list: Diagnostic[] = [];
  /** The rest of the file is not read, so nothing should be said to be missing from it. */
  stopped = false;
  readonly #causes = new Map<string, { first: Diagnostic; index: number; lines: number[]; count: number }>();

  add(diagnostic: Diagnostic): void {
    if (this.stopped) return;
    this.list.push(diagnostic);
    if (this.list.length === MAX_ERRORS) this.stop(readingStopped(diagnostic, MAX_ERRORS));
  }

  /** What is wrong with one row of a table is often wrong with hundreds. So the first of them counts the others. */
  addOnce(cause: string, diagnostic: Diagnostic): void {
    if (this.stopped) return;
    const known = this.#causes.get(cause);
    if (!known) {
      this.#causes.set(cause, { first: diagnostic, index: this.list.length, lines: [], count: 0 });
      return this.add(diagnostic);
    }
    const { first, index, lines } = known;
    if (diagnostic.line === (lines.at(-1) ?? first.line)) return;
    if (++known.count <= MAX_LINES_NAMED) lines.push(diagnostic.line);
    const others = `${known.count > 1 ? 'lines' : 'line'} ${lines.join(', ')}`;
    const rest = known.count > lines.length ? ` and ${grouped(known.count - lines.length)} more` : '';
    this.list[index] = { ...first, message: `${first.message} See also ${others}${rest}.` };
  }

  stop(diagnostic: Diagnostic): void {
    if (!this.stopped) this.list.push(diagnostic);
    this.stopped = true;
  }

  inOrder(): Diagnostic[] {
    return this.list.toSorted((a, b) => a.line - b.line || a.column - b.column);
  }
}
