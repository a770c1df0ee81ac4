// Cuts a batch of trials into chunks that are large enough to be worth sending, yet keep every worker busy.
import type { Trial, TrialResult } from '../trial.ts';

/** It sizes the chunks by the measured cost of a trial. */
export class Chunker {
  readonly #worthMilliseconds: number;
  #milliseconds = 0;
  #trials = 0;

  constructor(worthMilliseconds: number) {
    this.#worthMilliseconds = worthMilliseconds;
  }

  /** The recent mean cost of a trial, in milliseconds. It is 0 before the first trial. */
  get cost(): number {
    return this.#trials && this.#milliseconds / this.#trials;
  }

  /** The first runs are slow because of compiling and warming up, so older measurements count for less. */
  record(trials: number, milliseconds: number): void {
    this.#trials = this.#trials * 0.8 + trials;
    this.#milliseconds = this.#milliseconds * 0.8 + milliseconds;
  }

  cut(trials: readonly Trial[], workers: number): Trial[][] {
    const worth = this.cost > 0 ? Math.ceil(this.#worthMilliseconds / this.cost) : 1;
    const size = Math.max(1, Math.min(worth, Math.ceil(trials.length / workers)));
    return Array.from({ length: Math.ceil(trials.length / size) }, (_, at) => trials.slice(at * size, (at + 1) * size));
  }
}

/** Holds a chunk's results, and how long its worker took. */
export interface ChunkDone {
  readonly results: TrialResult[];
  readonly milliseconds: number;
}
