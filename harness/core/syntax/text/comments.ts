// Finds the comment that documents a program, a system or a statement.
import type { Location } from '../../location.ts';

/** A comment is looked for only this many characters above its heading. */
const MAX_DISTANCE = 4000;

/**
 * Gives the comment right above the line of `at`. The first system of a file may have it above `DATABANK`, as the parts
 * do.
 */
export function commentAbove(text: string, at: Location, pastDatabank = false): string {
  let start = 0;
  for (let line = 1; line < at.line; line++) start = text.indexOf('\n', start) + 1;
  return commentBefore(text, start, pastDatabank);
}

/** Does the same for the line that starts at this offset. */
export function commentBefore(text: string, start: number, pastDatabank = false): string {
  let before = text.slice(Math.max(0, start - MAX_DISTANCE), start).trimEnd();
  if (pastDatabank) before = before.replace(/DATABANK[^;$]*;$/i, '').trimEnd();
  if (!before.endsWith('$')) return '';
  const open = before.lastIndexOf('$', before.length - 2);
  const startsLine = open >= 0 && before.slice(before.lastIndexOf('\n', open) + 1, open).trim() === '';
  return startsLine ? before.slice(open + 1, -1).trim() : '';
}
