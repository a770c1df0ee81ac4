// Renders a few lines of source, with one place underlined.
import type { Location } from '../../core/location.ts';
import { PLAIN, printable, type Colors } from './colors.ts';
import { widthOf } from './width.ts';

const LINES_BEFORE = 1;
const WIDEST = 110;
const TAB = '    ';

/** Some lines of a text, by their numbers. */
export type Lines = ReadonlyMap<number, string>;

/** The line of `at` and the one before it, numbered, with the place underlined. Empty if the text has no such line. */
export function codeFrame(text: string | Lines, at: Location, colors: Colors = PLAIN, mark = colors.red): string {
  const lines = typeof text === 'string' ? linesAround(text, [at]) : text;
  const line = lines.get(at.line);
  if (line === undefined) return '';

  // A long line is shown through a window around the place.
  const column = Math.min(at.column - 1, line.length);
  const from = column > WIDEST - 20 ? column - WIDEST / 2 : 0;
  const shown = (source: string, to = from + WIDEST) =>
    (from > 0 && source.length > from ? '...' : '') + printable(source.slice(from, to).replaceAll('\t', TAB));
  const gutter = (label: number | '') => colors.dim(`${String(label).padStart(String(at.line).length + 2)} |`);
  const row = (number: number) => {
    const source = lines.get(number)!;
    return `${gutter(number)} ${shown(source)}${source.length > from + WIDEST ? '...' : ''}`.trimEnd();
  };

  const rows = [];
  for (let number = Math.max(1, at.line - LINES_BEFORE); number < at.line; number++)
    if (lines.get(number)!.slice(from).trim()) rows.push(row(number));
  const indent = widthOf(shown(line, column));
  const end = widthOf(shown(line, Math.min(column + (at.length ?? 1), from + WIDEST)));
  rows.push(row(at.line), `${gutter('')} ${' '.repeat(indent)}${mark('^'.repeat(Math.max(1, end - indent)))}`);
  return rows.join('\n');
}

/** The lines that the frames of these places show. A file may have too many to split it into all of them. */
export function linesAround(text: string, places: readonly Location[]): Lines {
  const lines = new Map<number, string>();
  const lineEnd = /\r\n?|\n|$/g;
  let [number, start] = [1, text ? 0 : 1];
  for (const { line } of places.toSorted((a, b) => a.line - b.line)) {
    for (; number <= line && start <= text.length; number++) {
      lineEnd.lastIndex = start;
      const { index, 0: ending } = lineEnd.exec(text)!;
      if (number >= line - LINES_BEFORE) lines.set(number, text.slice(start, index));
      start = index + (ending.length || 1);
    }
  }
  return lines;
}
