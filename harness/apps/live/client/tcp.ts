// Opens a client's channel over TCP, with one message on each line.
import { connect } from 'node:net';
import { lineSplitter } from '../lines.ts';
import type { Dial } from './connection.ts';

/** The longest real answer, the record of a large plant, is far shorter than this. */
const MAX_ANSWER_BYTES = 2 ** 28;
const KEEP_ALIVE_MILLISECONDS = 10_000;

export function dialTcp(host: string, port: number): Dial {
  return (onMessage, onClose) =>
    new Promise((resolve, reject) => {
      const socket = connect({
        host,
        port,
        noDelay: true,
        keepAlive: true,
        keepAliveInitialDelay: KEEP_ALIVE_MILLISECONDS,
      });
      socket.on('error', reject);
      socket.on(
        'data',
        lineSplitter(MAX_ANSWER_BYTES, onMessage, () => socket.destroy()),
      );
      socket.on('connect', () => {
        socket.on('close', onClose);
        resolve({ send: (message) => void socket.write(`${message}\n`), close: () => void socket.destroy() });
      });
    });
}
