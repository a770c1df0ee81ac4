// Follows whose hold the count is in, and why. A procedure keeps its own time during its hold, so a count that someone
// else resumes runs on without it.
import { memoize } from '../../../core/remember.ts';
import type { TaskView } from '../../../executive/controls.ts';
import type { RunEvent, StatementInfo, TaskId } from '../../../executive/record.ts';
import type { Simulation } from '../../../executive/simulation.ts';
import { subjectOf, surveyCondition } from '../../../goal/bytecode/survey.ts';
import { isStep } from '../../../goal/check/kinds.ts';
import { COMMAND_FILE } from '../../../goal/check/saved-tests.ts';
import { refusal } from '../errors.ts';
import type { Hold, Person } from '../protocol.ts';
import { nameInSentence } from '../wording.ts';

export interface HoldState extends Pick<Hold, 'by' | 'since' | 'reason'> {
  readonly isScrub: boolean;
  /** The task that gave the hold and those that it has started since, while they last. */
  readonly tasks: readonly TaskId[];
}

export interface SavedHold {
  readonly state: HoldState | null;
  readonly commander: Person | null;
  readonly takenFrom: Person | null;
}

const isTyped = (statement: StatementInfo | undefined) => !statement || statement.at.file === COMMAND_FILE;

/** One `START COUNTDOWN` only begins the count. A second one, or a `RESUME COUNTDOWN`, can end a hold. */
const canEndHolds = memoize((statements: readonly StatementInfo[]) => {
  const kinds = statements.filter((statement) => !isTyped(statement)).map(({ kind }) => kind);
  return kinds.includes('resumeCountdown') || kinds.indexOf('startCountdown') !== kinds.lastIndexOf('startCountdown');
});

export class Holds {
  readonly #simulation: Simulation;
  #state: HoldState | null = null;
  /** Who last gave a command with a `HOLD COUNTDOWN` in it. */
  #commander: Person | null = null;
  /** Whose hold the procedure has taken over. Only a person may release that one. */
  #takenFrom: Person | null = null;
  #lastPrint: (RunEvent & { kind: 'log' }) | undefined;

  constructor(simulation: Simulation) {
    this.#simulation = simulation;
  }

  get state(): HoldState | null {
    return this.#state;
  }

  get hold(): Hold | null {
    if (!this.#state) return null;
    const { by, since, reason } = this.#state;
    const [waiter] = this.#waiting();
    const until = waiter?.statement.kind === 'wait' ? (waiter.task.wait?.until ?? null) : null;
    return { by, since, reason, until, resumable: this.#isResumable };
  }

  /** The person whose hold must be called again, now that the procedure has ended its own. */
  get stillHolding(): Person | null {
    return this.#state || this.#simulation.isInAftermath ? null : this.#takenFrom;
  }

  /** The checks and tagged waits that the procedure's hold waits for, which are false at present. */
  get unmetChecks(): StatementInfo[] {
    if (!this.#state || this.#state.by || this.#state.isScrub) return [];
    return this.#waiting().flatMap(({ task, statement }) =>
      isCriterion(statement) && !task.wait?.isMet ? statement : [],
    );
  }

  /** Says why the count will never go on by itself, if that is so. */
  get obstacle(): string | undefined {
    const state = this.#state;
    if (!state) return undefined;
    if (state.isScrub) return 'The count is held for good: it has been scrubbed.';
    // A typed command whose task goes on may have a `RESUME COUNTDOWN` of its own.
    if (state.by)
      return state.tasks.length > 0 ? undefined : `The count is held: ${nameInSentence(state.by)} called the hold.`;
    // A poll comes before the resuming, and may yet end in a scrub.
    if (this.#waiting().some(({ statement }) => isStep(statement))) return undefined;
    return this.#isResumable ? 'The count is held: the procedure waits for someone to resume it.' : undefined;
  }

  requireResumable(): void {
    const state = this.#state;
    if (!state || this.#isResumable) return;
    throw refusal(
      'refused',
      state.isScrub ? 'The count has been scrubbed.' : `This hold is the procedure's: ${state.reason}.`,
      state.isScrub
        ? 'The instructor can rewind it.'
        : 'The procedure resumes the count itself. The instructor can run ahead, or command override hold.',
    );
  }

  noteCommander(by: Person): void {
    this.#commander = by;
  }

  /** Takes a line that the procedure printed and the crew may read. */
  notePrint(event: RunEvent & { kind: 'log' }): void {
    const state = this.#state;
    this.#lastPrint = event;
    if (state && !state.by && !state.isScrub && state.tasks.includes(event.task ?? NaN))
      this.#state = { ...state, reason: event.text };
  }

  noteEvent(event: RunEvent, statement: StatementInfo | undefined): void {
    const state = this.#state;
    const endsHold = event.kind === 'countdownResumed' || event.kind === 'countdownStarted';
    if (endsHold && isTyped(statement)) this.#takenFrom = null;
    if (event.kind === 'scrub' && event.countdown !== null)
      this.#state = { by: null, since: state?.since ?? event.time, reason: event.reason, isScrub: true, tasks: [] };
    else if (endsHold) this.#state = null;
    else if (state?.isScrub) return;
    else if (event.kind === 'countdownHeld') this.#begin(event, statement);
    else if (!state) return;
    // The procedure's `HOLD COUNTDOWN` makes a hold its own, even if the count was already held.
    else if (event.kind === 'statementStarted' && statement?.kind === 'holdCountdown' && !isTyped(statement))
      this.#begin(event, statement);
    else if (event.kind === 'taskStarted' && event.task !== null && state.tasks.includes(event.parent ?? NaN))
      this.#state = { ...state, tasks: [...state.tasks, event.task] };
    else if (event.kind === 'taskEnded')
      this.#state = { ...state, tasks: state.tasks.filter((task) => task !== event.task) };
  }

  save(): SavedHold {
    return { state: this.#state, commander: this.#commander, takenFrom: this.#takenFrom };
  }

  restore({ state, commander, takenFrom }: SavedHold): void {
    this.#state = state;
    this.#commander = commander;
    this.#takenFrom = takenFrom;
    this.#lastPrint = undefined;
  }

  #begin({ time, task }: RunEvent, statement: StatementInfo | undefined): void {
    const common = { since: this.#state?.since ?? time, isScrub: false, tasks: task === null ? [] : [task] };
    const print = this.#lastPrint;
    const announced = print?.time === time && print.task === task ? print.text : undefined;
    this.#takenFrom = isTyped(statement) ? null : (this.#state?.by ?? this.#takenFrom);
    this.#state = isTyped(statement)
      ? { ...common, by: this.#commander, reason: null }
      : { ...common, by: null, reason: announced ?? `Called in ${statement!.routine}` };
  }

  /** A procedure leaves its hold to people if it has no way to end it, or only waits for `<HOLDING>` to change. */
  get #isResumable(): boolean {
    const { by, isScrub } = this.#state!;
    if (isScrub) return false;
    if (by || !canEndHolds(this.#simulation.statements)) return true;
    const waiting = this.#waiting();
    return waiting.length > 0 && waiting.every(({ statement }) => !isStep(statement) && awaitsResume(statement));
  }

  #waiting(): { task: TaskView; statement: StatementInfo }[] {
    const { statements } = this.#simulation;
    const { tasks } = this.#state!;
    return (tasks.length > 0 ? this.#simulation.tasks() : [])
      .filter(({ id, wait }) => wait && tasks.includes(id))
      .map((task) => ({ task, statement: statements[task.chain[0]!.statement]! }));
  }
}

function isCriterion(statement: StatementInfo): boolean {
  const { kind, tags, condition } = statement;
  return kind === 'verify' || (tags.length > 0 && Boolean(condition) && !isStep(statement));
}

function awaitsResume({ condition }: StatementInfo): boolean {
  const subjects = condition ? surveyCondition(condition).tests.map(({ test }) => subjectOf(test)) : [];
  return subjects.some((subject) => subject.kind === 'builtin' && subject.name === 'HOLDING');
}
