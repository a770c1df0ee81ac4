// Numbers the locals of a WebAssembly function.
import { type Code, TYPE_CODES, unsigned, type WasmType } from './code.ts';
import type { Slot } from './instructions.ts';

/** A parameter or a local. */
export interface Local extends Slot {
  /** Sets it and leaves the value on the stack. */
  tee(value: Code): Code;
}

function localAt(index: number): Local {
  const number = unsigned(index);
  return { get: [0x20, number], set: (value) => [value, 0x21, number], tee: (value) => [value, 0x22, number] };
}

/** The parameters and locals of one function. */
export class Locals {
  readonly #parameters: number;
  readonly #types: WasmType[] = [];
  readonly #spare: Record<WasmType, Local[]> = { i32: [], i64: [], f64: [], v128: [] };

  constructor(parameters: number) {
    this.#parameters = parameters;
  }

  parameter(index: number): Local {
    return localAt(index);
  }

  /** A new local, 0 at the start of each call. */
  add(type: WasmType): Local {
    return localAt(this.#parameters + this.#types.push(type) - 1);
  }

  /** Lends a local to the code that `use` builds, and to nothing that is built inside it. */
  borrow(type: WasmType, use: (local: Local) => Code): Code {
    const local = this.#spare[type].pop() ?? this.add(type);
    const code = use(local);
    this.#spare[type].push(local);
    return code;
  }

  declarations(): Code {
    return [unsigned(this.#types.length), this.#types.map((type) => [1, TYPE_CODES[type]])];
  }
}
