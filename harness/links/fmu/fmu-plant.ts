// Implements `Plant` for a compiled model with FMUs beside it. The model holds every variable, failure and watch. An FMU
// steps with the values that its inputs had at the end of a cycle, and its outputs are timed changes of the next.
import { toSeconds, type Timebase } from '../../core/time.ts';
import type { FmuPart, PlantNames, VariableId } from '../../model/check/variable.ts';
import {
  PlantError,
  type Agenda,
  type CompiledConditions,
  type Failures,
  type OpaquePart,
  type Plant,
  type Snapshot,
  type Snapshots,
  type Structure,
} from '../../plant/plant.ts';
import type { WasmPlant } from '../../plant/wasm/wasm-plant.ts';
import type { WatchId } from '../../plant/watches.ts';
import { LinkFault } from '../link.ts';
import type { Fmu, Stepping } from './fmu.ts';
import { Trajectory, type TrajectoryState } from './trajectory.ts';

/** FMUs and models that feed each other are initialised in turn, until they agree or this many times. */
const MAX_INITIALIZATIONS = 10;

interface Part extends FmuPart {
  readonly fmu: Fmu;
  readonly trajectory: Trajectory;
}

interface FmuSnapshot extends Snapshot {
  readonly model: Snapshot;
  readonly trajectories: readonly (TrajectoryState | undefined)[];
  readonly watches: readonly WatchId[];
  readonly outputsAreDue: boolean;
}

/** It must pass on every capability of the compiled plant, so the type checker asks for the optional ones too. */
export class FmuPlant implements Required<Omit<Plant, 'lacksReadings'>> {
  readonly timebase: Timebase;
  readonly #model: WasmPlant;
  readonly #names: PlantNames;
  readonly #parts: readonly Part[];
  readonly #writers: ReadonlyMap<VariableId, Part>;
  #watches: readonly WatchId[] = [];
  /** The FMUs have stepped into this cycle, and the model has yet to get their outputs. */
  #outputsAreDue = false;

  readonly failures: Failures = {
    begin: (variable, ...how) => {
      const [part, { name, role }] = [this.#writers.get(variable), this.#names.variables[variable]!];
      // A check would take the failed value for the truth, while the FMU went on as if nothing had failed.
      if (part && role === 'physical')
        throw this.#error(
          part,
          `cannot have its output ${name} failed, since that is physical and the FMU would not feel it. Fail an input or a parameter, or give ${name} the role sensor`,
        );
      this.#model.failures.begin(variable, ...how);
    },
    end: (variable) => this.#model.failures.end(variable),
    readActual: (variable) => this.#model.failures.readActual(variable),
  };

  readonly conditions: CompiledConditions = {
    open: (condition, locals, track) => {
      const watch = this.#model.conditions.open(condition, locals, track);
      this.#watches = [...this.#watches, watch];
      return watch;
    },
    close: (watch) => {
      this.#watches = this.#watches.filter((open) => open !== watch);
      this.#model.conditions.close(watch);
    },
    rebind: (watch, locals) => this.#model.conditions.rebind(watch, locals),
    state: (watch) => this.#model.conditions.state(watch),
    sample: (watch) => this.#model.conditions.sample(watch),
    extreme: (watch) => this.#model.conditions.extreme(watch),
    setCountdown: (countdown) => this.#model.conditions.setCountdown(countdown),
  };

  readonly snapshots: Snapshots = {
    take: (): FmuSnapshot => {
      const model = this.#model.snapshots.take();
      const trajectories = this.#parts.map(({ trajectory }) => trajectory.save());
      const { byteLength } = model;
      return { model, trajectories, byteLength, watches: this.#watches, outputsAreDue: this.#outputsAreDue };
    },
    restore: (snapshot) => {
      const { model, trajectories, watches, outputsAreDue } = snapshot as FmuSnapshot;
      this.#model.snapshots.restore(model);
      this.#parts.forEach(({ trajectory }, index) => trajectory.restore(trajectories[index]));
      [this.#watches, this.#outputsAreDue] = [watches, outputsAreDue];
    },
    fingerprint: (written) => [
      ...this.#model.snapshots.fingerprint!(written),
      ...this.#parts.map(({ trajectory }) => trajectory.fingerprint()),
    ],
  };

  readonly structure: Structure = {
    inputsOf: (variable) => this.#writers.get(variable)?.inputs ?? this.#model.structure.inputsOf(variable),
    agenda: () => this.#agenda(),
    // An FMU takes its steps whatever is needed, and must not be fed by models that have been stopped.
    isolate: () => false,
  };

  /** The FMUs are in the order of `names.fmus`. */
  constructor(model: WasmPlant, names: PlantNames, fmus: readonly (readonly [Fmu, Stepping])[]) {
    this.timebase = model.timebase;
    this.#model = model;
    this.#names = names;
    this.#parts = fmus.map(([fmu, stepping], index) => ({
      ...names.fmus![index]!,
      fmu,
      trajectory: new Trajectory(this, fmu, stepping),
    }));
    this.#writers = new Map(this.#parts.flatMap((part) => part.outputs.map((output) => [output, part])));
  }

  get cycle(): number {
    return this.#model.cycle;
  }

  read(variable: VariableId): number {
    return this.#model.read(variable);
  }

  readInto(variables: readonly VariableId[], values: Float64Array): void {
    this.#model.readInto(variables, values);
  }

  seedNoise(seed: number): void {
    this.#model.seedNoise(seed);
  }

  write(variable: VariableId, value: number): void {
    this.#model.write(variable, value);
  }

  settle(): void {
    if (this.cycle === 0) return this.#initialize();
    if (this.#outputsAreDue) for (const part of this.#parts) this.#writeOutputs(part);
    this.#outputsAreDue = false;
    this.#model.settle();
  }

  advance(until: number, eachChange = false): boolean {
    if (this.#outputsAreDue || !this.#parts[0]!.trajectory.start) this.settle();
    const { conditions } = this.#model;
    const states = this.#watches.map((watch) => conditions.state(watch));
    const hasChanged = (watch: WatchId, index: number) => conditions.state(watch) !== states[index];
    for (;;) {
      for (const part of this.#parts) this.#step(part, until);
      this.#model.advance(this.cycle + 1);
      this.#outputsAreDue = true;
      if (this.cycle >= until) return false;
      this.settle();
      if (eachChange || this.#watches.some(hasChanged)) return true;
      if (this.#skipLull(until - 1) && this.#watches.some(hasChanged)) return true;
    }
  }

  release(): void {
    for (const { trajectory } of this.#parts) trajectory.release();
  }

  /**
   * A parameter that is set in cycle 0 initialises its FMU again. An input does not, once the plant has settled: an FMU
   * that starts in a steady state would then jump to the result of the procedure's first command.
   */
  #initialize(): void {
    const isFirst = !this.#parts[0]!.trajectory.start;
    for (let round = 0; round < MAX_INITIALIZATIONS; round++) {
      let hasChanged = false;
      for (const part of this.#parts) {
        const { fmu, inputs, trajectory } = part;
        const { start } = trajectory;
        const values = inputs.map((input, index) =>
          start && !isFirst && fmu.inputs[index]!.causality === 'input' ? start[index]! : this.read(input),
        );
        if (start?.every((value, index) => value === values[index])) continue;
        this.#attempt(part, () => trajectory.initialize(values));
        this.#writeOutputs(part);
        hasChanged = true;
      }
      if (round > 0 && !hasChanged) return;
      this.#model.settle();
    }
  }

  /** While no output changes, the model runs alone until one of its variables does. Tells whether any time passed. */
  #skipLull(latest: number): boolean {
    let last = latest;
    for (const { trajectory } of this.#parts) last = Math.min(last, trajectory.stillUntil);
    if (last <= this.cycle || this.#parts.some((part) => this.#hasNewInputs(part))) return false;
    if (!this.#model.advance(last, true)) this.#model.settle();
    for (const { trajectory } of this.#parts) trajectory.skipTo(this.cycle);
    return true;
  }

  #hasNewInputs({ inputs, trajectory: { inputs: held } }: Part): boolean {
    for (let index = 0; index < inputs.length; index++)
      if (this.#model.read(inputs[index]!) !== held[index]) return true;
    return false;
  }

  #step(part: Part, until: number): void {
    const { fmu, inputs, trajectory } = part;
    if (this.#hasNewInputs(part)) {
      const held = trajectory.inputs;
      const values = inputs.map((input) => this.read(input));
      const fixed = fmu.inputs.findIndex(
        ({ causality, variability }, index) =>
          values[index] !== held[index] && causality !== 'input' && variability !== 'tunable',
      );
      if (fixed >= 0)
        throw this.#error(
          part,
          `cannot take a new value of ${this.#names.variables[inputs[fixed]!]!.name}, which is fixed once it has started. Set, vary or fail it at time 0, or export it as a tunable parameter or an input`,
        );
      trajectory.setInputs(values);
    }
    this.#attempt(part, () => trajectory.step(until));
  }

  #writeOutputs({ outputs, trajectory }: Part): void {
    for (let index = 0; index < outputs.length; index++) this.#model.write(outputs[index]!, trajectory.outputs[index]!);
  }

  /** Nothing tells what an FMU will do by itself, so its outputs are always due. */
  #agenda(): Agenda {
    const { isDue, timers } = this.#model.structure.agenda();
    const opaque = new Map<VariableId, OpaquePart>();
    for (const part of this.#parts) {
      const { longestTimer } = part.fmu;
      // Its values matter only if its timers have a bound, and to ask for them would step it through a known lull.
      const shown = longestTimer < Infinity ? this.#attempt(part, () => part.trajectory.inspect()) : undefined;
      // An FMU that shows no values must count as still changing, as the cycle does.
      const published = shown ?? Float64Array.of(this.cycle);
      for (const output of part.outputs) opaque.set(output, { published, longestTimer });
    }
    return { timers, opaque, isDue: (variable) => opaque.has(variable) || isDue(variable) };
  }

  #attempt<Result>(part: Part, work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      throw error instanceof LinkFault ? this.#error(part, error.message) : error;
    }
  }

  #error({ name, at }: Part, what: string): PlantError {
    return new PlantError(`At ${toSeconds(this.cycle, this.timebase)} s the FMU ${name} ${what}`, at);
  }
}
