// This is the entry point of each thread of a pool. It performs the pool's tasks on its own copy of the project.
import { workerData } from 'piscina';
import type { Job } from '../plan/job.ts';
import type { Trial, TrialSettings } from '../trial.ts';
import { once, remember } from '../../core/remember.ts';
import { Project } from '../../project/project.ts';
import type { ProjectSnapshot } from '../../project/snapshot.ts';
import { watchHeap } from '../../run/heap.ts';
import { TrialServer } from '../trial-server.ts';
import { judgeMutant, runBaseline } from '../mutation/judge.ts';
import type { ChunkDone } from './chunker.ts';

export interface ThreadData {
  readonly snapshot: ProjectSnapshot;
  readonly root: string | undefined;
  /** Its one element counts the times that all work was cancelled. */
  readonly cancellations: Int32Array;
}

export interface Task {
  readonly name: keyof Tasks;
  readonly input: unknown;
  /** The count of cancellations when the task was submitted. The task is cancelled once the shared count differs. */
  readonly cancellations: number;
}

export type Tasks = typeof TASKS;

const CANCEL_POLL_MILLISECONDS = 20;

watchHeap();

const data = workerData as ThreadData;
const project = once(() => Project.fromSnapshot(data.snapshot, data.root));
const servers = new Map<string, TrialServer>();

const serverFor = (settings: TrialSettings) =>
  remember(servers, JSON.stringify(settings), () => new TrialServer(project(), settings));

const TASKS = {
  async trials(
    { settings, trials }: { settings: TrialSettings; trials: readonly Trial[] },
    signal: AbortSignal,
  ): Promise<ChunkDone> {
    const server = serverFor(settings);
    const started = performance.now();
    return { results: await server.run(trials, { signal }), milliseconds: performance.now() - started };
  },
  job: ({ settings, job }: { settings: TrialSettings; job: Job }, signal: AbortSignal) =>
    serverFor(settings).decide(job, signal),
  baseline: (task: Parameters<typeof runBaseline>[1], signal: AbortSignal) => runBaseline(project(), task, signal),
  mutant: (task: Parameters<typeof judgeMutant>[1], signal: AbortSignal) => judgeMutant(project(), task, signal),
};

/** A cancelled task stops itself, because Deno cannot end a busy thread and a controller must be shut down in order. */
export default async function perform({ name, input, cancellations }: Task): Promise<unknown> {
  const stopper = new AbortController();
  const pollCancellation = () =>
    Atomics.load(data.cancellations, 0) !== cancellations && stopper.abort(new Error('It was called off.'));
  const timer = setInterval(pollCancellation, CANCEL_POLL_MILLISECONDS);
  try {
    pollCancellation();
    stopper.signal.throwIfAborted();
    return await TASKS[name](input as never, stopper.signal);
  } finally {
    clearInterval(timer);
  }
}
