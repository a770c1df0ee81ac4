// A campaign's side of its runner. It turns a run that was lost or stopped into a `LostRun`, since that run might have
// been a finding.
import { setMaxListeners } from 'node:events';
import type { Job, JobResult } from './plan/job.ts';
import type { Scenario, Trial, TrialResult } from './trial.ts';
import type { TrialRunner } from './trial-runner.ts';

export class LostRun extends Error {}

export class CampaignRuns {
  readonly #runner: TrialRunner;
  readonly #signal: AbortSignal | undefined;
  readonly #describe: (scenario: Scenario) => readonly string[];

  /** `describe` gives the `FAIL` statements of a scenario. */
  constructor(
    runner: TrialRunner,
    signal: AbortSignal | undefined,
    describe: (scenario: Scenario) => readonly string[],
  ) {
    this.#runner = runner;
    this.#signal = signal;
    // Each job that is under way listens to it.
    if (signal) setMaxListeners(0, signal);
    this.#describe = describe;
  }

  /** Calls `onDone` as trials end, with numbers that add up to all of them. */
  async run(trials: readonly Trial[], onDone: (trials: number) => void): Promise<TrialResult[]> {
    if (trials.length === 0) return [];
    let left = trials.length;
    const onProgress = (done: number) => {
      onDone(Math.min(done, left));
      left -= Math.min(done, left);
    };
    const results = await asLost(() => this.#runner.run(trials, { signal: this.#signal, onProgress }));
    trials.forEach((trial, index) => {
      const result = results.length === trials.length ? results[index] : undefined;
      // Stopping a replay or a refined run only leaves its finding unconfirmed.
      if (!result || (trial.replay === undefined && trial.refinement === undefined)) this.#require(trial, result);
    });
    onProgress(left);
    return results;
  }

  async decide(job: Job): Promise<JobResult> {
    const answer = await asLost(() => this.#runner.decide(job, this.#signal));
    if (answer.cells.length === 0) throw new LostRun('A job was lost: it came back with no cell decided.');
    for (const { scenario, result } of answer.cells) this.#require(scenario, answer.results[result]);
    return answer;
  }

  #require(scenario: Scenario, result: TrialResult | undefined): void {
    if (!result) throw new LostRun('A run was lost: its result never came back.');
    if (result.stopped)
      throw new LostRun(`${result.reason} It had ${this.#describe(scenario).join(' ') || 'no failures.'}`);
  }
}

async function asLost<Result>(work: () => Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    throw new LostRun(error instanceof Error ? error.message : String(error), { cause: error });
  }
}
