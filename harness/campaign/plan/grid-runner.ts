// Decides the cells of one grid: from a safing that is known, from the record of a run, or else by a run of their own.
import { amountKindOf } from '../../core/failures.ts';
import { memoize } from '../../core/remember.ts';
import { toCycles } from '../../core/time.ts';
import type { Prepared } from '../../project/prepared.ts';
import type { BaseRun } from '../base-run.ts';
import type { BaseRecords } from '../pruning/base-records.ts';
import { commandedBy } from '../pruning/commanded.ts';
import { Rejoins } from '../pruning/rejoin.ts';
import type { Safings, Scrubbed } from '../pruning/safings.ts';
import { SignalPruner, type Pruning } from '../pruning/signal-pruner.ts';
import type { ScenarioRunner } from '../scenario-runner.ts';
import type { Fault, Scenario, TrialResult } from '../trial.ts';
import type { CellRunner, Decision } from './cell-runner.ts';
import type { DecidedCell, Grid } from './job.ts';

export interface GridContext {
  readonly runner: ScenarioRunner;
  readonly records: BaseRecords;
  readonly cells: CellRunner;
  /** Whether the job has enough runs to spend for the checkpoints of its base runs to pay. */
  readonly isLong: boolean;
}

/** The safing of a base run. A fault that begins in it does just what it does in any other from the same state. */
interface BaseSafing {
  readonly scrubbed: Scrubbed;
  /** Gives the number of the result that this base run has with the safing of a twin. */
  readonly joinedTo: (twin: TrialResult) => number;
}

export class GridRunner {
  readonly #grid: Grid;
  readonly #prepared: Prepared;
  readonly #records: BaseRecords;
  readonly #cells: CellRunner;
  readonly #base: BaseRun;
  #clock = (time: number) => time;
  #rejoins: Rejoins | undefined;
  #pruner: SignalPruner | undefined;
  #safing: BaseSafing | undefined;
  #baseResult: number | undefined;

  private constructor(grid: Grid, { runner, records, cells }: GridContext) {
    this.#grid = grid;
    this.#prepared = runner.prepared;
    this.#records = records;
    this.#cells = cells;
    this.#base = runner.base(grid.base);
  }

  static async open(grid: Grid, context: GridContext): Promise<GridRunner> {
    const opened = new GridRunner(grid, context);
    await opened.#prepare(context.isLong);
    return opened;
  }

  async decide(scenario: Scenario): Promise<DecidedCell> {
    const { results, safings } = this.#cells;
    const fault = scenario.faults.at(-1)!;
    const filedAt = scenario.faults.map(({ onset }) => this.#clock(onset));
    const safing = this.#safing;
    if (!safing || toCycles(fault.onset, this.#prepared.timebase) <= safing.scrubbed.cycle)
      return { scenario, filedAt, ...(await this.#decideAfresh(scenario)) };

    const twin = safings?.find(safing.scrubbed, fault);
    if (twin) return { scenario, filedAt, ...this.#endingAs(safing.joinedTo(twin)) };
    const decision = await this.#decideAfresh(scenario);
    safings?.note(safing.scrubbed, results[decision.result]!, fault);
    return { scenario, filedAt, ...decision };
  }

  async #decideAfresh({ faults }: Scenario): Promise<Decision> {
    const fault = faults.at(-1)!;
    let pruning = await this.#tryRecords(fault, { mayRecord: true });
    if (pruning.endsAs === undefined && pruning.isProxy) {
      const proxy = await this.#cells.run(this.#base, [fault], pruning);
      // The proxy's run decides the cell only if its record shows that the fault itself would have read the same.
      pruning = await this.#tryRecords(fault, { mayRecord: false });
      if (pruning.endsAs === proxy.result) return proxy;
    }
    if (pruning.endsAs === undefined)
      return this.#cells.run(this.#base, [fault], { ...pruning, rejoins: this.#rejoins });
    if (pruning.endsAs !== 'base') return this.#endingAs(pruning.endsAs);
    const made = await this.#records.runOf(this.#base, this.#cells.options);
    this.#baseResult ??= this.#cells.keepCounted(made.result);
    const departure = made.result.departure && this.#cells.path.departureOf(made.first, faults);
    return { result: this.#baseResult, isSimulated: false, departure };
  }

  #endingAs(result: number): Decision {
    return { result, isSimulated: false, departure: this.#cells.results[result]!.departure };
  }

  async #prepare(isLong: boolean): Promise<void> {
    const { checked, timebase } = this.#prepared;
    const { path, options, safings } = this.#cells;
    const [grid, base] = [this.#grid, this.#base];
    if (grid.base.faults.length + grid.base.values.length > 0)
      this.#clock = path.clockFor((await this.#records.runOf(base, options)).first);
    if (!isLong) return;
    const onsets = grid.series.flatMap((series) => series.onsets).sort((a, b) => a - b);
    await base.expect(onsets, options);
    if (!safings) return;
    this.#rejoins = new Rejoins(grid, timebase, commandedBy(checked));
    // A record costs a whole run. That does not pay for the few cells that come before a safing that is known.
    if (grid.base.faults.length > 0 && (await this.#enterSafing(safings))) return;
    const mode = checked.header.campaign!.modes[grid.mode]!;
    // A slip is no signal, and an intermittent failure is not the steady one that a record is compared with.
    if (mode.slip || mode.period) return;
    // A pulse may end just before the signal freezes, so a checkpoint does not tell at which value a command does.
    const isKnown = amountKindOf(mode.failure) !== undefined || !commandedBy(checked).has(mode.variable);
    const record = isKnown && (await this.#records.recordOf(base, mode.variable, options));
    if (record) this.#pruner = new SignalPruner(record, mode, timebase);
  }

  /** Finds the base run's safing, if it has one, and tells whether an earlier run of this job has come through it. */
  async #enterSafing(safings: Safings): Promise<boolean> {
    const [grid, cells] = [this.#grid, this.#cells];
    const { result } = await this.#records.runOf(this.#base, cells.options);
    if (!result.scrub) return false;
    const cycle = toCycles(result.scrub.time, this.#prepared.timebase);
    const safing = (this.#safing = await this.#base.at(cycle, cells.options, (simulation) => {
      const scrubbed = safings.enter(simulation, [...grid.base.faults, grid]);
      const past = scrubbed && safings.pastOf(simulation, grid.base);
      if (!past?.departure || !scrubbed) return undefined;
      return { scrubbed, joinedTo: memoize((twin: TrialResult) => cells.keep(safings.join(past, scrubbed, twin))) };
    }));
    if (!safing) return false;
    this.#baseResult = cells.keepCounted(result);
    const isKnown = safings.find(safing.scrubbed) !== undefined;
    safings.note(safing.scrubbed, result);
    return isKnown;
  }

  async #tryRecords(fault: Fault, options: { readonly mayRecord: boolean }): Promise<Pruning> {
    const { checked, timebase } = this.#prepared;
    const { failure, variable } = checked.header.campaign!.modes[fault.mode]!;
    const [onset, freezes] = [toCycles(fault.onset, timebase), !amountKindOf(failure)];
    // In cycle 0 a failure begins only after the plant has settled once, and no record has the values of that moment.
    if (!this.#pruner || (onset === 0 && (freezes || this.#pruner.feedsModel))) return { endsAs: undefined };
    const amount = freezes
      ? await this.#base.at(onset - 1, this.#cells.options, (simulation) => simulation.read(variable))
      : fault.amount;
    return this.#pruner.try(fault, amount, options);
  }
}
