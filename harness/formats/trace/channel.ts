import type { Measure } from '../../core/format.ts';
import type { Moment } from '../../core/time.ts';

/** One traced signal. */
export interface Channel extends Measure {
  /** A variable's name: `COPY:NAME` if it belongs to a copy. */
  readonly name: string;
  /** It is the true value under a failure, not what readers see. */
  readonly actual: boolean;
}

/** Writes a trace as it is made, so that its length costs no memory. */
export interface TraceWriter {
  /** The end of a cycle in which something changed: one value for each channel, and what the cycle printed. */
  row(moment: Moment, values: ArrayLike<number>, log: readonly string[]): void;
}

export type Write = (text: string) => void;
