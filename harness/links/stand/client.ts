// Asks a Modbus TCP device one thing at a time, and connects again whenever it has to.
import { connect, type Socket } from 'node:net';
import pTimeout from 'p-timeout';
import type { ModbusTable } from '../../formats/wires/cell.ts';
import {
  bodyOf,
  COIL_ON,
  EXCEPTION_BIT,
  messageLength,
  pack,
  packedLength,
  READ_FUNCTION,
  readMessage,
  unpack,
  WRITE_FUNCTION,
  writeMessage,
} from '../../formats/wires/modbus.ts';

export interface DeviceAddress {
  readonly host: string;
  readonly port: number;
  readonly unit: number;
}

/** What a run needs of a device. Data is 16-bit words, and a coil is a word that holds 0 or 1. Each call may throw `NoAnswer` or `Refused`. */
export interface Device {
  read(table: ModbusTable, first: number, count: number): Promise<Buffer>;
  write(table: ModbusTable, first: number, words: Buffer): Promise<void>;
}

/** Nobody knows whether the request was carried out, or still will be. The message is the cause, as a clause. */
export class NoAnswer extends Error {}

/** The device has answered with an exception, which the message names. */
export class Refused extends Error {}

const REFUSALS = ['', 'illegal function', 'illegal data address', 'illegal data value', 'device failure'];
/** These say that the device itself has not dealt with the request. */
const DELAYS = new Map([
  [5, 'it has put the request off'],
  [6, 'it is busy'],
  [10, 'its gateway has no path to it'],
  [11, 'its gateway got no answer from it'],
]);
const NONSENSE = 'its answer does not fit the request';

export class ModbusClient implements Device {
  readonly #address: DeviceAddress;
  readonly #milliseconds: number;
  #socket: Socket | undefined;
  #transaction = 0;
  #waiting: { resolve(answer: Buffer): void; reject(error: NoAnswer): void } | undefined;

  /** Each answer must come within so many seconds, with any time that it takes to connect. */
  constructor(address: DeviceAddress, seconds: number) {
    this.#address = address;
    this.#milliseconds = seconds * 1000;
  }

  async read(table: ModbusTable, first: number, count: number): Promise<Buffer> {
    const length = packedLength(table, count);
    const answer = await this.#ask(
      bodyOf(READ_FUNCTION[table], first, count),
      (body) => body[1] === length && body.length === 2 + length,
    );
    return unpack(table, answer.subarray(2), count);
  }

  async write(table: ModbusTable, first: number, words: Buffer): Promise<void> {
    const [count, data, isCoil] = [words.length / 2, pack(table, words), table === 'coil'];
    const start =
      count === 1
        ? bodyOf(
            isCoil ? WRITE_FUNCTION.coil : WRITE_FUNCTION.register,
            first,
            isCoil ? data[0]! * COIL_ON : words.readUInt16BE(),
          )
        : bodyOf(isCoil ? WRITE_FUNCTION.coils : WRITE_FUNCTION.registers, first, count);
    await this.#ask(count === 1 ? start : Buffer.concat([start, Buffer.from([data.length]), data]), (body) =>
      body.equals(start),
    );
  }

  close(): void {
    this.#socket?.destroy();
    this.#socket = undefined;
  }

  async #ask(request: Buffer, fits: (body: Buffer) => boolean): Promise<Buffer> {
    const transaction = (this.#transaction = (this.#transaction + 1) & 0xffff);
    const socket = (this.#socket ??= this.#connect());
    const coming = new Promise<Buffer>((resolve, reject) => (this.#waiting = { resolve, reject }));
    socket.write(writeMessage({ transaction, unit: this.#address.unit, body: request }));
    try {
      const late = new NoAnswer(`it gave no answer in ${this.#milliseconds / 1000} s`);
      const answer = readMessage(await pTimeout(coming, { milliseconds: this.#milliseconds, message: late }));
      const [code, exception = 0] = answer.body;
      if (answer.transaction !== transaction) throw new NoAnswer(NONSENSE);
      if (code === request[0] && fits(answer.body)) return answer.body;
      if (code !== (request[0]! | EXCEPTION_BIT)) throw new NoAnswer(NONSENSE);
      if (DELAYS.has(exception)) throw new NoAnswer(DELAYS.get(exception));
      throw new Refused([`exception ${exception}`, REFUSALS[exception]].filter(Boolean).join(', '));
    } catch (error) {
      if (error instanceof NoAnswer) this.#drop(socket);
      throw error;
    } finally {
      this.#waiting = undefined;
    }
  }

  #connect(): Socket {
    const { host, port } = this.#address;
    const socket = connect({ host, port, noDelay: true });
    const fail = (cause: string) => {
      if (this.#socket !== socket) return;
      this.#drop(socket);
      this.#waiting?.reject(new NoAnswer(cause));
    };
    let pending: Buffer = Buffer.alloc(0);
    return socket
      .on('error', (error: NodeJS.ErrnoException) => fail(`the connection failed (${error.code ?? error.message})`))
      .on('close', () => fail('it closed the connection'))
      .on('data', (chunk: Buffer) => {
        pending = Buffer.concat([pending, chunk]);
        const length = messageLength(pending);
        if (length === undefined || length < pending.length || !this.#waiting) return fail(NONSENSE);
        if (length > pending.length) return;
        this.#waiting.resolve(pending);
        pending = Buffer.alloc(0);
      });
  }

  /** After an orderly close the system would go on trying to deliver the request, perhaps after the safing. A reset ends that. */
  #drop(socket: Socket): void {
    if (this.#socket === socket) this.#socket = undefined;
    if (socket.connecting || socket.destroyed) socket.destroy();
    else socket.resetAndDestroy();
  }
}
