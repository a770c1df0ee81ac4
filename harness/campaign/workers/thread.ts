// What runs in each thread of a pool.
import { workerData } from 'piscina';
import type { Trial, TrialSettings } from '../trial.ts';
import { once, remember } from '../../core/remember.ts';
import { Project } from '../../project/project.ts';
import type { ProjectSnapshot } from '../../project/snapshot.ts';
import { watchHeap } from '../../run/heap.ts';
import { TrialServer } from '../trial-server.ts';
import { judgeMutant, surveyTest } from '../mutation/judge.ts';
import type { ShareDone } from './shares.ts';

export interface ThreadData {
  readonly snapshot: ProjectSnapshot;
  readonly root: string | undefined;
  /** Its one element counts the times that all work was called off. */
  readonly recalls: Int32Array;
}

export interface Task {
  readonly name: keyof Tasks;
  readonly input: unknown;
  /** The count of recalls when it was given. */
  readonly recalls: number;
}

export type Tasks = typeof TASKS;

const RECALL_MILLISECONDS = 20;

watchHeap();

const data = workerData as ThreadData;
const project = once(() => Project.fromSnapshot(data.snapshot, data.root));
const servers = new Map<string, TrialServer>();

const TASKS = {
  async trials(
    { settings, trials }: { settings: TrialSettings; trials: readonly Trial[] },
    signal: AbortSignal,
  ): Promise<ShareDone> {
    const server = remember(servers, JSON.stringify(settings), () => new TrialServer(project(), settings));
    const started = performance.now();
    return { results: await server.run(trials, { signal }), milliseconds: performance.now() - started };
  },
  survey: (order: Parameters<typeof surveyTest>[1], signal: AbortSignal) => surveyTest(project(), order, signal),
  mutant: (order: Parameters<typeof judgeMutant>[1], signal: AbortSignal) => judgeMutant(project(), order, signal),
};

/** A task stops itself when recalled: Deno cannot end a busy thread, and a controller must be shut down in order. */
export default async function perform({ name, input, recalls }: Task): Promise<unknown> {
  const stopper = new AbortController();
  const heed = () => Atomics.load(data.recalls, 0) !== recalls && stopper.abort(new Error('It was called off.'));
  const timer = setInterval(heed, RECALL_MILLISECONDS);
  try {
    heed();
    stopper.signal.throwIfAborted();
    return await TASKS[name](input as never, stopper.signal);
  } finally {
    clearInterval(timer);
  }
}
