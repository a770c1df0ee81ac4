// Records the statements that a run executed, as the tree of steps that a report shows.
import type { CheckResult, Moment, RunEvent, StatementId, StatementInfo, TaskId } from '../../executive/record.ts';
import { thinner, type Margin } from './margin.ts';

/** Every run of one statement under one chain of `PERFORM`s, folded into one. */
export interface Step {
  readonly statement: StatementInfo;
  /** The action of an `ON SCRUB` or a `FINALLY` runs long after its statement, so it is a step of its own. */
  readonly role: 'statement' | 'safing' | 'finally';
  readonly first: Moment;
  end: number;
  runs: number;
  /** How many of the runs have not ended, and how many were stopped. */
  open: number;
  stopped: number;
  /** How often a check failed, a `WHENEVER` fired, a branch was not taken or a wait ran out. */
  trips: number;
  /** The first failure if there was one, else the run with the least margin. */
  check: CheckResult | undefined;
  margin: Margin | null;
  readonly steps: Step[];
}

/** The steps of one program under one chain of `PERFORM`s. */
interface Context {
  readonly steps: Step[];
  readonly byStatement: Map<StatementId, Step>;
}

const MAX_STEPS = 2000;
const MAIN_TASK = 0;

/** Folds a run's statements into a tree whose size depends on the program's text, never on how long it ran. */
export class StepRecorder {
  private readonly root = contextIn([]);
  private readonly performed = new Map<Step, Context>();
  private readonly tasks = new Map<TaskId | null, Context[]>([[MAIN_TASK, [this.root]]]);
  /** The context in which each statement last ran. Any task that it starts, now or later, belongs there. */
  private readonly latest: (Context | undefined)[] = [];
  private readonly leastSeen = new Map<Step | StatementId, number>();
  private count = 0;
  omitted = 0;

  get steps(): readonly Step[] {
    return this.root.steps;
  }

  take(event: RunEvent, statement: StatementInfo | undefined, margin: Margin | null): void {
    const { kind, task } = event;
    if (kind === 'taskEnded') return void this.tasks.delete(task);
    if (kind === 'taskStarted')
      return void this.tasks.set(task, [(statement && this.latest[statement.id]) ?? this.root]);
    if (kind === 'programLeft') return void this.tasks.get(task)?.pop();
    if (kind === 'programEntered') return void this.tasks.get(task)?.push(this.enter(task, statement));
    if (!statement) return;
    if (kind === 'statementStarted') return this.start(event, statement);
    if (kind === 'safing' || kind === 'finally') {
      const step = newStep(statement, kind, event);
      const context = contextIn(step.steps);
      if (this.count++ < 2 * MAX_STEPS) this.root.steps.push(step);
      return void this.tasks.set(task, [context]);
    }
    const step = this.find(task, statement);
    if (!step) return;
    if (kind === 'statementEnded') {
      step.open--;
      step.stopped += Number(event.stopped);
      step.end = event.time;
    } else if (kind === 'check') {
      const isThinner = thinner(step.margin, margin) !== step.margin;
      if (!step.check || (step.check.passed && (isThinner || !event.result.passed))) step.check = event.result;
      if (isThinner) step.margin = margin;
      step.trips += Number(!event.result.passed);
      step.end = event.time;
    } else if (kind === 'branch') step.trips += Number(!event.taken);
    else if (kind === 'answered') step.trips += Number(!event.answer.passed);
    else if (kind === 'waited') step.trips += Number(!event.met);
    else if (kind === 'monitorTripped' && event.monitor === 'whenever') step.trips++;
  }

  /** Whether a check that passed is its step's first, or has less to spare than any before. */
  isWorthRecording(task: TaskId, statement: StatementId, margin: number): boolean {
    const key = this.find(task, { id: statement }) ?? statement;
    const least = this.leastSeen.get(key);
    if (least !== undefined && least <= margin) return false;
    this.leastSeen.set(key, margin);
    return true;
  }

  private find(task: TaskId | null, { id }: Pick<StatementInfo, 'id'>): Step | undefined {
    return this.tasks.get(task)?.at(-1)?.byStatement.get(id) ?? this.latest[id]?.byStatement.get(id);
  }

  private enter(task: TaskId | null, perform: StatementInfo | undefined): Context {
    if (perform?.kind !== 'perform') return this.tasks.get(task)?.at(-1) ?? this.root;
    const step = this.find(task, perform);
    if (!step) return contextIn([]);
    const context = this.performed.get(step) ?? contextIn(step.steps);
    this.performed.set(step, context);
    return context;
  }

  private start(event: RunEvent, statement: StatementInfo): void {
    const context = this.tasks.get(event.task)?.at(-1) ?? this.root;
    this.latest[statement.id] = context;
    let step = context.byStatement.get(statement.id);
    if (!step) {
      if (this.count >= MAX_STEPS) return void this.omitted++;
      this.count++;
      step = newStep(statement, 'statement', event);
      context.byStatement.set(statement.id, step);
      const parent = statement.parent === null ? undefined : context.byStatement.get(statement.parent);
      (parent ?? context).steps.push(step);
    }
    step.runs++;
    step.open++;
  }
}

function contextIn(steps: Step[]): Context {
  return { steps, byStatement: new Map() };
}

function newStep(statement: StatementInfo, role: Step['role'], { time, countdown }: Moment): Step {
  const counts = { runs: 0, open: 0, stopped: 0, trips: 0 };
  return {
    statement,
    role,
    first: { time, countdown },
    end: time,
    ...counts,
    check: undefined,
    margin: null,
    steps: [],
  };
}
