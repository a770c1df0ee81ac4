// Reads a LabVIEW measurement file (`.lvm`). After the file's header come segments, each with a header of its own that
// has a cell for each channel, then a row of headings, then the samples.
import { badRecording } from '../../core/diagnostics/compare.ts';
import { MAX_RECORDING_CELLS, MAX_STATEMENT_LENGTH } from '../../core/limits.ts';
import type { Source } from '../../core/location.ts';
import { claimMemory } from '../../core/memory.ts';
import { remember } from '../../core/remember.ts';
import type { Problems } from '../../core/syntax/text/problems.ts';
import { excerpt } from '../../core/syntax/text/token.ts';
import { grouped } from '../../core/words.ts';
import { lineReader, locateCell, shiftedRow, type Row } from '../table/table.ts';
import { isLikeData, isTime, MAX_HEADING, splitHeading } from './headings.ts';
import {
  noRows,
  tooManyCells,
  type Channel,
  type Heading,
  type Note,
  type Recording,
  type RecordingOptions,
} from './recording.ts';
import { TextColumn } from './text-column.ts';

const NUMBER = /^[-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:E[-+]?\d+)?$/i;
const TIME = 'X_Value';

/** The latest row of each tag, such as `Delta_X`. A segment's header need not repeat what is unchanged. */
type Tags = Map<string, Row>;

/** The times of some channels. They are those of an `X_Value` column, or else are counted from `X0` by `Delta_X`. */
interface Timer {
  readonly time: Heading;
  readonly xColumn: number | undefined;
  readonly channels: number[];
  /** The count of samples in this segment, and what is added to its times. */
  count: number;
  offset: number;
  last: number;
}

export function isLvm(text: string): boolean {
  return /^\s*"?LabVIEW Measurement/.test(text.slice(0, 100));
}

/** LabVIEW writes the decimal mark of its computer, and never a mark for thousands. */
function numberOf(cell = ''): number {
  return NUMBER.test(cell) ? Number(cell.replace(',', '.')) + 0 : NaN;
}

export function readLvm(source: Source, options: RecordingOptions, problems: Problems): Recording | undefined {
  const reader = new LvmReader(source, options, problems);
  const known = problems.list.length;
  for (const row of reader.rows()) {
    reader.take(row);
    if (problems.list.length > known) return undefined;
  }
  return reader.finish();
}

class LvmReader {
  readonly #source: Source;
  readonly #options: RecordingOptions;
  readonly #problems: Problems;
  readonly #separator: string;
  readonly #tags: Tags = new Map();
  readonly #notes: Note[] = [];
  readonly #lines: number[] = [];
  readonly #timers = new Map<string, Timer>();
  #channels: Channel[] = [];
  #header: Row | undefined;
  #firstStamp = NaN;
  #inHeader = true;

  constructor(source: Source, options: RecordingOptions, problems: Problems) {
    this.#source = source;
    this.#options = options;
    this.#problems = problems;
    this.#separator = /^(?:Separator|Writer_Version)([\t,;])/m.exec(source.text.slice(0, 2 ** 16))?.[1] ?? '\t';
  }

  /** Gives the rows that are not empty. A special block holds what a program added for itself, and is passed over. */
  *rows(): Generator<Row> {
    const { text } = this.#source;
    let isSpecial = false;
    for (let [line, start] = [1, 0]; start < text.length; line++) {
      const end = text.indexOf('\n', start) + 1 || text.length + 1;
      const row = this.#split(text.slice(start, end - 1), line);
      start = end;
      if (row.cells[0] === '***Start_Special***') isSpecial = true;
      if (!isSpecial && row.cells.some(Boolean)) yield row;
      if (row.cells[0] === '***End_Special***') isSpecial = false;
    }
  }

  take(row: Row): void {
    const [tag = ''] = row.cells;
    if (row.text.length > MAX_STATEMENT_LENGTH)
      return this.#refuse(row, 0, `This row is longer than the limit of ${grouped(MAX_STATEMENT_LENGTH)} characters.`);
    if (tag === TIME) return this.#startSegment(row);
    if (this.#header && !this.#inHeader && (tag === '' || isLikeData(tag) || /^NaN$/i.test(tag)))
      return this.#sample(row);
    if (tag === '' || isLikeData(tag)) {
      const above = [...this.#tags.values()].reduce((one, other) => (one.line > other.line ? one : other));
      return this.#refuse(
        above,
        0,
        `${excerpt(above.cells[0]!)} stands above samples, where the headings and their ${TIME} should.`,
      );
    }
    this.#inHeader = !this.#header || tag !== '***End_of_Header***';
    this.#tags.set(tag, row);
    if (/^(?:Notes|Description|Title)$/.test(tag)) this.#notes.push(row);
    if (!this.#inHeader) this.#startSegment(this.#header!);
  }

  finish(): Recording | undefined {
    const { file, text } = this.#source;
    const at = { file, line: this.#header?.line ?? 1, column: 1 };
    if (this.#lines.length === 0) return void this.#problems.add(noRows(at));
    // A program that logs its own time as a channel leaves the sample period at 1.
    const time = this.#channels.find((channel) => isTime(channel, this.#options));
    if (
      this.#options.period !== undefined ||
      (!time && this.#options.time !== undefined && this.#options.time !== TIME)
    )
      return void this.#problems.add(
        badRecording(
          at,
          'This file gives its own times.',
          'Leave out --period, and use --time only for one of its channels.',
        ),
      );
    const clock = time && { time };
    return {
      at,
      channels: this.#channels.flatMap((channel) =>
        channel === time ? [] : { ...channel, clock: clock ?? channel.clock },
      ),
      notes: this.#notes,
      lines: this.#lines,
      readNumber: (cell) => (Number.isFinite(numberOf(cell)) ? { value: numberOf(cell) } : undefined),
      locate: (row, { index }) =>
        locateCell(file, this.#split(lineReader(text)(this.#lines[row]!), this.#lines[row]!), index),
    };
  }

  #startSegment(header: Row): void {
    const { file } = this.#source;
    const { cells } = header;
    const comment = cells.findLastIndex(Boolean);
    const indices = [...cells.keys()].filter(
      (index) => cells[index] && cells[index] !== TIME && !(index === comment && cells[index] === 'Comment'),
    );
    const channels = indices.map((index) => {
      const own = splitHeading(cells[index]!);
      const label = this.#tag('Y_Unit_Label', index);
      return {
        ...own,
        units: label ? [...own.units, label.slice(0, MAX_HEADING)] : own.units,
        index,
        at: locateCell(file, header, index),
      };
    });
    const other = indices.find((index) => !/^(?:Time)?$/i.test(this.#tag('X_Dimension', index)));
    if (other !== undefined)
      return this.#refuse(
        this.#tags.get('X_Dimension')!,
        other,
        `This channel is recorded against ${excerpt(this.#tag('X_Dimension', other))}, and not against time.`,
      );

    const describe = (list: readonly Pick<Heading, 'text' | 'units'>[]) =>
      JSON.stringify(list.map(({ text, units }) => [text, units]));
    if (this.#header && describe(channels) !== describe(this.#channels))
      return this.#refuse(
        header,
        0,
        'This segment has other channels or units than the first.',
        'Give each run a file of its own.',
      );
    if (!this.#header) {
      this.#channels = channels.map((channel) => ({
        ...channel,
        column: new TextColumn(),
        clock: this.#timerOf(header, channel.index),
      }));
      this.#firstStamp = this.#stamp();
    }
    for (const timer of this.#timers.values()) timer.count = 0;
    [this.#header, this.#inHeader] = [header, false];
  }

  /** One `X_Value` column is right only for the channels that have the sample period of the first. */
  #timerOf(header: Row, index: number): Timer {
    const x = header.cells.lastIndexOf(TIME, index);
    const period = this.#tag('Delta_X', index);
    const hasColumn = this.#tag('X_Columns', 1) !== 'No' && period === this.#tag('Delta_X', x + 1);
    const timer = remember(this.#timers, hasColumn ? String(x) : `${this.#tag('X0', index)} ${period}`, (): Timer => {
      const at = locateCell(this.#source.file, header, x);
      const time = {
        text: TIME,
        name: TIME,
        units: [this.#tag('X_Unit_Label', index) || 's'],
        index: x,
        at,
        column: new TextColumn(),
      };
      return { time, xColumn: hasColumn ? x : undefined, channels: [], count: 0, offset: 0, last: -Infinity };
    });
    timer.channels.push(index);
    return timer;
  }

  #sample(row: Row): void {
    const { file } = this.#source;
    const { cells, line } = row;
    const width = this.#header!.cells.length;
    claimMemory({ file, line, column: 1 }, cells.length);
    if (!this.#channels.some(({ index }) => cells[index])) return;
    if (cells.slice(width).some(Boolean)) return this.#problems.add(shiftedRow(file, row, width, this.#separator));
    if (this.#lines.push(line) * width > MAX_RECORDING_CELLS)
      return this.#problems.add(tooManyCells({ file, line, column: 1 }));
    for (const { column, index } of this.#channels) column.push(cells[index] ?? '');
    for (const timer of this.#timers.values())
      timer.time.column.push(timer.channels.some((index) => cells[index]) ? this.#timeOf(timer, row) : '');
  }

  #timeOf(timer: Timer, row: Row): string {
    const index = timer.channels[0]!;
    const written = timer.xColumn === undefined ? undefined : (row.cells[timer.xColumn] ?? '');
    const period = written === undefined ? numberOf(this.#tag('Delta_X', index)) : NaN;
    if (written === undefined && !(period > 0))
      this.#refuse(row, index, 'This channel has neither times nor a sample period, `Delta_X`.');
    const x =
      written === undefined ? numberOf(this.#tag('X0', index) || '0') + timer.count * period : numberOf(written);
    if (Number.isNaN(x)) return written ?? '';
    // A segment that counts from 0 again is placed by the date and time in its header.
    if (timer.count++ === 0)
      timer.offset = x > timer.last && timer.offset === 0 ? 0 : this.#stamp() - this.#firstStamp || 0;
    if (timer.count === 1 && x + timer.offset <= timer.last)
      this.#refuse(
        row,
        0,
        'This segment starts before the one above it has ended.',
        'Give each run a file of its own.',
      );
    return String((timer.last = x + timer.offset));
  }

  /** The start of the latest segment, in seconds. */
  #stamp(): number {
    const [hours = NaN, minutes = NaN, seconds = NaN] = this.#tag('Time', 1).split(':').map(numberOf);
    const [year = NaN, month = NaN, day] = this.#tag('Date', 1).split('/').map(Number);
    return Date.UTC(year, month - 1, day, hours, minutes) / 1000 + seconds;
  }

  #tag(name: string, index: number): string {
    return this.#tags.get(name)?.cells[index] ?? '';
  }

  /** A separator or a line break in a text is written as `\` and two hexadecimal digits. */
  #split(text: string, line: number): Row {
    const cells = text.slice(0, MAX_STATEMENT_LENGTH).split(this.#separator);
    return {
      cells: cells.map((cell) =>
        (cell.includes('\\') ? cell.replaceAll('\\2C', ',').replace(/\\0[9AD]/g, ' ') : cell).trim(),
      ),
      line,
      text,
    };
  }

  #refuse(
    row: Row,
    index: number,
    message: string,
    hint = 'Write the file again from LabVIEW, with time as its X.',
  ): void {
    this.#problems.add(badRecording(locateCell(this.#source.file, row, index), message, hint));
  }
}
