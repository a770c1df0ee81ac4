// Speaks JSON-RPC over any channel of messages. A browser can load every file of this folder except `index.ts` and
// `tcp.ts`.
import { ERROR_CODES, MAX_MESSAGE_BYTES, SimApiError } from '../protocol.ts';
import type { ErrorData, MethodName, Params, Result } from '../protocol.ts';
import { Heartbeat } from './heartbeat.ts';

export interface Channel {
  send(message: string): void;
  close(): void;
}

/** Opens a channel, or rejects. */
export type Dial = (onMessage: (message: string) => void, onClose: () => void) => Promise<Channel>;

interface Incoming {
  readonly id?: number | null;
  readonly method?: string;
  readonly params?: unknown;
  readonly result?: unknown;
  readonly error?: { readonly code: number; readonly message: string; readonly data?: ErrorData };
}

interface Pending {
  resolve(result: unknown): void;
  reject(error: Error): void;
}

export function disconnected(): SimApiError {
  return new SimApiError(ERROR_CODES.disconnected, 'There is no connection to the server.');
}

/** One connection, from its opening to its loss. */
export class Connection {
  readonly #pending = new Map<number, Pending>();
  #channel: Channel | undefined;
  #heartbeat: Heartbeat | undefined;
  #lastId = 0;
  /**
   * An error with no request id is the server's reason for closing the connection, so it is kept for the calls that
   * then fail.
   */
  #closeReason: SimApiError | undefined;

  /** With `onSilence`, the connection has a heartbeat. */
  static async open(
    dial: Dial,
    onNotification: (method: string, params: unknown) => void,
    onClose: () => void,
    onSilence?: (isSilent: boolean) => void,
  ): Promise<Connection> {
    const connection = new Connection();
    const onLoss = () => {
      connection.close();
      onClose();
    };
    connection.#channel = await dial((message) => connection.#receive(message, onNotification), onLoss);
    // Any answer shows that the server is there, even a refusal.
    const ping = () => void connection.call('ping', {}).catch(() => {});
    connection.#heartbeat = onSilence && new Heartbeat({ ping, onSilence, onLoss });
    return connection;
  }

  call<Name extends MethodName>(method: Name, params: Params<Name>): Promise<Result<Name>> {
    return new Promise((resolve, reject) => {
      if (!this.#channel) return reject(this.#closeReason ?? disconnected());
      const id = ++this.#lastId;
      const message = JSON.stringify({ jsonrpc: '2.0', id, method, params });
      // The server drops a message that is too long without reading its id, so the call would never be answered.
      if (new TextEncoder().encode(message).length > MAX_MESSAGE_BYTES)
        return reject(new SimApiError(ERROR_CODES.limit, `A message may have at most ${MAX_MESSAGE_BYTES} bytes.`));
      this.#pending.set(id, { resolve, reject });
      this.#channel.send(message);
    });
  }

  close(): void {
    const channel = this.#channel;
    this.#channel = undefined;
    this.#heartbeat?.stop();
    channel?.close();
    for (const pending of this.#pending.values()) pending.reject(this.#closeReason ?? disconnected());
    this.#pending.clear();
  }

  #receive(message: string, onNotification: (method: string, params: unknown) => void): void {
    // A channel that was given up for lost may still deliver old messages.
    if (this.#heartbeat && !this.#channel) return;
    this.#heartbeat?.heard();
    const incoming = parse(message);
    if (!incoming) {
      this.#closeReason = new SimApiError(ERROR_CODES.badJson, 'What answers there is not a SimAPI server.');
      return this.close();
    }
    const { id, method, params, result, error } = incoming;
    if (method !== undefined) return onNotification(method, params);
    const failure = error && new SimApiError(error.code, error.message, error.data);
    if (typeof id !== 'number') return void (this.#closeReason = failure);
    const pending = this.#pending.get(id);
    this.#pending.delete(id);
    if (failure) pending?.reject(failure);
    else pending?.resolve(result);
  }
}

function parse(message: string): Incoming | undefined {
  try {
    const data: unknown = JSON.parse(message);
    return typeof data === 'object' && data !== null ? data : undefined;
  } catch {
    return undefined;
  }
}
