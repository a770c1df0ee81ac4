// Sends a campaign's runs to remote workers through Redis. Each campaign has a queue of its own, so a worker that
// refuses one campaign can still serve the others.
import { Queue, QueueEvents } from 'bullmq';
import { randomUUID } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import pTimeout from 'p-timeout';
import type { Job, JobResult } from '../../plan/job.ts';
import type { Trial, TrialResult, TrialSettings } from '../../trial.ts';
import type { BatchOptions, TrialRunner } from '../../trial-runner.ts';
import type { Project } from '../../../project/project.ts';
import { Chunker } from '../chunker.ts';
import { parseAddress, QueueError } from './address.ts';
import { WorkerRegistry } from './worker-registry.ts';
import { harnessVersion } from '../../version.ts';
import { ChunkResult, decode, encode, Announcement, PROTOCOL, Chunk, JobAnswer, JobOrder } from './messages.ts';
import { BEAT_MILLISECONDS, closeSoon, PREFIX, Store } from './store.ts';

const WORTH_SENDING_MILLISECONDS = 50;
const NOTICE_MILLISECONDS = 2000;
const OTHER_RUNS = 'A worker answered for other runs than those it was given.';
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
    setMaxListeners(0, this.#ended.signal);
    const shared = { connection: store.redis, prefix: PREFIX };
    this.#queue = new Queue(this.#id, { ...shared, defaultJobOptions: JOB, streams: { events: { maxLen: 4000 } } });
    this.#events = new QueueEvents(this.#id, { ...shared, lastEventId: '0' });
    this.#queue.on('error', store.noteError);
    this.#events.on('error', store.noteError);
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

  /** A worker that ends a job finds the next one waiting. */
  get slots(): number {
    return 2 * Math.max(1, this.#workers.threads);
  }

  async run(trials: readonly Trial[], { signal, onProgress }: BatchOptions = {}): Promise<TrialResult[]> {
    const chunks = this.#chunker.cut(trials, Math.max(1, this.#workers.threads));
    const orders = chunks.map((chunk) => ({
      data: encode(Chunk, { protocol: PROTOCOL, trials: chunk }),
      read: (text: unknown) => {
        const { results, sources, milliseconds } = decode(ChunkResult, text, "A worker's answer");
        if (sources !== this.#sources || results.length !== chunk.length) throw new Error(OTHER_RUNS);
        this.#chunker.record(chunk.length, milliseconds);
        onProgress?.(chunk.length);
        return results;
      },
    }));
    return (await this.#send('trials', orders, signal)).flat();
  }

  async decide(job: Job, signal?: AbortSignal): Promise<JobResult> {
    const read = (text: unknown) => {
      const { answer, sources } = decode(JobAnswer, text, "A worker's answer");
      if (sources !== this.#sources) throw new Error(OTHER_RUNS);
      return answer;
    };
    return (await this.#send('job', [{ data: encode(JobOrder, { protocol: PROTOCOL, job }), read }], signal))[0]!;
  }

  /** Puts the orders on the queue, and gives what each one's `read` makes of its answer. */
  async #send<Answer>(
    name: 'trials' | 'job',
    orders: readonly { data: string; read: (text: unknown) => Answer }[],
    signal: AbortSignal | undefined,
  ): Promise<Answer[]> {
    const jobs = orders.map((order) => ({ ...order, jobId: `${name}-${++this.#jobs}` }));
    const answers = jobs.map(({ jobId, read }) =>
      new Promise((resolve) => this.#awaited.set(jobId, resolve)).then(read),
    );
    const adding = this.#queue.addBulk(jobs.map(({ data, jobId }) => ({ name, data, opts: { jobId } })));
    const whole = Promise.all([Promise.all(answers), adding]);
    try {
      const unlessEnded = pTimeout(whole, { milliseconds: Infinity, signal: this.#ended.signal });
      return (await pTimeout(unlessEnded, { milliseconds: Infinity, signal }))[0];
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
