// Finds the time column, the other headings and their units in a recording from a test stand.
import { badRecording } from '../../core/diagnostics/compare.ts';
import type { Location, Source } from '../../core/location.ts';
import { Problems } from '../../core/syntax/text/problems.ts';
import { headingKey, LAST_HEADER_LINE, type Columns } from './header.ts';
import { numberReader, type Reading } from './numbers.ts';
import { locateCell, readTable, type Row } from './table.ts';

export interface Heading {
  /** The heading as it is written, without its unit. */
  readonly name: string;
  readonly unit: string | undefined;
  readonly index: number;
  readonly at: Location;
}

/** A table of values against time, with its cells still as text. */
export interface Recording {
  readonly time: Heading;
  /** The column of dates, if the date is not part of the time. */
  readonly date: Heading | undefined;
  readonly others: readonly Heading[];
  readonly rows: readonly Row[];
  readonly readNumber: (cell: string) => Reading | undefined;
  readonly locate: (row: Row, column: Heading) => Location;
}

export interface RecordingOptions {
  /** Tells whether a heading names a variable of the plant. */
  readonly isKnown: (name: string) => boolean;
  /** The heading of the time column, if it is none of the usual ones. */
  readonly time?: string | undefined;
}

const TIME_HEADING =
  /^(?:t|time|elapsed|elapsedtime|timestamp|datetime|zeit|temps|tiempo|tempo|seconds|milliseconds|millis)$/;
const UNIT_IN_TIME_HEADING = /^(.+?)[_ ](s|secs?|seconds|ms|msec|us|min|h)$/i;

/**
 * Splits a heading such as `P (psi)`, `P [psi]`, `P / psi` or `<P>`. It drops the `#` with which NumPy starts a header.
 */
function splitHeading(cell: string): { name: string; unit: string | undefined } {
  const text = cell.replace(/^#\s*/, '');
  const [, name = text, unit] = /^(.+?)\s*[([](.*)[)\]]$/.exec(text) ?? /^(.+?) \/ (.+)$/.exec(text) ?? [];
  return { name: name.replace(/^<\s*(.*?)\s*>$/, '$1'), unit: unit?.trim() || undefined };
}

function isTime(name: string, { time, isKnown }: RecordingOptions): boolean {
  if (time !== undefined) return name.toUpperCase() === splitHeading(time).name.toUpperCase();
  // `T` and `TEMPS` may also be temperatures, so a variable's name is never the time.
  return TIME_HEADING.test(headingKey(UNIT_IN_TIME_HEADING.exec(name)?.[1] ?? name)) && !isKnown(name);
}

/**
 * Gives the tests for a header row, the strictest first. That one wants a time beside a known variable; the looser one
 * allows a more exact error.
 */
export function headerSigns(options: RecordingOptions): [Columns, ...Columns[]] {
  const sign = (test: (names: string[]) => boolean): Columns => ({
    required: [],
    optional: [],
    // A row that starts with a number is data, and is rejected before the slower tests.
    recognizes: (cells) =>
      cells.length > 1 &&
      !/^[-+]?\d[\d.,:]*$/.test(cells[0]!) &&
      test(cells.map((cell) => splitHeading(cell.trim().slice(0, 200)).name)),
  });
  const hasTime = (names: string[]) => names.some((name) => isTime(name, options));
  return [
    sign((names) => hasTime(names) && names.some(options.isKnown)),
    sign((names) => hasTime(names) && !names.some((name) => /^\d/.test(name))),
  ];
}

/** In a row of units, no cell starts like a number or a time, except for a unit such as `1/s`. */
function isUnitsRow({ cells }: Row): boolean {
  return cells.every((cell) => !/^(?:T ?)?[-+]?[.,]?\d/i.test(cell) || /^[01]\/(?:[01]$|\D)/.test(cell));
}

export function readRecording(source: Source, options: RecordingOptions, problems: Problems): Recording | undefined {
  const { file } = source;
  for (const sign of headerSigns(options)) {
    const found = new Problems();
    const { header, rows: all, delimiter } = readTable(source, sign, found);
    if (!header) continue;
    for (const diagnostic of found.list) problems.add(diagnostic);

    const units = all[0] && isUnitsRow(all[0]) ? all[0] : undefined;
    const rows = units ? all.slice(1) : all;
    const headings = header.cells
      .map((cell, index): Heading => {
        const { name, unit } = splitHeading(cell);
        const below = units?.cells[index]?.replace(/^[([]\s*(.*?)\s*[)\]]$/, '$1').replace(/^-+$/, '');
        const at = locateCell(file, header, index);
        return { name: name || `column ${index + 1}`, unit: unit ?? (below || undefined), index, at };
      })
      .filter(({ index }) => header.cells[index] || rows.some(({ cells }) => cells[index]));
    const time = headings.find(({ name }) => isTime(name, options))!;
    const date = headings.find(
      (other) => other !== time && /^(?:date|datum)$/i.test(other.name) && !options.isKnown(other.name),
    );
    if (rows.length === 0 && found.list.length === 0)
      problems.add(
        badRecording(time.at, 'The recording has no rows under its header.', 'Export it again, with its data.'),
      );
    const unitInName = UNIT_IN_TIME_HEADING.exec(time.name)?.[2] ?? (/^milli/i.test(time.name) ? 'ms' : undefined);
    return {
      time: { ...time, unit: time.unit ?? unitInName },
      date,
      others: headings.filter((other) => other !== time && other !== date),
      rows,
      readNumber: numberReader(
        new Set(rows.flatMap(({ cells }) => cells.filter((cell) => /[.,]/.test(cell)))),
        delimiter,
      ),
      locate: (row, { index }) => locateCell(file, row, index),
    };
  }
  problems.add(
    badRecording(
      { file, line: 1, column: 1 },
      `None of the first ${LAST_HEADER_LINE} rows has the heading \`${options.time ?? 'time'}\` beside another.`,
      'Head each column with the name of its variable. If the time column has another heading, give it with --time.',
    ),
  );
  return undefined;
}
