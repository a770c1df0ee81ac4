// The worker's side: it serves every campaign that is on offer, until it is stopped.
import { Worker } from 'bullmq';
import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { Pool } from '../pool.ts';
import { parseAddress } from './address.ts';
import { admit, type Admitted } from './admit.ts';
import { Answer, decode, encode, harnessVersion, PROTOCOL, Seat, Share } from './messages.ts';
import { BEAT_MILLISECONDS, closeSoon, LEASE_MILLISECONDS, PREFIX, Store } from './store.ts';

/** A run that has taken so many workers down with it fails the campaign. */
const MAX_DEATHS = 5;

export type WorkerEvent =
  | { readonly kind: 'listening'; readonly queue: string; readonly threads: number; readonly harness: string }
  | { readonly kind: 'serving'; readonly program: string; readonly sources: string }
  | { readonly kind: 'refused'; readonly reason: string }
  | { readonly kind: 'served'; readonly program: string; readonly runs: number };

export interface WorkerOptions {
  readonly url: string;
  readonly threads: number;
  /** Without it, a campaign that attaches a controller is refused. */
  readonly allowControllers: boolean;
  readonly signal: AbortSignal;
  readonly onEvent: (event: WorkerEvent) => void;
}

interface Engagement {
  readonly refusal: string | null;
  end(): Promise<void>;
}

/** Resolves once the signal is aborted. Rejects with a `QueueError` if Redis cannot be reached, or is lost. */
export async function serveQueue(options: WorkerOptions): Promise<void> {
  const { threads, signal, onEvent } = options;
  const store = await Store.open(parseAddress(options.url));
  const [self, name] = [randomUUID(), `${hostname()}:${process.pid}`];
  const engagements = new Map<string, Engagement>();
  const release = async (id: string) => {
    await engagements.get(id)?.end();
    engagements.delete(id);
  };

  try {
    onEvent({ kind: 'listening', queue: store.shown, threads, harness: harnessVersion() });
    for (let beat = 0; !signal.aborted; beat++) {
      const offers = await store.offers();
      for (const id of new Set([...engagements.keys(), ...offers.keys()])) {
        const offer = offers.get(id);
        if (!offer) {
          await release(id);
          await store.clear(id);
          continue;
        }
        if (!engagements.has(id)) engagements.set(id, await engage(store, id, offer, options));
        const { refusal } = engagements.get(id)!;
        await store.sit(id, self, encode(Seat, { name, beat, threads: refusal === null ? threads : 0, refusal }));
      }
      await sleep(BEAT_MILLISECONDS, undefined, { signal }).catch(() => undefined);
    }
  } finally {
    const ids = [...engagements.keys()];
    await Promise.all(ids.map(release));
    const leave = async (id: string) => ((await store.offers()).get(id) ? store.leave(id, self) : store.clear(id));
    await closeSoon(...ids.map(leave));
    store.close();
  }
}

async function engage(store: Store, id: string, offer: string, options: WorkerOptions): Promise<Engagement> {
  try {
    return serve(store, id, await admit(offer, (hash) => store.sources(id, hash), options.allowControllers), options);
  } catch (error) {
    const reason = (error as Error).message;
    options.onEvent({ kind: 'refused', reason });
    return { refusal: reason, end: () => Promise.resolve() };
  }
}

/** The runs are made in threads even if there is one, so that this thread is always free to renew its leases. */
function serve(store: Store, id: string, { project, sources, settings }: Admitted, options: WorkerOptions): Engagement {
  const { threads, onEvent } = options;
  const pool = new Pool(project, threads);
  let runs = 0;
  const answer = async ({ data }: { data: unknown }) => {
    const { trials } = decode(Share, data, 'A share of runs');
    const done = await pool.run('trials', { settings, trials });
    runs += trials.length;
    return encode(Answer, { protocol: PROTOCOL, sources, ...done });
  };
  const worker = new Worker(id, answer, {
    connection: store.redis,
    prefix: PREFIX,
    concurrency: threads,
    lockDuration: LEASE_MILLISECONDS,
    stalledInterval: LEASE_MILLISECONDS / 4,
    maxStalledCount: MAX_DEATHS,
  });
  // A lost connection ends the loop above, and a lost lease only means that another worker makes those runs.
  worker.on('error', () => undefined);
  onEvent({ kind: 'serving', program: settings.program, sources });

  return {
    refusal: null,
    async end() {
      // It takes no more shares, and those that it has not finished in a moment go back to the queue.
      const closing = worker.close();
      await closeSoon(closing);
      await pool.close();
      await closeSoon(closing);
      onEvent({ kind: 'served', program: settings.program, runs });
    },
  };
}
