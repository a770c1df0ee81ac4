// Declares a recording from a test stand as it is read from its file, whatever the format. Its cells are still text.
import { badRecording } from '../../core/diagnostics/compare.ts';
import type { Diagnostic } from '../../core/diagnostic.ts';
import { MAX_RECORDING_CELLS } from '../../core/limits.ts';
import type { Location } from '../../core/location.ts';
import { grouped } from '../../core/words.ts';
import type { Reading } from '../table/numbers.ts';
import type { TextColumn } from './text-column.ts';

export interface Heading {
  /** The heading as it is written, or `column 3` if there is none. */
  readonly text: string;
  /** The same without the unit in its brackets. */
  readonly name: string;
  /** What stands where a unit does: in the heading's brackets, or in a row of units. It may be a mere remark. */
  readonly units: readonly string[];
  readonly index: number;
  readonly at: Location;
  readonly column: TextColumn;
}

/** Says when some of the columns were sampled. */
export interface Clock {
  readonly time: Heading;
  /** The column of dates, if the date is not part of the time. */
  readonly date?: Heading | undefined;
  /** The column that counts parts of a second, if the time has only whole ones. */
  readonly fraction?: { readonly heading: Heading; readonly perSecond: number } | undefined;
  /** Tells whether a row is this clock's, if not all are. */
  readonly hasRow?: (row: number) => boolean;
}

export interface Channel extends Heading {
  readonly clock: Clock;
}

/** A line above the data that is no part of the table. It may still say what unit a column has. */
export interface Note {
  readonly text: string;
  readonly line: number;
}

export interface Recording {
  /** The place of the header. */
  readonly at: Location;
  readonly channels: readonly Channel[];
  readonly notes: readonly Note[];
  /** The comments among the rows of data. */
  readonly comments?: readonly Note[];
  /** Each row's line in the file. */
  readonly lines: readonly number[];
  readonly readNumber: (cell: string) => Reading | undefined;
  readonly locate: (row: number, column: Heading) => Location;
}

export interface RecordingOptions {
  /** Tells whether a heading names a variable of the plant. */
  readonly isKnown: (name: string) => boolean;
  /** The heading of the time column, if it is none of the usual ones. */
  readonly time?: string | undefined;
  /** The seconds from one row to the next, if no column has the time. */
  readonly period?: number | undefined;
}

export function noRows(at: Location): Diagnostic {
  return badRecording(at, 'The recording has no rows under its header.', 'Export it again, with its data.');
}

export function tooManyCells(at: Location): Diagnostic {
  const message = `The recording has more than the limit of ${grouped(MAX_RECORDING_CELLS)} cells.`;
  return badRecording(at, message, 'Export fewer channels, or a shorter stretch.');
}
