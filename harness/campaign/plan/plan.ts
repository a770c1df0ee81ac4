// A campaign's plan: a finite list of cells, cut into tasks, and how far each task has come. The first order is known
// from the start. The second order is planned once the first is decided.
import { isStandIn } from '../../goal/check/stand-ins.ts';
import type { Coverage } from '../coverage.ts';
import type { PlanProgress } from '../result.ts';
import { endingsOf } from '../shrink.ts';
import { FAULT_FREE, type FailureSpace } from '../space.ts';
import { newTally, type Tally } from '../tally.ts';
import type { Scenario, TrialResult } from '../trial.ts';
import { gridOf, type GridParts, type SurveyedRun } from './grids.ts';
import { sizeOf, type Bookmark, type Cells, type DecidedCell, type JobResult } from './job.ts';
import { Pairs, partnerCounts } from './pairs.ts';
import { basesOf, groupByScrub, noExamples, noteExample, type Examples } from './second-order.ts';

/** Cells that failed in the same way with the same modes. One of them stands for all. */
export interface FailingCells {
  readonly scenario: Scenario;
  readonly ending: Pick<TrialResult, 'verdict' | 'location'>;
  /** The task of that cell, and how many runs the task had made by then. */
  readonly place: readonly [task: number, runs: number];
  readonly runs: number;
}

/** All that is kept of a plan between one sitting and the next. The order in which jobs end does not change it. */
export interface PlanState {
  /** For each task that has begun: its runs so far, and its bookmark, which is null once it is done. */
  readonly tasks: Map<number, { readonly runs: number; readonly decided: number; readonly bookmark: Bookmark | null }>;
  readonly tally: Tally;
  readonly failing: Map<string, FailingCells>;
  readonly examples: Examples;
}

interface Task {
  readonly size: number;
  cells(): Cells;
}

/** Makes a run of each scenario, with its survey. */
export type SurveyRuns = (scenarios: readonly Scenario[]) => Promise<SurveyedRun[]>;

export class Plan {
  readonly state: PlanState;
  readonly #parts: GridParts;
  readonly #faultFree: SurveyedRun;
  readonly #coverage: Coverage;
  readonly #tasks: Task[] = [];
  /** Modes of one variable are kept together, since a worker can then use the same records for them. */
  readonly #modes: readonly number[];
  readonly #partners: readonly number[];
  #order: 1 | 2 = 1;
  #cells = 0;
  #decided = 0;
  #simulated = 0;

  private constructor(parts: GridParts, faultFree: SurveyedRun, coverage: Coverage, state: PlanState | undefined) {
    const { space } = parts;
    this.#parts = parts;
    this.#faultFree = faultFree;
    this.#coverage = coverage;
    this.#modes = space.modes.toSorted((a, b) => space.mode(a).variable - space.mode(b).variable);
    this.#partners = space.maxFaults > 1 ? partnerCounts(space) : [];
    this.#cells = this.#partners.reduce((sum, count) => sum + count, 0);
    this.state = state ?? { tasks: new Map(), tally: newTally(), failing: new Map(), examples: noExamples() };
  }

  /** Plans the first order. With a `state`, it goes on from there, and `coverage` must already hold that state's tally. */
  static async open(
    parts: GridParts,
    faultFree: SurveyedRun,
    coverage: Coverage,
    survey: SurveyRuns,
    state?: PlanState,
  ) {
    const plan = new Plan(parts, faultFree, coverage, state);
    const ends = dispersedEndsOf(parts.space);
    plan.#addGrids(FAULT_FREE, faultFree);
    if (ends.length > 0) plan.#add({ size: ends.length, cells: () => ({ kind: 'list', scenarios: ends }) });
    const surveys = plan.#modes.length > 0 ? await survey(ends) : [];
    surveys.forEach((found, index) => plan.#addGrids(ends[index]!, found));
    return plan;
  }

  /** Until the second order is planned, `cells` counts one for each of its pairs, and not yet its paths. */
  get progress(): PlanProgress {
    return { cells: this.#cells, decided: this.#decided, simulated: this.#simulated };
  }

  /** The tasks that are planned and not done, in their order. */
  get open(): number[] {
    return [...this.#tasks.keys()].filter((task) => this.state.tasks.get(task)?.bookmark !== null);
  }

  get isInSecondOrder(): boolean {
    return this.#order === 2;
  }

  /** Does nothing unless the first order is decided, and more than one fault is tolerated. */
  async planSecondOrder(survey: SurveyRuns): Promise<void> {
    const { space, influence } = this.#parts;
    if (this.#order === 2 || space.maxFaults < 2 || this.open.length > 0) return;
    const bases = basesOf(this.state.examples);
    const surveys = await survey(bases);
    this.#order = 2;
    const pairs = new Pairs(this.#parts, this.#faultFree.survey!, this.state.examples.latent);
    this.#partners.forEach((partners, mode) => {
      this.#cells -= partners;
      if (partners > 0)
        this.#add({ size: pairs.countOf(mode), cells: () => ({ kind: 'list', scenarios: pairs.cellsOf(mode) }) });
    });
    const paths = bases.map((base, index) => {
      const run = surveys[index]!;
      const reliedOn = influence.upstream(run.survey!.readings.flatMap(({ variables }) => variables));
      reliedOn.delete(space.mode(base.faults[0]!.mode).variable);
      return { base, run, reliedOn };
    });
    for (const group of groupByScrub(paths))
      for (const mode of this.#modes) {
        const relying = group.filter(({ reliedOn }) => reliedOn.has(space.mode(mode).variable));
        const grids = () => relying.map(({ base, run }) => gridOf(this.#parts, mode, base, run));
        const cells = (): Cells => ({ kind: 'group', grids: grids() });
        if (relying.length > 0) this.#add({ size: sizeOf(cells()), cells });
      }
  }

  workOf(task: number): { cells: Cells; bookmark: Bookmark | null } {
    return { cells: this.#tasks[task]!.cells(), bookmark: this.state.tasks.get(task)?.bookmark ?? null };
  }

  /** Takes a job's answer, and gives the number of runs that it made. */
  take(task: number, { cells, results, bookmark }: JobResult): number {
    const before = this.state.tasks.get(task);
    let runs = before?.runs ?? 0;
    const unnoted = new Set(results);
    for (const cell of cells) {
      const result = results[cell.result]!;
      // A result that was put together from two runs is that of no counted run, and yet the report must have it.
      const isNew = unnoted.delete(result);
      runs += Number(cell.isSimulated);
      for (const tally of [this.state.tally, this.#coverage.tally]) {
        if (cell.isSimulated) this.#coverage.countRun(tally, cell.scenario, result);
        else if (isNew) this.#coverage.noteResult(tally, cell.scenario, result);
        this.#coverage.countFailures(tally, cell.scenario, result, cell);
      }
      if (!result.passed) this.#noteFailing(cell, result, [task, runs]);
      if (this.#order === 1 && this.#partners.length > 0)
        noteExample(this.state.examples, cell, result, {
          space: this.#parts.space,
          commands: this.#faultFree.survey!.commands,
        });
    }
    this.#count(task, -1);
    this.state.tasks.set(task, { runs, decided: (before?.decided ?? 0) + cells.length, bookmark });
    this.#count(task, 1);
    return runs - (before?.runs ?? 0);
  }

  /** Each is numbered as if the tasks had been done one after another, which is the same on any number of workers. */
  get failing(): (Pick<FailingCells, 'scenario' | 'ending'> & { key: string; run: number; count: number })[] {
    let runs = 1;
    const before = this.#tasks.map((_, task) => (runs += this.state.tasks.get(task - 1)?.runs ?? 0));
    return [...this.state.failing]
      .filter(([, { place }]) => place[0] < before.length)
      .sort(([, a], [, b]) => a.place[0] - b.place[0] || a.place[1] - b.place[1])
      .map(([key, { scenario, ending, place, runs: count }]) => ({
        key,
        scenario,
        ending,
        run: before[place[0]]! + Math.max(1, place[1]),
        count: Math.max(1, count),
      }));
  }

  #addGrids(base: Scenario, survey: SurveyedRun): void {
    for (const mode of this.#modes) {
      const cells = () => gridOf(this.#parts, mode, base, survey);
      this.#add({ size: sizeOf(cells()), cells });
    }
  }

  #add(task: Task): void {
    this.#count(this.#tasks.push(task) - 1, 1);
  }

  /** Adds a task's cells to the totals, or takes them off. Each open gap needs at least one more cell. */
  #count(task: number, sign: 1 | -1): void {
    const { runs = 0, decided = 0, bookmark = null } = this.state.tasks.get(task) ?? {};
    this.#cells += sign * (Math.max(this.#tasks[task]!.size, decided) + (bookmark?.gaps.length ?? 0));
    this.#decided += sign * decided;
    this.#simulated += sign * runs;
  }

  #noteFailing({ scenario, isSimulated, alone }: DecidedCell, result: TrialResult, place: FailingCells['place']): void {
    const { failing } = this.state;
    const keyOf = (modes: readonly number[], isVaried: boolean) => `${endingsOf(result)} ${modes.join()} ${isVaried}`;
    const modes = scenario.faults.map(({ mode }) => mode).sort((a, b) => a - b);
    const own = keyOf(modes, scenario.values.length > 0);
    // Two faults add nothing to one of them that fails in this way alone, unless an `ACCEPT` may cover only that one.
    // A cell then stands only for those that need the same faults.
    const singles = modes.length > 1 ? modes.map((mode) => keyOf([mode], false)) : [];
    const key = alone ? `${own} ${JSON.stringify(alone)}` : (singles.find((single) => failing.has(single)) ?? own);
    const known = failing.get(key);
    const first =
      known && known.place[0] <= place[0]
        ? known
        : { scenario, ending: { verdict: result.verdict, location: result.location }, place };
    failing.set(key, { ...first, runs: (known?.runs ?? 0) + Number(isSimulated) });
  }
}

/** Each end of each dispersion, with the others at their initial values. Delays add up, so the operator is also quick at every step, and slow at every step. */
function dispersedEndsOf({ header, nominal }: FailureSpace): Scenario[] {
  const ends = header.dispersions.flatMap(({ range }, index) =>
    [range.low, range.high].map((end) => nominal.with(index, end)),
  );
  if (header.dispersions.some(({ variable }) => isStandIn(variable)))
    for (const end of ['low', 'high'] as const)
      ends.push(
        header.dispersions.map(({ variable, range }, index) => (isStandIn(variable) ? range[end] : nominal[index]!)),
      );
  return [...new Map(ends.map((values) => [values.join(), { faults: [], values }])).values()];
}
