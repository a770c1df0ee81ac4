// A run from which other runs fork: the fault-free run, or one with a first failure or with values of `MAY VARY`.
import { toCycles } from '../core/time.ts';
import type { CampaignHeader } from '../goal/check/header.ts';
import type { VariableId } from '../model/check/variable.ts';
import type { Prepared } from '../project/prepared.ts';
import { Execution } from '../run/execution.ts';
import { runProgram, type RunOptions, type FinishedRun } from '../run/run.ts';
import { Checkpoints } from './checkpoints.ts';
import { injectionsOf } from './space.ts';
import type { Fault, Scenario } from './trial.ts';

/** A part of a run that takes less wall time than this is not worth a checkpoint. */
const MIN_CHECKPOINT_MILLISECONDS = 0.05;

export class BaseRun {
  readonly scenario: Scenario;
  /** Whether a run can start from a checkpoint. A controller's state is outside the simulation, so none holds it. */
  readonly forks: boolean;
  readonly #prepared: Prepared;
  readonly #header: CampaignHeader;
  readonly #checkpoints = new Checkpoints();
  readonly #visited = new Set<number>();

  constructor(prepared: Prepared, scenario: Scenario, usesCheckpoints: boolean) {
    this.scenario = scenario;
    this.forks = usesCheckpoints && prepared.links.length === 0;
    this.#prepared = prepared;
    this.#header = prepared.checked.header.campaign!;
  }

  /** Runs with more faults. `options.onStart` is called once the run stands before the first of them. */
  run(faults: readonly Fault[], options: RunOptions): Promise<FinishedRun> {
    const { values } = this.scenario;
    const firstCycle = Math.min(...faults.map(({ onset }) => toCycles(onset, this.#prepared.timebase)));
    if (!this.forks || faults.length === 0 || firstCycle === 0) {
      const all = injectionsOf(this.#header, { faults: [...this.scenario.faults, ...faults], values });
      return runProgram(this.#prepared, { ...options, ...all });
    }
    return runProgram(this.#prepared, {
      ...options,
      ...injectionsOf(this.#header, this.scenario),
      onStart: async (execution, signal) => {
        const { simulation } = execution;
        await this.#fastForward(execution, firstCycle - 1, signal);
        const { failures, slips } = injectionsOf(this.#header, { faults, values });
        if (!simulation.outcome) simulation.schedule(failures, slips);
        await options.onStart?.(execution, signal);
      },
    });
  }

  /** Gives what readers see of a variable just before an onset. The run must fork. */
  async valueBefore(variable: VariableId, fault: Fault, options: RunOptions): Promise<number> {
    const execution = new Execution(this.#prepared, { ...options, ...injectionsOf(this.#header, this.scenario) });
    try {
      await this.#fastForward(execution, toCycles(fault.onset, this.#prepared.timebase) - 1, options.signal);
      return execution.simulation.read(variable);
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
