// Keeps what a run on a real stand saw. That run cannot be made again, so traces and plots play this back in its place.
import type { RunEvent } from '../executive/record.ts';
import type { VariableId } from '../model/check/variable.ts';
import type { Prepared } from '../project/prepared.ts';
import type { PlantView, Replay, ReplayObserver } from './replay-types.ts';

interface Sample extends Pick<PlantView, 'cycle' | 'time' | 'countdown' | 'holding'> {
  readonly values: readonly number[];
  /** With no event, it is the end of a cycle. */
  readonly event: RunEvent | undefined;
}

export class History implements Replay {
  readonly names: Replay['names'];
  readonly timebase: Replay['timebase'];
  readonly plant: Replay['plant'];
  readonly #variables: readonly VariableId[];
  readonly #samples: Sample[] = [];

  constructor(prepared: Prepared, variables: readonly VariableId[]) {
    this.names = prepared.names;
    this.timebase = prepared.timebase;
    this.plant = () => prepared.plant.checked()!;
    this.#variables = variables;
  }

  take(view: PlantView, event?: RunEvent): void {
    if (this.#variables.length === 0) return;
    const { cycle, time, countdown, holding } = view;
    const [last, now] = [this.#samples.at(-1)?.values, this.#variables.map((id) => view.read(id))];
    const values = last?.every((value, index) => value === now[index]) ? last : now;
    this.#samples.push({ cycle, time, countdown, holding, values, event });
  }

  play({ onEvent, onCycle, toCycle = Infinity }: ReplayObserver): Promise<void> {
    const places = new Map(this.#variables.map((id, place) => [id, place]));
    for (const { values, event, ...moment } of this.#samples) {
      if (moment.cycle > toCycle) break;
      const read = (id: VariableId) => values[places.get(id) ?? -1] ?? this.names.variables[id]!.initial;
      const view = { ...moment, read, readActual: read };
      if (event) onEvent?.(event, view);
      else onCycle?.(view);
    }
    return Promise.resolve();
  }
}
