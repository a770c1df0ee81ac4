// Runs the scenarios of one campaign, and places each run beside the fault-free one.
import type { SimulationOptions } from '../executive/controls.ts';
import type { FirstCycles, Simulation } from '../executive/simulation.ts';
import { compileProgram } from '../goal/bytecode/compile.ts';
import type { Prepared } from '../project/prepared.ts';
import { DEFAULT_TIMEOUT } from '../run/deadline.ts';
import type { RunOptions, FinishedRun } from '../run/run.ts';
import { BaseRun, type ForkOptions } from './base-run.ts';
import { resultOf, stoppedResult } from './observer.ts';
import { MAX_GRIDS_IN_A_GROUP } from './plan/job.ts';
import { FaultFreePath } from './plan/paths.ts';
import { Surveyor } from './plan/survey.ts';
import { Recent } from './recent.ts';
import { FAULT_FREE } from './space.ts';
import type { Fault, Scenario, TrialResult, TrialSettings } from './trial.ts';

/** Each keeps checkpoints. Jobs come in the order of their base runs, so few are needed at a time. */
const VARIED_BASES_KEPT = 3;

interface FaultFree {
  readonly path: FaultFreePath;
  readonly sites: ReadonlySet<string>;
}

export interface MadeRun {
  readonly result: TrialResult;
  readonly outcome: FinishedRun;
  readonly first: FirstCycles;
}

export class ScenarioRunner {
  readonly prepared: Prepared;
  readonly #settings: TrialSettings;
  readonly #faultFreeBase: BaseRun;
  readonly #variedBases = new Recent<BaseRun>(VARIED_BASES_KEPT);
  readonly #faultedBases = new Recent<BaseRun>(MAX_GRIDS_IN_A_GROUP);
  #faultFree: FaultFree | undefined;

  constructor(prepared: Prepared, settings: TrialSettings) {
    this.prepared = prepared;
    this.#settings = settings;
    this.#faultFreeBase = this.newBase(FAULT_FREE);
  }

  /** It keeps its checkpoints for later calls. */
  base(scenario: Scenario): BaseRun {
    if (scenario.faults.length + scenario.values.length === 0) return this.#faultFreeBase;
    const kept = scenario.faults.length > 0 ? this.#faultedBases : this.#variedBases;
    return kept.get(JSON.stringify(scenario), () => this.newBase(scenario));
  }

  newBase(scenario: Scenario): BaseRun {
    return new BaseRun(this.prepared, scenario, this.#settings.checkpoints !== false);
  }

  /** The options of a run that may end in any way that is no finding. */
  optionsFor(timeLimit: number | undefined, signal: AbortSignal | undefined): RunOptions {
    const expected: SimulationOptions['expected'] = this.prepared.checked.header.campaign!.withoutScrub
      ? ['go']
      : ['go', 'scrub'];
    const timeout = this.#settings.runTimeout ?? DEFAULT_TIMEOUT;
    return { isTest: false, timeLimit, expected, timeout, signal, wantsCheck: () => false };
  }

  /** Makes the fault-free run once, for others to be compared with. */
  async faultFree({ timeout, signal }: RunOptions): Promise<FaultFree> {
    if (this.#faultFree) return this.#faultFree;
    const code = compileProgram(this.prepared.checked);
    const surveyor = new Surveyor(code, this.prepared.checked.header.operator.steps);
    const options = { timeout, signal, wantsCheck: () => false, onEvent: surveyor.onEvent.bind(surveyor) };
    const { outcome, first } = await this.#run(this.#faultFreeBase, [], options);
    if (outcome.stopped) throw new Error(`${outcome.reason} It had no failures.`);
    const path = new FaultFreePath(first, code.statements, this.prepared.timebase);
    return (this.#faultFree = { path, sites: surveyor.sites });
  }

  async run(base: BaseRun, faults: readonly Fault[], options: ForkOptions): Promise<MadeRun> {
    const { path } = await this.faultFree(options);
    const { outcome, first } = await this.#run(base, faults, options);
    if (outcome.stopped) return { result: stoppedResult(outcome.reason!), outcome, first };
    const result = path.place(resultOf(outcome), first, base.with(faults));
    return { result, outcome, first };
  }

  async #run(base: BaseRun, faults: readonly Fault[], options: ForkOptions): Promise<Omit<MadeRun, 'result'>> {
    let first: FirstCycles;
    const onEnd = (simulation: Simulation) => void (first = simulation.firstCycles);
    return { outcome: await base.run(faults, { ...options, onEnd }), first: first! };
  }
}
