// Reads and writes a module's linear memory by byte address.
import { MAX_PAGES, PAGE } from '../../model/codegen/wasm/module.ts';
import { at } from '../../core/at.ts';

/** The typed views are replaced when the memory grows, so they must not be kept across `growTo`. */
export class Memory {
  readonly wasm: WebAssembly.Memory;
  bytes: Uint8Array;
  doubles: Float64Array;
  #integers: Int32Array;

  constructor(size: number, shared = false) {
    this.wasm = new WebAssembly.Memory({ initial: Math.ceil(size / PAGE) + 1, maximum: MAX_PAGES, shared });
    [this.bytes, this.#integers, this.doubles] = this.#views();
  }

  integer(address: number): number {
    return this.#integers[address >>> 2] ?? at(this.#integers, address >>> 2);
  }

  double(address: number): number {
    return this.doubles[address >>> 3] ?? at(this.doubles, address >>> 3);
  }

  setInteger(address: number, value: number): void {
    this.#integers[address >>> 2] = value;
  }

  setDouble(address: number, value: number): void {
    this.doubles[address >>> 3] = value;
  }

  growTo(size: number): void {
    if (size <= this.bytes.length) return;
    this.wasm.grow(Math.ceil((size - this.bytes.length) / PAGE));
    [this.bytes, this.#integers, this.doubles] = this.#views();
  }

  #views(): [Uint8Array, Int32Array, Float64Array] {
    const { buffer } = this.wasm;
    return [new Uint8Array(buffer), new Int32Array(buffer), new Float64Array(buffer)];
  }
}
