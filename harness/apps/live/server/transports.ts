// Adapts a TCP socket or a WebSocket to the transport that a `Peer` uses.
import type { Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import type { WebSocket } from 'ws';
import { lineSplitter } from '../lines.ts';
import { MAX_MESSAGE_BYTES } from '../protocol.ts';
import type { Master } from './master.ts';
import { OVERSIZE, Peer } from './peer.ts';

const LINGER_MILLISECONDS = 1000;

/**
 * Sends `last` and ends the connection. It discards input meanwhile, since a socket that closes with input unread is
 * reset and its client would lose `last`.
 */
export function endGracefully(socket: Duplex, last = ''): void {
  socket.resume().end(last);
  setTimeout(() => socket.destroy(), LINGER_MILLISECONDS).unref();
}

export function serveLines(socket: Socket, master: Master): void {
  const peer: Peer = new Peer(master, {
    get isCongested() {
      return socket.writableNeedDrain;
    },
    send: (message) => void socket.write(`${message}\n`),
    pause: () => void socket.pause(),
    resume: () => void socket.resume(),
    end: () => endGracefully(socket),
  });
  const split = lineSplitter(
    MAX_MESSAGE_BYTES,
    // An HTTP request is refused, because any web page can post to this port with lines of its own choosing in the
    // body.
    (line) => (/^[A-Z]+ \S+ HTTP\/\d/.test(line) ? turnAway() : peer.receive(line)),
    () => peer.receive(OVERSIZE),
  );
  const turnAway = () => {
    peer.closed();
    endGracefully(socket, httpRefusal(400, 'Bad Request', 'This is the port of the SimAPI. The console has another.'));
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
      endGracefully(socket);
    },
  });
  webSocket.on('message', (data: Buffer) => peer.receive(data.length > MAX_MESSAGE_BYTES ? OVERSIZE : data.toString()));
  webSocket.on('close', () => peer.closed());
  // The ws library has already closed the connection, with a status that gives the cause.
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
