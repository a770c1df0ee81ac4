// Makes a campaign's runs on this machine, and starts threads once there is enough work to pay for them.
import { availableParallelism } from 'node:os';
import { FAULT_FREE } from '../space.ts';
import type { Job, JobResult } from '../plan/job.ts';
import type { Trial, TrialResult, TrialSettings } from '../trial.ts';
import type { BatchOptions, TrialRunner } from '../trial-runner.ts';
import type { Prepared } from '../../project/prepared.ts';
import type { Project } from '../../project/project.ts';
import { TrialServer } from '../trial-server.ts';
import type { Pool } from './pool.ts';
import { Chunker } from './chunker.ts';

/** A thread must load the harness, compile the plant and warm up. Less work than this does not pay for that. */
const WORTH_THREADS_MILLISECONDS = 3000;
/** For a batch shorter than this, the messages cost more than the other cores save. */
const WORTH_SENDING_MILLISECONDS = 8;
/** A plan that has taken this long is taken to have enough left for threads. */
const LONG_PLAN_MILLISECONDS = 1000;
/** Runs before this much time has passed say little about the cost of the rest. */
const WARM_MILLISECONDS = 300;

export interface ThreadOptions {
  /**
   * By default every core is used, once the campaign has proved long enough. With 1, the runs are made in this thread.
   */
  readonly workers?: number | undefined;
  /** The campaign's budget, if it is known. */
  readonly runs?: number | undefined;
  readonly seconds?: number | undefined;
  readonly prepared?: Prepared | undefined;
}

/** Close the runner afterward. */
export class ThreadRunner implements TrialRunner {
  readonly #project: Project;
  readonly #settings: TrialSettings;
  readonly #options: ThreadOptions;
  readonly #here: TrialServer;
  readonly #chunker = new Chunker(WORTH_SENDING_MILLISECONDS);
  readonly #made = { trials: 0, milliseconds: 0 };
  #planMilliseconds = 0;
  #pool: Pool | undefined;

  constructor(project: Project, settings: TrialSettings, options: ThreadOptions = {}) {
    this.#project = project;
    this.#settings = settings;
    this.#options = options;
    this.#here = new TrialServer(project, settings, options.prepared);
  }

  /** The number of threads that have been started. */
  get threads(): number {
    return this.#pool?.size ?? 0;
  }

  async run(trials: readonly Trial[], options: BatchOptions = {}): Promise<TrialResult[]> {
    const workers = this.#workers;
    if (workers === 1 || !this.#isWorthSending(trials.length)) return this.#runHere(trials, options);

    const isNew = !this.#pool;
    const pool = await this.#openPool();
    const send = async (chunk: Trial[]) => {
      const done = await pool.run('trials', { settings: this.#settings, trials: chunk }, options.signal);
      this.#chunker.record(chunk.length, done.milliseconds);
      options.onProgress?.(chunk.length);
      return done.results;
    };
    const chunks = this.#chunker.cut(trials, workers);
    const sending = pool.cancellable(options.signal, () => Promise.all(chunks.map(send)));
    // A thread's first run is slow, so threads with no chunk warm up now, during the first batch.
    for (let idle = isNew ? workers - chunks.length : 0; idle > 0; idle--)
      pool.run('trials', { settings: this.#settings, trials: [FAULT_FREE] }).catch(() => undefined);
    return (await sending).flat();
  }

  /** A thread that ends a job finds the next one waiting. */
  get slots(): number {
    return this.#sendsJobs ? 2 * this.#workers : 1;
  }

  async decide(job: Job, signal?: AbortSignal): Promise<JobResult> {
    if (this.#sendsJobs) {
      const pool = await this.#openPool();
      return pool.cancellable(signal, () => pool.run('job', { settings: this.#settings, job }, signal));
    }
    const started = performance.now();
    const answer = await this.#here.decide(job, signal);
    this.#planMilliseconds += performance.now() - started;
    return answer;
  }

  async close(): Promise<void> {
    await this.#pool?.close();
  }

  get #workers(): number {
    return this.#options.workers ?? availableParallelism();
  }

  get #sendsJobs(): boolean {
    const isAsked = this.#options.workers !== undefined;
    return this.#workers > 1 && (isAsked || this.#planMilliseconds > LONG_PLAN_MILLISECONDS);
  }

  async #openPool(): Promise<Pool> {
    const { Pool } = await import('./pool.ts');
    return (this.#pool ??= new Pool(this.#project, this.#workers));
  }

  #isWorthSending(trials: number): boolean {
    const { workers, runs = 0, seconds = Infinity } = this.#options;
    if (workers !== undefined) return true;
    const { cost } = this.#chunker;
    if (trials * cost < WORTH_SENDING_MILLISECONDS) return false;
    if (this.#pool) return true;
    // With no budget to go by, as in shrinking, the work that is left is estimated to equal the work so far.
    const expected = Math.min(seconds * 1000, Math.max((runs - this.#made.trials) * cost, this.#made.milliseconds));
    return (
      this.#made.trials > 1 && this.#made.milliseconds > WARM_MILLISECONDS && expected > WORTH_THREADS_MILLISECONDS
    );
  }

  async #runHere(trials: readonly Trial[], options: BatchOptions): Promise<TrialResult[]> {
    const started = performance.now();
    const results = await this.#here.run(trials, options);
    const milliseconds = performance.now() - started;
    this.#chunker.record(trials.length, milliseconds);
    this.#made.trials += trials.length;
    this.#made.milliseconds += milliseconds;
    return results;
  }
}
