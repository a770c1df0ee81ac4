// Turns a value into the bytes that stand for it on a wire, and back. Every wire sends the high byte first.

interface NumberType {
  readonly bytes: number;
  readonly min: number;
  readonly max: number;
  readonly get: keyof DataView;
  readonly set: keyof DataView;
}

const MAX_FLOAT32 = 3.4028234663852886e38;

export const NUMBER_TYPES = {
  uint8: { bytes: 1, min: 0, max: 0xff, get: 'getUint8', set: 'setUint8' },
  int8: { bytes: 1, min: -0x80, max: 0x7f, get: 'getInt8', set: 'setInt8' },
  uint16: { bytes: 2, min: 0, max: 0xffff, get: 'getUint16', set: 'setUint16' },
  int16: { bytes: 2, min: -0x8000, max: 0x7fff, get: 'getInt16', set: 'setInt16' },
  uint32: { bytes: 4, min: 0, max: 0xffffffff, get: 'getUint32', set: 'setUint32' },
  int32: { bytes: 4, min: -0x80000000, max: 0x7fffffff, get: 'getInt32', set: 'setInt32' },
  float32: { bytes: 4, min: -MAX_FLOAT32, max: MAX_FLOAT32, get: 'getFloat32', set: 'setFloat32' },
  float64: { bytes: 8, min: -Number.MAX_VALUE, max: Number.MAX_VALUE, get: 'getFloat64', set: 'setFloat64' },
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
  const { bytes: length, min, max, set } = NUMBER_TYPES[field.type];
  if (field.bit !== undefined) {
    const [index, mask] = [at + length - 1 - (field.bit >> 3), 1 << (field.bit & 7)];
    bytes[index] = value === 0 ? bytes[index]! & ~mask : bytes[index]! | mask;
    return;
  }
  scratch[set](0, Math.min(max, Math.max(min, rawOf(field, value))));
  for (let index = 0; index < length; index++) bytes[at + placeOf(field, index)] = scratch.getUint8(index);
}

/** A floating-point field may give a number that is not finite. */
export function readField(field: Field, bytes: Buffer, at: number): number {
  const { bytes: length, get } = NUMBER_TYPES[field.type];
  for (let index = 0; index < length; index++) scratch.setUint8(index, bytes.readUInt8(at + placeOf(field, index)));
  const raw = scratch[get](0);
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
