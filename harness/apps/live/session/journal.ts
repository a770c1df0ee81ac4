// Records a session's commands in the order in which they took effect, so that they can be written as a test.
import { LIMITS } from '../limits.ts';

/**
 * A command takes effect `at` step 1 of its cycle, `after` the cycle has ended, or `within` it, between two statements.
 */
export type Timing = 'at' | 'after' | 'within';

export interface JournalEntry {
  readonly cycle: number;
  readonly timing: Timing;
  /** One command with constant values, or any GOAL text that ran as a task. */
  readonly text: string;
  readonly isTask: boolean;
}

/** Past its limit, the journal only counts the commands. */
export class Journal {
  readonly #entries: JournalEntry[] = [];
  #length = 0;

  get length(): number {
    return this.#length;
  }

  /** This is undefined if some commands were not kept. */
  get entries(): readonly JournalEntry[] | undefined {
    return this.#length === this.#entries.length ? this.#entries : undefined;
  }

  add(entry: JournalEntry): void {
    if (++this.#length <= LIMITS.recordedCommands) this.#entries.push(entry);
  }

  truncate(length: number): void {
    this.#length = length;
    this.#entries.splice(length);
  }
}
