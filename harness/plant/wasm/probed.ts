// Runs a plant that was compiled for profiling, and reads its counters.
import type { PlantNames, VariableId } from '../../model/check/variable.ts';
import type { CompiledPlant } from '../../model/compiled.ts';
import { ACTIVITY, COUNTS, HEADER, VARIABLE } from '../../model/codegen/memory.ts';
import { Instance } from './instance.ts';
import { WasmPlant } from './wasm-plant.ts';

/** The counts add up over all of the plant's runs. */
export class ProbedPlant extends WasmPlant {
  readonly #instance: Instance;

  constructor(compiled: CompiledPlant, names: PlantNames) {
    const instance = new Instance(compiled);
    super(instance, names);
    this.#instance = instance;
  }

  /** One shared integer that tells a sampling thread what is running. It holds a probe's number or an `ACTIVITY`. */
  get probe(): Int32Array {
    return new Int32Array(this.#instance.memory.wasm.buffer, HEADER.probe, 1);
  }

  mark(activity: number): void {
    this.#instance.memory.setInteger(HEADER.probe, activity);
  }

  override settle(): void {
    this.mark(ACTIVITY.queue);
    super.settle();
    this.mark(ACTIVITY.procedures);
  }

  override advance(until: number, eachChange?: boolean): boolean {
    const stopped = super.advance(until, eachChange);
    this.mark(ACTIVITY.procedures);
    return stopped;
  }

  counts(firstProbe: number): { runs: number; byClock: number; sleeps: number } {
    const { memory, compiled } = this.#instance;
    const read = (field: number) => memory.double(compiled.regions.counts + firstProbe * COUNTS.size + field);
    return { runs: read(COUNTS.runs), byClock: read(COUNTS.byClock), sleeps: read(COUNTS.inactive) };
  }

  /** Counts a variable's changes. The count is exact if some segment reads the variable. */
  changes(variable: VariableId): number {
    const { memory, compiled } = this.#instance;
    const address = memory.integer(compiled.regions.variables + variable * VARIABLE.size + VARIABLE.address);
    return memory.double(compiled.regions.changes + address);
  }
}
