// Declares what the writers of trace files have in common.
import type { Measure } from '../../core/format.ts';
import type { Moment } from '../../core/time.ts';

/** One traced signal. */
export interface Channel extends Measure {
  /** A variable's name: `COPY:NAME` if it belongs to a copy. */
  readonly name: string;
  /** True if the channel holds the actual value of a failed variable, and not the value that its readers see. */
  readonly actual: boolean;
}

/** Writes a trace as it is made, so that its length costs no memory. */
export interface TraceWriter {
  /**
   * Writes the end of a cycle in which something changed, with one value for each channel and the lines that the cycle
   * printed.
   */
  row(moment: Moment, values: ArrayLike<number>, log: readonly string[]): void;
}

export type Write = (text: string) => void;
