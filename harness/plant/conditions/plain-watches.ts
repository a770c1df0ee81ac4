import type { Condition } from '../../goal/check/condition.ts';
import type { Extreme, Machine, Watches, WatchId, WatchState } from '../plant.ts';
import { holds, RuleBroken, type Locals } from './evaluate.ts';
import { marginOf } from './margin.ts';

export interface PlainWatch {
  readonly condition: Condition;
  readonly locals: readonly number[];
  readonly track: 'least' | 'greatest' | undefined;
  readonly extreme: Extreme | undefined;
}

/** Watches that are evaluated in JavaScript each time they are asked: the plain meaning, to hold the machine's against. */
export class PlainWatches implements Watches {
  readonly #machine: Machine;
  readonly #open: Map<WatchId, PlainWatch>;

  /** `open` is part of the run's state, so that a checkpoint holds it. */
  constructor(machine: Machine, open: Map<WatchId, PlainWatch>) {
    this.#machine = machine;
    this.#open = open;
  }

  open(condition: Condition, locals: Locals, track?: 'least' | 'greatest'): WatchId {
    let watch = 0;
    while (this.#open.has(watch)) watch++;
    this.#open.set(watch, { condition, locals: Array.from(locals), track, extreme: undefined });
    return watch;
  }

  rebind(watch: WatchId, locals: Locals): void {
    this.#open.set(watch, { ...this.#get(watch), locals: Array.from(locals) });
  }

  close(watch: WatchId): void {
    this.#open.delete(watch);
  }

  state(watch: WatchId): WatchState {
    const { condition, locals } = this.#get(watch);
    try {
      return holds(condition, locals, this.#machine) ? 'true' : 'false';
    } catch (error) {
      if (error instanceof RuleBroken) return 'broken';
      throw error;
    }
  }

  sample(watch: WatchId): void {
    const entry = this.#get(watch);
    const now = entry.track && marginOf(entry.condition, entry.locals, this.#machine);
    if (!now) return;
    const best = entry.extreme?.margin;
    if (best === undefined || (entry.track === 'least' ? now.margin < best : now.margin > best))
      this.#open.set(watch, { ...entry, extreme: now });
  }

  sampleAll(): void {
    for (const watch of this.#open.keys()) this.sample(watch);
  }

  extreme(watch: WatchId): Extreme | undefined {
    return this.#get(watch).extreme;
  }

  #get(watch: WatchId): PlainWatch {
    const entry = this.#open.get(watch);
    if (!entry) throw new Error(`Watch ${watch} is not open`);
    return entry;
  }
}
