// Declares the functions that a module imports from JavaScript. They are those for which WebAssembly has no
// instruction, and the two statements that are whole algorithms.
import type { Callable, ModuleBuilder, Signature } from '../wasm/module.ts';

const UNARY: Signature = { params: ['f64'], result: 'f64' };
const BINARY: Signature = { params: ['f64', 'f64'], result: 'f64' };

const HOST_SIGNATURES = {
  EXP: UNARY,
  LOG: UNARY,
  LOG10: UNARY,
  SIN: UNARY,
  COS: UNARY,
  TAN: UNARY,
  ASIN: UNARY,
  ACOS: UNARY,
  ATAN: UNARY,
  ATAN2: BINARY,
  MOD: BINARY,
  power: BINARY,
  /** Takes the sigma, the place, and the cycles for which a sample lasts. */
  NOISE: { params: ['f64', 'f64', 'f64'], result: 'f64' },
  /** Takes the addresses of the order and the values, and the count. Says whether it changed anything. */
  sort: { params: ['i32', 'i32', 'i32'], result: 'i32' },
  /** Takes the number of a network, and gives a `FLOW_RESULT`. */
  flow: { params: ['i32'], result: 'i32' },
} satisfies Record<string, Signature>;

/** What the host's `flow` returns. */
export const FLOW_RESULT = { unchanged: 0, changed: 1, failed: 2 } as const;

/** The name of an imported function. */
export type HostName = keyof typeof HOST_SIGNATURES;

/** Imports them all, whether or not the plant uses them. */
export function importHost(module: ModuleBuilder): Record<HostName, Callable> {
  const imports = Object.entries(HOST_SIGNATURES).map(([name, signature]) => [name, module.import(name, signature)]);
  return Object.fromEntries(imports) as Record<HostName, Callable>;
}

/** Says whether a function of the model language is imported. */
export const isHostFunction = (name: string): name is HostName => name in HOST_SIGNATURES;
