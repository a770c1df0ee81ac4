// Keeps the as-run log of a run, in bounded memory. What a loop repeats is counted, so that the log can still be read.
import type { Moment, Outcome, RunEvent, StatementId, TaskId } from '../../executive/record.ts';
import type { Simulation } from '../../executive/simulation.ts';
import type { CheckedProgram } from '../../goal/check/program.ts';
import type { Project } from '../../project/project.ts';
import { describeMargin } from '../wording.ts';
import { EntryWriter, type Entry } from './entries.ts';
import { identityOf, type Identity } from './identity.ts';

/** A statement is listed this many times with the same result, or once if an `EVERY` repeats it. Answers are always listed. */
const MAX_REPEATS = 10;
const MAX_ROWS = 20_000;

export interface Row extends Entry {
  /** The later times that the statement did the same, which have no rows of their own. */
  repeats?: { count: number; last: Moment; closest?: { readonly margin: number; readonly words: string } };
}

export interface AsRun extends Identity {
  /** What the procedure ran against, in words. */
  readonly setting: string;
  readonly started: Date;
  readonly outcome: Outcome;
  /** The program is a campaign, of which this is only the fault-free run. */
  readonly isCampaign: boolean;
  readonly rows: readonly Row[];
  /** How many entries found no room. Exceptions and answers have room for twice as long as others. */
  readonly omitted: number;
  /** The step of each statement, by its id. */
  readonly steps: readonly string[];
}

export const SIMULATED = 'A simulation. No hardware took part.';

export class AsRunRecorder {
  /** Is given every entry, repeats included. */
  onEntry: ((entry: Entry) => void) | undefined;
  readonly #simulation: Simulation;
  readonly #identity: Identity;
  readonly #isCampaign: boolean;
  readonly #writer: EntryWriter;
  readonly #started = new Date();
  readonly #rows: Row[] = [];
  /** For each task, the `PERFORM`s that led to where it is, and whether an `EVERY` started it. */
  readonly #tasks = new Map<TaskId | null, { readonly paths: string[]; readonly isPeriodic: boolean }>([
    [0, { paths: [''], isPeriodic: false }],
  ]);
  readonly #sites = new Map<string, { listed: number; row: Row }>();
  #omitted = 0;

  constructor(project: Project, { name, at, header }: CheckedProgram, simulation: Simulation) {
    const programs = project.performedBy([project.definition(at.file, name)!]);
    this.#simulation = simulation;
    this.#identity = identityOf(project, programs, simulation.names);
    this.#isCampaign = header.campaign !== undefined;
    this.#writer = new EntryWriter(simulation.names, () => simulation.statements, programs);
  }

  readonly take = (event: RunEvent): void => {
    this.#follow(event);
    if (event.kind === 'checkRepeated')
      return this.#count(this.#sites.get(this.#siteOf(event, 'check true'))!.row, event);
    const entry = this.#writer.take(event);
    if (!entry) return;
    this.onEntry?.(entry);
    const key = this.#siteOf(
      event,
      event.kind === 'check' ? `check ${entry.passed}` : `${event.kind} ${sortOf(event)}`,
    );
    const site = this.#sites.get(key);
    if (site && entry.kind !== 'answer' && site.listed >= this.#limitOf(event.task))
      return this.#count(site.row, event);
    const row: Row = { ...entry };
    this.#sites.set(key, { listed: (site?.listed ?? 0) + 1, row });
    if (this.#rows.length < MAX_ROWS * (entry.isException || entry.kind === 'answer' ? 2 : 1)) this.#rows.push(row);
    else this.#omitted++;
  };

  /** Whether a check that has passed at once would be listed, or is the closest of those that are counted. */
  readonly wantsCheck = (task: TaskId, statement: StatementId, margin: number): boolean => {
    const site = this.#sites.get(this.#siteOf({ task, statement }, 'check true'));
    if (!site || site.listed < this.#limitOf(task)) return true;
    return margin < (site.row.repeats?.closest?.margin ?? Infinity);
  };

  finish(outcome: Outcome, setting = SIMULATED): AsRun {
    return {
      ...this.#identity,
      setting,
      started: this.#started,
      outcome,
      isCampaign: this.#isCampaign,
      rows: this.#rows,
      omitted: this.#omitted,
      steps: outcome.statements.map((statement) => this.#writer.stepOf(statement)),
    };
  }

  #follow(event: RunEvent): void {
    const { kind, task, statement } = event;
    const paths = this.#tasks.get(task)?.paths;
    if (kind === 'taskStarted') {
      const parent = this.#tasks.get(event.parent);
      const isEvery = statement !== null && this.#simulation.statements[statement]!.kind === 'every';
      // An `EVERY` starts its first task from the task that armed it, and the later ones from none.
      const path = `${isEvery ? '' : (parent?.paths.at(-1) ?? '')} ${statement}`;
      this.#tasks.set(task, { paths: [path], isPeriodic: isEvery || Boolean(parent?.isPeriodic) });
    } else if (kind === 'taskEnded') this.#tasks.delete(task);
    else if (kind === 'programEntered') paths?.push(`${paths.at(-1)} ${statement}`);
    else if (kind === 'programLeft' && paths && paths.length > 1) paths.pop();
  }

  #siteOf({ task, statement }: Pick<RunEvent, 'task' | 'statement'>, result: string): string {
    return `${this.#tasks.get(task)?.paths.at(-1)} ${statement} ${result}`;
  }

  #limitOf(task: TaskId | null): number {
    return this.#tasks.get(task)?.isPeriodic ? 1 : MAX_REPEATS;
  }

  #count(row: Row, event: RunEvent): void {
    const last = { time: event.time, countdown: event.countdown };
    const repeats = (row.repeats ??= { count: 0, last });
    [repeats.count, repeats.last] = [repeats.count + 1, last];
    const closest = event.kind === 'check' && event.result.closest;
    if (closest && closest.margin < (repeats.closest?.margin ?? Infinity))
      repeats.closest = { margin: closest.margin, words: `${closest.actual}, ${describeMargin(closest)}` };
  }
}

/** Tells apart the events of one statement that are no repeats of each other. A controller's commands have no statement. */
function sortOf(event: RunEvent): unknown {
  if (event.kind === 'command') return [event.controller, event.sets.map(({ name }) => name)];
  if (event.kind === 'failureBegan') return event.failure.name;
  return 'name' in event ? event.name : 'taken' in event ? event.taken : '';
}
