// Decides the cells of a job in this thread, by a run of their own or, where the outcome must be the same, by another's.
// What it learns is kept for one job only, so the answer does not depend on which worker gets which job.
import { remember } from '../../core/remember.ts';
import type { BaseRecords } from '../pruning/base-records.ts';
import { Safings } from '../pruning/safings.ts';
import type { ScenarioRunner } from '../scenario-runner.ts';
import { endingsOf } from '../shrink.ts';
import { FailureSpace, FAULT_FREE } from '../space.ts';
import { splitEndings, type Fault, type Scenario } from '../trial.ts';
import { CellRunner } from './cell-runner.ts';
import { Cursor } from './cursor.ts';
import { GridRunner } from './grid-runner.ts';
import type { Cells, DecidedCell, Grid, Job, JobResult } from './job.ts';

/** With fewer runs than this to spend, the checkpoints and the record of the base run would cost more than they save. */
const MIN_RUNS_TO_PREPARE = 8;
/** This bounds the size of an answer. */
const MAX_CELLS = 20_000;

export interface JobContext {
  readonly runner: ScenarioRunner;
  readonly records: BaseRecords;
  readonly prunes: boolean;
  /** Lets timers and signals through, and throws if the job has been called off. */
  readonly pause: () => Promise<void>;
  readonly signal: AbortSignal | undefined;
}

export async function runJob(job: Job, context: JobContext): Promise<JobResult> {
  const { runner, records, prunes, pause, signal } = context;
  const { checked, names, timebase, links } = runner.prepared;
  const cursor = new Cursor(job.cells, new FailureSpace(checked.header.campaign!, names, timebase, 0), job.bookmark);
  const options = runner.optionsFor(job.timeLimit, signal);
  const { path } = await runner.faultFree(options);
  const isLong = job.maxRuns >= MIN_RUNS_TO_PREPARE;
  // Nothing is known of a controller's state, nor of what it does with what it is sent.
  const safings = isLong && prunes && links.length === 0 ? new Safings(runner.prepared, path) : undefined;
  const cellRunner = new CellRunner(runner, path, options, safings);
  const { results } = cellRunner;
  const grids = new Map<Grid, Promise<GridRunner>>();

  const decide = async (scenario: Scenario): Promise<DecidedCell> => {
    const grid = gridHolding(job.cells, scenario);
    const open = (unopened: Grid) => GridRunner.open(unopened, { runner, records, cells: cellRunner, isLong });
    if (grid) return (await remember(grids, grid, () => open(grid))).decide(scenario);
    const base = scenario.values.length > 0 ? runner.newBase({ ...scenario, faults: [] }) : runner.base(FAULT_FREE);
    const decision = await cellRunner.run(base, scenario.faults);
    return { ...decision, scenario, filedAt: results[decision.result]!.filedAt };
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
    const cell = cellRunner.count(await decide(scenario));
    const result = results[cell.result]!;
    cells.push(await withEachAlone(cell));
    if (result.stopped) break;
    cursor.take(result.path);
    runs += Number(cell.isSimulated);
    if (runs >= job.maxRuns || cells.length >= MAX_CELLS || performance.now() > deadline) break;
  }
  return { cells, results, bookmark: cursor.bookmark };
}

function gridHolding(cells: Cells, { faults }: Scenario): Grid | undefined {
  switch (cells.kind) {
    case 'grid':
      return cells;
    case 'group':
      return cells.grids.find(({ base }) => base.faults[0] === faults[0]);
    case 'list':
      return undefined;
  }
}
