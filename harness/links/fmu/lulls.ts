// Remembers when an FMU's outputs stood still under each history of its inputs. Many runs of a campaign give it the same
// inputs, and only the first of them need step it through the day that follows.
import { memoize, remember } from '../../core/remember.ts';
import type { Stepping } from './fmu.ts';

const MAX_HISTORIES = 20_000;

/** The latest cycles in which the outputs are known to be all alike. */
export class Lull {
  #from = 0;
  #to = 0;

  /** Gives the last cycle that is known to have the outputs of this one. */
  endAfter(cycle: number): number {
    return cycle < this.#from ? cycle : Math.max(cycle, this.#to);
  }

  /** The outputs are alike in all of these cycles. */
  note(from: number, to: number): void {
    if (to <= this.#to) return;
    this.#from = from > this.#to ? from : Math.min(from, this.#from);
    this.#to = to;
  }
}

/** A `Stepping` belongs to one FMU. */
const lullsOf = memoize((_: Stepping) => new Map<string, Lull>());

/** `history` is the digest of all the inputs so far, which must go on holding. */
export function lullOf(stepping: Stepping, history: string): Lull {
  const lulls = lullsOf(stepping);
  if (lulls.size > MAX_HISTORIES) lulls.clear();
  return remember(lulls, history, () => new Lull());
}
