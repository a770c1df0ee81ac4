// Decides the cells of a job in this thread, by a run of their own or, where the outcome must be the same, by another's.
// What it learns is kept for one job only, so the answer does not depend on which worker gets which job.
import { amountKindOf } from '../../core/failures.ts';
import { remember } from '../../core/remember.ts';
import { toCycles } from '../../core/time.ts';
import type { RunOptions } from '../../run/run.ts';
import type { BaseRun } from '../base-run.ts';
import type { BaseRecords } from '../pruning/base-records.ts';
import { commandedBy } from '../pruning/commanded.ts';
import { Rejoins } from '../pruning/rejoin.ts';
import { SignalPruner, type Pruning, type Recording } from '../pruning/signal-pruner.ts';
import type { ScenarioRunner } from '../scenario-runner.ts';
import { endingsOf } from '../shrink.ts';
import { FailureSpace, FAULT_FREE } from '../space.ts';
import { splitEndings, type Departure, type Fault, type Scenario, type TrialResult } from '../trial.ts';
import { Cursor } from './cursor.ts';
import type { DecidedCell, Grid, Job, JobResult } from './job.ts';
import type { FaultFreePath } from './paths.ts';

/** With fewer runs than this to spend, the checkpoints and the record of the base run would cost more than they save. */
const MIN_RUNS_TO_PREPARE = 8;
/** This bounds the size of an answer. */
const MAX_CELLS = 20_000;

/** It ends a run that has joined another. */
const JOINED = new Error('The run has joined another.');

export interface JobContext {
  readonly runner: ScenarioRunner;
  readonly records: BaseRecords;
  readonly prunes: boolean;
  /** Lets timers and signals through, and throws if the job has been called off. */
  readonly pause: () => Promise<void>;
  readonly signal: AbortSignal | undefined;
}

type Decision = Omit<DecidedCell, 'scenario' | 'filedAt'>;

export async function runJob(job: Job, context: JobContext): Promise<JobResult> {
  const { runner, pause, signal } = context;
  const { checked, names, timebase } = runner.prepared;
  const cursor = new Cursor(job.cells, new FailureSpace(checked.header.campaign!, names, timebase, 0), job.bookmark);
  const options = runner.optionsFor(job.timeLimit, signal);
  const results: TrialResult[] = [];
  const grid =
    job.cells.kind === 'grid' ? await GridRunner.open(job.cells, job.maxRuns, context, options, results) : null;

  const decideAlone = async (scenario: Scenario): Promise<DecidedCell> => {
    const base = scenario.values.length > 0 ? runner.newBase({ ...scenario, faults: [] }) : runner.base(FAULT_FREE);
    const { result } = await runner.run(base, scenario.faults, options);
    const { departure, filedAt } = result;
    return { scenario, result: results.push(result) - 1, isSimulated: true, departure, filedAt };
  };

  const singles = new Map<string, Promise<string>>();
  const endingsAlone = (fault: Fault) =>
    remember(singles, JSON.stringify(fault), async () => {
      const { result } = await runner.run(runner.base(FAULT_FREE), [fault], options);
      if (result.stopped) throw new Error(result.reason!);
      return endingsOf(result);
    });
  const withEachAlone = async (cell: DecidedCell): Promise<DecidedCell> => {
    const { faults } = cell.scenario;
    const tags = splitEndings(results[cell.result]!).flatMap((ending) => ending.tags);
    if (faults.length < 2 || !checked.header.campaign!.accepted.some(({ tag }) => tags.includes(tag))) return cell;
    const alone: string[] = [];
    for (const fault of faults.toSorted((a, b) => a.mode - b.mode)) alone.push(await endingsAlone(fault));
    return { ...cell, alone };
  };

  const cells: DecidedCell[] = [];
  const deadline = performance.now() + 1000 * job.maxSeconds;
  let runs = 0;
  for (let scenario = cursor.next; scenario; scenario = cursor.next) {
    await pause();
    const cell = await (grid ? grid.decide(scenario) : decideAlone(scenario));
    const { stopped, path } = results[cell.result]!;
    cells.push(await withEachAlone(cell));
    if (stopped) break;
    cursor.take(path);
    runs += Number(cell.isSimulated);
    if (runs >= job.maxRuns || cells.length >= MAX_CELLS || performance.now() > deadline) break;
  }
  return { cells, results, bookmark: cursor.bookmark };
}

class GridRunner {
  readonly #grid: Grid;
  readonly #context: JobContext;
  readonly #options: RunOptions;
  readonly #results: TrialResult[];
  readonly #base: BaseRun;
  #path!: FaultFreePath;
  #clock = (time: number) => time;
  #rejoins: Rejoins | undefined;
  #pruner: SignalPruner | undefined;
  #baseResult: number | undefined;

  private constructor(grid: Grid, context: JobContext, options: RunOptions, results: TrialResult[]) {
    this.#grid = grid;
    this.#context = context;
    this.#options = options;
    this.#results = results;
    this.#base = context.runner.base(grid.base);
  }

  /** It adds the result of each run to `results`. */
  static async open(grid: Grid, maxRuns: number, context: JobContext, options: RunOptions, results: TrialResult[]) {
    const opened = new GridRunner(grid, context, options, results);
    await opened.#prepare(maxRuns >= MIN_RUNS_TO_PREPARE);
    return opened;
  }

  async decide(scenario: Scenario): Promise<DecidedCell> {
    const fault = scenario.faults.at(-1)!;
    const filedAt = scenario.faults.map(({ onset }) => this.#clock(onset));
    const pruning = await this.#tryRecords(fault);
    if (pruning.endsAs === undefined) return { scenario, filedAt, ...(await this.#simulate(fault, pruning.recording)) };
    if (pruning.endsAs !== 'base') {
      const { departure } = this.#results[pruning.endsAs]!;
      return { scenario, filedAt, result: pruning.endsAs, isSimulated: false, departure };
    }
    const made = await this.#context.records.runOf(this.#base, this.#options);
    this.#baseResult ??= this.#results.push(made.result) - 1;
    const departure = made.result.departure && this.#path.departureOf(made.first, firstOnsetOf(scenario.faults));
    return { scenario, filedAt, result: this.#baseResult, isSimulated: false, departure };
  }

  async #prepare(isLong: boolean): Promise<void> {
    const { runner, records, prunes } = this.#context;
    const { checked, timebase, links } = runner.prepared;
    const [grid, base, options] = [this.#grid, this.#base, this.#options];
    this.#path = (await runner.faultFree(options)).path;
    if (grid.base.faults.length + grid.base.values.length > 0)
      this.#clock = this.#path.clockFor((await records.runOf(base, options)).first);
    if (!isLong) return;
    const onsets = grid.series.flatMap((series) => series.onsets).sort((a, b) => a - b);
    await base.expect(onsets, options);
    // Nothing is known of a controller's state, nor of what it does with what it is sent.
    if (!prunes || links.length > 0) return;
    this.#rejoins = new Rejoins(grid, timebase, commandedBy(checked));
    const mode = checked.header.campaign!.modes[grid.mode]!;
    // A slip is no signal, so no record of what was read can decide it.
    if (mode.slip) return;
    // A pulse may end just before the signal freezes, so a checkpoint does not tell at which value a command does.
    const isKnown = amountKindOf(mode.failure) !== undefined || !commandedBy(checked).has(mode.variable);
    // A record is compared with a failure that stays as it is from its onset to its end.
    const record = isKnown && !mode.period && (await records.recordOf(base, mode.variable, options));
    if (record) this.#pruner = new SignalPruner(record, mode, timebase);
  }

  async #tryRecords(fault: Fault): Promise<Pruning> {
    const { checked, timebase } = this.#context.runner.prepared;
    // In cycle 0 a failure begins only after the plant has settled, which a record does not allow for.
    if (!this.#pruner || toCycles(fault.onset, timebase) === 0) return { endsAs: undefined };
    const { failure, variable } = checked.header.campaign!.modes[fault.mode]!;
    const amount = amountKindOf(failure) ? fault.amount : await this.#base.valueBefore(variable, fault, this.#options);
    return this.#pruner.try(fault, amount);
  }

  async #simulate(fault: Fault, recording: Recording | undefined): Promise<Decision> {
    const rejoins = this.#rejoins;
    let joined: { result: number; departure: Departure | null } | undefined;
    const onStart: RunOptions['onStart'] = async (execution, signal) => {
      const { simulation } = execution;
      if (recording) recording.recorder.simulation = simulation;
      const result = await rejoins?.follow(execution, fault, signal);
      if (result === undefined) return;
      const since = firstOnsetOf([...this.#grid.base.faults, fault]);
      const departure = this.#path.departureOf(simulation.firstCycles, since) ?? this.#results[result]!.departure;
      joined = { result, departure };
      throw JOINED;
    };
    try {
      const options = { ...this.#options, onStart, readListener: recording?.recorder };
      const made = await this.#context.runner.run(this.#base, [fault], options);
      const result = this.#results.push(made.result) - 1;
      recording?.keep(made.outcome, result);
      rejoins?.conclude(result);
      return { result, isSimulated: true, departure: made.result.departure };
    } catch (error) {
      if (error !== JOINED || !joined) throw error;
      rejoins?.conclude(joined.result);
      return { ...joined, isSimulated: false };
    }
  }
}

const firstOnsetOf = (faults: readonly Fault[]) => Math.min(...faults.map(({ onset }) => onset));
