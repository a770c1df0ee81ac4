// Reads a cell of the databank's columns `modbus`, `pcm` and `bus1553`, which say where a variable is on each wire.
import { bytesOf, NUMBER_TYPES, type Field } from './field.ts';

export const WIRES = ['modbus', 'pcm', 'bus1553'] as const;
export type Wire = (typeof WIRES)[number];

export const MODBUS_TABLES = ['coil', 'discrete', 'input', 'holding'] as const;
export type ModbusTable = (typeof MODBUS_TABLES)[number];

/** The bytes in a word of each wire. A coil or a discrete input is treated as a word that holds 0 or 1. */
export const WORD_BYTES: Readonly<Record<Wire, number>> = { modbus: 2, pcm: 1, bus1553: 2 };
export const MAX_PCM_WORDS = 1024;
export const MAX_MINOR_FRAMES = 256;
const LAST_WORD: Readonly<Record<Wire, number>> = { modbus: 0xffff, pcm: MAX_PCM_WORDS - 1, bus1553: 31 };

export interface Place {
  /** The first word, counted from 0. */
  readonly word: number;
  readonly words: number;
  readonly field: Field;
}

export interface Places {
  readonly modbus: Place & { readonly table: ModbusTable; readonly duty: 'watchdog' | 'heartbeat' | undefined };
  /** It is in the minor frame `frame`, and then in every `every`th. */
  readonly pcm: Place & { readonly every: number; readonly frame: number };
  readonly bus1553: Place & { readonly terminal: number; readonly subaddress: number };
}

/** The variable is not sent. While it is ON, the wire or one of its terminals has this failure. */
export interface WireFailure {
  readonly failure: 'dropout' | 'silent' | 'busy';
  readonly terminal: number | undefined;
}

export interface Cell<Of extends Wire> {
  /** The cell in a standard spelling, which reads the same in any table. */
  readonly text: string;
  readonly meaning: Places[Of] | WireFailure;
}

const FORMS: Readonly<Record<Wire, string>> = {
  modbus: 'Write `coil 0`, `discrete 3`, `input 10 float32` or `holding 2 int16 scale 0.1`. Addresses count from 0.',
  pcm: 'Write `word 4 bit 0`, `word 5 uint16 scale 0.1` or `word 7 uint8 every 10 frame 3`.',
  bus1553: 'Write `rt 5 sa 1 word 0 bit 3` or `rt 5 sa 2 word 1 int16 scale 0.1`.',
};
const TYPES = Object.keys(NUMBER_TYPES) as Field['type'][];
const WITH_NUMBER = [...MODBUS_TABLES, 'word', 'bit', 'every', 'frame', 'rt', 'sa', 'scale', 'offset'];
const LOW_WORD_FIRST = 'low word first';

type NumberReader = (text: string) => number | undefined;

/** Gives the cell, or else a hint that says what is wrong with it. */
export function readCell<Of extends Wire>(
  wire: Of,
  cell: string,
  type: 'C' | 'D',
  readNumber: NumberReader = Number,
): Cell<Of> | string {
  try {
    const terms = new Terms(wire, cell, readNumber);
    const text = terms.text;
    const meaning = readFailure(wire, terms, type) ?? READERS[wire](terms, type);
    terms.requireAllUsed();
    return { text, meaning };
  } catch (error) {
    if (error instanceof BadCell) return error.message;
    throw error;
  }
}

class BadCell extends Error {}

function refuse(hint: string): never {
  throw new BadCell(hint);
}

/** The keywords of a cell with their numbers. Each is taken once, so that none is ignored unseen. */
class Terms {
  readonly #wire: Wire;
  readonly #left = new Map<string, number | undefined>();

  constructor(wire: Wire, cell: string, readNumber: NumberReader) {
    this.#wire = wire;
    const plain = cell
      .toLowerCase()
      .replace(/,?\s+/g, ' ')
      .replace(/\b(input|holding) register\b|\b(discrete) input\b/, '$1$2');
    const tokens: string[] = plain.match(/low word first|\S+/g) ?? [];
    while (tokens.length > 0) {
      const keyword = tokens.shift()!;
      if (this.#left.has(keyword)) refuse(`It says \`${keyword}\` twice.`);
      const number = WITH_NUMBER.includes(keyword) ? numberOf(tokens.shift() ?? '', readNumber) : undefined;
      if (number !== undefined && !Number.isFinite(number))
        refuse(`\`${keyword}\` needs a number after it that can be read in only one way.`);
      this.#left.set(keyword, number);
    }
  }

  get text(): string {
    return [...this.#left].map((term) => term.join(' ').trimEnd()).join(' ');
  }

  /** Takes the first of these keywords that the cell has. */
  flag<Keyword extends string>(...keywords: readonly Keyword[]): Keyword | undefined {
    return keywords.find((keyword) => this.#left.delete(keyword));
  }

  has(keyword: string): boolean {
    return this.#left.has(keyword);
  }

  number(keyword: string): number | undefined {
    const number = this.#left.get(keyword);
    this.#left.delete(keyword);
    return number;
  }

  /** With no `usual` number, the keyword must be there. */
  whole(keyword: string, least: number, most: number, usual?: number): number {
    const number = this.number(keyword) ?? usual ?? refuse(FORMS[this.#wire]);
    if (Number.isInteger(number) && number >= least && number <= most) return number;
    return refuse(`\`${keyword}\` takes a whole number from ${least} to ${most}.`);
  }

  requireAllUsed(): void {
    for (const keyword of this.#left.keys()) refuse(`\`${keyword}\` has no meaning here. ${FORMS[this.#wire]}`);
  }
}

/** Reads `12`, `0x0C` or a fraction such as `100/255`. */
function numberOf(token: string, readNumber: NumberReader): number {
  if (/^0x[\da-f]+$/.test(token)) return Number(token);
  const [above = NaN, below = 1, ...more] = token.split('/').map((part) => (part ? (readNumber(part) ?? NaN) : NaN));
  return more.length > 0 ? NaN : above / below;
}

function readFailure(wire: Wire, terms: Terms, type: 'C' | 'D'): WireFailure | undefined {
  const failure = wire === 'bus1553' ? terms.flag('dropout', 'silent', 'busy') : terms.flag('dropout');
  if (failure && type === 'C') refuse('Only a discrete can fail a link.');
  return failure && { failure, terminal: failure === 'dropout' ? undefined : terms.whole('rt', 0, 30) };
}

const READERS: { readonly [Of in Wire]: (terms: Terms, type: 'C' | 'D') => Places[Of] } = {
  modbus(terms, type) {
    const table = MODBUS_TABLES.find((each) => terms.has(each)) ?? refuse(FORMS.modbus);
    if (isBitTable(table) && type === 'C') refuse('A continuous variable needs an `input` or a `holding` register.');
    if (isBitTable(table) && terms.has('bit')) refuse('Only a register has bits.');
    const duty = terms.flag('watchdog', 'heartbeat');
    if (duty === 'watchdog' && table !== 'coil') refuse('A watchdog is a coil, as in `coil 9 watchdog`.');
    return { table, duty, ...readPlace('modbus', terms, table, type) };
  },
  pcm(terms, type) {
    const every = terms.whole('every', 1, MAX_MINOR_FRAMES, 1);
    return { every, frame: terms.whole('frame', 0, every - 1, 0), ...readPlace('pcm', terms, 'word', type) };
  },
  // Terminal 31 is the broadcast address, and the subaddresses 0 and 31 carry mode codes.
  bus1553: (terms, type) => ({
    terminal: terms.whole('rt', 0, 30),
    subaddress: terms.whole('sa', 1, 30),
    ...readPlace('bus1553', terms, 'word', type),
  }),
};

export function isBitTable(table: ModbusTable): boolean {
  return table === 'coil' || table === 'discrete';
}

function readPlace(wire: Wire, terms: Terms, keyword: string, type: 'C' | 'D'): Place {
  const field = type === 'D' ? readDiscrete(terms, WORD_BYTES[wire]) : readContinuous(terms, WORD_BYTES[wire]);
  const words = bytesOf(field) / WORD_BYTES[wire];
  return { word: terms.whole(keyword, 0, LAST_WORD[wire] + 1 - words), words, field };
}

function readDiscrete(terms: Terms, wordBytes: number): Field {
  const bit = terms.has('bit') ? terms.whole('bit', 0, wordBytes * 8 - 1) : undefined;
  const type = wordBytes === 1 ? 'uint8' : 'uint16';
  terms.flag(type);
  return { type, isDiscrete: true, bit, scale: 1, offset: 0, isLowWordFirst: false };
}

function readContinuous(terms: Terms, wordBytes: number): Field {
  const types = TYPES.filter((type) => NUMBER_TYPES[type].bytes >= wordBytes);
  // A guess would read a negative number as a large one.
  const type = terms.flag(...types) ?? refuse(`Say how the number is written: ${types.join(', ')}.`);
  const [scale, offset] = [terms.number('scale') ?? 1, terms.number('offset') ?? 0];
  if (scale === 0) refuse('A scale cannot be 0.');
  const isLowWordFirst = NUMBER_TYPES[type].bytes > 2 && terms.flag(LOW_WORD_FIRST) !== undefined;
  return { type, isDiscrete: false, bit: undefined, scale, offset, isLowWordFirst };
}
