// Keeps one connection to a SimMaster, and reconnects whenever it is lost. A call is never sent twice.
import { ERROR_CODES, SimApiError } from '../protocol.ts';
import type { Credentials, MethodName, Notifications, Params, Result, Role, SimulationId } from '../protocol.ts';
import { Connection, disconnected, type Dial } from './connection.ts';
import { callListener, Tracker } from './tracker.ts';

/**
 * The state `closed` is final. It follows `close()`, or the server's refusal of the token. Only a client with a
 * heartbeat is ever `silent`, while the server does not answer on an open connection.
 */
export type ClientState = 'connected' | 'silent' | 'reconnecting' | 'closed';

export interface ClientOptions {
  /** Checks each second that the server still answers, and connects again after a long silence. */
  readonly heartbeat?: boolean | undefined;
}

const FIRST_RETRY_MILLISECONDS = 50;
const LAST_RETRY_MILLISECONDS = 2000;

export class Client {
  readonly #dial: Dial;
  readonly #options: ClientOptions;
  readonly #trackers = new Map<SimulationId, Tracker>();
  readonly #stateListeners = new Set<(state: ClientState) => void>();
  #credentials: Credentials;
  #connection: Connection | undefined;
  #role: Role = 'crew';
  #state: ClientState = 'reconnecting';
  #retry: ReturnType<typeof setTimeout> | undefined;

  private constructor(dial: Dial, credentials: Credentials, options: ClientOptions) {
    this.#dial = dial;
    this.#options = options;
    this.#credentials = credentials;
  }

  static async connect(dial: Dial, credentials: Credentials, options: ClientOptions = {}): Promise<Client> {
    const client = new Client(dial, credentials, options);
    await client.#open();
    return client;
  }

  get role(): Role {
    return this.#role;
  }

  get user(): string {
    return this.#credentials.user;
  }

  /** Changes the name under which the log shows what this client does. */
  async rename(user: string): Promise<void> {
    this.#credentials = { ...this.#credentials, user };
    await this.call('connect', this.#credentials);
  }

  get state(): ClientState {
    return this.#state;
  }

  /** It rejects with a `SimApiError`. */
  call<Name extends MethodName>(method: Name, params: Params<Name>): Promise<Result<Name>> {
    return this.#connection?.call(method, params) ?? Promise.reject(disconnected());
  }

  /** Gives the tracker of a simulation, which is the same object each time. */
  tracker(id: SimulationId): Tracker {
    const tracker = this.#trackers.get(id) ?? new Tracker(id, (method, params) => this.call(method, params));
    this.#trackers.set(id, tracker);
    return tracker;
  }

  /** Calls the listener at each change of state, and returns a function that removes it. */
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
    const onSilence = (isSilent: boolean) => {
      if (this.#connection === connection) this.#enter(isSilent ? 'silent' : 'connected');
    };
    const connection: Connection = await Connection.open(
      this.#dial,
      (method, params) => this.#notify(method as keyof Notifications, params as Notifications[keyof Notifications]),
      () => {
        if (!this.#connection || this.#connection !== connection) return;
        this.#connection = undefined;
        this.#retryAfter(FIRST_RETRY_MILLISECONDS);
        this.#enter('reconnecting');
      },
      this.#options.heartbeat ? onSilence : undefined,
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
    for (const listener of this.#stateListeners) callListener(listener, state);
  }
}
