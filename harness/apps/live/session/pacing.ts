// Works out when each cycle of a paced simulation is due by the wall clock.

/** A timer cannot keep a finer schedule, so at a high rate cycles run in small batches and this much delay is not late. */
const MIN_TOLERANCE_MILLISECONDS = 5;

/** Every due time is computed from one anchor, so no error adds up. Wall times are in milliseconds. */
export class Schedule {
  readonly #wall: number;
  readonly #cycle: number;
  readonly #period: number;

  constructor(wall: number, cycle: number, cycleMicroseconds: number, rate: number) {
    this.#wall = wall;
    this.#cycle = cycle;
    this.#period = cycleMicroseconds / 1000 / rate;
  }

  dueAt(cycle: number): number {
    return this.#wall + (cycle - this.#cycle) * this.#period;
  }

  /** Gives the last cycle that is due by a wall time. */
  dueBy(wall: number): number {
    return this.#cycle + Math.floor((wall - this.#wall) / this.#period);
  }

  /**
   * Counts the cycles after `from`, up to `to`, that were late if they ended at `wall`. A cycle is late if it ends
   * after the next is due.
   */
  countLate(from: number, to: number, wall: number): number {
    const lastLate = this.dueBy(wall - Math.max(this.#period, MIN_TOLERANCE_MILLISECONDS));
    return Math.max(0, Math.min(to, lastLate) - from);
  }
}
