// Records what controllers did to a run, so that it can be played back.
import type { Location } from '../../core/location.ts';
import type { Simulation } from '../../executive/simulation.ts';
import type { Answer } from './protocol.ts';

/** A controller's answer, or the fault with which it ended the run. */
export type ControllerResponse = Answer | { readonly reason: string; readonly at: Location };

/** The limit is in characters. A setting counts as about the memory that it takes. */
const MAX_SIZE = 2 ** 27;
const SIZE_OF_AN_ITEM = 64;

export function applyResponse(response: ControllerResponse, simulation: Simulation): void {
  if ('reason' in response) return simulation.abort(response.reason, response.at);
  const { controller, sets, notes } = response;
  for (const note of notes) simulation.note(note);
  if (sets.length > 0 && !simulation.outcome) simulation.command({ kind: 'set', sets, controller });
}

/**
 * All that the controllers did to one run. A rerun for a plot or a cause plays it back, and so shows the run that was
 * judged even if a controller would not answer the same way twice.
 */
export class Tape {
  #responses: Map<number | 'end', ControllerResponse[]> | undefined = new Map();
  #size = 0;

  /** It is false once the recording has passed its size limit and been dropped. */
  get isComplete(): boolean {
    return this.#responses !== undefined;
  }

  record(when: number | 'end', response: ControllerResponse): void {
    if ('notes' in response) {
      if (response.notes.length + response.sets.length === 0) return;
      this.#size += (3 + response.sets.length) * SIZE_OF_AN_ITEM;
      for (const { length } of response.notes) this.#size += SIZE_OF_AN_ITEM + length;
    }
    if (this.#size > MAX_SIZE) this.#responses = undefined;
    this.#responses?.set(when, [...(this.#responses.get(when) ?? []), response]);
  }

  play(when: number | 'end', simulation: Simulation): void {
    for (const response of this.#responses?.get(when) ?? []) applyResponse(response, simulation);
  }
}
