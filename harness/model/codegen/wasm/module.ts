// Writes the bytes of a WebAssembly module directly, which is some twenty times as quick as going through an assembler.
import { assemble, type Code, signed, TYPE_CODES, unsigned, type WasmType } from './code.ts';
import { Locals } from './locals.ts';

/** The type of a function. */
export interface Signature {
  readonly params: readonly WasmType[];
  readonly result?: WasmType;
}

/** A function of the module. Given the code of its arguments, it gives the code of a call. */
export interface Callable {
  (...args: Code[]): Code;
  readonly index: number;
}

/** A function whose body is still to be given. */
export interface Declared extends Callable {
  define(body: (locals: Locals) => Code): void;
}

/** Every module imports its memory, its table and its functions from this one name space. */
export const HOST = 'host';

/** The bytes in a page of memory. */
export const PAGE = 65536;
/** The pages that 32-bit addresses can reach. */
export const MAX_PAGES = 65536;

interface MemoryImport {
  /** A fixed address below this needs no bounds check, which makes the code shorter and quicker to compile. */
  readonly leastBytes: number;
  /** Another thread can read a shared memory. */
  readonly shared?: boolean | undefined;
}

const text = (name: string): Code => vector([...new TextEncoder().encode(name)]);
const vector = (items: readonly Code[]): Code => [unsigned(items.length), items];

function sized(code: Code): number[][] {
  const bytes: number[] = [];
  assemble(code, bytes);
  return [unsigned(bytes.length), bytes];
}

/** One module, which imports its memory and its table. */
export class ModuleBuilder {
  readonly #types = new Map<string, { index: number; code: Code }>();
  readonly #imports: Code[];
  readonly #names: string[] = [];
  readonly #signatures: Code[] = [];
  readonly #bodies: Uint8Array[] = [];
  readonly #exports: Code[] = [];
  readonly #table: Code[] = [];

  constructor({ leastBytes, shared = false }: MemoryImport) {
    const pages = unsigned(Math.ceil(leastBytes / PAGE));
    const memoryLimits = shared ? [0x03, pages, unsigned(MAX_PAGES)] : [0x00, pages];
    this.#imports = [
      [text(HOST), text('memory'), 0x02, memoryLimits],
      [text(HOST), text('table'), 0x01, 0x70, 0x00, 0x00],
    ];
  }

  get tableLength(): number {
    return this.#table.length;
  }

  /** All imports come before the first `define`. */
  import(name: string, signature: Signature): Callable {
    if (this.#bodies.length > 0) throw new Error(`${name} is imported too late`);
    this.#imports.push([text(HOST), text(name), 0x00, unsigned(this.#typeOf(signature))]);
    return this.#callable(name);
  }

  define(name: string, signature: Signature, body: (locals: Locals) => Code): Callable {
    const declared = this.declare(name, signature);
    declared.define(body);
    return declared;
  }

  /** A function that can be called before its body is known. */
  declare(name: string, signature: Signature): Declared {
    const place = this.#bodies.push(new Uint8Array()) - 1;
    this.#signatures.push(unsigned(this.#typeOf(signature)));
    const define = (body: (locals: Locals) => Code) => {
      const locals = new Locals(signature.params.length);
      const code = body(locals);
      this.#bodies[place] = Uint8Array.from(sized([locals.declarations(), code, 0x0b]).flat());
    };
    return Object.assign(this.#callable(name), { define });
  }

  export(name: string, signature: Signature, body: (locals: Locals) => Code): Callable {
    const callable = this.define(name, signature, body);
    this.#exports.push([text(name), 0x00, unsigned(callable.index)]);
    return callable;
  }

  /** Keeps the next places in the table free. Each must be filled before `finish`. */
  reserveTable(places: number): void {
    this.#table.length += places;
  }

  /** Puts the function into the table, by default at its end, and returns its place. */
  tabulate({ index }: Callable, place = this.#table.length): number {
    this.#table[place] = unsigned(index);
    return place;
  }

  /** Calls the function that is at a computed place in the table. */
  callTabulated(signature: Signature, place: Code, ...args: Code[]): Code {
    return [args, place, 0x11, unsigned(this.#typeOf(signature)), 0x00];
  }

  finish(): Uint8Array<ArrayBuffer> {
    const section = (id: number, content: Code) => [[id], ...sized(content)];
    const count = unsigned(this.#bodies.length);
    const codeSize = this.#bodies.reduce((sum, body) => sum + body.length, count.length);
    const functionNames = vector(this.#names.map((name, index) => [unsigned(index), text(name)]));
    const parts = [
      [0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0],
      ...section(1, vector([...this.#types.values()].map(({ code }) => code))),
      ...section(2, vector(this.#imports)),
      ...section(3, vector(this.#signatures)),
      ...section(7, vector(this.#exports)),
      ...section(9, vector([[0x00, 0x41, signed(0), 0x0b, vector(this.#table)]])),
      [10, ...unsigned(codeSize), ...count],
      ...this.#bodies,
      ...section(0, [text('name'), section(1, functionNames)]),
    ];
    const bytes = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0));
    let end = 0;
    for (const part of parts) {
      bytes.set(part, end);
      end += part.length;
    }
    return bytes;
  }

  #callable(name: string): Callable {
    const index = this.#names.push(name) - 1;
    return Object.assign((...args: Code[]): Code => [args, 0x10, unsigned(index)], { index });
  }

  #typeOf({ params, result }: Signature): number {
    const key = `${params.join()}:${result ?? ''}`;
    const codes = (types: readonly WasmType[]) => vector(types.map((type) => TYPE_CODES[type]));
    const type = this.#types.get(key) ?? {
      index: this.#types.size,
      code: [0x60, codes(params), codes(result ? [result] : [])],
    };
    this.#types.set(key, type);
    return type.index;
  }
}
