// Keeps a client's copy of one simulation's watched values and topics, which all its listeners share.
import { ERROR_CODES, SimApiError } from '../protocol.ts';
import type { LogEntry, MethodName, Notifications, Params, Result, SimulationId } from '../protocol.ts';
import type { Topic, Value, Values } from '../protocol.ts';

export type Change = Notifications['change'];
type Call = <Name extends MethodName>(method: Name, params: Params<Name>) => Promise<Result<Name>>;
type Notification = Notifications[keyof Notifications];

interface Watcher {
  readonly names: ReadonlySet<string>;
  readonly listener: (change: Change) => void;
  /** True once the listener has been given its first values. */
  started: boolean;
}

interface Subscriber {
  readonly topic: Topic;
  readonly listener: (notification: never) => void;
}

const KEPT_LOG_ENTRIES = 1000;

/**
 * A listener's error is rethrown later as an uncaught error, so that it does not keep the other listeners from being
 * called.
 */
export function callListener<Payload>(listener: (payload: Payload) => void, payload: Payload): void {
  try {
    listener(payload);
  } catch (error) {
    queueMicrotask(() => {
      throw error;
    });
  }
}

export class Tracker {
  readonly id: SimulationId;
  readonly #call: Call;
  readonly #values = new Map<string, Value>();
  readonly #watchers = new Set<Watcher>();
  readonly #subscribers = new Set<Subscriber>();
  readonly #killListeners = new Set<(killed: Notifications['killed']) => void>();
  readonly #latest = new Map<Topic, Notification>();
  #log: readonly LogEntry[] = [];
  #time = 0;

  /** @internal Use `Client.tracker` to get one. */
  constructor(id: SimulationId, call: Call) {
    this.id = id;
    this.#call = call;
  }

  /** The latest value of each watched variable, by its name in capitals. */
  get values(): ReadonlyMap<string, Value> {
    return this.#values;
  }

  /** The simulated time of the latest change. */
  get time(): number {
    return this.#time;
  }

  command(text: string): Promise<Result<'command'>> {
    return this.#call('command', { id: this.id, text });
  }

  /**
   * The listener gets the present values, and then those that change. The function that is returned stops the watch.
   */
  async watch(names: readonly string[], listener: (change: Change) => void = () => {}): Promise<() => void> {
    const watcher = { names: new Set(names.map((name) => name.toUpperCase())), listener, started: false };
    const stop = () => {
      if (!this.#watchers.delete(watcher)) return;
      const wanted = this.#watchedNames();
      const unwanted = [...watcher.names].filter((name) => !wanted.has(name));
      for (const name of unwanted) this.#values.delete(name);
      if (unwanted.length > 0) this.#call('unwatch', { id: this.id, names: unwanted }).catch(() => {});
    };
    this.#watchers.add(watcher);
    const missing = [...watcher.names].filter((name) => !this.#values.has(name));
    if (missing.length === 0) this.#deliver(watcher, {});
    else await undoOnError(this.#ask('watch', { id: this.id, names: missing }), stop);
    return stop;
  }

  /**
   * The listener gets the present state, and then each new one. The function that is returned ends the subscription.
   */
  async subscribe<Name extends Topic>(
    topic: Name,
    listener: (payload: Notifications[Name]) => void,
  ): Promise<() => void> {
    const subscriber = { topic, listener };
    const params = { id: this.id, topics: [topic] };
    const stop = () => {
      if (!this.#subscribers.delete(subscriber) || this.#topics().has(topic)) return;
      this.#latest.delete(topic);
      this.#call('unsubscribe', params).catch(() => {});
    };
    this.#subscribers.add(subscriber);
    const latest = this.#latest.get(topic);
    if (latest) callListener(listener, latest as Notifications[Name]);
    else await undoOnError(this.#ask('subscribe', params), stop);
    return stop;
  }

  /** The listener is called when the simulation is killed or reloaded, or is found to be gone after a reconnection. */
  onKilled(listener: (killed: Notifications['killed']) => void): () => void {
    this.#killListeners.add(listener);
    return () => void this.#killListeners.delete(listener);
  }

  /** @internal */
  watchAgain(): void {
    const { id } = this;
    const [names, topics] = [[...this.#watchedNames()], [...this.#topics()]];
    const checkKilled = (error: unknown) => {
      if (error instanceof SimApiError && error.code === ERROR_CODES.notFound) this.receive('killed', { id });
    };
    if (names.length > 0) this.#call('watch', { id, names }).catch(checkKilled);
    if (topics.length > 0) this.#call('subscribe', { id, topics }).catch(checkKilled);
  }

  /** @internal */
  receive(method: keyof Notifications, notification: Notification): void {
    if (method === 'change') return this.#change(notification as Change);
    if (method === 'killed') return this.#end(notification);
    if (!this.#topics().has(method)) return;
    if ('entries' in notification) {
      this.#log = [...(notification.reset ? [] : this.#log), ...notification.entries].slice(-KEPT_LOG_ENTRIES);
      this.#latest.set(method, { id: this.id, entries: this.#log, reset: true });
    } else this.#latest.set(method, notification);
    for (const { topic, listener } of [...this.#subscribers])
      if (topic === method) callListener(listener, notification as never);
  }

  /** The first notification follows the answer, so a second round trip makes sure that it has arrived. */
  async #ask<Name extends 'watch' | 'subscribe'>(method: Name, params: Params<Name>): Promise<void> {
    await this.#call(method, params);
    await this.#call('unwatch', { id: this.id, names: [] });
  }

  #change({ time, values }: Change): void {
    const watchers = [...this.#watchers];
    const changed: Record<string, Value> = {};
    this.#time = time;
    for (const [name, value] of Object.entries(values)) {
      if (this.#values.get(name) === value || !watchers.some(({ names }) => names.has(name))) continue;
      this.#values.set(name, value);
      changed[name] = value;
    }
    for (const watcher of watchers) if (this.#watchers.has(watcher)) this.#deliver(watcher, changed);
  }

  #deliver(watcher: Watcher, changed: Values): void {
    const { names, started } = watcher;
    if (!started && ![...names].every((name) => this.#values.has(name))) return;
    watcher.started = true;
    const own = (started ? Object.entries(changed) : [...this.#values]).filter(([name]) => names.has(name));
    if (own.length > 0)
      callListener(watcher.listener, { id: this.id, time: this.#time, values: Object.fromEntries(own) });
  }

  #end(killed: Notifications['killed']): void {
    const killListeners = [...this.#killListeners];
    for (const held of [this.#watchers, this.#subscribers, this.#killListeners, this.#latest, this.#values])
      held.clear();
    for (const listener of killListeners) callListener(listener, killed);
  }

  #watchedNames(): Set<string> {
    return new Set([...this.#watchers].flatMap(({ names }) => [...names]));
  }

  #topics(): Set<Topic> {
    return new Set([...this.#subscribers].map(({ topic }) => topic));
  }
}

async function undoOnError(call: Promise<unknown>, undo: () => void): Promise<void> {
  try {
    await call;
  } catch (error) {
    undo();
    throw error;
  }
}
