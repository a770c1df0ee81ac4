// The two ways in to the SimAPI.
import type { Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import type { WebSocket } from 'ws';
import { lineSplitter } from '../lines.ts';
import { MAX_MESSAGE_BYTES } from '../protocol.ts';
import type { Master } from './master.ts';
import { OVERSIZE, Peer } from './peer.ts';

const GOODBYE_MILLISECONDS = 1000;

/** Ends a connection after `last`. One that is closed with input unread is reset, and its client would lose that. */
export function sayGoodbye(socket: Duplex, last = ''): void {
  socket.resume().end(last);
  setTimeout(() => socket.destroy(), GOODBYE_MILLISECONDS).unref();
}

export function serveLines(socket: Socket, master: Master): void {
  const peer: Peer = new Peer(master, {
    get isCongested() {
      return socket.writableNeedDrain;
    },
    send: (message) => void socket.write(`${message}\n`),
    pause: () => void socket.pause(),
    resume: () => void socket.resume(),
    end: () => sayGoodbye(socket),
  });
  const split = lineSplitter(
    MAX_MESSAGE_BYTES,
    // A web page can post to any port, with lines of its own choosing in the body.
    (line) => (/^[A-Z]+ \S+ HTTP\/\d/.test(line) ? turnAway() : peer.receive(line)),
    () => peer.receive(OVERSIZE),
  );
  const turnAway = () => {
    peer.closed();
    sayGoodbye(socket, httpRefusal(400, 'Bad Request', 'This is the port of the SimAPI. The console has another.'));
  };
  socket.on('data', (chunk: Buffer) => socket.writableEnded || split(chunk));
  socket.on('drain', () => peer.drained());
  socket.on('close', () => peer.closed());
  socket.on('end', () => {
    split(Buffer.from('\n'));
    peer.finish();
  });
}

export function serveFrames(webSocket: WebSocket, socket: Duplex, master: Master): void {
  const peer = new Peer(master, {
    get isCongested() {
      return socket.writableNeedDrain;
    },
    send: (message) => webSocket.send(message),
    pause: () => webSocket.pause(),
    resume: () => webSocket.resume(),
    end: () => {
      webSocket.close(1008);
      sayGoodbye(socket);
    },
  });
  webSocket.on('message', (data: Buffer) => peer.receive(data.length > MAX_MESSAGE_BYTES ? OVERSIZE : data.toString()));
  webSocket.on('close', () => peer.closed());
  // The library has closed the connection, with the status that says why.
  webSocket.on('error', () => {});
  socket.on('drain', () => peer.drained());
}

export function httpRefusal(status: number, phrase: string, text: string): string {
  const head = [
    `HTTP/1.1 ${status} ${phrase}`,
    'Connection: close',
    'Content-Type: text/plain',
    `Content-Length: ${text.length + 1}`,
  ];
  return `${head.join('\r\n')}\r\n\r\n${text}\n`;
}
