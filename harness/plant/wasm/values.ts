// Reads, commands and fails the variables of a compiled plant.
import { FAILURES, type FailureKind } from '../../core/failures.ts';
import type { PlantNames, VariableId } from '../../model/check/variable.ts';
import { WRITER } from '../../model/compiled.ts';
import { CLOCK, DRIFT, FAILURE, FAILURE_MODE, HEADER, TIMER, VARIABLE } from '../../model/codegen/memory.ts';
import { at } from '../../core/at.ts';
import { noiseOfVariable, placeOf } from '../../core/noise.ts';
import type { Instance } from './instance.ts';
import { Variants } from './variants.ts';

interface InstalledFailure {
  readonly mode: number;
  readonly drift: { readonly since: number; readonly rate: number; readonly place: number } | undefined;
}

export type SavedFailures = readonly (InstalledFailure & {
  readonly variable: VariableId;
  readonly truth: number;
  readonly amount: number;
})[];

export class Values {
  readonly #instance: Instance;
  readonly #names: PlantNames;
  readonly #variants: Variants;
  readonly #failures = new Map<VariableId, InstalledFailure>();

  constructor(instance: Instance, names: PlantNames) {
    this.#instance = instance;
    this.#names = names;
    this.#variants = new Variants(instance);
  }

  addressOf(variable: VariableId): number {
    return this.#field(variable, VARIABLE.address);
  }

  isDiscrete(variable: VariableId): boolean {
    return this.#field(variable, VARIABLE.discrete) === 1;
  }

  read(variable: VariableId): number {
    const { memory } = this.#instance;
    return this.isDiscrete(variable)
      ? memory.integer(this.addressOf(variable))
      : memory.double(this.addressOf(variable));
  }

  readInto(variables: readonly VariableId[], values: Float64Array): void {
    const { memory, compiled } = this.#instance;
    const { doubles } = memory;
    const { size, address: addressField, discrete } = VARIABLE;
    const table = compiled.regions.variables;
    for (let index = 0; index < variables.length; index++) {
      const entry = table + variables[index]! * size;
      const address = memory.integer(entry + addressField);
      values[index] = memory.integer(entry + discrete) === 1 ? memory.integer(address) : doubles[address >>> 3]!;
    }
  }

  readActual(variable: VariableId): number {
    return this.#failures.has(variable)
      ? this.#instance.memory.double(this.#recordOf(variable) + FAILURE.truth)
      : this.read(variable);
  }

  /** Sets a variable from outside. `earliest` is the first cycle whose timed changes are still to come. */
  command(variable: VariableId, value: number, earliest: number): void {
    if (this.readActual(variable) === value || this.#failures.get(variable)?.mode === FAILURE_MODE.held) return;
    this.#instance.exports.assign(variable, value);
    for (const writer of this.writersOf(variable)) {
      this.#holdStill(writer);
      this.#wake(writer, earliest);
      this.#variants.noteOverride(writer(WRITER.node));
    }
  }

  fail(variable: VariableId, kind: FailureKind, amount: number, since: number): void {
    const { memory, exports, compiled } = this.#instance;
    const { name, integrated } = at(this.#names.variables, variable);
    const [cycle, seed] = [memory.integer(HEADER.cycle), memory.integer(HEADER.noiseSeed)];
    // The module can show readers a fixed number, or add a number to the true value. Each kind is put in those terms.
    const {
      shown,
      rate,
      place = 0,
    }: { shown: number; rate?: number; place?: number } = {
      stuck: { shown: amount },
      frozen: { shown: this.read(variable) },
      bias: { shown: amount },
      drift: { shown: 0, rate: amount },
      noise: {
        shown: amount * noiseOfVariable(seed, name, cycle, compiled.timebase),
        rate: amount,
        place: placeOf(name),
      },
    }[kind];
    const fixed = integrated ? FAILURE_MODE.held : FAILURE_MODE.fixed;
    const mode = FAILURES[kind].followsTruth ? FAILURE_MODE.offset : fixed;
    const truth = mode === FAILURE_MODE.held ? shown : this.readActual(variable);
    const drift = rate === undefined ? undefined : { since: place ? 0 : since, rate, place };
    this.#install(variable, { mode, drift }, truth, shown);
    this.#adapt(variable);
    exports.assign(variable, truth);
  }

  endFailure(variable: VariableId): void {
    const { memory, exports } = this.#instance;
    const failure = this.#failures.get(variable);
    if (!failure) return;
    const truth = this.readActual(variable);
    this.#failures.delete(variable);
    memory.setInteger(this.#recordOf(variable) + FAILURE.mode, FAILURE_MODE.none);
    this.#adapt(variable);
    exports.assign(variable, truth);
    if (failure.mode !== FAILURE_MODE.held) return;
    for (const writer of this.writersOf(variable)) {
      this.#holdStill(writer);
      if (writer(WRITER.keepsState)) exports.enqueue(writer(WRITER.node), writer(WRITER.bits));
    }
  }

  /** Failure records are saved one by one, apart from the rest of the state, because nearly all of them are empty. */
  saveFailures(): SavedFailures {
    const { memory } = this.#instance;
    return Array.from(this.#failures, ([variable, { mode, drift }]) => {
      const record = this.#recordOf(variable);
      return {
        variable,
        mode,
        drift,
        truth: memory.double(record + FAILURE.truth),
        amount: memory.double(record + FAILURE.amount),
      };
    });
  }

  restoreFailures(saved: SavedFailures): void {
    for (const variable of this.#failures.keys())
      this.#instance.memory.setInteger(this.#recordOf(variable) + FAILURE.mode, FAILURE_MODE.none);
    this.#failures.clear();
    for (const { variable, mode, drift, truth, amount } of saved)
      this.#install(variable, { mode, drift }, truth, amount);
    this.#listDrifts();
  }

  /** Gives each segment that assigns the variable, as a function that reads its `WRITER` fields. */
  writersOf(variable: VariableId): ((field: number) => number)[] {
    const { starts, rows } = this.#instance.compiled.writers;
    const writers = [];
    for (let row = at(starts, variable); row < at(starts, variable + 1); row++)
      writers.push((field: number) => at(rows, row * WRITER.size + field));
    return writers;
  }

  #field(variable: VariableId, field: number): number {
    const { memory, compiled } = this.#instance;
    return memory.integer(compiled.regions.variables + variable * VARIABLE.size + field);
  }

  #recordOf(variable: VariableId): number {
    return this.#instance.compiled.regions.failures + this.addressOf(variable) * FAILURE.spread;
  }

  #install(variable: VariableId, failure: InstalledFailure, truth: number, amount: number): void {
    const { memory } = this.#instance;
    const record = this.#recordOf(variable);
    this.#failures.set(variable, failure);
    memory.setInteger(record + FAILURE.mode, failure.mode);
    memory.setDouble(record + FAILURE.truth, truth);
    memory.setDouble(record + FAILURE.amount, amount);
  }

  /** Updates the nodes' code and the list of drifts, after a failure of the variable has begun or ended. */
  #adapt(variable: VariableId): void {
    const nodesOf = (output: VariableId) => this.writersOf(output).map((writer) => writer(WRITER.node));
    this.#variants.adapt(nodesOf(variable), [...this.#failures.keys()].flatMap(nodesOf));
    this.#listDrifts();
  }

  #listDrifts(): void {
    const { memory, compiled } = this.#instance;
    let count = 0;
    for (const [variable, { drift }] of this.#failures) {
      if (!drift) continue;
      const entry = compiled.regions.drifts + count++ * DRIFT.size;
      memory.setInteger(entry + DRIFT.variable, variable);
      memory.setInteger(entry + DRIFT.since, drift.since);
      memory.setDouble(entry + DRIFT.rate, drift.rate);
      memory.setDouble(entry + DRIFT.place, drift.place);
    }
    memory.setInteger(HEADER.drifts, count);
  }

  /** An integral that was set from outside does not advance in its next run. */
  #holdStill(writer: (field: number) => number): void {
    const { memory } = this.#instance;
    if (writer(WRITER.rate) !== 0) memory.setDouble(writer(WRITER.rate), 0);
    if (writer(WRITER.lastValue) !== 0) memory.setDouble(writer(WRITER.lastValue), NaN);
  }

  /**
   * Wakes a sleeping CMOD or tap, so that it restores its own value at the time that it would have had it never slept.
   */
  #wake(writer: (field: number) => number, earliest: number): void {
    const { memory, exports, compiled } = this.#instance;
    const [period, clock, tap] = [writer(WRITER.period), writer(WRITER.clock), writer(WRITER.tap)];
    if (tap >= 0 && earliest < memory.integer(compiled.regions.timers + tap * TIMER.size + TIMER.due))
      exports.setTimer(tap, earliest);
    if (period === 0) return;
    const lastRun = memory.integer(clock + CLOCK.lastRun);
    const due = lastRun + Math.ceil((earliest - lastRun) / period) * period;
    if (due >= memory.integer(clock + CLOCK.due)) return;
    memory.setInteger(clock + CLOCK.due, due);
    exports.scheduleNode(writer(WRITER.node), due);
  }
}
