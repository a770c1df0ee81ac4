// A run from which other runs fork: the fault-free run, or one with a first failure or with values of `MAY VARY`.
import { toCycles } from '../core/time.ts';
import type { ScheduledFailure } from '../executive/controls.ts';
import type { Simulation } from '../executive/simulation.ts';
import type { CampaignHeader } from '../goal/check/header.ts';
import type { Prepared } from '../project/prepared.ts';
import { Execution } from '../run/execution.ts';
import { runProgram, type RunOptions, type FinishedRun } from '../run/run.ts';
import { Checkpoints } from './checkpoints.ts';
import { injectionsOf } from './space.ts';
import type { Fault, Scenario } from './trial.ts';

/** A part of a run that takes less wall time than this is not worth a checkpoint. */
const MIN_CHECKPOINT_MILLISECONDS = 0.05;
/** A run with a first failure gets less room for checkpoints, since a worker keeps many such runs. */
const CHECKPOINT_BYTES = { faultFree: 64 * 2 ** 20, faulted: 3 * 2 ** 20 };

export interface ForkOptions extends RunOptions {
  /** It is injected in place of the run's one fault, if it is known to have the same effect and begins later. */
  readonly standIn?: ScheduledFailure | undefined;
}

export class BaseRun {
  readonly scenario: Scenario;
  /** Whether a run can start from a checkpoint. A controller's state is outside the simulation, so none holds it. */
  readonly forks: boolean;
  readonly #prepared: Prepared;
  readonly #header: CampaignHeader;
  readonly #checkpoints: Checkpoints;
  readonly #visited = new Set<number>();

  constructor(prepared: Prepared, scenario: Scenario, usesCheckpoints: boolean) {
    this.scenario = scenario;
    this.forks = usesCheckpoints && prepared.links.length === 0;
    this.#prepared = prepared;
    this.#checkpoints = new Checkpoints(CHECKPOINT_BYTES[scenario.faults.length > 0 ? 'faulted' : 'faultFree']);
    this.#header = prepared.checked.header.campaign!;
  }

  /** Gives its scenario with more faults. */
  with(faults: readonly Fault[]): Scenario {
    return { faults: [...this.scenario.faults, ...faults], values: this.scenario.values };
  }

  /** Runs with more faults. `options.onStart` is called once the run stands before the first of them. */
  run(faults: readonly Fault[], options: ForkOptions): Promise<FinishedRun> {
    const { standIn } = options;
    const { failures, slips } = injectionsOf(this.#header, { faults, values: [] });
    const firstCycle = Math.min(
      ...(standIn ? [standIn] : faults).map(({ onset }) => toCycles(onset, this.#prepared.timebase)),
    );
    if (!this.forks || faults.length === 0 || firstCycle === 0) {
      const all = injectionsOf(this.#header, this.with(faults));
      return runProgram(this.#prepared, { ...options, ...all });
    }
    return runProgram(this.#prepared, {
      ...options,
      ...injectionsOf(this.#header, this.scenario),
      onStart: async (execution, signal) => {
        const { simulation } = execution;
        await this.#fastForward(execution, firstCycle - 1, signal);
        if (!simulation.outcome) simulation.schedule(standIn ? [standIn] : failures, slips);
        await options.onStart?.(execution, signal);
      },
    });
  }

  /** Shows `look` a copy of this run at the end of a cycle, which it may spoil. The run must fork. */
  async at<Seen>(cycle: number, options: RunOptions, look: (simulation: Simulation) => Seen): Promise<Seen> {
    const execution = new Execution(this.#prepared, { ...options, ...injectionsOf(this.#header, this.scenario) });
    try {
      await this.#fastForward(execution, cycle, options.signal);
      return look(execution.simulation);
    } finally {
      execution.release();
    }
  }

  /** Takes the checkpoints that runs with these onsets will start from, in one pass. The onsets must ascend. */
  async expect(onsets: readonly number[], options: RunOptions): Promise<void> {
    const cycles = onsets.map((onset) => toCycles(onset, this.#prepared.timebase) - 1);
    const fresh = cycles.filter((cycle) => cycle >= 0 && !this.#visited.has(cycle));
    if (!this.forks || fresh.length === 0) return;
    await this.run([], {
      ...options,
      onStart: async (execution, signal) => {
        for (const cycle of fresh) await this.#fastForward(execution, cycle, signal);
        execution.simulation.abort('Only its checkpoints were wanted.');
      },
    });
    for (const cycle of fresh) this.#visited.add(cycle);
  }

  /** Brings a simulation to the end of a cycle of this run, or to its end. */
  async #fastForward(execution: Execution, toCycle: number, signal: AbortSignal | undefined): Promise<void> {
    const { simulation } = execution;
    const start = this.#checkpoints.latest(toCycle);
    if (start) simulation.restore(start.checkpoint);
    if (start?.checkpoint.cycle === toCycle) return;
    const started = performance.now();
    await execution.runTo(toCycle, signal);
    const cost = performance.now() - started;
    if (!simulation.outcome && cost > MIN_CHECKPOINT_MILLISECONDS)
      this.#checkpoints.add(simulation.checkpoint(), (start?.cost ?? 0) + cost);
  }
}
