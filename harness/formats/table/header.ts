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
  /** Patterns for the keys of the other headings that a column goes by, the likeliest first. */
  readonly aliases?: Readonly<Partial<Record<Column, readonly RegExp[]>>>;
  /** Recognises the header of a table whose headings are not fixed. */
  readonly recognizes?: (cells: readonly string[]) => boolean;
  /** A looser header, which counts only if no row is this one. */
  readonly otherwise?: Columns<Column>;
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
const MAX_HEADING = 200;

/** `Alarm Low`, `alarm_low` and `ALARMLOW` are one heading. */
export function headingKey(heading: string): string {
  return heading.toLowerCase().replace(/[^\p{L}\d]/gu, '');
}

export function isHeader(cells: readonly string[], columns: Columns): boolean {
  if (columns.recognizes) return columns.recognizes(cells);
  return columns.required.every((column) => candidatesFor(column, cells, columns).length > 0);
}

/** A remark that leaves a heading's meaning as it is: `Type (AI/DO)`, `Low (EU)`. `Low (bar)` has none. */
const REMARK = /\((?:eu|egu|eng[a-z. ]*|optional|required|(?:[AD]I?O?\W+)+[AD]I?O?)\)$/i;

/** Gives the indices of the headings that could be a column: its own first, and then its aliases in their order. */
export function candidatesFor(column: string, headings: readonly string[], { aliases }: Columns): number[] {
  const own = headingKey(column);
  const patterns = aliases?.[column] ?? [];
  const ranked = headings.flatMap((heading, index) => {
    const key = heading.length > MAX_HEADING ? '' : headingKey(heading.trim().replace(REMARK, ''));
    const rank = key === own ? 0 : patterns.findIndex((pattern) => pattern.test(key)) + 1;
    return key === own || rank > 0 ? [{ index, rank }] : [];
  });
  return ranked.sort((a, b) => a.rank - b.rank).map(({ index }) => index);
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

export function firstRecord(text: string, delimiter: string): string[] {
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

/** Gives the index of each known column, and reports headings that are repeated, compete or seem misspelt. */
export function placeColumns<Column extends string>(
  headings: readonly string[],
  columns: Columns<Column>,
  locate: (index: number) => Location,
  report: (diagnostic: Diagnostic) => void,
): Map<Column, number> {
  const { required, optional, decisive = [] } = columns;
  const known = [...required, ...optional];
  const keys = headings.map(headingKey);
  const places = new Map<Column, number>();
  const isFree = (index: number) => ![...places.values()].includes(index);
  for (const column of known) {
    const [first, second] = candidatesFor(column, headings, columns).filter(isFree);
    if (first === undefined) continue;
    places.set(column, first);
    if (second === undefined) continue;
    if (keys[second] === headingKey(column))
      report(badTable(locate(second), `Two columns are headed \`${column}\`.`, 'Rename or delete one of them.'));
    else if (decisive.includes(column)) {
      const [one, other] = [first, second].map((index) => excerpt(headings[index]!));
      const hint = 'Rename or delete the one that means something else.';
      report(badTable(locate(second), `Both ${one} and ${other} could be the column \`${column}\`.`, hint));
    }
  }

  const absent = new Map(known.filter((column) => !places.has(column)).map((column) => [headingKey(column), column]));
  headings.forEach((heading, index) => {
    if (known.some((column) => candidatesFor(column, [heading], columns).length > 0)) return;
    // `Min (bar)` and `Min (raw)` are not in the row's unit, as `Min` is.
    const stem = [heading.slice(0, MAX_HEADING).replace(/[([{].*/, '')];
    const meant =
      [...absent.values()].find((column) => candidatesFor(column, stem, columns).length > 0) ??
      absent.get(likelyHeading(keys[index]!, [...absent.keys()], decisive.map(headingKey)) ?? '');
    const problem = meant && decisive.includes(meant) ? misnamedColumn : ignoredColumn;
    if (meant) report(problem(locate(index), excerpt(heading), meant));
  });
  return places;
}

/**
 * Gives the absent heading that a key such as `untis` or `intial` probably means. `status` is not taken
 * for `states`, since many lists have such a column.
 */
function likelyHeading(key: string, absent: readonly string[], decisive: readonly string[]): string | undefined {
  if (key.length < 4 || key === 'status') return undefined;
  const alike = absent.filter((other) => other.slice(0, 2) === key.slice(0, 2));
  const sharesStart = (other: string) => decisive.includes(other) && (key.startsWith(other) || other.startsWith(key));
  return nearest(key, alike) ?? alike.find(sharesStart);
}
