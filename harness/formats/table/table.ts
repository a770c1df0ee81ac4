// Splits CSV text into a header and rows, and keeps the place of each cell for diagnostics.
import { CsvError, parse } from 'csv-parse/sync';
import type { Diagnostic } from '../../core/diagnostic.ts';
import { badTable } from '../../core/diagnostics/syntax.ts';
import { MAX_STATEMENT_LENGTH, MAX_TABLE_ROWS } from '../../core/limits.ts';
import type { Location, Source } from '../../core/location.ts';
import { claimMemory } from '../../core/memory.ts';
import { inPieces, OUTSIDE_LINE_ENDS } from '../../core/pieces.ts';
import { grouped } from '../../core/words.ts';
import { plainCharacters } from '../../core/syntax/text/characters.ts';
import type { Problems } from '../../core/syntax/text/problems.ts';
import {
  CSV_OPTIONS,
  findHeader,
  isHeader,
  missingHeader,
  placeColumns,
  type Columns,
  type HeaderPlace,
} from './header.ts';

export interface Row {
  /** Each cell is trimmed, and its line breaks are replaced by blanks. */
  readonly cells: readonly string[];
  readonly line: number;
  /** The row's first line, as it is written. */
  readonly text: string;
}

/** Holds the rows under the header, without empty rows and notes. */
export interface Table<Column extends string> {
  readonly delimiter: string;
  readonly header: Row | undefined;
  readonly rows: readonly Row[];
  /** The rows that were taken for headings or footers. */
  readonly notes: readonly Row[];
  /** The rows that start with `#`. */
  readonly comments: readonly Row[];
  /** The index of each known column that the table has. */
  readonly places: ReadonlyMap<Column, number>;
  cell(row: Row, column: Column): string;
  locate(row: Row, column: Column): Location;
}

export function readTable<Column extends string>(
  source: Source,
  wanted: Columns<Column>,
  problems: Problems,
): Table<Column> {
  const { file } = source;
  const text = plainText(source);
  const columns = wanted.otherwise && !findHeader(text, wanted) ? wanted.otherwise : wanted;
  const place = findHeader(text, columns);
  if (!place) problems.add(missingHeader(file, wanted));
  const [header, ...rest] = place ? readRows(file, text, place, problems) : [];
  const locate = (index: number) => locateCell(file, header!, index);
  const places = placeColumns(header?.cells ?? [], columns, locate, (diagnostic) => problems.add(diagnostic));
  const delimiter = place?.delimiter ?? ',';
  const rows = rest.filter((row) => !isNote(row) && !isHeader(row.cells, columns));
  const notes = rest.filter(isNote);
  const isComment = ({ cells }: Row) => cells.find(Boolean)?.startsWith('#');
  const width = header?.cells.length ?? 0;
  const allAlike = rows.every(({ cells }) => cells.length === rows[0]?.cells.length) && rows.length > 1;
  return {
    delimiter,
    header,
    places,
    notes: notes.filter((row) => !isComment(row)),
    comments: notes.filter(isComment),
    rows: rows.filter((row) => {
      if (!hasShifted(row, width, delimiter === ',' && !allAlike)) return true;
      problems.addOnce('shifted', shiftedRow(file, row, width, delimiter));
      return false;
    }),
    cell: (row, column) => row.cells[places.get(column) ?? -1] ?? '',
    locate: (row, column) => locateCell(file, row, places.get(column) ?? 0),
  };
}

/** Gives a table's text with plain spaces, and with `\n` at the end of each line. */
export function plainText({ text }: Source): string {
  return inPieces(text.replace(/^\ufeff/, ''), OUTSIDE_LINE_ENDS, (piece) =>
    plainCharacters(piece.replace(/\r\n?/g, '\n')),
  );
}

export function shiftedRow(file: string, row: Row, width: number, delimiter: string): Diagnostic {
  return badTable(
    locateCell(file, row, width),
    `This row has ${row.cells.length} cells, but the header has ${width}.`,
    `Put double quotes around a cell that holds a ${delimiter === '\t' ? 'tab' : `\`${delimiter}\``}.`,
  );
}

/**
 * A note is a comment that starts with `#` (but not `#REF!` or `#12`), or a caption of several words alone in its row.
 */
export function isNote({ cells }: Row): boolean {
  if (/^#(?![A-Z/0]+[!?]?$|\d)/.test(cells[0] ?? '')) return true;
  if (cells[0] && cells[1]) return false;
  const [only = '', ...others] = cells.filter(Boolean);
  const hasAnotherDelimiter = /^[\w:-]+ *[\t,;|]/.test(only);
  return others.length === 0 && !hasAnotherDelimiter && /\s|^\W+$/.test(only);
}

/** Empty cells past the last heading do no harm, unless a decimal comma may have pushed them there. */
export function hasShifted({ cells }: Row, width: number, commasMaySplit: boolean): boolean {
  if (cells.length <= width) return false;
  const splitNumber = (cell: string, index: number) => /^[-+]?\d+$/.test(cell) && /^\d/.test(cells[index + 1] ?? '');
  return cells.slice(width).some(Boolean) || (commasMaySplit && cells.some(splitNumber));
}

class Stop extends Error {}

function readRows(file: string, text: string, place: HeaderPlace, problems: Problems): Row[] {
  const rows: Row[] = [];
  const isWhole = scanRows(file, text, place, problems, (row) => {
    if (rows.push(row) <= MAX_TABLE_ROWS) return true;
    const message = `This table has more than the limit of ${grouped(MAX_TABLE_ROWS)} rows.`;
    problems.add(badTable({ file, line: row.line, column: 1 }, message, 'Make it smaller.'));
    return false;
  });
  return isWhole ? rows : [];
}

/**
 * Hands each row from `place` on to `visit`, but for the empty ones, until that gives false. It gives false itself if
 * it was stopped so, or refused the text.
 */
export function scanRows(
  file: string,
  whole: string,
  { line: firstLine, offset, delimiter }: HeaderPlace,
  problems: Problems,
  visit: (row: Row) => boolean,
): boolean {
  const text = whole.slice(offset);
  const lineText = lineReader(text);
  let lastLine = 0;
  const report = (line: number, message: string, hint: string) =>
    problems.add(badTable({ file, line: line + firstLine - 1, column: 1 }, message, hint));
  const reportQuote = (line: number) =>
    report(
      line,
      'A double quote in this row is never closed.',
      'Close it. Inside quotes, a quote is written twice: `""`.',
    );
  const take = (record: string[], { lines }: { lines: number }) => {
    const broken = record.filter((cell) => cell.includes('\n'));
    const line = lines - broken.reduce((sum, cell) => sum + cell.split('\n').length - 1, 0);
    lastLine = lines;
    claimMemory({ file, line: line + firstLine - 1, column: 1 }, record.length);
    // csv-parse keeps the opening quote of a cell that is not closed properly. If such a cell spans lines, it has
    // swallowed rows.
    if (broken.some((cell) => cell.startsWith('"') && !lineText(line).includes('"""'))) reportQuote(line);
    const cells = record.map((cell) =>
      (cell.startsWith('"') || broken.length > 0
        ? cell.replace(/^"([^"]*)" +$/, '$1').replaceAll('\n', ' ')
        : cell
      ).trim(),
    );
    if (!cells.some(Boolean) || visit({ cells, line: line + firstLine - 1, text: lineText(line) })) return null;
    throw new Stop();
  };
  const overlong = overlongLine(text);
  if (overlong) {
    const limit = grouped(MAX_STATEMENT_LENGTH);
    report(overlong, `This row is longer than the limit of ${limit} characters.`, 'Check how the file was saved.');
    return false;
  }
  try {
    // csv-parse is slow over each row of an unexpected width, and spreadsheets leave many that are only delimiters.
    const filled = inPieces(text, /(?<=\n)/g, (lines) => lines.replace(/^[,;\t ]+$/gm, ''));
    parse(filled, { ...CSV_OPTIONS, delimiter, skip_empty_lines: true, on_record: take });
  } catch (error) {
    if (error instanceof Stop) return false;
    if (!(error instanceof CsvError)) throw error;
    while (lineText(++lastLine) === '' && lastLine < Number(error.lines));
    reportQuote(lastLine);
  }
  return true;
}

/** Finds a line that is past the limit. csv-parse would hold all its cells in memory before it could be refused. */
function overlongLine(text: string): number | undefined {
  for (let [line, start] = [1, 0]; text.length - start > MAX_STATEMENT_LENGTH; line++) {
    const end = text.indexOf('\n', start);
    if (end < 0 || end - start > MAX_STATEMENT_LENGTH) return line;
    start = end + 1;
  }
  return undefined;
}

/** Gives the text of a line. Lines must be asked for in order. */
export function lineReader(text: string): (line: number) => string {
  let [current, start] = [1, 0];
  const endOfLine = () => (text.indexOf('\n', start) + 1 || text.length + 1) - 1;
  return (line) => {
    for (; current < line; current++) start = endOfLine() + 1;
    return text.slice(start, endOfLine());
  };
}

export function locateCell(file: string, { cells, line, text }: Row, index: number): Location {
  let [start, next] = [0, 0];
  for (const cell of cells.slice(0, index + 1)) {
    start = Math.min(text.length, Math.max(next, text.indexOf(cell, next)));
    next = start + cell.length + 1;
  }
  return {
    file,
    line,
    column: start + 1,
    length: Math.max(1, Math.min(cells[index]?.length ?? 0, text.length - start)),
  };
}
