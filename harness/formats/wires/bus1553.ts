// The words of MIL-STD-1553B, without the sync and the parity that each has on a real bus.
import type { Places } from './cell.ts';
import { writeField } from './field.ts';

export const BROADCAST = 31;
export const STATUS = { messageError: 1 << 10, broadcastReceived: 1 << 4, busy: 1 << 3 } as const;
export const MODE_CODE = {
  synchronize: 1,
  transmitStatus: 2,
  reset: 8,
  synchronizeWithData: 17,
  transmitLastCommand: 18,
} as const;

export interface Command {
  readonly terminal: number;
  /** The terminal is to transmit, and not to receive. */
  readonly transmit: boolean;
  readonly subaddress: number;
  /** The data words of the message. */
  readonly count: number;
  readonly modeCode?: number;
}

export function commandWord({ terminal, transmit, subaddress, count }: Command): number {
  return (terminal << 11) | (Number(transmit) << 10) | (subaddress << 5) | (count % 32);
}

export function readCommandWord(word: number): Command {
  const [subaddress, last] = [(word >> 5) & 31, word & 31];
  const command = { terminal: word >> 11, transmit: (word & (1 << 10)) !== 0, subaddress };
  // The mode codes from 16 up have one data word, and the others none.
  if (subaddress === 0 || subaddress === 31) return { ...command, count: last >> 4, modeCode: last };
  return { ...command, count: last || 32 };
}

export function statusWord(terminal: number, flags = 0): number {
  return (terminal << 11) | flags;
}

/** Gives the first `count` data words of a subaddress. A word that carries nothing is 0. */
export function dataWords<Place extends Places['bus1553']>(
  places: readonly Place[],
  count: number,
  valueOf: (place: Place) => number,
): Buffer {
  // This takes from Node's pool, which `Buffer.alloc` does not, and a long recording has millions of messages.
  const data = Buffer.allocUnsafe(64).fill(0);
  for (const place of places) writeField(place.field, valueOf(place), data, place.word * 2);
  return data.subarray(0, count * 2);
}

export function bytesOfWords(...words: readonly number[]): Buffer {
  const bytes = Buffer.allocUnsafe(words.length * 2);
  words.forEach((word, index) => bytes.writeUInt16BE(word, index * 2));
  return bytes;
}
