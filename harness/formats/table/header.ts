// Finds a table's header row and its delimiter, and matches the headings to the known columns.
import { CsvError, parse, type Options } from 'csv-parse/sync';
import type { Diagnostic } from '../../core/diagnostic.ts';
import { badTable, ignoredColumn, misnamedColumn } from '../../core/diagnostics/syntax.ts';
import type { Location } from '../../core/location.ts';
import { nearest } from '../../core/nearest.ts';
import { excerpt } from '../../core/syntax/text/token.ts';

/** Lists the headings of one kind of table, in lower case. */
export interface Columns<Column extends string = string> {
  readonly required: readonly Column[];
  readonly optional: readonly Column[];
  /** These are the optional columns that a verdict can depend on, so a misspelt heading for one is an error. */
  readonly decisive?: readonly Column[];
  /** Recognises the header of a table whose headings are not fixed. */
  readonly recognizes?: (cells: readonly string[]) => boolean;
}

export interface HeaderPlace {
  readonly line: number;
  readonly offset: number;
  readonly delimiter: string;
}

/** The options are lenient, because inch marks occur inside cells and a hand-typed row stops at its last value. */
export const CSV_OPTIONS: Options = {
  record_delimiter: '\n',
  relax_quotes: true,
  relax_column_count: true,
  ltrim: true,
};

const DELIMITERS = [',', ';', '\t', '|'];
export const LAST_HEADER_LINE = 100;
const MAX_HEADER = 20_000;

/** `Alarm Low`, `alarm_low` and `ALARMLOW` are one heading. */
export function headingKey(heading: string): string {
  return heading.toLowerCase().replace(/[^\p{L}\d]/gu, '');
}

export function isHeader(cells: readonly string[], { required, recognizes }: Columns): boolean {
  if (recognizes) return recognizes(cells);
  const keys = cells.map(headingKey);
  return required.every((column) => keys.includes(column));
}

/**
 * Finds the first line that has the required headings. That line also shows the delimiter, unless Excel's `sep=` line
 * states it.
 */
export function findHeader(text: string, columns: Columns): HeaderPlace | undefined {
  const stated = /^\s*"?sep=([^"\n])/i.exec(text.slice(0, 100))?.[1];
  for (let [line, offset] = [1, 0]; line <= LAST_HEADER_LINE; line++) {
    const start = text.slice(offset, offset + MAX_HEADER);
    for (const delimiter of stated ? [stated, ...DELIMITERS] : DELIMITERS) {
      if (isHeader(firstRecord(start, delimiter), columns)) return { line, offset, delimiter };
    }
    offset = text.indexOf('\n', offset) + 1;
    if (offset === 0) break;
  }
  return undefined;
}

function firstRecord(text: string, delimiter: string): string[] {
  try {
    return parse(text, { ...CSV_OPTIONS, delimiter, to: 1 })[0] ?? [];
  } catch (error) {
    if (error instanceof CsvError) return [];
    throw error;
  }
}

export function missingHeader(file: string, { required }: Columns): Diagnostic {
  return badTable(
    { file, line: 1, column: 1 },
    `No row has the headings ${required.map((column) => `\`${column}\``).join(' and ')}.`,
    `Put them in one of the first ${LAST_HEADER_LINE} rows, with commas, semicolons or tabs between the columns.`,
  );
}

/** Gives the index of each known column, and reports headings that are repeated or seem misspelt. */
export function placeColumns<Column extends string>(
  headings: readonly string[],
  { required, optional, decisive = [] }: Columns<Column>,
  locate: (index: number) => Location,
  report: (diagnostic: Diagnostic) => void,
): Map<Column, number> {
  const known = new Map([...required, ...optional].map((column) => [headingKey(column), column]));
  const keys = headings.map(headingKey);
  const absent = [...known.keys()].filter((key) => !keys.includes(key));
  const places = new Map<Column, number>();
  keys.forEach((key, index) => {
    const column = known.get(key);
    const meant = column ? undefined : known.get(likelyHeading(key, absent) ?? '');
    const problem = meant && decisive.includes(meant) ? misnamedColumn : ignoredColumn;
    if (meant) report(problem(locate(index), excerpt(headings[index] ?? ''), meant));
    if (!column) return;
    if (!places.has(column)) places.set(column, index);
    else report(badTable(locate(index), `Two columns are headed \`${column}\`.`, 'Rename or delete one of them.'));
  });
  return places;
}

/**
 * Gives the absent heading that a key such as `units`, `intial` or `low alarm` probably means. `status` is not taken
 * for `states`, since many lists have such a column.
 */
function likelyHeading(key: string, absent: readonly string[]): string | undefined {
  if (key.length < 4 || key === 'status') return undefined;
  const swapped = key.replace(/^(low|high)(alarm)$/, '$2$1');
  const alike = absent.filter((other) => other.slice(0, 2) === swapped.slice(0, 2));
  return nearest(swapped, alike) ?? alike.find((other) => swapped.startsWith(other) || other.startsWith(swapped));
}
