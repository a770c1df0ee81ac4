// Speaks JSON-RPC with one client. A client that sends faster than it reads is paused, so that it costs the others
// nothing.
import { z } from 'zod';
import { refusal, toWire } from '../errors.ts';
import { LIMITS } from '../limits.ts';
import { MAX_MESSAGE_BYTES, type Role } from '../protocol.ts';
import type { Master } from './master.ts';
import { dispatch, type Caller } from './methods.ts';

/** A client's connection, over TCP or a WebSocket. */
export interface Transport {
  /** True while the client has not read what it was sent. */
  readonly isCongested: boolean;
  send(message: string): void;
  pause(): void;
  resume(): void;
  /** Closes the connection, after a short wait for the client to read what it was sent. */
  end(): void;
}

/** Stands for a message that was too long to keep. */
export const OVERSIZE = Symbol('oversize');
type Message = string | typeof OVERSIZE;

/** After this many messages from one client, the other clients get a turn. */
const MESSAGES_IN_A_TURN = 16;

const requestId = z.union([z.string().max(1000), z.number(), z.null()]);
const request = z.object({
  jsonrpc: z.literal('2.0'),
  method: z.string(),
  params: z.unknown().optional(),
  id: requestId.optional(),
});

export function errorReply(error: unknown, id: unknown = null): object {
  return { jsonrpc: '2.0', id, error: toWire(error) };
}

export class Peer implements Caller {
  readonly #master: Master;
  readonly #transport: Transport;
  readonly #deadline: NodeJS.Timeout;
  #inbox: Message[] = [];
  #next = 0;
  #role: Role | undefined;
  #user = '';
  #inFlight = 0;
  #wrongTokens = 0;
  #hasTurnPlanned = false;
  #state: 'open' | 'finishing' | 'closed' = 'open';

  constructor(master: Master, transport: Transport) {
    this.#master = master;
    this.#transport = transport;
    this.#deadline = setTimeout(() => {
      this.#reply(errorReply(refusal('unauthorized', `No connect succeeded within ${LIMITS.secondsToConnect} s.`)));
      this.#hangUp();
    }, LIMITS.secondsToConnect * 1000);
  }

  get role(): Role | undefined {
    return this.#role;
  }

  get user(): string {
    return this.#user;
  }

  get isCongested(): boolean {
    return this.#transport.isCongested;
  }

  send(message: string): void {
    if (this.#state !== 'closed') this.#transport.send(message);
  }

  signIn(user: string, token: string): Role {
    const role = this.#master.roleOf(token);
    if (!role) {
      this.#wrongTokens++;
      throw refusal('unauthorized', 'The token is wrong.', 'goal serve prints the tokens when it starts.');
    }
    // A client that changes its role loses its watches, since the crew may not see all that the instructor may.
    if (role !== this.#role) this.#master.forget(this);
    clearTimeout(this.#deadline);
    this.#user = user;
    return (this.#role = role);
  }

  receive(message: Message): void {
    if (this.#state !== 'open') return;
    this.#inbox.push(message);
    this.#planTurn();
  }

  /** The transport calls this when the client has read what it was sent. */
  drained(): void {
    this.#master.flush(this);
    if (this.#inbox.length > 0) this.#planTurn();
  }

  /** The client will send no more, but may still want its answers. */
  finish(): void {
    if (this.#state === 'open') this.#state = 'finishing';
    this.#planTurn();
  }

  closed(): void {
    this.#state = 'closed';
    this.#inbox = [];
    clearTimeout(this.#deadline);
    this.#master.forget(this);
  }

  #planTurn(): void {
    if (this.#inbox.length - this.#next > MESSAGES_IN_A_TURN || !this.#canTakeMore) this.#transport.pause();
    if (!this.#hasTurnPlanned) setImmediate(() => this.#takeTurn());
    this.#hasTurnPlanned = true;
  }

  get #canTakeMore(): boolean {
    return !this.isCongested && this.#inFlight < LIMITS.requestsInFlight && this.#wrongTokens < LIMITS.wrongTokens;
  }

  #takeTurn(): void {
    this.#hasTurnPlanned = false;
    if (this.#state === 'closed') return;
    for (let taken = 0; this.#next < this.#inbox.length; taken++) {
      if (!this.#canTakeMore) return;
      if (taken === MESSAGES_IN_A_TURN) return this.#planTurn();
      void this.#handle(this.#inbox[this.#next++]!);
    }
    this.#inbox = [];
    this.#next = 0;
    this.#transport.resume();
    if (this.#state === 'finishing' && this.#inFlight === 0) this.#hangUp();
  }

  async #handle(message: Message): Promise<void> {
    let count = 0;
    try {
      const data = parse(message);
      const batch: unknown[] = Array.isArray(data) ? data : [data];
      if (batch.length === 0 || batch.length > LIMITS.batch)
        throw refusal('badRequest', `A batch has 1 to ${LIMITS.batch} requests.`);
      this.#inFlight += count = batch.length;
      const replies = (await Promise.all(batch.map((item) => this.#answer(item)))).filter(
        (reply) => reply !== undefined,
      );
      if (replies.length > 0) this.#reply(Array.isArray(data) ? replies : replies[0]!);
    } catch (error) {
      this.#reply(errorReply(error));
    }
    this.#inFlight -= count;
    if (this.#wrongTokens >= LIMITS.wrongTokens) return this.#hangUp();
    this.#master.flush(this);
    this.#planTurn();
  }

  /** Gives undefined for a notification, which gets no answer. */
  async #answer(data: unknown): Promise<object | undefined> {
    const parsed = request.safeParse(data);
    if (!parsed.success) {
      const id = z.object({ id: requestId }).safeParse(data).data?.id;
      const hint = 'A request is {"jsonrpc": "2.0", "id": 1, "method": "list", "params": {}}.';
      return errorReply(refusal('badRequest', 'That is no JSON-RPC 2.0 request.', hint), id);
    }
    const { id, method, params } = parsed.data;
    try {
      if (this.#wrongTokens >= LIMITS.wrongTokens) throw refusal('unauthorized', 'Too many tokens were wrong.');
      const result = await dispatch(method, params, this.#master, this);
      return id === undefined ? undefined : { jsonrpc: '2.0', id, result };
    } catch (error) {
      return id === undefined ? undefined : errorReply(error, id);
    }
  }

  #reply(reply: object): void {
    this.send(JSON.stringify(reply));
  }

  #hangUp(): void {
    if (this.#state === 'closed') return;
    this.closed();
    this.#transport.end();
  }
}

function parse(message: Message): unknown {
  if (message === OVERSIZE) throw refusal('limit', `A message may have at most ${MAX_MESSAGE_BYTES} bytes.`);
  try {
    return JSON.parse(message);
  } catch {
    throw refusal('badJson', 'That is not JSON.', 'Send one JSON-RPC message a line.');
  }
}
