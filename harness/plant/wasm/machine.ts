import type { FailureKind } from '../../core/failures.ts';
import type { PlantNames, VariableId } from '../../model/check/variable.ts';
import type { CompiledPlant } from '../../model/codegen/compiled.ts';
import { COUNTDOWN, HEADER } from '../../model/codegen/memory.ts';
import { ADVANCE_RESULT } from '../../model/codegen/runtime/cycles.ts';
import { at } from '../../core/at.ts';
import { type Timebase, toMicroseconds } from '../../core/time.ts';
import { explainTrap } from './traps.ts';
import { Instance } from './instance.ts';
import { restOf } from './rest.ts';
import { allowSoaLoops, emptySoaLoops, emptySoaLoopsAfterTrap } from './soa-loops.ts';
import type { Machine, MachineCheckpoint } from '../plant.ts';
import { type SavedFailures, Values } from './values.ts';
import { MachineWatches, type SavedWatches } from './watches.ts';

const COUNTDOWN_STATES: readonly Machine['countdownState'][] = ['unstarted', 'running', 'held'];

interface Checkpoint extends MachineCheckpoint {
  readonly compiled: CompiledPlant;
  readonly state: Uint8Array;
  readonly inStepOne: boolean;
  readonly failures: SavedFailures;
  readonly watches: SavedWatches;
}

export class WasmMachine implements Machine {
  readonly timebase: Timebase;
  readonly watches: MachineWatches;
  readonly #instance: Instance;
  readonly #values: Values;
  readonly #names: PlantNames;
  #inStepOne = true;

  constructor(instance: Instance, names: PlantNames) {
    this.timebase = instance.compiled.timebase;
    this.#names = names;
    this.#instance = instance;
    this.#values = new Values(this.#instance, names);
    this.watches = new MachineWatches(this.#instance, this.#values);
  }

  get cycle(): number {
    return this.#instance.memory.integer(HEADER.cycle);
  }

  read(variable: VariableId): number {
    return this.#values.read(variable);
  }

  readActual(variable: VariableId): number {
    return this.#values.readActual(variable);
  }

  command(variable: VariableId, value: number): void {
    this.watches.stale = true;
    this.#values.command(variable, value, this.cycle + Number(!this.#inStepOne));
  }

  fail(variable: VariableId, kind: FailureKind, amount: number): void {
    this.watches.stale = true;
    this.#values.fail(variable, kind, amount);
  }

  endFailure(variable: VariableId): void {
    this.watches.stale = true;
    this.#values.endFailure(variable);
  }

  settle(): void {
    const { exports } = this.#instance;
    this.watches.stale = true;
    try {
      if (this.#inStepOne) exports.makeTimedChanges();
      this.#inStepOne = false;
      exports.settle();
    } catch (error) {
      throw this.#haltAt(error);
    }
  }

  advance(until: number, eachChange = false): boolean {
    if (until <= this.cycle) throw new RangeError(`cannot advance from cycle ${this.cycle} to ${until}`);
    if (this.#inStepOne) this.settle();
    this.watches.refresh();
    const { exports } = this.#instance;
    const mayFormLoops = !eachChange && allowSoaLoops(this.#instance, until);
    let result: number = ADVANCE_RESULT.paused;
    try {
      while (result === ADVANCE_RESULT.paused) result = exports.advance(until, Number(eachChange));
    } catch (error) {
      throw this.#haltAt(error);
    }
    if (mayFormLoops) emptySoaLoops(this.#instance);
    this.watches.stale = this.#inStepOne = result === ADVANCE_RESULT.arrived;
    return result === ADVANCE_RESULT.stopped;
  }

  rest(): (variable: VariableId) => boolean {
    return restOf(this.#instance, this.#values);
  }

  get countdownTime(): number {
    return this.#countdownMicroseconds() / 1e6;
  }

  get countdownState(): Machine['countdownState'] {
    return at(COUNTDOWN_STATES, this.#instance.memory.integer(HEADER.countdownState));
  }

  startCountdown(seconds: number): void {
    this.#setCountdown(COUNTDOWN.running, toMicroseconds(seconds));
  }

  holdCountdown(): void {
    if (this.countdownState === 'running') this.#setCountdown(COUNTDOWN.held, this.#countdownMicroseconds());
  }

  resumeCountdown(): void {
    if (this.countdownState === 'held') this.#setCountdown(COUNTDOWN.running, this.#countdownMicroseconds());
  }

  checkpoint(): Checkpoint {
    const { memory, compiled } = this.#instance;
    const state = memory.bytes.slice(0, compiled.regions.stateSize);
    const watches = this.watches.save();
    return {
      compiled,
      state,
      watches,
      failures: this.#values.saveFailures(),
      inStepOne: this.#inStepOne,
      byteLength: state.length + watches.records.length,
    };
  }

  restore(checkpoint: MachineCheckpoint): void {
    const { compiled, state, watches, failures, inStepOne } = checkpoint as Checkpoint;
    if (compiled !== this.#instance.compiled) throw new Error('the checkpoint is of another plant');
    this.#instance.memory.bytes.set(state);
    this.#values.restoreFailures(failures);
    this.watches.restore(watches);
    this.#inStepOne = inStepOne;
  }

  #countdownMicroseconds(): number {
    const { memory } = this.#instance;
    const cycles = this.countdownState === 'running' ? this.cycle - memory.integer(HEADER.countdownSince) : 0;
    return memory.double(HEADER.countdownBase) + cycles * this.timebase.cycleMicroseconds;
  }

  #setCountdown(state: number, microseconds: number): void {
    const { memory } = this.#instance;
    memory.setDouble(HEADER.countdownBase, microseconds);
    memory.setInteger(HEADER.countdownSince, this.cycle);
    memory.setInteger(HEADER.countdownState, state);
    this.watches.stale = true;
  }

  /** Leaves the plant's values where they can be read, and gives the error to throw. */
  #haltAt(error: unknown): unknown {
    emptySoaLoopsAfterTrap(this.#instance);
    this.watches.stale = true;
    return explainTrap(this.#instance, this.#values, this.#names) ?? error;
  }
}

export function createMachine(compiled: CompiledPlant, names: PlantNames): Machine {
  return new WasmMachine(new Instance(compiled), names);
}
