// Implements `Plant`, with every capability, on a compiled model. Its state is in the module's memory, so a snapshot is
// a copy of bytes.
import type { Timebase } from '../../core/time.ts';
import type { PlantNames, VariableId } from '../../model/check/variable.ts';
import type { CompiledPlant } from '../../model/compiled.ts';
import { HEADER } from '../../model/codegen/memory.ts';
import { ADVANCE_RESULT } from '../../model/codegen/runtime/cycles.ts';
import type { Failures, Plant, Snapshot, Snapshots } from '../plant.ts';
import { canonicalState } from './fingerprint.ts';
import { Instance } from './instance.ts';
import { allowSoaLoops, emptySoaLoops, emptySoaLoopsAfterTrap } from './soa-loops.ts';
import { WasmStructure } from './structure.ts';
import { explainTrap } from './traps.ts';
import { type SavedFailures, Values } from './values.ts';
import { CompiledWatches, type SavedWatches } from './watches.ts';

interface WasmSnapshot extends Snapshot {
  readonly compiled: CompiledPlant;
  readonly state: Uint8Array;
  readonly timedChangesDue: boolean;
  readonly failures: SavedFailures;
  readonly watches: SavedWatches;
}

/** A new one is at the start of cycle 0, with every segment queued. */
export class WasmPlant implements Plant {
  readonly timebase: Timebase;
  readonly conditions: CompiledWatches;
  readonly structure: WasmStructure;
  readonly #instance: Instance;
  readonly #values: Values;
  readonly #names: PlantNames;
  /** The present cycle's timed changes are still to be made. */
  #timedChangesDue = true;

  readonly failures: Failures = {
    begin: (variable, kind, amount, since = this.cycle) => {
      this.conditions.stale = true;
      this.#values.fail(variable, kind, amount, since);
    },
    end: (variable) => {
      this.conditions.stale = true;
      this.#values.endFailure(variable);
    },
    readActual: (variable) => this.#values.readActual(variable),
  };

  readonly snapshots: Snapshots = {
    take: () => this.#takeSnapshot(),
    restore: (snapshot) => this.#restore(snapshot as WasmSnapshot),
    fingerprint: (written) => [
      canonicalState(this.#instance, written),
      JSON.stringify([this.cycle, this.#values.saveFailures()]),
    ],
  };

  constructor(instance: Instance, names: PlantNames) {
    this.timebase = instance.compiled.timebase;
    this.#names = names;
    this.#instance = instance;
    this.#values = new Values(instance, names);
    this.conditions = new CompiledWatches(instance, this.#values);
    this.structure = new WasmStructure(instance);
  }

  get cycle(): number {
    return this.#instance.memory.integer(HEADER.cycle);
  }

  read(variable: VariableId): number {
    return this.#values.read(variable);
  }

  readInto(variables: readonly VariableId[], values: Float64Array): void {
    this.#values.readInto(variables, values);
  }

  write(variable: VariableId, value: number): void {
    this.conditions.stale = true;
    this.#values.command(variable, value, this.cycle + Number(!this.#timedChangesDue));
  }

  seedNoise(seed: number): void {
    this.#instance.memory.setInteger(HEADER.noiseSeed, seed);
  }

  settle(): void {
    const { exports } = this.#instance;
    this.conditions.stale = true;
    try {
      if (this.#timedChangesDue) exports.makeTimedChanges();
      this.#timedChangesDue = false;
      exports.settle();
    } catch (error) {
      throw this.#haltAt(error);
    }
  }

  advance(until: number, eachChange = false): boolean {
    if (until <= this.cycle) throw new RangeError(`Cannot advance from cycle ${this.cycle} to ${until}`);
    if (this.#timedChangesDue) this.settle();
    this.conditions.refresh();
    const { exports } = this.#instance;
    const mayFormLoops = !eachChange && allowSoaLoops(this.#instance, until);
    let result: number = ADVANCE_RESULT.paused;
    try {
      while (result === ADVANCE_RESULT.paused) result = exports.advance(until, Number(eachChange));
    } catch (error) {
      throw this.#haltAt(error);
    }
    if (mayFormLoops) emptySoaLoops(this.#instance);
    this.conditions.stale = this.#timedChangesDue = result === ADVANCE_RESULT.arrived;
    return result === ADVANCE_RESULT.stopped;
  }

  #takeSnapshot(): WasmSnapshot {
    const { memory, compiled } = this.#instance;
    const state = memory.bytes.slice(0, compiled.regions.stateSize);
    const watches = this.conditions.save();
    return {
      compiled,
      state,
      watches,
      failures: this.#values.saveFailures(),
      timedChangesDue: this.#timedChangesDue,
      byteLength: state.length + watches.records.length,
    };
  }

  #restore({ compiled, state, watches, failures, timedChangesDue }: WasmSnapshot): void {
    if (compiled !== this.#instance.compiled) throw new Error('The snapshot is of another plant');
    this.#instance.memory.bytes.set(state);
    this.#values.restoreFailures(failures);
    this.conditions.restore(watches);
    this.#timedChangesDue = timedChangesDue;
  }

  /** Leaves the plant's values where they can be read, and gives the error to throw. */
  #haltAt(error: unknown): unknown {
    emptySoaLoopsAfterTrap(this.#instance);
    this.conditions.stale = true;
    return explainTrap(this.#instance, this.#values, this.#names) ?? error;
  }
}

/** Makes a plant with a memory of its own. */
export function createWasmPlant(compiled: CompiledPlant, names: PlantNames): WasmPlant {
  return new WasmPlant(new Instance(compiled), names);
}
