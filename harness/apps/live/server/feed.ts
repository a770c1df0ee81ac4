// Keeps the latest state of one simulation, and sends each client what it has not yet seen. Nothing is ever queued for
// a client.
import { remember } from '../../../core/remember.ts';
import { LIMITS } from '../limits.ts';
import type { Anchor, Update, WatchChange, MarkedLogEntry } from '../messages.ts';
import type { Notifications, Role, SimulationId, Status, Topic } from '../protocol.ts';

export interface Recipient {
  readonly role: Role | undefined;
  /** True while the client has not read what it was last sent. */
  readonly isCongested: boolean;
  send(message: string): void;
}

/** A watched variable. Its JSON is made once for all its watchers. */
interface Slot {
  readonly key: string;
  json: string;
  /** The number of the update that last changed it, or 0 until it has a value. */
  version: number;
  watchers: number;
}

interface Listener {
  readonly slots: Map<string, Slot>;
  /** The newly watched variables, whose values are sent whether or not they have changed. */
  readonly fresh: Set<Slot>;
  /** The last message of each topic. */
  readonly topics: Map<Topic, string | undefined>;
  version: number;
  /** The number of log entries that the client has been given. It is negative before the first. */
  logged: number;
  /** The number of the client's requests that are not yet answered. Notifications wait for those answers. */
  holds: number;
}

export class Feed {
  readonly #id: SimulationId;
  readonly #ask: (interest: WatchChange) => Promise<unknown>;
  readonly #slots = new Map<string, Slot>();
  readonly #listeners = new Map<Recipient, Listener>();
  readonly #messages = new Map<string, string>();
  #update: Update | undefined;
  #version = 0;
  #log: readonly MarkedLogEntry[] = [];
  #logged = 0;

  constructor(id: SimulationId, ask: (interest: WatchChange) => Promise<unknown>) {
    this.#id = id;
    this.#ask = ask;
  }

  get status(): Status {
    return this.#update!.status;
  }

  get commands(): number {
    return this.#update!.commands;
  }

  get breakpoints(): readonly Anchor[] {
    return this.#update!.breakpoints ?? [];
  }

  take(update: Update): void {
    const last = this.#update;
    const { values, log, tasks = last?.tasks, alarms = last?.alarms, breakpoints = last?.breakpoints } = update;
    this.#update = { ...update, tasks, alarms, breakpoints };
    this.#version++;
    this.#messages.clear();
    for (const [name, value] of values) {
      const slot = this.#slots.get(name);
      if (slot) Object.assign(slot, { json: slot.key + JSON.stringify(value), version: this.#version });
    }
    // A reset counts as more entries than are kept, which puts every listener too far behind.
    if (log.reset) this.#logged += LIMITS.logEntries + 1;
    this.#logged += log.entries.length;
    if (log.reset || log.entries.length > 0)
      this.#log = [...(log.reset ? [] : this.#log), ...log.entries].slice(-LIMITS.logEntries);
    for (const recipient of this.#listeners.keys()) this.flush(recipient);
  }

  fail(reason: string): void {
    const status = { ...this.status, rate: 0, health: 'error', verdict: 'error', reason, runningTo: null } as const;
    this.take({ ...this.#update!, status, values: [], log: { entries: [], reset: false } });
  }

  end(reloaded: boolean): void {
    const message = this.#notification('killed', reloaded ? { reloaded } : {});
    for (const recipient of this.#listeners.keys()) recipient.send(message);
    this.#listeners.clear();
  }

  async listen(recipient: Recipient, names: readonly string[], topics: readonly Topic[]): Promise<void> {
    const listener = this.#listeners.get(recipient) ?? newListener();
    this.#listeners.set(recipient, listener);
    const add = names.filter((name) => !this.#slots.has(name));
    for (const name of add)
      this.#slots.set(name, { key: `${JSON.stringify(name)}:`, json: '', version: 0, watchers: 0 });
    for (const name of names) {
      const slot = this.#slots.get(name)!;
      if (!listener.slots.has(name)) slot.watchers++;
      listener.slots.set(name, slot);
      listener.fresh.add(slot);
    }
    for (const topic of topics) listener.topics.set(topic, undefined);
    if (topics.includes('log')) listener.logged = -Infinity;
    listener.holds++;
    // A subscription with no names succeeds even if the thread has failed, since its last status is still here.
    const asked = this.#ask({ add, remove: [], tasks: this.#wantsTasks });
    try {
      await (names.length > 0 ? asked : asked.catch(() => {}));
    } finally {
      listener.holds--;
    }
  }

  ignore(recipient: Recipient, names: readonly string[], topics: readonly Topic[]): void {
    const listener = this.#listeners.get(recipient);
    if (!listener) return;
    const remove = names.filter((name) => {
      const slot = listener.slots.get(name);
      if (!slot) return false;
      listener.slots.delete(name);
      listener.fresh.delete(slot);
      return --slot.watchers === 0 && this.#slots.delete(name);
    });
    for (const topic of topics) listener.topics.delete(topic);
    if (listener.slots.size + listener.topics.size === 0) this.#listeners.delete(recipient);
    if (remove.length > 0 || topics.includes('tasks'))
      this.#ask({ add: [], remove, tasks: this.#wantsTasks }).catch(() => {});
  }

  forget(recipient: Recipient): void {
    const listener = this.#listeners.get(recipient);
    if (listener) this.ignore(recipient, [...listener.slots.keys()], [...listener.topics.keys()]);
  }

  /** Sends a client what has changed, unless it has not yet read the last message. */
  flush(recipient: Recipient): void {
    const listener = this.#listeners.get(recipient);
    if (!listener || listener.holds > 0 || recipient.isCongested) return;
    const role = recipient.role ?? 'crew';
    // The status goes first, so that a client knows of a rewind before it sees the values.
    for (const [topic, last] of listener.topics) {
      const message = topic === 'log' ? this.#logNotification(listener, role) : this.#message(topic, role);
      if (message === undefined || (message === last && topic !== 'log')) continue;
      listener.topics.set(topic, message);
      recipient.send(message);
    }
    let values = '';
    for (const slot of listener.slots.values())
      if (slot.version > listener.version || (slot.version > 0 && listener.fresh.has(slot))) values += `,${slot.json}`;
    listener.version = this.#version;
    listener.fresh.clear();
    const params = `"id":${this.#id},"time":${this.status.time},"values":{${values.slice(1)}}`;
    if (values) recipient.send(`{"jsonrpc":"2.0","method":"change","params":{${params}}}`);
  }

  get #wantsTasks(): boolean {
    return [...this.#listeners.values()].some(({ topics }) => topics.has('tasks'));
  }

  #message(topic: Exclude<Topic, 'log'>, role: Role): string {
    return remember(this.#messages, `${topic} ${role}`, () => {
      const { status, forCrew, alarms, failures, tasks = [] } = this.#update!;
      const payloads = {
        status: role === 'crew' ? { ...status, ...forCrew } : status,
        alarms: { alarms: alarms?.[role] ?? [] },
        truth: { failures },
        tasks: { tasks },
      };
      return this.#notification(topic, payloads[topic]);
    });
  }

  #logNotification(listener: Listener, role: Role): string | undefined {
    const owed = this.#logged - listener.logged;
    const reset = owed > this.#log.length;
    listener.logged = this.#logged;
    const entries = this.#log
      .slice(reset ? 0 : this.#log.length - owed)
      .filter(({ secret }) => role === 'instructor' || !secret)
      .map(({ secret: _, ...entry }) => entry);
    return reset || entries.length > 0 ? this.#notification('log', { entries, reset }) : undefined;
  }

  #notification(method: keyof Notifications, params: object): string {
    return JSON.stringify({ jsonrpc: '2.0', method, params: { id: this.#id, ...params } });
  }
}

function newListener(): Listener {
  return { slots: new Map(), fresh: new Set(), topics: new Map(), version: 0, logged: -Infinity, holds: 0 };
}
