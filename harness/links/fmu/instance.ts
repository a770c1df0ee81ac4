// Takes one instance of an FMU from cycle to cycle, in the FMU's own process.
import type { FmuValue } from '../../formats/fmu/description.ts';
import { LinkFault } from '../link.ts';
import { Binary, bufferOf, type NumberBuffer } from './binary.ts';
import type { Setup } from './fmu.ts';

export class Instance {
  cycle = 0;
  /** They are overwritten in each cycle. */
  readonly outputs: Float64Array;
  readonly #setup: Setup;
  readonly #binary: Binary;
  readonly #readOutputs: (into: Float64Array) => void;
  #readPublished: ((into: Float64Array) => void) | undefined;
  /** The inputs and parameters as the FMU has them. */
  readonly #inputs: number[];
  /** An array is set as a whole, so its other elements are remembered. */
  readonly #arrays = new Map<string, NumberBuffer>();
  #steps = 0;
  #saved = { cycle: 0, steps: 0 };

  /** Loads and initialises the FMU. @throws LinkFault, as each method does. */
  constructor(setup: Setup, inputs: readonly number[]) {
    this.#setup = setup;
    this.#binary = new Binary(setup);
    this.#inputs = setup.inputs.map(({ starts, index }) => starts[index]!);
    this.outputs = new Float64Array(setup.outputs.length);
    this.#readOutputs = this.#readerOf(setup.outputs);

    // FMI allows start values to be set before the initialisation, and inputs during it.
    this.setInputs(inputs.map((value, index) => (setup.inputs[index]!.isParameter ? value : this.#inputs[index]!)));
    this.#binary.initialize(() => this.setInputs(inputs));
    this.#takeOutputs();
  }

  setInputs(values: readonly number[]): void {
    values.forEach((value, index) => {
      if (!Object.is(value, this.#inputs[index])) this.#set(this.#setup.inputs[index]!, value);
      this.#inputs[index] = value;
    });
  }

  /** Takes the steps that end within the next cycle. */
  advance(): void {
    const { cycleMicroseconds, stepMicroseconds } = this.#setup;
    const due = Math.floor(((this.cycle + 1) * cycleMicroseconds) / stepMicroseconds + 1e-6);
    if (this.#steps < due) {
      for (; this.#steps < due; this.#steps++)
        this.#binary.step((this.#steps * stepMicroseconds) / 1e6, stepMicroseconds / 1e6);
      this.#takeOutputs();
    }
    this.cycle++;
  }

  /** Gives all the values that the FMU publishes. */
  inspect(): Float64Array {
    const values = new Float64Array(this.#setup.published.length);
    (this.#readPublished ??= this.#readerOf(this.#setup.published))(values);
    return values;
  }

  /** Keeps the state, in place of any kept before, and gives the published values. */
  save(): Float64Array {
    const values = this.inspect();
    this.#binary.saveState();
    this.#saved = { cycle: this.cycle, steps: this.#steps };
    return values;
  }

  /** Returns to the state that was kept, and gives the published values. No input may have changed since. */
  restore(): Float64Array {
    this.#binary.restoreState();
    ({ cycle: this.cycle, steps: this.#steps } = this.#saved);
    this.#takeOutputs();
    return this.inspect();
  }

  free(): void {
    this.#binary.free();
  }

  #takeOutputs(): void {
    const { outputs } = this;
    this.#readOutputs(outputs);
    for (let index = 0; index < outputs.length; index++)
      if (!Number.isFinite(outputs[index]))
        throw new LinkFault(`gave ${outputs[index]} for ${this.#setup.outputs[index]!.name}`);
  }

  #set({ name, type, reference, starts, index }: FmuValue, value: number): void {
    const key = `${type} ${reference}`;
    const buffer = this.#arrays.get(key) ?? bufferOf(type, this.#setup.version, starts.length);
    const store = (place: number, number: number) => {
      const rounded = type.startsWith('Float') ? number : Math.round(number);
      buffer[place] = type.endsWith('Int64') ? BigInt(rounded) : rounded;
      return type === 'Float32' ? Number.isFinite(buffer[place]) : Number(buffer[place]) === rounded;
    };
    if (!this.#arrays.has(key)) starts.forEach((start, place) => store(place, start));
    this.#arrays.set(key, buffer);
    if (!store(index, value)) throw new LinkFault(`cannot take ${value} for ${name}, whose type is ${type}`);
    this.#binary.accessor('Set', type, [reference], buffer)();
  }

  /** Makes a function that reads these values with one call for each type. */
  #readerOf(values: readonly FmuValue[]): (into: Float64Array) => void {
    const groups = [...new Set(values.map(({ type }) => type))].map((type) => {
      const offsets = new Map<number, number>();
      const [sources, targets]: [number[], number[]] = [[], []];
      let length = 0;
      values.forEach(({ type: own, reference, starts, index }, target) => {
        if (own !== type) return;
        if (!offsets.has(reference)) {
          offsets.set(reference, length);
          length += starts.length;
        }
        sources.push(offsets.get(reference)! + index);
        targets.push(target);
      });
      const buffer = bufferOf(type, this.#setup.version, length);
      const get = this.#binary.accessor('Get', type, [...offsets.keys()], buffer);
      return { buffer, get, sources, targets, isBoolean: type === 'Boolean' };
    });
    return (into) => {
      for (const { buffer, get, sources, targets, isBoolean } of groups) {
        get();
        for (let index = 0; index < sources.length; index++) {
          const value = Number(buffer[sources[index]!]);
          into[targets[index]!] = isBoolean ? Number(value !== 0) : value;
        }
      }
    };
  }
}
