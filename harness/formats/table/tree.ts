// Declares the parsed forms of a databank file and of the requirements. Both are plain data.
import type { Diagnostic } from '../../core/diagnostic.ts';
import type { FailureKind, Range } from '../../core/failures.ts';
import type { Location } from '../../core/location.ts';
import type { Name } from '../../core/syntax/tree.ts';

export interface DatabankFile {
  readonly file: string;
  /** A row keeps the cells that could be read; one with no usable name or type is left out. A name may repeat. */
  readonly rows: readonly DatabankRow[];
  /** The headings of the columns that hold something and are not read. */
  readonly ignoredColumns: readonly string[];
  /**
   * True if there was an error. The plant must not run, and a name that seems to be missing may be in a row that was
   * left out.
   */
  readonly broken: boolean;
  readonly diagnostics: readonly Diagnostic[];
}

/** An empty cell is an absent field. Each cell suits the row's type, and no low is above its high. */
export interface DatabankRow extends Name {
  readonly type: 'C' | 'D';
  /** The unit is in capitals. */
  readonly unit?: string;
  /** The state words are in capitals. */
  readonly states?: readonly [on: string, off: string];
  /** For a discrete this is 1 or 0, whether the cell said `ON`, `TRUE`, `1` or one of the row's states. */
  readonly initial?: number;
  readonly low?: number;
  readonly high?: number;
  readonly alarmLow?: number;
  readonly alarmHigh?: number;
  readonly role?: 'sensor' | 'command' | 'physical';
  readonly console?: string;
  readonly description?: string;
  readonly hardware?: string;
  /** Its place on each wire, as the standard spelling of a cell that `readCell` accepts. */
  readonly modbus?: string;
  readonly pcm?: string;
  readonly bus1553?: string;
  readonly failures?: readonly RowFailure[];
  /** The rate of each failure mode of the variable. In a row that has `failures`, the rate is theirs alone. */
  readonly failuresPerHour?: number;
}

/** One failure mode in the column `may fail`. Whether it suits its variable is not checked. */
export interface RowFailure {
  readonly words: string;
  readonly failure: FailureKind;
  /** A word, in capitals, is `ANY` or should be a state. */
  readonly amount: Range | string | undefined;
  readonly duration: Range | undefined;
  readonly perHour: number | undefined;
  readonly at: Location;
}

/** The parsed form of `requirements.csv`. */
export interface RequirementsFile {
  readonly file: string;
  /** No id repeats. */
  readonly requirements: readonly Requirement[];
  readonly broken: boolean;
  readonly diagnostics: readonly Diagnostic[];
}

export interface Requirement {
  /** The id is in capitals, as tags are. */
  readonly id: string;
  readonly text: string;
  readonly console?: string;
  readonly at: Location;
}
