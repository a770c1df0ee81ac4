import type { Location } from '../../core/location.ts';
import type { Simulation } from '../../executive/simulation.ts';
import type { Answer } from './protocol.ts';

/** What a controller did to a run. */
export type Deed = Answer | { readonly reason: string; readonly at: Location };

/** In characters, with each setting counted as about what it takes to keep. */
const MAX_SIZE = 2 ** 27;
const SIZE_OF_AN_ITEM = 64;

export function enact(deed: Deed, simulation: Simulation): void {
  if ('reason' in deed) return simulation.abort(deed.reason, deed.at);
  const { controller, sets, notes } = deed;
  for (const note of notes) simulation.note(note);
  if (sets.length > 0 && !simulation.outcome) simulation.command({ kind: 'set', sets, controller });
}

/**
 * All that the controllers did to one run. A rerun for a plot or a cause plays it back, and so shows the run that was
 * judged even if a controller would not answer the same twice.
 */
export class Tape {
  #deeds: Map<number | 'end', Deed[]> | undefined = new Map();
  #size = 0;

  /** False once the run has outgrown it. */
  get isWhole(): boolean {
    return this.#deeds !== undefined;
  }

  record(when: number | 'end', deed: Deed): void {
    if ('notes' in deed) {
      if (deed.notes.length + deed.sets.length === 0) return;
      this.#size += (3 + deed.sets.length) * SIZE_OF_AN_ITEM;
      for (const { length } of deed.notes) this.#size += SIZE_OF_AN_ITEM + length;
    }
    if (this.#size > MAX_SIZE) this.#deeds = undefined;
    this.#deeds?.set(when, [...(this.#deeds.get(when) ?? []), deed]);
  }

  play(when: number | 'end', simulation: Simulation): void {
    for (const deed of this.#deeds?.get(when) ?? []) enact(deed, simulation);
  }
}
