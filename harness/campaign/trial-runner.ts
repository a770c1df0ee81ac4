// Declares what makes a campaign's runs: this thread, other threads, or workers behind a queue.
import type { Job, JobResult } from './plan/job.ts';
import type { Trial, TrialResult } from './trial.ts';

export interface BatchOptions {
  /** Once it is aborted, the batch rejects with its reason, soon. */
  readonly signal?: AbortSignal | undefined;
  /** Reports that this many more trials are done, for a progress bar. */
  readonly onProgress?: ((trials: number) => void) | undefined;
}

/** Makes runs, here or elsewhere. */
export interface TrialRunner {
  /**
   * Gives exactly one result for each trial, in their order. A lost run is made again; if it cannot be, this rejects,
   * and the campaign ends with what it has and does not pass.
   */
  run(trials: readonly Trial[], options?: BatchOptions): Promise<TrialResult[]>;
  /** Decides cells of the plan. It rejects as `run` does. */
  decide(job: Job, signal?: AbortSignal): Promise<JobResult>;
  /** How many jobs it should be given at once. That may change from one job to the next. */
  readonly slots: number;
}
