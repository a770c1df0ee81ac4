import { availableParallelism } from 'node:os';
import { FAULT_FREE } from '../space.ts';
import type { BatchOptions, Trial, TrialResult, TrialRunner, TrialSettings } from '../trial.ts';
import type { Prepared } from '../../project/prepared.ts';
import type { Project } from '../../project/project.ts';
import { TrialServer } from '../trial-server.ts';
import type { Pool } from './pool.ts';
import { Shares } from './shares.ts';

/** A thread must load the harness, compile the plant and warm up. Less work than this does not pay for that. */
const WORTH_THREADS_MILLISECONDS = 3000;
/** Below this, the messages cost more than the other cores save. */
const WORTH_SENDING_MILLISECONDS = 8;
/** Earlier runs say little of the cost of the rest. */
const WARM_MILLISECONDS = 300;

export interface ThreadOptions {
  /** With none: every core, once the campaign has shown itself long enough. 1 makes the runs in this thread. */
  readonly workers?: number | undefined;
  /** The campaign's budget, if it is known. */
  readonly runs?: number | undefined;
  readonly seconds?: number | undefined;
  readonly prepared?: Prepared | undefined;
}

/** Makes a campaign's runs on the cores of this machine. Close it afterward. */
export class ThreadRunner implements TrialRunner {
  readonly #project: Project;
  readonly #settings: TrialSettings;
  readonly #options: ThreadOptions;
  readonly #here: TrialServer;
  readonly #shares = new Shares(WORTH_SENDING_MILLISECONDS);
  readonly #made = { trials: 0, milliseconds: 0 };
  #pool: Pool | undefined;

  constructor(project: Project, settings: TrialSettings, options: ThreadOptions = {}) {
    this.#project = project;
    this.#settings = settings;
    this.#options = options;
    this.#here = new TrialServer(project, settings, options.prepared);
  }

  /** How many threads it has started. */
  get threads(): number {
    return this.#pool?.size ?? 0;
  }

  async run(trials: readonly Trial[], options: BatchOptions = {}): Promise<TrialResult[]> {
    const { workers = availableParallelism() } = this.#options;
    if (workers === 1 || !this.#isWorthSending(trials.length)) return this.#runHere(trials, options);

    const isNew = !this.#pool;
    const pool = (this.#pool ??= new (await import('./pool.ts')).Pool(this.#project, workers));
    const send = async (share: Trial[]) => {
      const done = await pool.run('trials', { settings: this.#settings, trials: share }, options.signal);
      this.#shares.note(share.length, done.milliseconds);
      options.onProgress?.(share.length);
      return done.results;
    };
    const shares = this.#shares.cut(trials, workers);
    const sending = pool.recallable(options.signal, () => Promise.all(shares.map(send)));
    // A thread's first run is slow, so those that have no share make one now, beside the first batch and not after it.
    for (let idle = isNew ? workers - shares.length : 0; idle > 0; idle--)
      pool.run('trials', { settings: this.#settings, trials: [FAULT_FREE] }).catch(() => undefined);
    return (await sending).flat();
  }

  async close(): Promise<void> {
    await this.#pool?.close();
  }

  #isWorthSending(trials: number): boolean {
    const { workers, runs = 0, seconds = Infinity } = this.#options;
    if (workers !== undefined) return true;
    const { cost } = this.#shares;
    if (trials * cost < WORTH_SENDING_MILLISECONDS) return false;
    if (this.#pool) return true;
    // With no budget to go by, as in shrinking, there is likely to be as much again as there has been.
    const expected = Math.min(seconds * 1000, Math.max((runs - this.#made.trials) * cost, this.#made.milliseconds));
    return (
      this.#made.trials > 1 && this.#made.milliseconds > WARM_MILLISECONDS && expected > WORTH_THREADS_MILLISECONDS
    );
  }

  async #runHere(trials: readonly Trial[], options: BatchOptions): Promise<TrialResult[]> {
    const started = performance.now();
    const results = await this.#here.run(trials, options);
    const milliseconds = performance.now() - started;
    this.#shares.note(trials.length, milliseconds);
    this.#made.trials += trials.length;
    this.#made.milliseconds += milliseconds;
    return results;
  }
}
