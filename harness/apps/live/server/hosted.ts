// Starts the thread of one simulation, and relays calls to it and updates from it.
import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';
import { Worker } from 'node:worker_threads';
import pTimeout from 'p-timeout';
import { refusal } from '../errors.ts';
import { LIMITS } from '../limits.ts';
import type { Calls, Update, FromThread, Loaded, Start, ToThread } from '../messages.ts';
import {
  SimApiError,
  type Descriptor,
  type LoadTarget,
  type Person,
  type Role,
  type SimulationId,
} from '../protocol.ts';
import { Directory } from './directory.ts';
import { Feed } from './feed.ts';

/**
 * Updates of a running simulation are at least this far apart, and passing them on takes at most a quarter of the
 * server's time.
 */
const UPDATE_MILLISECONDS = 8;
const REST_PER_WORK = 3;
const CLOSING_MILLISECONDS = 2000;
const SERVER: Person = { role: 'instructor', user: 'server' };

export class HostedSimulation {
  readonly id: SimulationId;
  readonly target: LoadTarget;
  readonly feed: Feed;
  readonly #owner: string;
  readonly #loadTime = new Date().toISOString();
  readonly #worker = startThread();
  readonly #pending = new Map<number, { resolve(result: unknown): void; reject(error: Error): void }>();
  #lastCall = 0;
  #loaded: (Loaded & { readonly directory: Directory }) | undefined;
  #gone: SimApiError | undefined;
  #rest: NodeJS.Timeout | undefined;

  constructor(id: SimulationId, target: LoadTarget, owner: string) {
    this.id = id;
    this.target = target;
    this.#owner = owner;
    this.feed = new Feed(id, (interest) => this.call('interest', interest));
    this.#worker.on('message', (message: FromThread) => this.#receive(message));
    this.#worker.on('error', (error: Error) => this.#fail(error.message));
    this.#worker.on('exit', (code) => this.#fail(`it ended with status ${code}`));
  }

  async load(start: Omit<Start, 'target'>): Promise<void> {
    const loaded = await this.call('load', { ...start, target: this.target });
    this.#loaded = { ...loaded, directory: new Directory(loaded) };
  }

  get isLoaded(): boolean {
    return this.#loaded !== undefined;
  }

  get loaded(): Loaded & { readonly directory: Directory } {
    return this.#loaded!;
  }

  /** It comes from the last update, so that a busy or dead thread cannot hold up `list`. */
  descriptorFor(role: Role): Descriptor {
    const { health, time, rate } = this.feed.status;
    const { name, statesFailures, directory } = this.loaded;
    const { plant, file } = directory.describe(role);
    return {
      id: this.id,
      name: role === 'crew' && statesFailures ? plant : name,
      file,
      owner: this.#owner,
      loadTime: this.#loadTime,
      health,
      time,
      rate,
      commands: role === 'crew' ? null : this.feed.commands,
    };
  }

  call<Name extends keyof Calls>(
    method: Name,
    params: Calls[Name]['params'],
    by = SERVER,
  ): Promise<Calls[Name]['result']> {
    return new Promise((resolve, reject) => {
      if (this.#gone) return reject(this.#gone);
      const call = ++this.#lastCall;
      this.#pending.set(call, { resolve, reject });
      this.#post({ kind: 'call', call, method, params, by });
    });
  }

  /** The thread is first asked to stop its controllers, and is terminated after a short wait. */
  async kill({ reloaded = false } = {}): Promise<void> {
    const closed = this.call('close', null).catch(() => {});
    this.feed.end(reloaded);
    await pTimeout(closed, { milliseconds: CLOSING_MILLISECONDS, message: false });
    this.#abandon(refusal('notFound', `Simulation ${this.id} has been ${reloaded ? 'reloaded' : 'killed'}.`));
    await this.#worker.terminate();
  }

  #post(message: ToThread): void {
    this.#worker.postMessage(message);
  }

  #receive(message: FromThread): void {
    if (this.#gone) return;
    if (message.kind === 'update') return this.#passOn(message.update);
    const { call, result, error } = message;
    const pending = this.#pending.get(call);
    this.#pending.delete(call);
    if (error) pending?.reject(new SimApiError(error.code, error.message, error.data));
    else pending?.resolve(result);
  }

  #passOn(update: Update): void {
    const started = performance.now();
    this.feed.take(update);
    this.#rest ??= setTimeout(
      () => {
        this.#rest = undefined;
        this.#post({ kind: 'ready' });
      },
      Math.max(UPDATE_MILLISECONDS, REST_PER_WORK * (performance.now() - started)),
    );
  }

  #fail(cause: string): void {
    if (this.#gone) return;
    const reason = `The thread of simulation ${this.id} has failed: ${cause}.`;
    this.#abandon(refusal('internal', reason, 'Kill it, and load it again.'));
    if (this.isLoaded) this.feed.fail(reason);
  }

  #abandon(reason: SimApiError): void {
    this.#gone = reason;
    clearTimeout(this.#rest);
    for (const pending of this.#pending.values()) pending.reject(reason);
    this.#pending.clear();
  }
}

function startThread(): Worker {
  const options = { resourceLimits: { maxOldGenerationSizeMb: LIMITS.heapMegabytes } };
  if (!import.meta.url.endsWith('.ts')) return new Worker(new URL('../session/thread.js', import.meta.url), options);
  // When the harness runs from its sources, the thread must register the TypeScript loader, which it does not inherit.
  const entry = JSON.stringify(new URL('../session/thread.ts', import.meta.url).href);
  const api = JSON.stringify(
    pathToFileURL(
      createRequire(import.meta.url)
        .resolve('tsx/esm/api')
        .replace(/cjs$/, 'mjs'),
    ).href,
  );
  const loader = `import(${api}).then((tsx) => tsx.register()).then(() => import(${entry}));`;
  return new Worker(loader, { ...options, eval: true, execArgv: [] });
}
