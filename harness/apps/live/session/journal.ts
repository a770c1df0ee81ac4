import { LIMITS } from '../limits.ts';

/** In step 1 of its cycle, once the cycle had ended, or between two of its statements. */
export type Timing = 'at' | 'after' | 'within';

export interface JournalEntry {
  readonly cycle: number;
  readonly timing: Timing;
  /** One command with constant values, or any GOAL text that ran as a task. */
  readonly text: string;
  readonly isTask: boolean;
}

/** The commands so far, in the order they took effect. Past its limit it only counts them. */
export class Journal {
  readonly #entries: JournalEntry[] = [];
  #length = 0;

  get length(): number {
    return this.#length;
  }

  /** Undefined if some were not kept. */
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
