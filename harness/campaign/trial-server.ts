// Makes a campaign's runs in this thread. Each worker has one of these servers behind its queue.
import { setImmediate } from 'node:timers/promises';
import { Observer, resultOf, stoppedResult } from './observer.ts';
import { injectionsOf } from './space.ts';
import type { BatchOptions, Trial, TrialResult, TrialRunner, TrialSettings } from './trial.ts';
import type { CampaignHeader } from '../goal/check/header.ts';
import { compileProgram } from '../goal/bytecode/compile.ts';
import { remember } from '../core/remember.ts';
import { toCycles } from '../core/time.ts';
import type { SimulationOptions } from '../executive/controls.ts';
import { Checkpoints } from './checkpoints.ts';
import type { Prepared } from '../project/prepared.ts';
import type { Preparation, Project } from '../project/project.ts';
import { DEFAULT_TIMEOUT } from '../run/deadline.ts';
import type { Execution } from '../run/execution.ts';
import { runProgram } from '../run/run.ts';

/** Short runs never yield to the event loop, so the batch yields this often, to let signals and timers through. */
const YIELD_MILLISECONDS = 25;
/** A part of a run that takes less wall time than this is not worth a checkpoint. */
const MIN_CHECKPOINT_MILLISECONDS = 0.2;
/** No file has this path, so a replay is checked as if it were saved anywhere. */
const REPLAY_FILE = '(replay).test.goal';

export class TrialServer implements TrialRunner {
  readonly #project: Project;
  readonly #settings: TrialSettings;
  readonly #preparations = new Map<number, Preparation>();
  readonly #checkpoints = new Checkpoints();
  #yielded = performance.now();

  /** Passing `prepared` saves checking the program again. */
  constructor(project: Project, settings: TrialSettings, prepared?: Prepared) {
    this.#project = project;
    this.#settings = settings;
    if (prepared) this.#preparations.set(1, { program: prepared, diagnostics: [] });
  }

  async run(trials: readonly Trial[], { signal, onProgress }: BatchOptions = {}): Promise<TrialResult[]> {
    const results: TrialResult[] = [];
    for (const trial of trials) {
      await this.#yieldIfDue(signal);
      results.push(await this.#serve(trial, signal));
      onProgress?.(1);
    }
    return results;
  }

  async #yieldIfDue(signal: AbortSignal | undefined): Promise<void> {
    if (performance.now() - this.#yielded > YIELD_MILLISECONDS) {
      await setImmediate();
      this.#yielded = performance.now();
    }
    signal?.throwIfAborted();
  }

  async #serve(trial: Trial, signal: AbortSignal | undefined): Promise<TrialResult> {
    const { program: prepared, diagnostics } = this.#prepare(trial);
    if (!prepared) return stoppedResult(diagnostics.find(({ severity }) => severity === 'error')?.message ?? '');
    const deadline = { timeout: this.#settings.runTimeout ?? DEFAULT_TIMEOUT, signal };
    if (trial.replay !== undefined) {
      const replayed = await runProgram(prepared, deadline);
      return replayed.stopped ? stoppedResult(replayed.reason!) : resultOf(replayed, [], true);
    }
    const { campaign, links } = prepared.checked.header;
    if (!campaign) return stoppedResult(`${prepared.checked.name} is not a campaign.`);

    const injections = injectionsOf(campaign, trial);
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
    const onStart = async (execution: Execution, stop: AbortSignal) => {
      const { simulation } = execution;
      if (observer) observer.view = simulation;
      if (!forks) return;
      await this.#fastForward(execution, firstCycle - 1, stop);
      if (!simulation.outcome) simulation.schedule(injections.failures);
    };
    const result = await runProgram(prepared, { ...options, ...(!forks && injections), ...deadline, onStart });
    return result.stopped ? stoppedResult(result.reason!) : resultOf(result, observer?.trace());
  }

  #prepare({ replay, refinement = 1 }: Trial): Preparation {
    if (replay !== undefined) return this.#project.prepare({ text: replay, file: REPLAY_FILE });
    const { file, program } = this.#settings;
    return remember(this.#preparations, refinement, () => this.#project.prepare({ file, program }, { refinement }));
  }

  /** Brings a new simulation to the end of a cycle of the fault-free run, or to that run's end, using checkpoints. */
  async #fastForward(execution: Execution, toCycle: number, signal: AbortSignal): Promise<void> {
    const { simulation } = execution;
    const start = this.#checkpoints.latest(toCycle);
    if (start) simulation.restore(start.checkpoint);
    const started = performance.now();
    await execution.runTo(toCycle, signal);
    const cost = performance.now() - started;
    if (!simulation.outcome && cost > MIN_CHECKPOINT_MILLISECONDS && start?.checkpoint.cycle !== toCycle)
      this.#checkpoints.add(simulation.checkpoint(), (start?.cost ?? 0) + cost);
  }
}

/** Gives the options that say how a trial's run is judged. */
function judgingOf(
  { withoutScrub }: CampaignHeader,
  { asTest, timeLimit }: Pick<Trial, 'asTest' | 'timeLimit'>,
): SimulationOptions {
  return asTest ? { isTest: true } : { isTest: false, timeLimit, expected: withoutScrub ? ['go'] : ['go', 'scrub'] };
}
