import type { Diagnostic } from '../../core/diagnostic.ts';
import type { Location } from '../../core/location.ts';
import type { Name } from '../../core/syntax/tree.ts';

/** A databank file. Plain data. */
export interface DatabankFile {
  readonly file: string;
  /** A row keeps the cells that could be read; one with no usable name or type is left out. A name may repeat. */
  readonly rows: readonly DatabankRow[];
  /** There was an error: the plant must not run, and a name that seems to be missing may not be. */
  readonly broken: boolean;
  readonly diagnostics: readonly Diagnostic[];
}

/** An empty cell is an absent field. Each cell suits the row's type, and no low is above its high. */
export interface DatabankRow extends Name {
  readonly type: 'C' | 'D';
  /** In capitals. */
  readonly unit?: string;
  /** In capitals. */
  readonly states?: readonly [on: string, off: string];
  /** For a discrete, 1 or 0, whether the cell said `ON`, `TRUE`, `1` or one of the row's states. */
  readonly initial?: number;
  readonly low?: number;
  readonly high?: number;
  readonly alarmLow?: number;
  readonly alarmHigh?: number;
  readonly role?: 'sensor' | 'command' | 'physical';
  readonly console?: string;
  readonly description?: string;
  readonly hardware?: string;
}

/** `requirements.csv`. Plain data. */
export interface RequirementsFile {
  readonly file: string;
  /** No id repeats. */
  readonly requirements: readonly Requirement[];
  readonly broken: boolean;
  readonly diagnostics: readonly Diagnostic[];
}

export interface Requirement {
  /** In capitals, as tags are. */
  readonly id: string;
  readonly text: string;
  readonly console?: string;
  readonly at: Location;
}
