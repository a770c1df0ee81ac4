import type { Trial, TrialResult } from '../trial.ts';

/** Learns what a trial costs, and cuts batches into shares that are worth sending yet keep every worker busy. */
export class Shares {
  readonly #worthMilliseconds: number;
  #milliseconds = 0;
  #trials = 0;

  constructor(worthMilliseconds: number) {
    this.#worthMilliseconds = worthMilliseconds;
  }

  /** The recent mean, in milliseconds; 0 before the first trial. */
  get cost(): number {
    return this.#trials && this.#milliseconds / this.#trials;
  }

  /** The first runs are slow, with compiling and warming up, so old ones count for less and less. */
  note(trials: number, milliseconds: number): void {
    this.#trials = this.#trials * 0.8 + trials;
    this.#milliseconds = this.#milliseconds * 0.8 + milliseconds;
  }

  cut(trials: readonly Trial[], workers: number): Trial[][] {
    const worth = this.cost > 0 ? Math.ceil(this.#worthMilliseconds / this.cost) : 1;
    const size = Math.max(1, Math.min(worth, Math.ceil(trials.length / workers)));
    return Array.from({ length: Math.ceil(trials.length / size) }, (_, at) => trials.slice(at * size, (at + 1) * size));
  }
}

/** A share's results, and how long its worker took. */
export interface ShareDone {
  readonly results: TrialResult[];
  readonly milliseconds: number;
}
