// Quotes a procedure's source text in messages and reports.
import type { Span } from '../../core/syntax/tree.ts';

/** Returns a span as it was written, but with single blanks and no comments. */
export function quote(text: string, { start, end }: Span): string {
  const written = text.slice(start, end);
  return (written.includes('$') ? withoutComments(written) : written).replace(/\s+/g, ' ').trim();
}

/** A `$` inside `TEXT(...)` starts no comment. */
function withoutComments(written: string): string {
  let [quoted, previous, inComment, textDepth] = ['', '', false, 0];
  for (const piece of written.match(/\w+|[^]/g) ?? []) {
    if (textDepth > 0) {
      textDepth += Number(piece === '(') - Number(piece === ')');
    } else if (piece === '$' || inComment) {
      if (piece === '$') inComment = !inComment;
      if (!inComment) quoted += ' ';
      continue;
    } else if (/\S/.test(piece)) {
      if (piece === '(' && previous.toUpperCase() === 'TEXT') textDepth = 1;
      previous = piece;
    }
    quoted += piece;
  }
  return quoted;
}
