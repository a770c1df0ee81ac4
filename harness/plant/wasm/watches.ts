// Keeps the records of a compiled plant's watches in the module's memory, where the module evaluates them as it
// advances.
import type { Condition } from '../../goal/check/condition.ts';
import { type CompiledPlant, WRITER } from '../../model/compiled.ts';
import { COUNTDOWN, HEADER, WATCH } from '../../model/codegen/memory.ts';
import { MARGIN, type Tracking } from './watch/lower.ts';
import { at } from '../../core/at.ts';
import type { Instance } from './instance.ts';
import type { Countdown } from '../countdown.ts';
import type { CompiledConditions } from '../plant.ts';
import type { Extreme, WatchId, WatchState } from '../watches.ts';
import type { Values } from './values.ts';
import { type WatchKernel, WatchKernels } from './watch-kernels.ts';

const STATES: readonly WatchState[] = ['false', 'true', 'broken'];

/** The watches as they were at a snapshot. */
export interface SavedWatches {
  readonly records: Uint8Array;
  readonly free: ReadonlyMap<number, number>;
  readonly stale: boolean;
}

/** Instances of one compiled plant share their numbered watch kernels, so that a snapshot fits any of them. */
const kernelsOfPlants = new WeakMap<CompiledPlant, WatchKernels>();

/** A watch's id is the address of its record. The open ones are in two linked lists, which the module walks. */
export class CompiledWatches implements CompiledConditions {
  /** Whether a value or a clock has changed since the watches were last evaluated. */
  stale = false;
  readonly #instance: Instance;
  readonly #values: Values;
  readonly #kernels: WatchKernels;
  readonly #evaluators: ((watch: WatchId) => number)[] = [];
  /** For each size of record, the head of a list of closed ones. */
  #free = new Map<number, number>();
  #end: number;

  constructor(instance: Instance, values: Values) {
    const { compiled } = instance;
    this.#instance = instance;
    this.#values = values;
    this.#end = compiled.regions.watches;
    this.#kernels = kernelsOfPlants.get(compiled) ?? new WatchKernels(compiled);
    kernelsOfPlants.set(compiled, this.#kernels);
  }

  open(condition: Condition, locals: ArrayLike<number>, track?: Tracking): WatchId {
    const { memory, compiled } = this.#instance;
    const { kernel, numbers, variables } = this.#kernels.prepare(condition, track, this.#values);
    const { ir } = kernel;
    this.#linkKernels();
    const watch = this.#allocate(ir.size);
    memory.setInteger(watch + WATCH.code, compiled.tableLength + kernel.index);
    for (const [place, value] of numbers) memory.setDouble(watch + place, value);
    for (const [place, variable] of variables) memory.setInteger(watch + place, this.#values.addressOf(variable));
    for (const [, variable] of variables)
      for (const writer of this.#values.writersOf(variable))
        memory.bytes[compiled.regions.watchedNodes + writer(WRITER.node)] = 1;
    if (track) for (const place of [ir.latest, ir.extreme]) memory.setDouble(watch + place + MARGIN.margin, NaN);

    const head = ir.readsClock ? HEADER.clockWatches : HEADER.plainWatches;
    this.#join(watch + WATCH.next, memory.integer(head));
    this.#join(head, watch);
    this.rebind(watch, locals);
    return watch;
  }

  rebind(watch: WatchId, locals: ArrayLike<number>): void {
    const { ir, index } = this.#kernelOf(watch);
    for (const { local, place } of ir.locals) this.#instance.memory.setDouble(watch + place, at(locals, local));
    at(this.#evaluators, index)(watch);
  }

  close(watch: WatchId): void {
    const { memory } = this.#instance;
    const { size } = this.#kernelOf(watch).ir;
    this.#join(memory.integer(watch + WATCH.previous), memory.integer(watch + WATCH.next));
    memory.setInteger(watch + WATCH.next, this.#free.get(size) ?? 0);
    this.#free.set(size, watch);
  }

  state(watch: WatchId): WatchState {
    this.refresh();
    return at(STATES, this.#instance.memory.integer(watch + WATCH.state));
  }

  sample(watch: WatchId): void {
    this.refresh();
    this.#keepLatest(watch);
  }

  extreme(watch: WatchId): Extreme | undefined {
    const { memory } = this.#instance;
    const { ir } = this.#kernelOf(watch);
    if (!ir.track) return undefined;
    if (memory.integer(watch + ir.latest + MARGIN.cycle) < memory.integer(HEADER.cycle)) this.#keepLatest(watch);
    const record = watch + ir.extreme;
    const margin = memory.double(record + MARGIN.margin);
    if (Number.isNaN(margin)) return undefined;
    // Adding 0 turns -0 into 0.
    return {
      margin: margin + 0,
      cycle: memory.integer(record + MARGIN.cycle),
      test: memory.integer(record + MARGIN.test),
      value: memory.double(record + MARGIN.value) + 0,
    };
  }

  setCountdown({ state, microseconds, since }: Countdown): void {
    const { memory } = this.#instance;
    memory.setDouble(HEADER.countdownBase, microseconds);
    memory.setInteger(HEADER.countdownSince, since);
    memory.setInteger(HEADER.countdownState, COUNTDOWN[state]);
    this.stale = true;
  }

  refresh(): void {
    if (!this.stale) return;
    this.stale = false;
    this.#instance.exports.reviewWatches(1);
  }

  save(): SavedWatches {
    const { memory, compiled } = this.#instance;
    return {
      records: memory.bytes.slice(compiled.regions.watches, this.#end),
      free: new Map(this.#free),
      stale: this.stale,
    };
  }

  restore({ records, free, stale }: SavedWatches): void {
    const { memory, compiled } = this.#instance;
    this.#end = compiled.regions.watches + records.length;
    memory.growTo(this.#end);
    memory.bytes.set(records, compiled.regions.watches);
    this.#free = new Map(free);
    this.stale = stale;
    this.#linkKernels();
  }

  #keepLatest(watch: WatchId): void {
    const { memory } = this.#instance;
    const { track, latest, extreme } = this.#kernelOf(watch).ir;
    if (!track) return;
    const [candidate, best] = [
      memory.double(watch + latest + MARGIN.margin),
      memory.double(watch + extreme + MARGIN.margin),
    ];
    const better = Number.isNaN(best) || (track === 'least' ? candidate < best : candidate > best);
    if (better) memory.bytes.copyWithin(watch + extreme, watch + latest, watch + latest + MARGIN.size);
  }

  /** Makes the pointer at `link`, which is a list's head or a record's `next`, lead to the watch. */
  #join(link: number, watch: WatchId): void {
    const { memory } = this.#instance;
    memory.setInteger(link, watch);
    if (watch !== 0) memory.setInteger(watch + WATCH.previous, link);
  }

  #allocate(size: number): WatchId {
    const { memory } = this.#instance;
    const closed = this.#free.get(size) ?? 0;
    if (closed !== 0) {
      this.#free.set(size, memory.integer(closed + WATCH.next));
      return closed;
    }
    memory.growTo((this.#end += size));
    return this.#end - size;
  }

  #kernelOf(watch: WatchId): WatchKernel {
    return at(
      this.#kernels.all,
      this.#instance.memory.integer(watch + WATCH.code) - this.#instance.compiled.tableLength,
    );
  }

  #linkKernels(): void {
    while (this.#evaluators.length < this.#kernels.all.length) {
      const evaluate = this.#instance.link(at(this.#kernels.all, this.#evaluators.length).module).evaluate as (
        watch: WatchId,
      ) => number;
      this.#instance.table.grow(1, evaluate);
      this.#evaluators.push(evaluate);
    }
  }
}
