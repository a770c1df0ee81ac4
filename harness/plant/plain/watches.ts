// Evaluates watches in JavaScript, for a plant that cannot compile them.
import type { Condition } from '../../goal/check/condition.ts';
import type { Extreme, Readings, Watches, WatchId, WatchState } from '../watches.ts';
import { holds, RuleBroken, type Locals } from '../conditions/evaluate.ts';
import { marginOf } from '../conditions/margin.ts';

export interface PlainWatch {
  readonly condition: Condition;
  readonly locals: readonly number[];
  readonly track: 'least' | 'greatest' | undefined;
  readonly extreme: Extreme | undefined;
}

/** Each watch is evaluated whenever its state is asked for. Compiled watches must give the same results. */
export class PlainWatches implements Watches {
  readonly #readings: Readings;
  #open = new Map<WatchId, PlainWatch>();

  constructor(readings: Readings) {
    this.#readings = readings;
  }

  get areOpen(): boolean {
    return this.#open.size > 0;
  }

  save(): ReadonlyMap<WatchId, PlainWatch> {
    return new Map(this.#open);
  }

  restore(saved: ReadonlyMap<WatchId, PlainWatch> | undefined): void {
    this.#open = new Map(saved);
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
      return holds(condition, locals, this.#readings) ? 'true' : 'false';
    } catch (error) {
      if (error instanceof RuleBroken) return 'broken';
      throw error;
    }
  }

  sample(watch: WatchId): void {
    const entry = this.#get(watch);
    const now = entry.track && marginOf(entry.condition, entry.locals, this.#readings);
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
