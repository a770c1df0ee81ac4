import { ERROR_CODES, SimApiError } from '../protocol.ts';
import type { Credentials, MethodName, Notifications, Params, Result, Role, SimulationId } from '../protocol.ts';
import { Connection, disconnected, type Dial } from './connection.ts';
import { tell, Tracker } from './tracker.ts';

/** `closed` is final: after `close()`, or when the server no longer takes the token. */
export type ClientState = 'connected' | 'reconnecting' | 'closed';

const FIRST_RETRY_MILLISECONDS = 50;
const LAST_RETRY_MILLISECONDS = 2000;

/** One connection to a SimMaster, made again whenever it is lost. A call is never sent twice. */
export class Client {
  readonly #dial: Dial;
  readonly #credentials: Credentials;
  readonly #trackers = new Map<SimulationId, Tracker>();
  readonly #stateListeners = new Set<(state: ClientState) => void>();
  #connection: Connection | undefined;
  #role: Role = 'crew';
  #state: ClientState = 'reconnecting';
  #retry: ReturnType<typeof setTimeout> | undefined;

  private constructor(dial: Dial, credentials: Credentials) {
    this.#dial = dial;
    this.#credentials = credentials;
  }

  static async connect(dial: Dial, credentials: Credentials): Promise<Client> {
    const client = new Client(dial, credentials);
    await client.#open();
    return client;
  }

  get role(): Role {
    return this.#role;
  }

  get state(): ClientState {
    return this.#state;
  }

  /** Rejects with a `SimApiError`. */
  call<Name extends MethodName>(method: Name, params: Params<Name>): Promise<Result<Name>> {
    return this.#connection?.call(method, params) ?? Promise.reject(disconnected());
  }

  /** The one tracker of that simulation. */
  tracker(id: SimulationId): Tracker {
    const tracker = this.#trackers.get(id) ?? new Tracker(id, (method, params) => this.call(method, params));
    this.#trackers.set(id, tracker);
    return tracker;
  }

  /** Gives the function that stops the listening. */
  onState(listener: (state: ClientState) => void): () => void {
    this.#stateListeners.add(listener);
    return () => void this.#stateListeners.delete(listener);
  }

  close(): void {
    const connection = this.#connection;
    this.#connection = undefined;
    clearTimeout(this.#retry);
    connection?.close();
    this.#enter('closed');
  }

  async #open(): Promise<void> {
    const connection: Connection = await Connection.open(
      this.#dial,
      (method, params) => this.#notify(method as keyof Notifications, params as Notifications[keyof Notifications]),
      () => {
        if (!this.#connection || this.#connection !== connection) return;
        this.#connection = undefined;
        this.#retryAfter(FIRST_RETRY_MILLISECONDS);
        this.#enter('reconnecting');
      },
    );
    try {
      this.#role = (await connection.call('connect', this.#credentials)).role;
    } catch (error) {
      connection.close();
      throw error;
    }
    if (this.#state === 'closed') return connection.close();
    this.#connection = connection;
    for (const tracker of this.#trackers.values()) tracker.watchAgain();
    this.#enter('connected');
  }

  #retryAfter(milliseconds: number): void {
    this.#retry = setTimeout(() => {
      this.#open().catch((error: unknown) => {
        if (error instanceof SimApiError && error.code === ERROR_CODES.unauthorized) this.close();
        if (this.#state !== 'closed') this.#retryAfter(Math.min(milliseconds * 2, LAST_RETRY_MILLISECONDS));
      });
    }, milliseconds);
  }

  #notify(method: keyof Notifications, params: Notifications[keyof Notifications]): void {
    this.#trackers.get(params.id)?.receive(method, params);
  }

  #enter(state: ClientState): void {
    if (state === this.#state) return;
    this.#state = state;
    for (const listener of this.#stateListeners) tell(listener, state);
  }
}
