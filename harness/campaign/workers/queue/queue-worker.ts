// Runs a remote worker, which serves every campaign that is announced in Redis until it is stopped.
import { Worker } from 'bullmq';
import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { Pool } from '../pool.ts';
import { parseAddress } from './address.ts';
import { admit, type Admitted } from './admit.ts';
import { harnessVersion } from '../../version.ts';
import { ChunkResult, decode, encode, PROTOCOL, Heartbeat, Chunk, JobAnswer, JobOrder } from './messages.ts';
import { BEAT_MILLISECONDS, closeSoon, LEASE_MILLISECONDS, PREFIX, Store } from './store.ts';

/** A job that has outlived this many workers fails the campaign. */
const MAX_STALLS = 5;

export type WorkerEvent =
  | { readonly kind: 'listening'; readonly queue: string; readonly threads: number; readonly harness: string }
  | { readonly kind: 'serving'; readonly program: string; readonly sources: string }
  | { readonly kind: 'refused'; readonly reason: string }
  | { readonly kind: 'served'; readonly program: string; readonly runs: number };

export interface WorkerOptions {
  readonly url: string;
  readonly threads: number;
  /** If this is false, a campaign that attaches a controller is refused. */
  readonly allowControllers: boolean;
  readonly signal: AbortSignal;
  readonly onEvent: (event: WorkerEvent) => void;
}

interface Subscription {
  readonly refusal: string | null;
  end(): Promise<void>;
}

/** Resolves once the signal is aborted. Rejects with a `QueueError` if Redis cannot be used, or is lost. */
export async function serveQueue(options: WorkerOptions): Promise<void> {
  const { threads, signal, onEvent } = options;
  const store = await Store.open(parseAddress(options.url));
  const [self, name] = [randomUUID(), `${hostname()}:${process.pid}`];
  const subscriptions = new Map<string, Subscription>();
  const release = async (id: string) => {
    await subscriptions.get(id)?.end();
    subscriptions.delete(id);
  };

  try {
    onEvent({ kind: 'listening', queue: store.shown, threads, harness: harnessVersion() });
    for (let beat = 0; !signal.aborted; beat++) {
      const announcements = await store.announcements();
      for (const id of new Set([...subscriptions.keys(), ...announcements.keys()])) {
        const announcement = announcements.get(id);
        if (!announcement) {
          await release(id);
          await store.clear(id);
          continue;
        }
        if (!subscriptions.has(id)) subscriptions.set(id, await subscribe(store, id, announcement, options));
        const { refusal } = subscriptions.get(id)!;
        await store.writeHeartbeat(
          id,
          self,
          encode(Heartbeat, { name, beat, threads: refusal === null ? threads : 0, refusal }),
        );
      }
      await sleep(BEAT_MILLISECONDS, undefined, { signal }).catch(() => undefined);
    }
  } finally {
    const ids = [...subscriptions.keys()];
    await Promise.all(ids.map(release));
    const leave = async (id: string) =>
      (await store.announcements()).get(id) ? store.removeHeartbeat(id, self) : store.clear(id);
    await closeSoon(...ids.map(leave));
    store.close();
  }
}

async function subscribe(
  store: Store,
  id: string,
  announcement: string,
  options: WorkerOptions,
): Promise<Subscription> {
  try {
    return serve(
      store,
      id,
      await admit(announcement, (hash) => store.sources(id, hash), options.allowControllers),
      options,
    );
  } catch (error) {
    const reason = (error as Error).message;
    options.onEvent({ kind: 'refused', reason });
    return { refusal: reason, end: () => Promise.resolve() };
  }
}

/** The runs are made in a pool even if it has one thread, so that this thread is always free to renew its leases. */
function serve(
  store: Store,
  id: string,
  { project, sources, settings }: Admitted,
  options: WorkerOptions,
): Subscription {
  const { threads, onEvent } = options;
  const pool = new Pool(project, threads);
  let runs = 0;
  const answer = async ({ name, data }: { name: string; data: unknown }) => {
    if (name === 'job') {
      const decided = await pool.run('job', { settings, job: decode(JobOrder, data, 'A job').job });
      runs += decided.cells.filter(({ isSimulated }) => isSimulated).length;
      return encode(JobAnswer, { protocol: PROTOCOL, sources, answer: decided });
    }
    const { trials } = decode(Chunk, data, 'A chunk of runs');
    const done = await pool.run('trials', { settings, trials });
    runs += trials.length;
    return encode(ChunkResult, { protocol: PROTOCOL, sources, ...done });
  };
  const worker = new Worker(id, answer, {
    connection: store.redis,
    prefix: PREFIX,
    autorun: false,
    concurrency: threads,
    lockDuration: LEASE_MILLISECONDS,
    stalledInterval: LEASE_MILLISECONDS / 4,
    maxStalledCount: MAX_STALLS,
  });
  worker.on('error', store.noteError);
  // A worker that ran although it could not start would retry without a pause, and never let a signal through.
  worker
    .waitUntilReady()
    .then(() => worker.run())
    .catch((error: Error) => worker.closing ?? store.refuse(error));
  onEvent({ kind: 'serving', program: settings.program, sources });

  return {
    refusal: null,
    async end() {
      // The worker takes no more chunks, and those that it does not finish soon go back to the queue.
      const closing = worker.close();
      await closeSoon(closing);
      await pool.close();
      await closeSoon(closing);
      onEvent({ kind: 'served', program: settings.program, runs });
    },
  };
}
