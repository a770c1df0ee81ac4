// Makes and keeps the records of what base runs read from single signals.
import { memoize } from '../../core/remember.ts';
import type { RunOptions } from '../../run/run.ts';
import type { VariableId } from '../../model/check/variable.ts';
import type { BaseRun } from '../base-run.ts';
import { Recent } from '../recent.ts';
import type { MadeRun, ScenarioRunner } from '../scenario-runner.ts';
import { disturbedBy, failedBy } from './commanded.ts';
import { Cone } from './cone.ts';
import { ReadChecker } from './read-record.ts';
import { ReadRecorder } from './read-recorder.ts';
import type { SignalRecord } from './signal-pruner.ts';

/** Jobs come in the order of their variables, so few are needed at a time. */
const RECORDS_KEPT = 2;
/** This keeps one record under about 100 MB. */
const MAX_EFFORT = 700_000;

export class BaseRecords {
  readonly #runner: ScenarioRunner;
  readonly #records = new Recent<{ record?: SignalRecord | null }>(RECORDS_KEPT);
  readonly #runs = memoize<BaseRun, { made?: MadeRun }>(() => ({}));

  constructor(runner: ScenarioRunner) {
    this.#runner = runner;
  }

  /** Makes the base run itself, once. */
  async runOf(base: BaseRun, options: RunOptions): Promise<MadeRun> {
    const kept = this.#runs(base);
    const made = kept.made ?? (await this.#runner.run(base, [], options));
    if (!made.result.stopped) kept.made = made;
    return made;
  }

  /** It is null if failures of this variable cannot be decided from a record. */
  async recordOf(base: BaseRun, signal: VariableId, options: RunOptions): Promise<SignalRecord | null> {
    const kept = this.#records.get(JSON.stringify([base.scenario, signal]), () => ({}));
    if (kept.record === undefined) kept.record = await this.#record(base, signal, options);
    return kept.record;
  }

  async #record(base: BaseRun, signal: VariableId, options: RunOptions): Promise<SignalRecord | null> {
    const { checked: program, plant, names, timebase } = this.#runner.prepared;
    const { accepted } = program.header.campaign!;
    // Whether an `ACCEPT` lets a run go on depends on which variables have failed, and not only on what is read.
    if (failedBy(program).has(signal) || accepted.some(({ variables }) => variables.includes(signal))) return null;
    const cone = new Cone(plant.checked()!, signal, disturbedBy(program, base.scenario.faults));
    if (cone.outlets.includes(signal)) return null;

    const recorder = new ReadRecorder(cone, MAX_EFFORT);
    const onStart: RunOptions['onStart'] = ({ simulation }) => void (recorder.simulation = simulation);
    const record = recorder.finish(await base.run([], { ...options, readListener: recorder, onStart }));
    const isDiscrete = names.variables[signal]!.type === 'D';
    return record ? { cone, isDiscrete, checker: new ReadChecker(record, timebase, isDiscrete) } : null;
  }
}
