// Watches a run for its clients: it keeps the log, the hold, the alarms and the history. It never changes the run.
import { describeFailure } from '../../../analysis/wording.ts';
import { toSeconds } from '../../../core/time.ts';
import { isUntested, type RunEvent, type StatementInfo } from '../../../executive/record.ts';
import type { Simulation } from '../../../executive/simulation.ts';
import { isStep } from '../../../goal/check/kinds.ts';
import { COMMAND_FILE } from '../../../goal/check/saved-tests.ts';
import type { Project } from '../../../project/project.ts';
import { isSettableByCrew, isVisibleToCrew } from '../crew.ts';
import { refusal } from '../errors.ts';
import type { CountMoment, Criterion, Debrief, LogEntry, Person, Role } from '../protocol.ts';
import { describeNoGo } from '../wording.ts';
import { Alarms, type SavedAlarms } from './alarms.ts';
import { logLineOf } from './answers.ts';
import { statementsOf, type GoalCommand } from './commands.ts';
import { criteriaOf, readsTruth, requirementsOf } from './criteria.ts';
import { Recorder } from './history.ts';
import { Holds, type SavedHold } from './hold.ts';
import { LiveLog, type SavedLog } from './log.ts';

interface Scrub {
  readonly reason: string;
  readonly criteria: readonly Criterion[];
}

export interface SavedObserver {
  readonly log: SavedLog;
  readonly hold: SavedHold;
  readonly alarms: SavedAlarms;
  readonly scrub: Scrub | null;
  readonly loggedChecks: readonly StatementInfo[];
}

export class Observer {
  readonly log: LiveLog;
  readonly holds: Holds;
  readonly alarms: Alarms;
  readonly recorder: Recorder;
  readonly #project: Project;
  readonly #simulation: Simulation;
  readonly #answerers = new Map<string | null, Person>();
  #scrub: Scrub | null = null;
  /** The checks that the log has called no-go, and that still are. */
  #loggedChecks: readonly StatementInfo[] = [];
  #hasHolderMoved = false;
  #isDebriefShared = false;

  constructor(project: Project, simulation: Simulation) {
    this.#project = project;
    this.#simulation = simulation;
    this.log = new LiveLog(simulation.names);
    this.holds = new Holds(simulation);
    this.alarms = new Alarms(simulation, () => this.now);
    this.recorder = new Recorder(simulation);
  }

  get now(): CountMoment {
    return this.#withHeld(this.#simulation);
  }

  get scrubReason(): string | null {
    return this.#scrub?.reason ?? null;
  }

  /** The reason for the verdict or, while safing runs, for the scrub. */
  get reason(): string | null {
    const { outcome } = this.#simulation;
    if (!outcome) return this.scrubReason;
    return isUntested(outcome.whyNot) ? `Not tested: ${outcome.whyNot.message}` : outcome.reason;
  }

  get isDebriefShared(): boolean {
    return this.#isDebriefShared;
  }

  noGo(role: Role): readonly Criterion[] {
    const { names } = this.#simulation;
    const shown = this.holds.unmetChecks.filter((check) => role === 'instructor' || !readsTruth(names, check));
    return this.#scrub?.criteria ?? shown.flatMap((check) => criteriaOf(this.#project, names, check));
  }

  debrief(role: Role, share: boolean | undefined): Debrief {
    const { outcome } = this.#simulation;
    if (role === 'crew' && (share !== undefined || !this.#isDebriefShared))
      throw refusal('forbidden', 'Only the instructor may open the debrief to the crew.');
    if (!outcome && !this.#scrub) throw refusal('refused', 'There is no debrief until the run has scrubbed or ended.');
    this.#isDebriefShared = share ?? this.#isDebriefShared;
    return {
      ...this.now,
      verdict: outcome?.verdict ?? null,
      reason: this.reason,
      criteria: outcome ? requirementsOf(this.#project, outcome.tags) : this.#scrub!.criteria,
      ...this.log.forDebrief,
    };
  }

  acknowledge(by: Person): string[] {
    const cleared = this.alarms.acknowledge(by.role);
    for (const isSecret of [false, true]) {
      const names = cleared.filter((variable) => isVisibleToCrew(variable) !== isSecret).map(({ name }) => name);
      if (names.length > 0)
        this.log.add({ ...this.now, kind: 'action', text: `Acknowledged ${listed(names)}`, by }, isSecret);
    }
    return cleared.map(({ name }) => name);
  }

  note(text: string): void {
    this.log.add({ ...this.now, kind: 'note', text }, false);
  }

  /** Call it just before the command is applied. Of the instructor's commands, the crew are told only of the count's, and of who answers. */
  noteCommand(command: GoalCommand, isForNextCycle: boolean): void {
    const { names, time, countdown, holding, timebase } = this.#simulation;
    const { by, signature, label = command.text.replace(/;$/, '') } = command;
    if (signature !== undefined) return void this.#answerers.set(signature, by);
    const statements = statementsOf(command);
    if (statements.some(({ kind }) => kind === 'holdCountdown')) this.holds.noteCommander(by);
    const injects = statements.some((statement) =>
      statement.kind === 'command'
        ? statement.sets.some(({ variable }) => !isSettableByCrew(names.variables[variable]!))
        : statement.kind === 'fail' || statement.kind === 'reset' || statement.kind === 'slip',
    );
    const isOfCount = statements.every(({ kind }) => kind.endsWith('Countdown') || kind === 'operator');
    const ahead = isForNextCycle ? toSeconds(1, timebase) : 0;
    const moment = { time: time + ahead, countdown: countdown === null || holding ? countdown : countdown + ahead };
    const entry = { ...this.#withHeld(moment), kind: injects ? 'failure' : 'action', text: label, by } as const;
    this.log.add(entry, by.role === 'instructor' && !isOfCount);
  }

  onEvent(event: RunEvent): void {
    const statement = this.#simulation.statements[event.statement ?? -1];
    const hold = this.holds.state;
    const add = (kind: LogEntry['kind'], text: string, isSecret: boolean) =>
      this.log.add({ ...this.#withHeld(event), kind, text }, isSecret);
    if (event.kind === 'answered') {
      const { kind, by } = event.answer;
      // What the simulated operator enters may be a true value.
      const isSecret = kind === 'enter' && by === null && event.answer.passed;
      this.log.add(
        { ...this.#withHeld(event), ...logLineOf(event.answer, event.time, this.#answerers.get(by)) },
        isSecret,
      );
    } else if (event.kind === 'log' && !(statement && isStep(statement))) {
      const isSecret = this.log.isSecretPrint(statement);
      add('print', event.text, isSecret);
      if (!isSecret) this.holds.notePrint(event);
    } else if (event.kind === 'scrub') {
      add('scrub', `Scrub: ${event.reason}`, this.#scrub !== null);
      this.#scrub ??= { reason: event.reason, criteria: requirementsOf(this.#project, statement?.tags ?? []) };
    } else if (event.kind === 'failureBegan' && statement)
      add('failure', `${event.failure.name} failed: ${describeFailure(event.failure)}`, true);
    else if (event.kind === 'failureEnded' && event.cause === 'expired')
      add('failure', `The failure of ${event.name} ended`, true);
    else if (event.kind === 'countdownResumed' && hold?.by && statement && statement.at.file !== COMMAND_FILE)
      add('note', `The procedure resumed the count, which the ${hold.by.role} had held`, false);
    this.holds.noteEvent(event, statement);
    this.#hasHolderMoved ||= hold !== this.holds.state || hold?.tasks.includes(event.task ?? NaN) === true;
  }

  /** Call it whenever any value may have changed. */
  sample(): void {
    this.alarms.sample();
    this.recorder.sample();
    if (!this.#hasHolderMoved) return;
    this.#hasHolderMoved = false;
    const { names } = this.#simulation;
    const checks = this.holds.unmetChecks;
    for (const check of checks.filter((unmet) => !this.#loggedChecks.includes(unmet)))
      for (const criterion of criteriaOf(this.#project, names, check))
        this.log.add({ ...this.now, kind: 'noGo', text: describeNoGo(criterion) }, readsTruth(names, check));
    this.#loggedChecks = checks;
  }

  save(): SavedObserver {
    return {
      log: this.log.save(),
      hold: this.holds.save(),
      alarms: this.alarms.save(),
      scrub: this.#scrub,
      loggedChecks: this.#loggedChecks,
    };
  }

  /** The simulation must have been restored first. */
  restore(saved: SavedObserver): void {
    this.log.restore(saved.log);
    this.holds.restore(saved.hold);
    this.alarms.restore(saved.alarms);
    this.recorder.rewind();
    this.#scrub = saved.scrub;
    this.#loggedChecks = saved.loggedChecks;
    this.#isDebriefShared = false;
  }

  #withHeld({ time, countdown }: CountMoment): CountMoment {
    const since = this.holds.state?.since;
    return since === undefined ? { time, countdown } : { time, countdown, held: time - since };
  }
}

function listed(names: readonly string[]): string {
  const most = 8;
  return names.slice(0, most).join(', ') + (names.length > most ? ` and ${names.length - most} more` : '');
}
