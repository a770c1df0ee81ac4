// Finds where the header and the data of a recording start, and what the rows around the header say of units.
import { findHeader, firstRecord, LAST_HEADER_LINE } from '../table/header.ts';
import { isNote, type Row } from '../table/table.ts';
import { headerSigns, isLikeData, isStated, MAX_HEADING, splitHeading } from './headings.ts';
import type { Note, RecordingOptions } from './recording.ts';
import { isUnit, plainUnits } from './unit-words.ts';

export interface Layout {
  readonly delimiter: string;
  /** Undefined if the file has none. */
  readonly header: Row | undefined;
  /** The first row of data, with its offset in the text. */
  readonly first: PlacedRow | undefined;
  /** The header and the rows between it and the data. A logger that starts again repeats them. */
  readonly head: readonly Row[];
  /** Each row of units, with a cell for each column. */
  readonly units: readonly (readonly string[])[];
  readonly notes: readonly Note[];
}

interface PlacedRow extends Row {
  readonly offset: number;
}

/** A comma may be a decimal mark, so it comes last. */
const DELIMITERS = ['\t', ';', '|', ','];
const MAX_LINE = 200_000;
/** The data must start within so many characters of the header. */
const MAX_HEAD = 1_000_000;
const UNIT_LABEL =
  /^\W*(?:(?:y|eng\w*|physical|channel)[ _.]+)?(?:units?|einheit(?:en)?|unités?|uom|eu)(?:[ _]label)?(?:\s*[:=]\s*|\W*$)/i;

/** Gives undefined if the first rows hold neither a header nor data. */
export function findLayout(text: string, options: RecordingOptions): Layout | undefined {
  for (const sign of headerSigns(options)) {
    const place = findHeader(text, sign);
    if (!place) continue;
    const rows = firstRows(text, place.delimiter, place.offset);
    const header = rows.find(({ line }) => line === place.line)!;
    // A row with no cells has an open quote, which the reader of the data reports.
    const startsData = (row: Row) => row.cells.length === 0 || (row.cells.some(isLikeData) && !isNote(row));
    const first = rows.find((row) => row.line > header.line && startsData(row));
    return layoutOf(rows, header, first, place.delimiter);
  }
  // With no heading for the time, the data shows the delimiter. A row of as many cells just above it is the header.
  for (const least of options.period === undefined ? [2] : [2, 1])
    for (const delimiter of least === 1 ? DELIMITERS.slice(0, 1) : DELIMITERS) {
      const rows = firstRows(text, delimiter);
      let start = rows.findIndex((row) => isData(row, least));
      if (start < 0) continue;
      // The first rows may have gaps or words, and so look less like data.
      while (isLikeData(rows[start - 1]?.cells[0] ?? '') && rows[start - 1]!.cells.length === rows[start]!.cells.length)
        start--;
      const first = rows[start]!;
      const isNamed = (cell: string) => hasNameAndUnit(cell) || options.isKnown(cell);
      const isAsWide = (row: Row) =>
        widthOf(row) >= Math.max(least, widthOf(first)) && widthOf(row) <= first.cells.length;
      const above = rows.filter(({ line }) => line < first.line).slice(-2);
      const header = above.findLast(
        (row) => isAsWide(row) && (row.cells.some(isNamed) || !unitsIn(row, first.cells.length)),
      );
      return layoutOf(rows, header, first, delimiter);
    }
  return undefined;
}

/** In a row of data no cell is a phrase, and at least half of them are numbers or times. */
function isData({ cells }: Row, least: number): boolean {
  const filled = cells.filter(Boolean);
  const numbers = filled.filter((cell) => isLikeData(cell) && !/[a-z]{4}|[;|\t]/i.test(cell));
  const startsAsData = numbers[0] === filled[0] || /^(?:on|off|true|false)$/i.test(filled[0] ?? '');
  return filled.length >= least && startsAsData && numbers.length >= Math.min(2, filled.length / 2);
}

function hasNameAndUnit(cell: string): boolean {
  const { text, name, units } = splitHeading(cell);
  return units.length > 0 && name !== text;
}

function widthOf({ cells }: Row): number {
  return cells.findLastIndex(Boolean) + 1;
}

function layoutOf(
  rows: readonly PlacedRow[],
  header: Row | undefined,
  first: PlacedRow | undefined,
  delimiter: string,
): Layout {
  const width = (header ?? first)!.cells.length;
  const others = rows.filter((row) => row !== header && row.line < (first?.line ?? Infinity));
  const below = header ? others.filter(({ line }) => line > header.line) : [];
  const units: string[][] = [];
  const notes: Note[] = [];
  for (const row of others) {
    // The only row under a header holds units, even if none of them is known.
    const isPlaced = below.length === 1 && row === below[0] && !(isNote(row) && row.cells[0]);
    const cells = unitsIn(row, width, below.includes(row)) ?? (isPlaced ? row.cells.map(unitIn) : undefined);
    if (cells) units.push(cells);
    else notes.push(row);
  }
  return { delimiter, header, first, head: header ? [header, ...below] : [], units, notes };
}

/** Gives the cells of a row of units, or undefined if it is none or does not line up with the columns. */
function unitsIn(row: Row, width: number, isBelow = false): string[] | undefined {
  const [lead = '', ...rest] = row.cells;
  const isLabelled = UNIT_LABEL.test(lead);
  const all = [lead.replace(UNIT_LABEL, '').replace(/^#\s*/, ''), ...rest].map(unitIn);
  const cells = isLabelled && !all[0] && widthOf(row) === width + 1 ? all.slice(1) : all;
  const filled = cells.filter(Boolean);
  const known = filled.filter(isUnit);
  if (known.length === 0 || filled.some(isLikeData)) return undefined;
  if (isBelow) return cells;
  // `Units: bar` may speak of any of the columns.
  if (cells.length < width || cells.findLastIndex(Boolean) >= width || (isLabelled && filled.length === 1 && width > 2))
    return undefined;
  return isLabelled || (known.length >= filled.length / 2 && (!cells[0] || isUnit(cells[0]))) ? cells : undefined;
}

/** Reads `bar`, `[bar]` and `Pressure (bar)` alike. */
function unitIn(cell: string): string {
  const unit =
    splitHeading(cell).units.find(isUnit) ??
    plainUnits(cell.slice(0, MAX_HEADING))
      .replace(/^[([{](.*)[)\]}]$/, '$1')
      .trim();
  return isStated(unit) ? unit : '';
}

/** Gives the rows that are not empty, as far as a header and its rows of units can reach. */
function firstRows(text: string, delimiter: string, headerOffset = 0): PlacedRow[] {
  const rows: PlacedRow[] = [];
  for (
    let [line, offset] = [1, 0];
    line <= 2 * LAST_HEADER_LINE && offset < Math.min(text.length, headerOffset + MAX_HEAD);
  ) {
    const end = text.indexOf('\n', offset) + 1 || text.length + 1;
    const written = text.slice(offset, Math.min(end - 1, offset + MAX_LINE));
    // A heading may hold a line break, between its name and its unit.
    const isOpen = written.split('"').length % 2 === 0;
    const record = firstRecord(isOpen ? text.slice(offset, offset + MAX_LINE) : written, delimiter);
    const cells = record.map((cell) =>
      cell
        .replace(/^"([^"]*)" +$/, '$1')
        .replaceAll('\n', ' ')
        .trim(),
    );
    if (cells.some(Boolean) || (record.length === 0 && written.trim()))
      rows.push({ cells, line, offset, text: written });
    const breaks = record.some((cell) => cell.startsWith('"')) ? 0 : record.join('').split('\n').length - 1;
    for (let count = 0; count <= breaks; count++, line++) offset = text.indexOf('\n', offset) + 1 || text.length;
  }
  return rows;
}
