// Makes the runs of one job, and stops each as soon as the rest of it is known from an earlier one.
import type { Simulation } from '../../executive/simulation.ts';
import type { Execution } from '../../run/execution.ts';
import type { RunOptions } from '../../run/run.ts';
import type { BaseRun } from '../base-run.ts';
import type { Rejoins } from '../pruning/rejoin.ts';
import type { Safings, Scrubbed } from '../pruning/safings.ts';
import type { NeededRun } from '../pruning/signal-pruner.ts';
import type { ScenarioRunner } from '../scenario-runner.ts';
import type { Fault, Scenario, TrialResult } from '../trial.ts';
import type { DecidedCell } from './job.ts';
import type { FaultFreePath } from './paths.ts';

/** It ends a run that has joined another. */
const JOINED = new Error('The run has joined another.');

export type Decision = Omit<DecidedCell, 'scenario' | 'filedAt'>;

/** What pruning knows of a run before it starts. */
export interface Shortcuts extends Pick<NeededRun, 'standIn' | 'recording'> {
  readonly rejoins?: Rejoins | undefined;
}

/** What is learned of a run on its way. */
interface Followed {
  scrubbed?: Scrubbed | undefined;
  joined?: Decision | undefined;
}

export class CellRunner {
  /** Cells name their results by their places in this list. */
  readonly results: TrialResult[] = [];
  readonly path: FaultFreePath;
  readonly options: RunOptions;
  /** It is undefined if the job does not prune. */
  readonly safings: Safings | undefined;
  readonly #runner: ScenarioRunner;
  readonly #paths = new Set<string>();

  constructor(runner: ScenarioRunner, path: FaultFreePath, options: RunOptions, safings: Safings | undefined) {
    this.#runner = runner;
    this.path = path;
    this.options = options;
    this.safings = safings;
  }

  /** Gives the result its number. */
  keep(result: TrialResult): number {
    return this.results.push(result) - 1;
  }

  /** Keeps the result of a base run, which the campaign has counted already. */
  keepCounted(result: TrialResult): number {
    this.#paths.add(result.path);
    return this.keep(result);
  }

  /** The first cell on each path counts as a run, however little of it was made, so that no path is counted 0 times. */
  count(cell: DecidedCell): DecidedCell {
    const { path } = this.results[cell.result]!;
    const isNew = !this.#paths.has(path);
    this.#paths.add(path);
    return isNew ? { ...cell, isSimulated: true } : cell;
  }

  async run(base: BaseRun, faults: readonly Fault[], shortcuts: Shortcuts = {}): Promise<Decision> {
    const { standIn, recording, rejoins } = shortcuts;
    const followed: Followed = {};
    const onStart: RunOptions['onStart'] = async (execution, signal) => {
      if (recording) recording.recorder.simulation = execution.simulation;
      await this.#follow(execution, base.with(faults), shortcuts, followed, signal);
      if (followed.joined) throw JOINED;
    };
    const options = { ...this.options, onStart, standIn, readListener: recording?.recorder };
    const decision = await this.#runner.run(base, faults, options).then(
      (made): Decision => {
        const result = this.keep(made.result);
        recording?.keep(recording.recorder.finish(made.outcome), result);
        return { result, isSimulated: true, departure: made.result.departure };
      },
      (error: unknown) => {
        const { joined, scrubbed } = followed;
        if (error !== JOINED || !joined) throw error;
        // The record of a run that was cut short is whole only if nothing could read the signal after the scrub.
        const isWhole = standIn && scrubbed?.unread.includes(standIn.variable);
        recording?.keep(isWhole ? recording.recorder.finishEarly(scrubbed!.cycle) : undefined, joined.result);
        return joined;
      },
    );
    rejoins?.conclude(decision.result);
    if (followed.scrubbed) this.safings?.note(followed.scrubbed, this.results[decision.result]!);
    return decision;
  }

  /** Takes the run from mark to mark, and to its scrub, until it has joined another or is past comparing. */
  async #follow(
    execution: Execution,
    scenario: Scenario,
    { standIn, rejoins }: Shortcuts,
    followed: Followed,
    signal: AbortSignal,
  ): Promise<void> {
    if (!this.safings) return;
    const { simulation } = execution;
    const { onset, duration } = scenario.faults.at(-1) ?? { onset: 0, duration: null };
    let toScrub = !simulation.isSafing;
    for (const mark of rejoins?.marksOf(standIn ?? { onset, duration: duration ?? undefined }) ?? [Infinity]) {
      await execution.runTo(mark, signal, { toScrub });
      if (toScrub && simulation.isSafing) {
        toScrub = false;
        this.#joinSafing(simulation, scenario, this.safings, followed);
        if (followed.joined) return;
        await execution.runTo(mark, signal);
      }
      if (simulation.outcome) return;
      const result = rejoins?.compare(simulation);
      if (result === undefined) continue;
      const departure = this.path.departureOf(simulation.firstCycles, scenario.faults, this.results[result]!.departure);
      followed.joined = { result, isSimulated: false, departure };
      return;
    }
  }

  #joinSafing(simulation: Simulation, scenario: Scenario, safings: Safings, followed: Followed): void {
    const scrubbed = (followed.scrubbed = safings.enter(simulation, scenario.faults));
    const twin = scrubbed && safings.find(scrubbed);
    // Where a run left the fault-free path, and where its faults are filed, cannot be taken from the twin.
    const isPlaced =
      scenario.faults.every(({ onset }) => onset <= simulation.time) &&
      this.path.departureOf(simulation.firstCycles, scenario.faults);
    if (!twin || !isPlaced) return;
    const joined = safings.join(safings.pastOf(simulation, scenario), scrubbed, twin);
    followed.joined = { result: this.keep(joined), isSimulated: false, departure: joined.departure };
  }
}
