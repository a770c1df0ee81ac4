// Answers a bus controller as the MIL-STD-1553B remote terminals of the databank's map would.
import {
  BROADCAST,
  bytesOfWords,
  dataWords,
  MODE_CODE,
  readCommandWord,
  STATUS,
  statusWord,
  type Command,
} from '../../formats/wires/bus1553.ts';
import { readField } from '../../formats/wires/field.ts';
import { isCommand, type Variable } from '../../model/check/variable.ts';
import type { Point } from '../../model/check/wire-map.ts';
import { Bus } from './bus.ts';
import type { ServedPlant } from './served-plant.ts';

/** Any bytes are valid words, so a web page could otherwise command the plant by posting to its port. */
const HTTP_REQUEST = /^[A-Z]{3,7} \//;

/** The flags of a status word, and the data words that follow it. */
interface Response {
  readonly flags: number;
  readonly data?: Buffer;
}

const ILLEGAL: Response = { flags: STATUS.messageError };

/** Gives the least length of the bus controller's message that these bytes start, or undefined if they are HTTP. */
export function busMessageLength(bytes: Buffer): number | undefined {
  if (bytes.length < 2) return 2;
  if (HTTP_REQUEST.test(bytes.toString('latin1', 0, 9))) return undefined;
  const { transmit, count } = readCommandWord(bytes.readUInt16BE(0));
  return 2 + (transmit ? 0 : count * 2);
}

export class Terminals {
  readonly #bus: Bus;
  readonly #plant: ServedPlant;
  readonly #last = new Map<number, { readonly flags: number; readonly command: number }>();

  constructor(variables: readonly Variable[], plant: ServedPlant) {
    this.#bus = new Bus(variables);
    this.#plant = plant;
  }

  answer(message: Buffer): Buffer | undefined {
    const [word, data] = [message.readUInt16BE(0), message.subarray(2)];
    const command = readCommandWord(word);
    const isBroadcast = command.terminal === BROADCAST;
    for (const terminal of isBroadcast ? this.#bus.terminals : [command.terminal]) {
      const state = this.#bus.stateOf(terminal, this.#plant.read);
      if (state === 'silent') continue;
      const response = this.#respond(terminal, command, data, state === 'busy');
      const flags =
        response.flags | (isBroadcast ? STATUS.broadcastReceived : 0) | (state === 'busy' ? STATUS.busy : 0);
      if (!(command.transmit && command.modeCode === MODE_CODE.transmitLastCommand))
        this.#last.set(terminal, { flags, command: word });
      if (!isBroadcast)
        return Buffer.concat([
          bytesOfWords(statusWord(terminal, flags)),
          ...(response.data && state !== 'busy' ? [response.data] : []),
        ]);
    }
    return undefined;
  }

  #respond(terminal: number, command: Command, data: Buffer, isBusy: boolean): Response {
    if (command.modeCode !== undefined) return this.#respondToMode(terminal, command);
    const points = this.#bus.pointsAt(terminal, command.subaddress);
    if (points.length === 0 || (command.transmit && command.terminal === BROADCAST)) return ILLEGAL;
    if (isBusy) return { flags: 0 };
    if (!command.transmit)
      return this.#receive(
        points.filter(({ word }) => word < command.count),
        data,
      );
    return { flags: 0, data: dataWords(points, command.count, ({ id }) => this.#plant.read(id)) };
  }

  /** It sets all of the variables or none. */
  #receive(points: readonly Point<'bus1553'>[], data: Buffer): Response {
    const isWritable = ({ variable, word, words }: Point<'bus1553'>) =>
      isCommand(variable) && (word + words) * 2 <= data.length;
    if (points.length === 0 || !points.every(isWritable)) return ILLEGAL;
    const sets = points.map(({ id, field, word }) => ({ variable: id, value: readField(field, data, word * 2) }));
    if (!sets.every(({ value }) => Number.isFinite(value))) return ILLEGAL;
    return { flags: this.#plant.write(sets) ? 0 : STATUS.busy };
  }

  #respondToMode(terminal: number, { terminal: address, transmit, modeCode }: Command): Response {
    if (!transmit) return modeCode === MODE_CODE.synchronizeWithData ? { flags: 0 } : ILLEGAL;
    if (modeCode === MODE_CODE.synchronize || modeCode === MODE_CODE.reset) return { flags: 0 };
    if (address === BROADCAST) return ILLEGAL;
    // These two report on the message before, so its flags stay. Whether the terminal is busy is always told afresh.
    const last = this.#last.get(terminal) ?? { flags: 0, command: 0 };
    const flags = last.flags & ~STATUS.busy;
    if (modeCode === MODE_CODE.transmitStatus) return { flags };
    return modeCode === MODE_CODE.transmitLastCommand ? { flags, data: bytesOfWords(last.command) } : ILLEGAL;
  }
}
