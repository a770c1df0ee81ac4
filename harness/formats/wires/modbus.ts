// The framing and the numbers of Modbus TCP, for both ends. The libraries do not fit: their servers answer bad requests
// with the wrong exception, and the best of them installs a native serial driver.
import { isBitTable, type ModbusTable } from './cell.ts';

export const MODBUS_PORT = 502;
export const READ_FUNCTION: Readonly<Record<ModbusTable, number>> = { coil: 1, discrete: 2, holding: 3, input: 4 };
export const WRITE_FUNCTION = { coil: 5, register: 6, coils: 15, registers: 16 } as const;
export const COIL_ON = 0xff00;
/** This bit of the function code marks an exception. */
export const EXCEPTION_BIT = 0x80;
export const EXCEPTION = { illegalFunction: 1, illegalAddress: 2, illegalValue: 3, deviceFailure: 4 } as const;

const HEADER_BYTES = 7;
const MAX_BODY_BYTES = 253;

export function maxRead(table: ModbusTable): number {
  return isBitTable(table) ? 2000 : 125;
}

export function maxWrite(table: ModbusTable): number {
  return isBitTable(table) ? 1968 : 123;
}

export interface ModbusMessage {
  readonly transaction: number;
  readonly unit: number;
  /** The function code and its data. */
  readonly body: Buffer;
}

export function writeMessage({ transaction, unit, body }: ModbusMessage): Buffer {
  const header = Buffer.alloc(HEADER_BYTES);
  header.writeUInt16BE(transaction, 0);
  header.writeUInt16BE(body.length + 1, 4);
  header[6] = unit;
  return Buffer.concat([header, body]);
}

/** Gives the least length of the message that these bytes start, or undefined if they are not Modbus TCP. */
export function messageLength(bytes: Buffer): number | undefined {
  if (bytes.length < HEADER_BYTES) return HEADER_BYTES;
  const body = bytes.readUInt16BE(4) - 1;
  return bytes.readUInt16BE(2) === 0 && body >= 1 && body <= MAX_BODY_BYTES ? HEADER_BYTES + body : undefined;
}

export function readMessage(bytes: Buffer): ModbusMessage {
  return { transaction: bytes.readUInt16BE(0), unit: bytes[6]!, body: bytes.subarray(HEADER_BYTES) };
}

/** The bytes that so many addresses of a table take in a message. */
export function packedLength(table: ModbusTable, count: number): number {
  return isBitTable(table) ? Math.ceil(count / 8) : count * 2;
}

/** Packs words as a message carries them. Bits go eight to a byte, the lowest address in the lowest bit. */
export function pack(table: ModbusTable, words: Buffer): Buffer {
  if (!isBitTable(table)) return words;
  const bytes = Buffer.alloc(packedLength(table, words.length / 2));
  for (let index = 0; index < words.length / 2; index++)
    if (words.readUInt16BE(index * 2) !== 0) bytes[index >> 3]! |= 1 << (index & 7);
  return bytes;
}

export function unpack(table: ModbusTable, bytes: Buffer, count: number): Buffer {
  if (!isBitTable(table)) return bytes;
  const words = Buffer.alloc(count * 2);
  for (let index = 0; index < count; index++) words[index * 2 + 1] = (bytes[index >> 3]! >> (index & 7)) & 1;
  return words;
}

/** Gives a function code, followed by 16-bit numbers. */
export function bodyOf(code: number, ...numbers: readonly number[]): Buffer {
  const body = Buffer.alloc(1 + numbers.length * 2, code);
  numbers.forEach((number, index) => body.writeUInt16BE(number, 1 + index * 2));
  return body;
}

export function isReadRequest(bytes: Buffer): boolean {
  return Object.values(READ_FUNCTION).includes(bytes[HEADER_BYTES]!);
}
