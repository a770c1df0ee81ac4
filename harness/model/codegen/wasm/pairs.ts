// WebAssembly's SIMD instructions for two doubles at a time.
import { type Code, unsigned } from './code.ts';
import { f64 } from './instructions.ts';

const simd = (opcode: number): Code => [0xfd, unsigned(opcode)];
const operation =
  (opcode: number) =>
  (...operands: Code[]): Code => [operands, simd(opcode)];

/** Two doubles side by side, each in a lane; or two masks, which are 64 ones for true and 64 zeros for false. */
export const pair = {
  both: operation(0x14),
  of: (value: number): Code => pair.both(f64.of(value)),
  mask: (on: boolean): Code => [simd(0x0c), new Array<number>(16).fill(on ? 0xff : 0)],
  /** From whole numbers that are 0 or 1. */
  toMask: operation(0xc1),
  /** The masks as the lowest two bits of an `i32`. */
  toBits: operation(0xc4),
  lane: (value: Code, lane: number): Code => [value, simd(0x21), lane],
  withLane: (value: Code, lane: number, double: Code): Code => [value, double, simd(0x22), lane],
  loadBoth: (base: Code, offset = 0): Code => [base, simd(0x0a), 3, unsigned(offset)],
  /** One lane of the first, and the same lane of the second. */
  zip: (lane: number, first: Code, second: Code): Code => [
    first,
    second,
    simd(0x0d),
    [0, 16].map((start) => Array.from({ length: 8 }, (_, byte) => start + 8 * lane + byte)),
  ],
};

/** What is done to both lanes at once. */
export const PAIRWISE = {
  '=': operation(0x47),
  '!=': operation(0x48),
  '<': operation(0x49),
  '>': operation(0x4a),
  '<=': operation(0x4b),
  '>=': operation(0x4c),
  not: operation(0x4d),
  and: operation(0x4e),
  andNot: operation(0x4f),
  or: operation(0x50),
  differs: operation(0x51),
  /** `(on, off, mask)` */
  select: operation(0x52),
  INT: operation(0x7a),
  ABS: operation(0xec),
  negate: operation(0xed),
  SQRT: operation(0xef),
  '+': operation(0xf0),
  '-': operation(0xf1),
  '*': operation(0xf2),
  '/': operation(0xf3),
  MIN: operation(0xf4),
  MAX: operation(0xf5),
  /** These give the first operand if either is NaN. */
  pseudoMin: operation(0xf6),
  pseudoMax: operation(0xf7),
};
