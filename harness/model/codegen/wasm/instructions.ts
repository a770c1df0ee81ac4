// WebAssembly's scalar instructions, by type. Each takes the code of its operands and gives the code of its result.
import { type Code, select, signed, unsigned, type WasmType } from './code.ts';

/** Something that holds a value: a local of a function, or a place in memory. */
export interface Slot {
  readonly get: Code;
  set(value: Code): Code;
}

const unary =
  (opcode: Code) =>
  (operand: Code): Code => [operand, opcode];
const binary =
  (opcode: Code) =>
  (left: Code, right: Code): Code => [left, right, opcode];

/** Makes the function that gives a place in memory, at an offset from a computed or a fixed address. */
const place =
  (load: Code, store: Code, alignment: number) =>
  (base: Code | Address, offset = 0): Slot => {
    const fixed = typeof base === 'object' && 'address' in base;
    const [pointer, access] = fixed ? [ZERO, unsigned(base.address + offset)] : [base, unsigned(offset)];
    return { get: [pointer, load, alignment, access], set: (value) => [pointer, value, store, alignment, access] };
  };

/** A fixed address. */
export interface Address {
  readonly address: number;
}

const ZERO: Code = [0x41, 0];

/** 32-bit integers. Comparisons are signed, and `shiftRight` and `remainder` are unsigned. */
export const i32 = {
  of: (value: number): Code => [0x41, signed(value | 0)],
  at: place(0x28, 0x36, 2),
  byteAt: place(0x2d, 0x3a, 0),
  isZero: unary(0x45),
  eq: binary(0x46),
  ne: binary(0x47),
  lt: binary(0x48),
  gt: binary(0x4a),
  le: binary(0x4c),
  ge: binary(0x4e),
  add: binary(0x6a),
  sub: binary(0x6b),
  mul: binary(0x6c),
  remainder: binary(0x70),
  and: binary(0x71),
  or: binary(0x72),
  xor: binary(0x73),
  shiftLeft: binary(0x74),
  shiftRight: binary(0x76),
  wrap: unary(0xa7),
  truncate: unary([0xfc, 0x02]),
  /** Evaluates its operands twice. */
  min: (left: Code, right: Code): Code => select([left, right, 0x48], left, right),
};

/** 64-bit integers, which are the words of bit sets. Its `shiftRight` is signed. */
export const i64 = {
  of: (value: number): Code => [0x42, signed(value)],
  at: place(0x29, 0x37, 3),
  isZero: unary(0x50),
  ne: binary(0x52),
  trailingZeros: unary(0x7a),
  sub: binary(0x7d),
  and: binary(0x83),
  or: binary(0x84),
  xor: binary(0x85),
  shiftLeft: binary(0x86),
  shiftRight: binary(0x87),
  extend: unary(0xad),
  truncate: unary([0xfc, 0x06]),
};

/** 128 bits at a time. `./pairs.ts` has the arithmetic. */
export const v128 = {
  zero: [0xfd, 0x0c, new Array<number>(16).fill(0)] as Code,
  at: place([0xfd, 0x00], [0xfd, 0x0b], 3),
  or: binary([0xfd, 0x50]),
};

const scratch = new DataView(new ArrayBuffer(8));

const splat = unary([0xfd, 0x14]);

/**
 * The scalar `min` and `max` branch to order NaN and -0. `pmin` and `pmax` do not: for NaN they give the first operand.
 */
const viaVectors =
  (opcode: number) =>
  (first: Code, ...others: Code[]): Code => [
    splat(first),
    others.map((other) => [splat(other), 0xfd, opcode, 0x01]),
    0xfd,
    0x21,
    0,
  ];

/** Doubles. */
export const f64 = {
  of: (value: number): Code => {
    scratch.setFloat64(0, value, true);
    return [0x44, ...new Uint8Array(scratch.buffer)];
  },
  at: place(0x2b, 0x39, 3),
  eq: binary(0x61),
  ne: binary(0x62),
  lt: binary(0x63),
  gt: binary(0x64),
  le: binary(0x65),
  ge: binary(0x66),
  abs: unary(0x99),
  negate: unary(0x9a),
  floor: unary(0x9c),
  truncate: unary(0x9d),
  sqrt: unary(0x9f),
  add: binary(0xa0),
  sub: binary(0xa1),
  mul: binary(0xa2),
  div: binary(0xa3),
  min: binary(0xa4),
  max: binary(0xa5),
  pseudoMin: viaVectors(0xf6),
  pseudoMax: viaVectors(0xf7),
  toBits: unary(0xbd),
  fromBits: unary(0xbf),
  fromSigned: unary(0xb7),
  fromUnsigned: unary(0xb8),
  isFinite: (value: Code): Code => f64.lt(f64.abs(value), f64.of(Infinity)),
};

/** The way to reach memory for each type. */
export const memoryOf = { i32: i32.at, i64: i64.at, f64: f64.at, v128: v128.at } satisfies Record<WasmType, unknown>;

/** Adds a constant to an `i32`. */
export const plus = (left: Code, right: number): Code => (right === 0 ? left : i32.add(left, i32.of(right)));
/** Multiplies an `i32` by a constant. */
export const times = (left: Code, right: number): Code => i32.mul(left, i32.of(right));
/** Adds a constant to the `i32` in a slot. */
export const increase = (slot: Slot, step = 1): Code => slot.set(plus(slot.get, step));
/** Sets bits of the `i32` in a slot. */
export const setBits = (slot: Slot, bits: Code): Code => slot.set(i32.or(slot.get, bits));
