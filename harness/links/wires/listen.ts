// Listens for the clients of a served wire, and answers each one's requests in order.
import { once } from 'node:events';
import { createServer, type AddressInfo, type Socket } from 'node:net';
import { pipeline } from 'node:stream/promises';

const MAX_CONNECTIONS = 64;
const KEEP_ALIVE_MILLISECONDS = 30_000;

export interface Responder {
  /** Gives the least length of the request that these bytes start, or undefined if they are another protocol's. */
  lengthOf(bytes: Buffer): number | undefined;
  /** Gives undefined for no answer. If it rejects, the connection is closed. */
  answer(request: Buffer): Promise<Uint8Array | undefined>;
}

export interface Listener {
  readonly port: number;
  close(): Promise<void>;
}

/** It rejects with the system's error if it cannot listen. */
export async function listen(responder: Responder, host: string, port: number): Promise<Listener> {
  const sockets = new Set<Socket>();
  const server = createServer({ allowHalfOpen: true }, (socket) => {
    sockets.add(socket.on('close', () => sockets.delete(socket)));
    socket.setNoDelay().setKeepAlive(true, KEEP_ALIVE_MILLISECONDS);
    // The pipeline reads no more from a client that does not take its answers, so that client holds up only itself.
    pipeline(socket, (chunks: AsyncIterable<Buffer>) => answers(responder, chunks), socket).catch(() =>
      socket.destroy(),
    );
  });
  server.maxConnections = MAX_CONNECTIONS;
  await once(server.listen({ host, port }), 'listening');
  // A later error, such as running out of file descriptors, must not end the existing connections.
  server.on('error', () => {});
  return {
    port: (server.address() as AddressInfo).port,
    async close() {
      for (const socket of sockets) socket.destroy();
      await new Promise((done) => server.close(done));
    },
  };
}

async function* answers(responder: Responder, chunks: AsyncIterable<Buffer>): AsyncGenerator<Uint8Array> {
  let pending: Buffer = Buffer.alloc(0);
  for await (const chunk of chunks) {
    pending = Buffer.concat([pending, chunk]);
    for (;;) {
      const length = responder.lengthOf(pending);
      if (length === undefined) throw new Error('The client speaks another protocol');
      if (length > pending.length) break;
      const answer = await responder.answer(pending.subarray(0, length));
      pending = pending.subarray(length);
      if (answer) yield answer;
    }
  }
}
