// Answers Modbus requests as a device with the databank's map would. It answers to any unit number.
import { remember } from '../../core/remember.ts';
import { MODBUS_TABLES, type ModbusTable } from '../../formats/wires/cell.ts';
import { readField, writeField } from '../../formats/wires/field.ts';
import {
  COIL_ON,
  EXCEPTION,
  EXCEPTION_BIT,
  maxRead,
  maxWrite,
  pack,
  packedLength,
  READ_FUNCTION,
  readMessage,
  unpack,
  WRITE_FUNCTION,
  writeMessage,
} from '../../formats/wires/modbus.ts';
import { isCommand, type Variable } from '../../model/check/variable.ts';
import { wireMapOf, type Point, type WireMap } from '../../model/check/wire-map.ts';
import type { ServedPlant } from './served-plant.ts';

/** The body of an answer, or the code of an exception. */
type Reply = Buffer | number;

/** A function code, an address and one more number. */
const SHORT_REQUEST = 5;
/** The longest number takes four registers, so it may reach three beyond either end of a read. */
const OVERHANG = 3;

export class ModbusServer {
  readonly #map: WireMap<'modbus'>;
  readonly #plant: ServedPlant;
  readonly #addresses = new Map<string, Point<'modbus'>[]>();

  constructor(variables: readonly Variable[], plant: ServedPlant) {
    this.#map = wireMapOf('modbus', variables);
    this.#plant = plant;
    for (const point of this.#map.points)
      for (let word = point.word; word < point.word + point.words; word++)
        remember(this.#addresses, `${point.table} ${word}`, () => []).push(point);
  }

  /** In a dropout there is no answer. */
  answer(bytes: Buffer): Buffer | undefined {
    if (this.#map.failures.some(({ id }) => this.#plant.read(id) !== 0)) return undefined;
    const request = readMessage(bytes);
    const reply = this.#reply(request.body);
    const body = typeof reply === 'number' ? Buffer.from([request.body[0]! | EXCEPTION_BIT, reply]) : reply;
    return writeMessage({ ...request, body });
  }

  #reply(request: Buffer): Reply {
    const code = request[0]!;
    const table = MODBUS_TABLES.find((each) => READ_FUNCTION[each] === code);
    const isOne = code === WRITE_FUNCTION.coil || code === WRITE_FUNCTION.register;
    const isSeveral = code === WRITE_FUNCTION.coils || code === WRITE_FUNCTION.registers;
    if (!table && !isOne && !isSeveral) return EXCEPTION.illegalFunction;
    if (isSeveral ? request.length <= SHORT_REQUEST : request.length !== SHORT_REQUEST) return EXCEPTION.illegalValue;
    if (table) return this.#read(table, request);

    const written = code === WRITE_FUNCTION.coil || code === WRITE_FUNCTION.coils ? 'coil' : 'holding';
    const words = isOne ? oneWordIn(request, written) : wordsIn(request, written);
    return words ? this.#write(written, request, words) : EXCEPTION.illegalValue;
  }

  #read(table: ModbusTable, request: Buffer): Reply {
    const [first, count] = [request.readUInt16BE(1), request.readUInt16BE(3)];
    if (count < 1 || count > maxRead(table)) return EXCEPTION.illegalValue;
    const points = this.#pointsIn(table, first, count);
    if (!points) return EXCEPTION.illegalAddress;
    const words = Buffer.alloc((count + 2 * OVERHANG) * 2);
    for (const { id, field, word } of points)
      writeField(field, this.#plant.read(id), words, (word - first + OVERHANG) * 2);
    const data = pack(table, words.subarray(OVERHANG * 2, -OVERHANG * 2));
    return Buffer.concat([Buffer.from([request[0]!, data.length]), data]);
  }

  /** It sets all of the variables or none. */
  #write(table: ModbusTable, request: Buffer, words: Buffer): Reply {
    const [first, count] = [request.readUInt16BE(1), words.length / 2];
    const points = this.#pointsIn(table, first, count);
    const isWritable = ({ variable, word, words }: Point<'modbus'>) =>
      isCommand(variable) && word >= first && word + words <= first + count;
    if (!points?.every(isWritable)) return EXCEPTION.illegalAddress;
    const sets = points.map(({ id, field, word }) => ({
      variable: id,
      value: readField(field, words, (word - first) * 2),
    }));
    if (!sets.every(({ value }) => Number.isFinite(value))) return EXCEPTION.illegalValue;
    return this.#plant.write(sets) ? request.subarray(0, SHORT_REQUEST) : EXCEPTION.deviceFailure;
  }

  /** Gives undefined if any of the addresses has no variable, since a 0 there would pass for a reading. */
  #pointsIn(table: ModbusTable, first: number, count: number): Point<'modbus'>[] | undefined {
    const found = Array.from({ length: count }, (_, index) => this.#addresses.get(`${table} ${first + index}`));
    return found.every((points) => points !== undefined) ? [...new Set(found.flat())] : undefined;
  }
}

function oneWordIn(request: Buffer, table: ModbusTable): Buffer | undefined {
  return table === 'coil' && ![0, COIL_ON].includes(request.readUInt16BE(3)) ? undefined : request.subarray(3);
}

function wordsIn(request: Buffer, table: ModbusTable): Buffer | undefined {
  const [count, data] = [request.readUInt16BE(3), request.subarray(SHORT_REQUEST + 1)];
  const isWhole = data.length === request[SHORT_REQUEST] && data.length === packedLength(table, count);
  return isWhole && count >= 1 && count <= maxWrite(table) ? unpack(table, data, count) : undefined;
}
