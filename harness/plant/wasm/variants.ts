import type { PlacedBank } from '../../model/codegen/compiled.ts';
import { HEADER, UNIT, VARIANT } from '../../model/codegen/memory.ts';
import type { Instance } from './instance.ts';

/** Picks the quickest function that is right for each unit: its bank's, its own quick one, or its careful one. */
export class Variants {
  readonly #instance: Instance;

  constructor(instance: Instance) {
    this.#instance = instance;
  }

  /** `changed` are the units of a variable whose failure has begun or ended, and `failed` all that have a failed output. */
  adapt(changed: readonly number[], failed: readonly number[]): void {
    const sweeping = this.#instance.memory.integer(HEADER.gateOverridden) === 0;
    for (const unit of changed) {
      const bank = sweeping ? this.#bankOf(unit) : undefined;
      if (bank) for (let gate = bank.first; gate < bank.end; gate++) this.#use(gate, bank.code);
      else this.#use(unit, this.#quickCode(unit));
    }
    for (const unit of failed) this.#splitUp(this.#bankOf(unit));
    for (const unit of failed) this.#use(unit, this.#quickCode(unit) + VARIANT.careful);
  }

  /** A command has replaced one of the unit's outputs. If that is a banked gate's, no gate may now run without cause. */
  noteOverride(unit: number): void {
    if (!this.#bankOf(unit)) return;
    this.#instance.memory.setInteger(HEADER.gateOverridden, 1);
    for (const bank of this.#instance.compiled.banks) this.#splitUp(bank);
  }

  #splitUp(bank: PlacedBank | undefined): void {
    if (!bank || this.#instance.memory.integer(this.#record(bank.first) + UNIT.code) !== bank.code) return;
    for (let gate = bank.first; gate < bank.end; gate++) this.#use(gate, this.#quickCode(gate));
  }

  #bankOf(unit: number): PlacedBank | undefined {
    return this.#instance.compiled.banks.find(({ first, end }) => first <= unit && unit < end);
  }

  #record(unit: number): number {
    return this.#instance.compiled.regions.units + unit * UNIT.size;
  }

  #quickCode(unit: number): number {
    return this.#instance.memory.integer(this.#record(unit) + UNIT.quickCode);
  }

  #use(unit: number, code: number): void {
    this.#instance.memory.setInteger(this.#record(unit) + UNIT.code, code);
  }
}
