// Sends a campaign's runs to remote workers through Redis. Each campaign has a queue of its own, so a worker that
// refuses one campaign can still serve the others.
import { Queue, QueueEvents } from 'bullmq';
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import pTimeout from 'p-timeout';
import type { BatchOptions, Trial, TrialResult, TrialRunner, TrialSettings } from '../../trial.ts';
import type { Project } from '../../../project/project.ts';
import { Chunker } from '../chunker.ts';
import { parseAddress, QueueError } from './address.ts';
import { WorkerRegistry } from './worker-registry.ts';
import { ChunkResult, decode, encode, harnessVersion, Announcement, PROTOCOL, Chunk } from './messages.ts';
import { BEAT_MILLISECONDS, closeSoon, PREFIX, Store } from './store.ts';

const WORTH_SENDING_MILLISECONDS = 50;
const NOTICE_MILLISECONDS = 2000;
const JOB = { attempts: 3, removeOnComplete: true, removeOnFail: true };

export interface QueueOptions {
  readonly url: string;
  /** The number of seconds to wait while there is no worker. */
  readonly wait: number;
  readonly onNotice?: ((text: string) => void) | undefined;
}

/** The runs are made by `goal worker` processes. Close the runner afterward. */
export class QueueRunner implements TrialRunner {
  readonly #id = randomUUID();
  readonly #store: Store;
  readonly #sources: string;
  readonly #queue: Queue<string, string>;
  readonly #events: QueueEvents;
  readonly #workers = new WorkerRegistry();
  readonly #chunker = new Chunker(WORTH_SENDING_MILLISECONDS);
  /** The key is the job's id. The first answer removes its entry, so a run that was made twice counts once. */
  readonly #awaited = new Map<string, (answer: unknown) => void>();
  readonly #ended = new AbortController();
  #watching: Promise<void> | undefined;
  #jobs = 0;

  private constructor(store: Store, sources: string) {
    this.#store = store;
    this.#sources = sources;
    const shared = { connection: store.redis, prefix: PREFIX };
    this.#queue = new Queue(this.#id, { ...shared, defaultJobOptions: JOB, streams: { events: { maxLen: 4000 } } });
    this.#events = new QueueEvents(this.#id, { ...shared, lastEventId: '0' });
    // `#watch` reports a lost connection.
    this.#queue.on('error', () => undefined);
    this.#events.on('error', () => undefined);
    this.#events.on('completed', ({ jobId, returnvalue }) => this.#awaited.get(jobId)?.(returnvalue));
    this.#events.on('failed', ({ jobId, failedReason }) => {
      if (this.#awaited.has(jobId)) this.#ended.abort(new Error(`No worker could make a run: ${failedReason}`));
    });
  }

  /** Resolves once a worker has taken the campaign on. Rejects with a `QueueError` if none does. */
  static async open(
    project: Project,
    settings: TrialSettings,
    options: QueueOptions,
    signal?: AbortSignal,
  ): Promise<QueueRunner> {
    const snapshot = project.snapshot();
    const announcement = encode(Announcement, {
      protocol: PROTOCOL,
      harness: harnessVersion(),
      sources: snapshot.hash,
      settings,
    });
    const store = await Store.open(parseAddress(options.url));
    const runner = new QueueRunner(store, snapshot.hash);
    try {
      await store.publish(runner.#id, announcement, snapshot.hash, JSON.stringify(snapshot));
      for (const [id, other] of await store.announcements()) if (other === null) await store.clear(id);
      await new Promise<void>((resolve, reject) => {
        signal?.addEventListener('abort', () => resolve(), { once: true });
        runner.#watching = runner.#watch(options, resolve).catch((error: Error) => {
          runner.#ended.abort(error);
          reject(error);
        });
      });
      return runner;
    } catch (error) {
      await runner.close();
      throw error;
    }
  }

  async run(trials: readonly Trial[], { signal, onProgress }: BatchOptions = {}): Promise<TrialResult[]> {
    const jobs = this.#chunker
      .cut(trials, Math.max(1, this.#workers.threads))
      .map((chunk) => ({ chunk, jobId: `chunk-${++this.#jobs}` }));
    const answers = jobs.map(async ({ chunk, jobId }) => {
      const text = await new Promise((resolve) => this.#awaited.set(jobId, resolve));
      const { results, sources, milliseconds } = decode(ChunkResult, text, "A worker's answer");
      if (sources !== this.#sources || results.length !== chunk.length)
        throw new Error('A worker answered for other runs than those it was given.');
      this.#chunker.record(chunk.length, milliseconds);
      onProgress?.(chunk.length);
      return results;
    });
    const adding = this.#queue.addBulk(
      jobs.map(({ chunk, jobId }) => ({
        name: 'trials',
        data: encode(Chunk, { protocol: PROTOCOL, trials: chunk }),
        opts: { jobId },
      })),
    );
    const whole = Promise.all([Promise.all(answers), adding]);
    try {
      const unlessEnded = pTimeout(whole, { milliseconds: Infinity, signal: this.#ended.signal });
      return (await pTimeout(unlessEnded, { milliseconds: Infinity, signal }))[0].flat();
    } finally {
      // After an abort, nothing else handles its rejection.
      whole.catch(() => undefined);
      for (const { jobId } of jobs) this.#awaited.delete(jobId);
    }
  }

  async close(): Promise<void> {
    this.#ended.abort(new Error('The queue has been closed.'));
    await this.#watching;
    await closeSoon(this.#events.close(), this.#queue.close());
    await closeSoon(this.#store.withdraw(this.#id).then(() => this.#store.clear(this.#id)));
    this.#store.close();
  }

  /** Renews the announcement, and throws once Redis or the last worker has been gone for too long. */
  async #watch({ wait, onNotice }: QueueOptions, onWorker: () => void): Promise<void> {
    const { shown } = this.#store;
    const told = new Set<string>();
    const tell = (text: string) => !told.has(text) && told.add(text) && onNotice?.(text);
    let served = performance.now();
    while (!this.#ended.signal.aborted) {
      if (!(await this.#store.renew(this.#id)))
        throw new QueueError(`Redis at ${shown} no longer holds the campaign.`, 'Was it restarted or flushed?');
      this.#workers.update(await this.#store.heartbeats(this.#id));
      const { threads, refusals } = this.#workers;
      refusals.forEach(tell);
      const idle = performance.now() - served;
      if (threads > 0) {
        served = performance.now();
        onWorker();
      } else if (idle > wait * 1000) {
        throw new QueueError(
          [`No worker has served the campaign at ${shown} for ${wait} s.`, ...refusals].join(' '),
          `Start one with "goal worker --queue ${shown}", or wait longer with --queue-wait.`,
        );
      } else if (idle > NOTICE_MILLISECONDS) tell(`Waiting up to ${wait} s for a worker at ${shown}.`);
      await sleep(BEAT_MILLISECONDS, undefined, { signal: this.#ended.signal }).catch(() => undefined);
    }
  }
}
