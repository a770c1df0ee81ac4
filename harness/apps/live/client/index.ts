// This is the entry point of `goal-harness/client`, the Node client of the SimAPI.
import { hostname } from 'node:os';
import { DEFAULT_PORT } from '../protocol.ts';
import { Client, type ClientOptions } from './client.ts';
import { dialTcp } from './tcp.ts';

export type { Client, ClientState } from './client.ts';
export type { Change, Tracker } from './tracker.ts';
export { ERROR_CODES, SimApiError } from '../protocol.ts';
export type * from '../protocol.ts';

export interface ConnectOptions extends ClientOptions {
  /** The instructor's token or the crew's. */
  readonly token: string;
  /** The server's host. The default is this machine. */
  readonly host?: string | undefined;
  readonly port?: number | undefined;
  /** The log shows this name with what the client does, and `list` with what it loads. */
  readonly user?: string | undefined;
}

/** Connects to `goal serve`. Rejects if the server cannot be reached or refuses the token. */
export function connect({
  token,
  host = '127.0.0.1',
  port = DEFAULT_PORT,
  user = 'client',
  heartbeat,
}: ConnectOptions): Promise<Client> {
  return Client.connect(dialTcp(host, port), { user, host: hostname(), token }, { heartbeat });
}
