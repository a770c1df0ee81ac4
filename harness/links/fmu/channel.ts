// Carries messages between the harness and an FMU's process, over two named pipes. Both ends block, which makes a round
// trip many times cheaper than one through the event loops.
import { execFileSync } from 'node:child_process';
import { closeSync, constants, openSync, readSync, writeSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { basename, join } from 'node:path';
import { deserialize, serialize } from 'node:v8';

const PIPES = ['requests', 'replies'] as const;
/** Each message begins with its length. */
const HEADER_BYTES = 4;
const IS_WINDOWS = process.platform === 'win32';

const pathsIn = (folder: string) =>
  PIPES.map((name) => (IS_WINDOWS ? `\\\\.\\pipe\\${basename(folder)}-${name}` : join(folder, name)));

/**
 * Makes the pipes of a scratch folder. The function that it gives calls `removeFolder`, and frees whoever still waits to
 * open a pipe or to read one.
 */
export function makePipes(folder: string, removeFolder: () => void): () => void {
  const paths = pathsIn(folder);
  if (!IS_WINDOWS) execFileSync('mkfifo', paths);
  const joints = IS_WINDOWS ? paths.map(joinClients) : [];
  return () => {
    const held = IS_WINDOWS ? [] : paths.map((path) => openSync(path, constants.O_RDWR));
    removeFolder();
    for (const file of held) closeSync(file);
    for (const close of joints) close();
  };
}

/** On Windows a named pipe needs a server, so this one joins its two clients. */
function joinClients(path: string): () => void {
  const clients: Socket[] = [];
  const server = createServer((client) => {
    client.on('error', () => undefined);
    if (clients.push(client) === 2) clients[0]!.pipe(client).pipe(clients[0]!);
  }).listen(path);
  return () => {
    server.close();
    for (const client of clients) client.destroy();
  };
}

export class Channel<Sent, Received> {
  readonly #input: number;
  readonly #output: number;
  #buffer = Buffer.alloc(2 ** 16);

  /** It waits until the other side has opened its ends too. */
  constructor(folder: string, side: 'harness' | 'fmu') {
    const isHarness = side === 'harness';
    const [requests, replies] = pathsIn(folder).map((path, index) =>
      openSync(path, isHarness === (index === 0) ? constants.O_WRONLY : constants.O_RDONLY),
    ) as [number, number];
    [this.#input, this.#output] = isHarness ? [replies, requests] : [requests, replies];
  }

  /** It throws if the other side has gone. */
  send(message: Sent): void {
    const body = serialize(message);
    const bytes = Buffer.allocUnsafe(HEADER_BYTES + body.length);
    body.copy(bytes, bytes.writeUInt32LE(body.length));
    for (let sent = 0; sent < bytes.length;) sent += writeSync(this.#output, bytes, sent);
  }

  /** Gives undefined if the other side has gone. The sides take turns, so a read never holds a part of the next message. */
  receive(): Received | undefined {
    let [received, length] = [0, HEADER_BYTES];
    while (received < length) {
      const count = readSync(this.#input, this.#buffer, received, this.#buffer.length - received, null);
      if (count === 0) return undefined;
      if ((received += count) >= HEADER_BYTES) length = HEADER_BYTES + this.#buffer.readUInt32LE();
      if (length > this.#buffer.length) this.#buffer = Buffer.concat([this.#buffer], length);
    }
    // A typed array in the message may be a view of these bytes, so they are copied.
    return deserialize(Buffer.from(this.#buffer.subarray(HEADER_BYTES, length))) as Received;
  }

  close(): void {
    closeSync(this.#input);
    closeSync(this.#output);
  }
}
