// Turns a value into the bytes that stand for it on a wire, and back. Every wire sends the high byte first.

interface NumberType {
  readonly bytes: number;
  readonly min: number;
  readonly max: number;
  readonly accessor: `${'Int' | 'Uint'}${8 | 16 | 32}` | `Float${32 | 64}`;
}

const MAX_FLOAT32 = 3.4028234663852886e38;

export const NUMBER_TYPES = {
  uint8: { bytes: 1, min: 0, max: 0xff, accessor: 'Uint8' },
  int8: { bytes: 1, min: -0x80, max: 0x7f, accessor: 'Int8' },
  uint16: { bytes: 2, min: 0, max: 0xffff, accessor: 'Uint16' },
  int16: { bytes: 2, min: -0x8000, max: 0x7fff, accessor: 'Int16' },
  uint32: { bytes: 4, min: 0, max: 0xffffffff, accessor: 'Uint32' },
  int32: { bytes: 4, min: -0x80000000, max: 0x7fffffff, accessor: 'Int32' },
  float32: { bytes: 4, min: -MAX_FLOAT32, max: MAX_FLOAT32, accessor: 'Float32' },
  float64: { bytes: 8, min: -Number.MAX_VALUE, max: Number.MAX_VALUE, accessor: 'Float64' },
} as const satisfies Record<string, NumberType>;

/** How one value is written. The value is the number on the wire times `scale`, plus `offset`. */
export interface Field {
  readonly type: keyof typeof NUMBER_TYPES;
  /** A discrete is ON if its bit is set or, with no bit, if its word is not 0. */
  readonly isDiscrete: boolean;
  /** Bit 0 is the least significant. */
  readonly bit: number | undefined;
  readonly scale: number;
  readonly offset: number;
  readonly isLowWordFirst: boolean;
}

export function bytesOf({ type }: Field): number {
  return NUMBER_TYPES[type].bytes;
}

/** The least and the greatest value that the field can carry. */
export function rangeOf({ type, scale, offset }: Field): [low: number, high: number] {
  const { min, max } = NUMBER_TYPES[type];
  const ends = [min, max].map((raw) => tidy(raw * scale + offset));
  return [Math.min(...ends), Math.max(...ends)];
}

export function fits(field: Field, value: number): boolean {
  const [{ min, max }, raw] = [NUMBER_TYPES[field.type], rawOf(field, value)];
  return raw >= min && raw <= max;
}

/** A value that does not fit is sent as the nearest that does, as a converter saturates. Other bits are left alone. */
export function writeField(field: Field, value: number, bytes: Buffer, at: number): void {
  const { bytes: length, min, max, accessor } = NUMBER_TYPES[field.type];
  if (field.bit !== undefined) {
    const others = bytes.readUIntBE(at, length) & ~(1 << field.bit);
    return void bytes.writeUIntBE(others | (Number(value !== 0) << field.bit), at, length);
  }
  scratch[`set${accessor}`](0, Math.min(max, Math.max(min, rawOf(field, value))));
  for (let index = 0; index < length; index++) bytes[at + placeOf(field, index)] = scratch.getUint8(index);
}

/** A floating-point field may give a number that is not finite. */
export function readField(field: Field, bytes: Buffer, at: number): number {
  const { bytes: length, accessor } = NUMBER_TYPES[field.type];
  for (let index = 0; index < length; index++) scratch.setUint8(index, bytes.readUInt8(at + placeOf(field, index)));
  const raw = scratch[`get${accessor}`](0);
  if (field.isDiscrete) return field.bit === undefined ? Number(raw !== 0) : (raw >> field.bit) & 1;
  const number = field.type === 'float32' ? shortest(raw) : raw;
  return field.scale === 1 && field.offset === 0 ? number + 0 : tidy(tidy(number * field.scale) + field.offset);
}

const scratch = new DataView(new ArrayBuffer(8));

function rawOf({ type, scale, offset }: Field, value: number): number {
  const raw = (value - offset) / scale;
  return type.startsWith('float') ? raw : Math.round(raw);
}

/** Where on the wire the byte of this significance stands. */
function placeOf(field: Field, index: number): number {
  return field.isLowWordFirst ? bytesOf(field) - 2 - (index & ~1) + (index & 1) : index;
}

/** A device's 0.1 must equal a procedure's, though as a float32 it is 0.10000000149. */
function shortest(float: number): number {
  for (let digits = 6; digits < 9; digits++) {
    const decimal = Number(float.toPrecision(digits));
    if (Math.fround(decimal) === float) return decimal;
  }
  return float;
}

function tidy(value: number): number {
  return Number(value.toPrecision(14)) + 0;
}
