// Makes a campaign's runs in this thread. A worker is one of these behind a queue.
import { setImmediate } from 'node:timers/promises';
import pTimeout from 'p-timeout';
import { Observer, resultOf, stoppedResult } from './observer.ts';
import { ordersOf } from './space.ts';
import type { BatchOptions, Trial, TrialResult, TrialRunner, TrialSettings } from './trial.ts';
import type { CampaignHeader } from '../goal/check/header.ts';
import { compileProgram } from '../goal/bytecode/compile.ts';
import { remember } from '../core/remember.ts';
import { toCycles } from '../core/time.ts';
import type { SimulationOptions } from '../executive/controls.ts';
import type { Simulation } from '../executive/simulation.ts';
import { Checkpoints } from './checkpoints.ts';
import type { Prepared } from '../project/prepared.ts';
import type { Preparation, Project } from '../project/project.ts';
import { runToEnd } from '../project/run-to-end.ts';

export const DEFAULT_RUN_TIMEOUT = 120_000;

/** Short runs never yield by themselves, so the batch does, for signals and timers. */
const YIELD_MILLISECONDS = 25;
/** A stretch that is run faster than this is not worth a checkpoint. */
const WORTH_MILLISECONDS = 0.2;
const LEAD_IN_BUDGET = 20_000;
/** No file has this path, so a replay is checked as if it were saved anywhere. */
const REPLAY_FILE = '(replay).test.goal';

export class TrialServer implements TrialRunner {
  readonly #project: Project;
  readonly #settings: TrialSettings;
  readonly #preparations = new Map<number, Preparation>();
  readonly #checkpoints = new Checkpoints();
  #yielded = performance.now();

  /** `prepared` saves checking the program again. */
  constructor(project: Project, settings: TrialSettings, prepared?: Prepared) {
    this.#project = project;
    this.#settings = settings;
    if (prepared) this.#preparations.set(1, { program: prepared, diagnostics: [] });
  }

  async run(trials: readonly Trial[], { signal, onProgress }: BatchOptions = {}): Promise<TrialResult[]> {
    const results: TrialResult[] = [];
    for (const trial of trials) {
      await this.#breathe(signal);
      results.push(await this.#withinWallTime(trial, signal));
      onProgress?.(1);
    }
    return results;
  }

  async #breathe(signal: AbortSignal | undefined): Promise<void> {
    if (performance.now() - this.#yielded > YIELD_MILLISECONDS) {
      await setImmediate();
      this.#yielded = performance.now();
    }
    signal?.throwIfAborted();
  }

  async #withinWallTime(trial: Trial, signal: AbortSignal | undefined): Promise<TrialResult> {
    const { runTimeout: milliseconds = DEFAULT_RUN_TIMEOUT } = this.#settings;
    // `AbortSignal.any` would leave something of every run on the campaign's signal.
    const stopper = new AbortController();
    const stop = () => stopper.abort(signal?.reason);
    signal?.addEventListener('abort', stop);
    const running = this.#serve(trial, stopper.signal);
    try {
      const result = await pTimeout(running, {
        milliseconds: milliseconds < 2 ** 31 ? milliseconds : Infinity,
        message: false,
      });
      if (result) return result;
      stop();
      await running.catch(() => undefined);
      return stoppedResult(`A run was stopped after ${milliseconds / 1000} s of wall time.`);
    } finally {
      signal?.removeEventListener('abort', stop);
    }
  }

  async #serve(trial: Trial, signal: AbortSignal): Promise<TrialResult> {
    const { program: prepared, diagnostics } = this.#prepare(trial);
    if (!prepared) return stoppedResult(diagnostics.find(({ severity }) => severity === 'error')?.message ?? '');
    if (trial.replay !== undefined) return resultOf(await prepared.run({ signal }), [], true);
    const { campaign, links } = prepared.checked.header;
    if (!campaign) return stoppedResult(`${prepared.checked.name} is not a campaign.`);

    const orders = ordersOf(campaign, trial);
    const observer = trial.observe
      ? new Observer(prepared.names, compileProgram(prepared.checked).statements, trial)
      : undefined;
    const options = {
      ...judgingOf(campaign, trial),
      onEvent: observer?.onEvent,
      wantsCheck: () => false,
      onCycle: trial.watch?.length ? observer?.onCycle : undefined,
    };

    const firstCycle = Math.min(...trial.faults.map(({ onset }) => toCycles(onset, prepared.timebase)));
    const sharesStart =
      trial.faults.length > 0 && firstCycle > 0 && trial.values.length === 0 && trial.refinement === undefined;
    // A controller's state is outside the simulation, so no checkpoint holds it.
    const forks = sharesStart && links.length === 0 && this.#settings.checkpoints !== false;
    return prepared.use(forks ? options : { ...options, ...orders }, async (simulation) => {
      if (observer) observer.view = simulation;
      if (forks) {
        await this.#leadIn(simulation, firstCycle - 1, signal);
        if (!simulation.outcome) simulation.schedule(orders.failures);
      }
      return resultOf(await runToEnd(simulation, { signal }), observer?.trace());
    });
  }

  #prepare({ replay, refinement = 1 }: Trial): Preparation {
    if (replay !== undefined) return this.#project.prepare({ text: replay, file: REPLAY_FILE });
    const { file, program } = this.#settings;
    return remember(this.#preparations, refinement, () => this.#project.prepare({ file, program }, { refinement }));
  }

  /** Brings a new simulation to the end of a cycle of the fault-free run, or to that run's end. */
  async #leadIn(simulation: Simulation, toCycle: number, signal: AbortSignal): Promise<void> {
    const start = this.#checkpoints.latest(toCycle);
    if (start) simulation.restore(start.checkpoint);
    const started = performance.now();
    while (simulation.run({ toCycle, budget: LEAD_IN_BUDGET }) === 'budget') await this.#breathe(signal);
    const cost = performance.now() - started;
    if (!simulation.outcome && cost > WORTH_MILLISECONDS && start?.checkpoint.cycle !== toCycle)
      this.#checkpoints.add(simulation.checkpoint(), (start?.cost ?? 0) + cost);
  }
}

/** How a trial's run is to be judged. */
function judgingOf(
  { withoutScrub }: CampaignHeader,
  { asTest, timeLimit }: Pick<Trial, 'asTest' | 'timeLimit'>,
): SimulationOptions {
  return asTest ? { isTest: true } : { isTest: false, timeLimit, expected: withoutScrub ? ['go'] : ['go', 'scrub'] };
}
