import type { Timebase } from '../../../harness/core/time.ts';
import type { CheckedPlant } from '../../../harness/model/check/plant.ts';
import type { Failures, Plant, Snapshots } from '../../../harness/plant/plant.ts';
import { ReferencePlant } from './plant.ts';

type Operation = (reference: ReferencePlant) => void;

/**
 * The reference interpreter behind the `Plant` interface, with no compiled conditions and no structure. A snapshot is
 * the list of all that has been done to it, and is restored by doing all that again.
 */
export class InterpretedPlant implements Plant {
  readonly timebase: Timebase;
  readonly #model: CheckedPlant;
  #reference: ReferencePlant;
  #done: Operation[] = [];

  constructor(model: CheckedPlant, timebase: Timebase) {
    this.timebase = timebase;
    this.#model = model;
    this.#reference = new ReferencePlant(model, timebase);
  }

  get cycle(): number {
    return this.#reference.cycle;
  }

  read(variable: number): number {
    return this.#reference.read(variable);
  }

  write(variable: number, value: number): void {
    this.#do((reference) => reference.write(variable, value));
  }

  seedNoise(seed: number): void {
    this.#do((reference) => reference.seedNoise(seed));
  }

  settle(): void {
    this.#do(settle);
  }

  advance(until: number, eachChange = false): boolean {
    for (;;) {
      this.#do(nextCycle);
      if (this.cycle >= until) return false;
      this.settle();
      if (eachChange) return true;
    }
  }

  readonly failures: Failures = {
    begin: (variable, kind, amount) => this.#do((reference) => reference.fail(variable, kind, amount)),
    end: (variable) => this.#do((reference) => reference.endFailure(variable)),
    readActual: (variable) => this.#reference.readActual(variable),
  };

  readonly snapshots: Snapshots = {
    take: () => ({ byteLength: 8 * this.#done.length, done: [...this.#done] }),
    restore: ({ done }) => {
      this.#reference = new ReferencePlant(this.#model, this.timebase);
      this.#done = [];
      for (const operation of done) this.#do(operation);
    },
  };

  #do(operation: Operation): void {
    operation(this.#reference);
    this.#done.push(operation);
  }
}

const settle: Operation = (reference) => reference.settle();
const nextCycle: Operation = (reference) => reference.nextCycle();
