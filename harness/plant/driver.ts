// Wraps a plant for the executive. It keeps the countdown clock, and supplies failures and watches if the plant lacks
// them, so that the executive is the same on every plant.
import type { FailureKind } from '../core/failures.ts';
import { toMicroseconds, type Timebase } from '../core/time.ts';
import type { PlantNames, VariableId } from '../model/check/variable.ts';
import { microsecondsAt, UNSTARTED, type Countdown } from './countdown.ts';
import { PlainFailures, type PlainFailure } from './plain/failures.ts';
import { PlainWatches, type PlainWatch } from './plain/watches.ts';
import type { Failures, Fingerprint, Plant, Snapshot, Structure } from './plant.ts';
import type { Readings, Watches, WatchId } from './watches.ts';

/** A plant's snapshot, with what the driver keeps beside the plant. */
export interface DriverSnapshot extends Snapshot {
  readonly plant: Snapshot;
  readonly countdown: Countdown;
  readonly failures: ReadonlyMap<VariableId, PlainFailure> | undefined;
  readonly watches: ReadonlyMap<WatchId, PlainWatch> | undefined;
}

/** The values at one moment, saved for a plant that has no snapshots. */
interface SavedValues {
  readonly cycle: number;
  readonly seen: Float64Array;
  readonly actual: Float64Array;
}

/** A moment whose values can be shown again, even on a plant that has no snapshots. */
export type RestorePoint = DriverSnapshot | SavedValues;

export class PlantDriver implements Readings {
  readonly timebase: Timebase;
  readonly watches: Watches;
  readonly structure: Structure | undefined;
  readonly #plant: Plant;
  readonly #names: PlantNames;
  readonly #failures: Failures;
  readonly #plainFailures: PlainFailures | undefined;
  readonly #plainWatches: PlainWatches | undefined;
  /** Reads and writes go through the plain failures, if they are used. */
  readonly #values: Pick<Plant, 'read' | 'readInto' | 'write'>;
  readonly #everyCycle: boolean;
  #countdown = UNSTARTED;
  #shown: SavedValues | undefined;

  /** `everyCycle` visits every cycle and ignores compiled conditions. It is a reference for testing the usual mode. */
  constructor(plant: Plant, names: PlantNames, everyCycle = false) {
    this.timebase = plant.timebase;
    this.structure = plant.structure;
    this.#plant = plant;
    this.#names = names;
    this.#everyCycle = everyCycle;
    this.#failures = plant.failures ?? (this.#plainFailures = new PlainFailures(plant, names));
    this.#values = this.#plainFailures ?? plant;
    this.watches = plant.conditions && !everyCycle ? plant.conditions : (this.#plainWatches = new PlainWatches(this));
  }

  get cycle(): number {
    return (this.#shown ?? this.#plant).cycle;
  }

  get lacksReadings(): boolean | undefined {
    return this.#plant.lacksReadings;
  }

  read(variable: VariableId): number {
    return this.#shown ? this.#shown.seen[variable]! : this.#values.read(variable);
  }

  readInto(variables: readonly VariableId[], values: Float64Array): void {
    if (this.#values.readInto && !this.#shown) this.#values.readInto(variables, values);
    else values.set(variables.map((variable) => this.read(variable)));
  }

  readActual(variable: VariableId): number {
    return this.#shown ? this.#shown.actual[variable]! : this.#failures.readActual(variable);
  }

  write(variable: VariableId, value: number): void {
    this.#values.write(variable, value);
  }

  seedNoise(seed: number): void {
    this.#plant.seedNoise?.(seed);
    if (this.#plainFailures) this.#plainFailures.noiseSeed = seed;
  }

  fail(variable: VariableId, kind: FailureKind, amount: number, since = this.cycle): void {
    this.#failures.begin(variable, kind, amount, since);
  }

  endFailure(variable: VariableId): void {
    this.#failures.end(variable);
  }

  settle(): void {
    this.#plainFailures?.writeInputs();
    this.#plant.settle();
  }

  /** Works as `Plant.advance` does, but it may also stop at the start of the next cycle and give false. */
  advance(until: number, eachChange: boolean): boolean | Promise<boolean> {
    this.#plainWatches?.sampleAll();
    const needsEachCycle = this.#everyCycle || this.#plainWatches?.areOpen || this.#plainFailures?.changeWithTime;
    return this.#plant.advance(needsEachCycle ? this.cycle + 1 : until, eachChange);
  }

  get countdownTime(): number {
    return microsecondsAt(this.#countdown, this.cycle, this.timebase) / 1e6;
  }

  get countdownState(): Countdown['state'] {
    return this.#countdown.state;
  }

  /** Sets the clock running or held, at `seconds` or else at its present reading. */
  setCountdown(state: 'running' | 'held', seconds?: number): void {
    const since = this.cycle;
    const microseconds =
      seconds === undefined ? microsecondsAt(this.#countdown, since, this.timebase) : toMicroseconds(seconds);
    this.#countdown = { state, microseconds, since };
    this.#plant.conditions?.setCountdown(this.#countdown);
  }

  /** Gives undefined if the plant has no snapshots. */
  snapshot(): DriverSnapshot | undefined {
    const plant = this.#plant.snapshots?.take();
    return (
      plant && {
        plant,
        byteLength: plant.byteLength,
        countdown: this.#countdown,
        failures: this.#plainFailures && new Map(this.#plainFailures.inForce),
        watches: this.#plainWatches?.save(),
      }
    );
  }

  /** Undefined if the plant cannot give one that covers its failures. */
  fingerprint(written: ReadonlySet<VariableId>): Fingerprint | undefined {
    const plant = this.#plainFailures ? undefined : this.#plant.snapshots?.fingerprint?.(written);
    return plant && [...plant, `${this.#countdown.state} ${this.countdownTime}`];
  }

  restore({ plant, countdown, failures, watches }: DriverSnapshot): void {
    this.#plant.snapshots?.restore(plant);
    this.#countdown = countdown;
    if (this.#plainFailures) this.#plainFailures.inForce = new Map(failures);
    this.#plainWatches?.restore(watches);
  }

  restorePoint(): RestorePoint {
    const all = (read: (variable: VariableId) => number) =>
      Float64Array.from(this.#names.variables, (_, id) => read(id));
    return (
      this.snapshot() ?? {
        cycle: this.cycle,
        seen: all((id) => this.read(id)),
        actual: all((id) => this.readActual(id)),
      }
    );
  }

  /** Shows the values of an earlier moment. Only a plant with snapshots can run on from there. */
  returnTo(restorePoint: RestorePoint): void {
    if ('plant' in restorePoint) this.restore(restorePoint);
    else this.#shown = restorePoint;
  }
}
