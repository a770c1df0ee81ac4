// Makes a campaign's runs in this thread. Each worker has one of these servers behind its queue.
import { setImmediate } from 'node:timers/promises';
import { remember } from '../core/remember.ts';
import type { RunEvent } from '../executive/record.ts';
import { compileProgram } from '../goal/bytecode/compile.ts';
import type { Prepared } from '../project/prepared.ts';
import type { Preparation, Project } from '../project/project.ts';
import { DEFAULT_TIMEOUT } from '../run/deadline.ts';
import { runProgram, type RunOptions } from '../run/run.ts';
import { Observer, resultOf, stoppedResult } from './observer.ts';
import { runJob } from './plan/job-runner.ts';
import type { Job, JobResult } from './plan/job.ts';
import { Surveyor } from './plan/survey.ts';
import { BaseRecords } from './pruning/base-records.ts';
import { REPLAY_FILE } from './replay.ts';
import { ScenarioRunner } from './scenario-runner.ts';
import { FAULT_FREE } from './space.ts';
import type { Trial, TrialResult, TrialSettings } from './trial.ts';
import type { BatchOptions, TrialRunner } from './trial-runner.ts';

/** Short runs never yield to the event loop, so the batch yields this often, to let signals and timers through. */
const YIELD_MILLISECONDS = 25;

export class TrialServer implements TrialRunner {
  readonly slots = 1;
  readonly #project: Project;
  readonly #settings: TrialSettings;
  readonly #preparations = new Map<number, Preparation>();
  readonly #runners = new Map<Prepared, ScenarioRunner>();
  #records: BaseRecords | undefined;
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

  decide(job: Job, signal?: AbortSignal): Promise<JobResult> {
    const { program: prepared } = this.#prepare(FAULT_FREE);
    if (!prepared?.checked.header.campaign) throw new Error(`${this.#settings.program} is no campaign that can run.`);
    const runner = this.#runnerOf(prepared);
    const records = (this.#records ??= new BaseRecords(runner));
    const pause = () => this.#yieldIfDue(signal);
    return runJob(job, { runner, records, prunes: this.#settings.pruning !== false, pause, signal });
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
      return replayed.stopped ? stoppedResult(replayed.reason!) : resultOf(replayed, true);
    }
    if (!prepared.checked.header.campaign) return stoppedResult(`${prepared.checked.name} is not a campaign.`);
    const runner = this.#runnerOf(prepared);
    const judging = trial.asTest ? { ...deadline, isTest: true } : runner.optionsFor(trial.timeLimit, signal);
    return this.#observe(runner, trial, { ...judging, wantsCheck: () => false });
  }

  async #observe(runner: ScenarioRunner, trial: Trial, judging: RunOptions): Promise<TrialResult> {
    const { checked, names } = runner.prepared;
    const code = compileProgram(checked);
    const observer = trial.observe ? new Observer(names, code.statements, trial) : undefined;
    const surveyor = trial.survey ? new Surveyor(code, checked.header.operator.steps) : undefined;
    const onEvent = (event: RunEvent) => {
      observer?.onEvent(event);
      surveyor?.onEvent(event);
    };
    const options: RunOptions = {
      ...judging,
      onEvent: (observer ?? surveyor) && onEvent,
      onCycle: trial.watch?.length ? observer?.onCycle : undefined,
      onStart({ simulation }) {
        for (const listener of [observer, surveyor]) if (listener) listener.view = simulation;
      },
    };
    // A survey must hear the whole run, and a run with values of its own shares no start with another.
    const forks = trial.values.length === 0 && !surveyor && trial.refinement === undefined;
    const [base, faults] = forks ? [runner.base(FAULT_FREE), trial.faults] : [runner.newBase(trial), []];
    const isPlaced = !trial.asTest && trial.refinement === undefined;
    const { outcome, result } = isPlaced
      ? await runner.run(base, faults, options)
      : await base.run(faults, options).then((made) => ({ outcome: made, result: resultOf(made) }));
    if (outcome.stopped) return stoppedResult(outcome.reason!);
    const [first] = trial.faults;
    const usual = first && surveyor && (await runner.faultFree(options)).sites;
    return {
      ...result,
      trace: observer?.trace() ?? [],
      survey: surveyor?.finish(outcome, usual, first?.onset) ?? null,
    };
  }

  #runnerOf(prepared: Prepared): ScenarioRunner {
    return remember(this.#runners, prepared, () => new ScenarioRunner(prepared, this.#settings));
  }

  #prepare({ replay, refinement = 1 }: Trial): Preparation {
    if (replay !== undefined) return this.#project.prepare({ text: replay, file: REPLAY_FILE });
    const { file, program } = this.#settings;
    return remember(this.#preparations, refinement, () => this.#project.prepare({ file, program }, { refinement }));
  }
}
