// Injects failures into a plant that cannot do so itself. They act at its boundary: a failed input is written to the
// plant with its failed value, and a failed output is changed as it is read.
import { FAILURES, type FailureKind } from '../../core/failures.ts';
import { noiseOfVariable } from '../../core/noise.ts';
import { toSeconds } from '../../core/time.ts';
import type { PlantNames, VariableId } from '../../model/check/variable.ts';
import type { Failures, Plant } from '../plant.ts';

export interface PlainFailure {
  readonly kind: FailureKind;
  readonly amount: number;
  readonly since: number;
  readonly atOnset: number;
  /** The last value that was commanded, for an input. The plant itself knows the true value of an output. */
  readonly commanded: number | undefined;
}

export class PlainFailures implements Failures {
  /** The failures in force. A snapshot holds a copy. */
  inForce = new Map<VariableId, PlainFailure>();
  noiseSeed = 0;
  readonly #plant: Plant;
  readonly #names: PlantNames;

  constructor(plant: Plant, names: PlantNames) {
    this.#plant = plant;
    this.#names = names;
  }

  /** Whether some failure must be recomputed in every cycle. */
  get changeWithTime(): boolean {
    return [...this.inForce.values()].some(({ kind }) => FAILURES[kind].changesWithTime);
  }

  read(variable: VariableId): number {
    const failure = this.inForce.get(variable);
    if (!failure) return this.#plant.read(variable);
    const { kind, amount, since, atOnset } = failure;
    const { cycle, timebase } = this.#plant;
    const age = toSeconds(cycle - since, timebase);
    const noise = noiseOfVariable(this.noiseSeed, this.#names.variables[variable]!.name, cycle, timebase);
    return FAILURES[kind].seen({ amount, atOnset, age, noise, truth: this.readActual(variable) });
  }

  readActual(variable: VariableId): number {
    return this.inForce.get(variable)?.commanded ?? this.#plant.read(variable);
  }

  write(variable: VariableId, value: number): void {
    const failure = this.inForce.get(variable);
    if (failure?.commanded === undefined) this.#plant.write(variable, value);
    else this.inForce.set(variable, { ...failure, commanded: value });
  }

  begin(variable: VariableId, kind: FailureKind, amount: number, since = this.#plant.cycle): void {
    const commanded = this.#names.variables[variable]!.computed ? undefined : this.readActual(variable);
    this.inForce.set(variable, { kind, amount, since, atOnset: this.read(variable), commanded });
  }

  end(variable: VariableId): void {
    const commanded = this.inForce.get(variable)?.commanded;
    this.inForce.delete(variable);
    if (commanded !== undefined) this.#plant.write(variable, commanded);
  }

  /** Gives the plant the present value of each failed input. Call it before the plant settles. */
  writeInputs(): void {
    for (const [variable, { commanded }] of this.inForce)
      if (commanded !== undefined && this.read(variable) !== this.#plant.read(variable))
        this.#plant.write(variable, this.read(variable));
  }
}
