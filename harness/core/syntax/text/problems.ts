// Collects the errors found while one file is read.
import type { Diagnostic } from '../../diagnostic.ts';
import { readingStopped } from '../../diagnostics/syntax.ts';

/**
 * This is far more than are ever listed, so that their count means something, yet few enough to refuse rubbish quickly.
 */
const MAX_ERRORS = 2000;

/** The errors of one file. */
export class Problems {
  readonly list: Diagnostic[] = [];
  /** The rest of the file is not read, so nothing should be said to be missing from it. */
  stopped = false;

  add(diagnostic: Diagnostic): void {
    if (this.stopped) return;
    this.list.push(diagnostic);
    if (this.list.length === MAX_ERRORS) this.stop(readingStopped(diagnostic, MAX_ERRORS));
  }

  stop(diagnostic: Diagnostic): void {
    if (!this.stopped) this.list.push(diagnostic);
    this.stopped = true;
  }

  inOrder(): Diagnostic[] {
    return this.list.toSorted((a, b) => a.line - b.line || a.column - b.column);
  }
}
