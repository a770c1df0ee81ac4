// Reads a recording that is a table: CSV, a workbook's sheet, or columns with blanks between them.
import { badRecording } from '../../core/diagnostics/compare.ts';
import { MAX_RECORDING_CELLS } from '../../core/limits.ts';
import type { Location, Source } from '../../core/location.ts';
import { inPieces } from '../../core/pieces.ts';
import type { Problems } from '../../core/syntax/text/problems.ts';
import { firstRecord, LAST_HEADER_LINE } from '../table/header.ts';
import { numberReader } from '../table/numbers.ts';
import { hasShifted, isNote, lineReader, locateCell, scanRows, shiftedRow, type Row } from '../table/table.ts';
import { channelsOf } from './channels.ts';
import { isLikeData, isTime, splitHeading } from './headings.ts';
import { findLayout, type Layout } from './layout.ts';
import {
  noRows,
  tooManyCells,
  type Clock,
  type Heading,
  type Note,
  type Recording,
  type RecordingOptions,
} from './recording.ts';
import { TextColumn } from './text-column.ts';

export function readDelimited(source: Source, options: RecordingOptions, problems: Problems): Recording | undefined {
  const { file } = source;
  const { text, layout } = layOut(source.text, options);
  const top = layout?.header ?? layout?.first;
  if (!layout || !top) return void problems.add(noTime({ file, line: 1, column: 1 }, options, true));
  const { header, delimiter, units, notes } = layout;
  const at = locateCell(file, top, 0);
  const all = top.cells.map((cell, index): Heading => {
    const own = splitHeading(header && cell ? cell : `column ${index + 1}`);
    const stated = [...own.units, ...units.flatMap((row) => row[index] || [])];
    return { ...own, units: stated, index, at: locateCell(file, top, index), column: new TextColumn() };
  });
  const time = all.find((heading) => isTime(heading, options));
  if (!time && options.period === undefined) return void problems.add(noTime(at, options, Boolean(header)));

  const known = problems.list.length;
  const comments: Note[] = [];
  const lines = readData({ file, text }, layout, all, comments, problems);
  if (lines.length === 0) return void (problems.list.length === known && problems.add(noRows(at)));
  const headings = all.filter((heading) => heading === time || header?.cells[heading.index] || heading.column.isFilled);
  const clock = time ? { time } : periodicClock(lines, comments, options.period!, at, problems);
  const channels = channelsOf(headings, clock, options);
  if (!channels) return void problems.add(tooManyCells(at));
  return {
    at: time?.at ?? at,
    channels,
    notes,
    comments,
    lines,
    readNumber: numberReader(cellsOf(headings), delimiter),
    locate(row, { index }) {
      const written = lineReader(text)(lines[row]!);
      const cells = firstRecord(written, delimiter).map((cell) => cell.trim());
      return locateCell(file, { cells, line: lines[row]!, text: written }, index);
    },
  };
}

/** Blanks part the columns only if nothing else does. A unit in brackets then stays with its name. */
function layOut(text: string, options: RecordingOptions): { text: string; layout: Layout | undefined } {
  const layout = findLayout(text, options);
  if (layout) return { text, layout };
  const withTabs = (lines: string) =>
    lines.replace(/^ +|(?<! ) +$/gm, '').replace(/(?= )(?<!^#|[-/.]\d+(?= +\d+:)| ) +(?![ ([{])/gm, '\t');
  const start = findLayout(withTabs(text.slice(0, 2 ** 16)), options);
  // A name of two words would put each heading after it over the wrong column.
  if (!start?.first || (start.header && start.header.cells.length !== start.first.cells.length))
    return { text, layout };
  return { text: inPieces(text, /(?<=\n)/g, withTabs), layout: start };
}

function noTime(at: Location, { time }: RecordingOptions, hasHeader: boolean) {
  if (!hasHeader && time === undefined)
    return badRecording(
      at,
      'The recording has no header, so nothing says what its columns are.',
      'Say so, as in --time "column 1" --map "column 2=NAME". If no column has the time, give --period.',
    );
  return badRecording(
    at,
    `None of the first ${LAST_HEADER_LINE} rows has the heading \`${time ?? 'time'}\` beside another.`,
    'If the time column has another heading, give it with --time. If there is none, give --period.',
  );
}

/** Fills the columns and `comments`, and gives the line of each row. */
function readData(
  { file, text }: Source,
  { first, head, delimiter }: Layout,
  headings: readonly Heading[],
  comments: Note[],
  problems: Problems,
): number[] {
  const lines: number[] = [];
  if (!first) return lines;
  const width = headings.length;
  const isRepeat = ({ cells }: Row) =>
    head.some((row) => headings.every((_, index) => (row.cells[index] ?? '') === (cells[index] ?? '')));
  let suspect: Row | undefined;
  let allAlike = true;
  // A quote in a comment opens no cell, which would swallow the rows after it.
  const unquoted = text.replace(/^(?:# |\/\/|% ).*".*/gm, (comment) => comment.replaceAll('"', "'"));
  const isWhole = scanRows(file, unquoted, { ...first, delimiter }, problems, (row) => {
    const { cells, line } = row;
    if (isRepeat(row)) return true;
    if (isComment(row)) {
      comments.push({ text: cells.join(' '), line });
      return true;
    }
    allAlike &&= cells.length === first.cells.length;
    if (hasShifted(row, width, false)) {
      problems.addOnce('shifted', shiftedRow(file, row, width, delimiter));
      return true;
    }
    if (!suspect && hasShifted(row, width, delimiter === ',')) suspect = row;
    for (const { column, index } of headings) column.push(cells[index] ?? '');
    if (lines.push(line) * width <= MAX_RECORDING_CELLS) return true;
    problems.add(tooManyCells({ file, line, column: 1 }));
    return false;
  });
  if (suspect && !allAlike) problems.addOnce('shifted', shiftedRow(file, suspect, width, delimiter));
  return isWhole ? lines : [];
}

/** Numbers that stand alone in one cell are a sample that has lost its delimiters, and must not pass for a caption. */
function isComment(row: Row): boolean {
  // A sample's row may start with the unit `%`, or with a path.
  if (/^(?:\/\/|%)/.test(row.cells[0]!)) return row.cells.filter(isLikeData).length < 2;
  if (!isNote(row)) return false;
  const text = row.cells.find(Boolean)!;
  return !isLikeData(text) || /\p{L}{4}/u.test(text.replace(/true|false/gi, ''));
}

/** A line that is skipped and is no comment may be a lost sample, and would then move all the later ones. */
function periodicClock(
  lines: readonly number[],
  comments: readonly Note[],
  period: number,
  at: Location,
  problems: Problems,
): Clock {
  const column = new TextColumn();
  // Whole microseconds have no decimal mark, which the file's own numbers might contradict.
  lines.forEach((_, row) => column.push(String(Math.round(row * period * 1e6))));
  const all = [...lines, ...comments.map(({ line }) => line)].sort((a, b) => a - b);
  const skipped = all.find((line, index) => line < lines.at(-1)! && all[index + 1] !== line + 1);
  if (skipped !== undefined)
    problems.add(
      badRecording(
        { ...at, line: skipped + 1, column: 1 },
        'This line holds no sample, so it is not clear whether a period passes here.',
        'Delete it, or write NaN for each value that was lost.',
      ),
    );
  return { time: { text: 'time', name: 'time', units: ['us'], index: 0, at, column } };
}

function* cellsOf(headings: readonly Heading[]): Generator<string> {
  for (const { column } of headings) yield* column.cells();
}
