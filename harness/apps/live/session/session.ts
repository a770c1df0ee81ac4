// Holds one live simulation with its journal, observer and breakpoints. It does not use the wall clock.
import type { CheckedProgram } from '../../../goal/check/program.ts';
import { statementsIn } from '../../../goal/check/walk.ts';
import { nearest } from '../../../core/nearest.ts';
import { didYouMean } from '../../../core/words.ts';
import type { RunLimits, Stop } from '../../../executive/controls.ts';
import type { Checkpoint, Simulation } from '../../../executive/simulation.ts';
import type { Controllers } from '../../../links/controller/controllers.ts';
import type { Prepared } from '../../../project/prepared.ts';
import type { Project } from '../../../project/project.ts';
import { Execution } from '../../../run/execution.ts';
import { invalid, quoted, refusal } from '../errors.ts';
import type { Anchor } from '../messages.ts';
import type { LoadTarget, Place } from '../protocol.ts';
import { requireHeard } from './answers.ts';
import { Breakpoints, placesOf } from './breakpoints.ts';
import { Journal, type Timing } from './journal.ts';
import { Observer, type SavedObserver } from './observer.ts';
import { readGoalCommand, type GoalCommand } from './commands.ts';

/** Holds everything that a rewind restores. */
export interface SessionSnapshot {
  readonly checkpoint: Checkpoint;
  readonly commands: number;
  readonly observer: SavedObserver;
  readonly isMidCycle: boolean;
  readonly isAsLoaded: boolean;
}

export class Session {
  readonly project: Project;
  readonly program: CheckedProgram | undefined;
  readonly simulation: Simulation;
  readonly journal = new Journal();
  readonly breakpoints = new Breakpoints();
  readonly observer: Observer;
  /** It can start other simulations of the same program. */
  readonly prepared: Prepared<CheckedProgram | undefined>;
  /** It is called at the end of each cycle in which anything may have changed. */
  onCycle: (() => void) | undefined;
  readonly #execution: Execution;
  readonly #beforeFirstCycle: SessionSnapshot | undefined;
  #isMidCycle = false;
  /** The latest `run` has asked a person something, and so stops at the end of that cycle. */
  #hasAsked = false;
  /** Nothing has happened since the load ran cycle 0. */
  #isAsLoaded = false;

  private constructor(project: Project, prepared: Prepared<CheckedProgram | undefined>) {
    this.project = project;
    this.prepared = prepared;
    this.program = prepared.checked;
    this.#execution = new Execution(prepared, {
      operator: this.startsLive ? 'console' : 'simulated',
      onEvent: (event) => {
        if (event.kind === 'asked') this.#hasAsked ||= this.simulation.operator !== 'simulated';
        this.observer.onEvent(event);
      },
      onCycle: () => {
        this.observer.sample();
        this.onCycle?.();
      },
    });
    this.simulation = this.#execution.simulation;
    this.observer = new Observer(project, this.simulation);
    if (this.program) this.observer.log.findSecretPrints(this.program);
    this.#beforeFirstCycle = this.controllers.length > 0 ? undefined : { ...this.save(), isMidCycle: true };
  }

  /** The session that is returned has run cycle 0, or has stopped in it at one of the breakpoints. */
  static async load(project: Project, target: LoadTarget, breakpoints: readonly Anchor[] = []): Promise<Session> {
    const session = new Session(project, prepare(project, target));
    session.breakpoints.places = placesOf(breakpoints, session.simulation.statements);
    await session.run({ toCycle: 0 });
    session.#isAsLoaded = !session.#isMidCycle;
    return session;
  }

  /**
   * Goes back to the start of cycle 0 if the load has run past a breakpoint, and nothing has happened since. Tells
   * whether it did, in which case the next `run` stops there.
   */
  reopenFirstCycle(): boolean {
    if (!this.#isAsLoaded || !this.#beforeFirstCycle) return false;
    const { statements, firstCycles } = this.simulation;
    const isPassed = [...(this.breakpoints.among(statements) ?? [])].some((id) => firstCycles.reached[id] === 0);
    if (isPassed) this.restore(this.#beforeFirstCycle);
    return isPassed;
  }

  get name(): string {
    return this.program?.name ?? this.simulation.names.name;
  }

  /** The people in the session answer its steps, unless it is a test of slips or has answers of its own. */
  get startsLive(): boolean {
    return !this.program?.header.operator.isScripted && !this.#states('slip');
  }

  /** Such a program is usually named for what it fails. */
  get statesFailures(): boolean {
    return this.#states('fail') || this.#states('slip');
  }

  get hasAsked(): boolean {
    return this.#hasAsked;
  }

  get controllers(): string[] {
    return this.program?.header.links.map(({ name }) => name) ?? [];
  }

  /** The processes of the attached controllers. */
  get links(): Controllers | undefined {
    return this.#execution.controllers;
  }

  get scrubReason(): string | null {
    return this.observer.scrubReason;
  }

  /** The statement that it is paused before, if it is in the middle of a cycle. */
  get pausedAt(): Place | null {
    const at = this.#isMidCycle && this.simulation.tasks().find(({ status }) => status === 'running')?.chain[0]?.at;
    return at ? { file: at.file, line: at.line } : null;
  }

  get isMidCycle(): boolean {
    return this.#isMidCycle;
  }

  /** Only a breakpoint or a limit on statements leaves the session in the middle of a cycle. A budget never does. */
  async run(limits: RunLimits): Promise<Stop> {
    const { simulation } = this;
    const breakpoints = this.breakpoints.among(simulation.statements);
    const isCut = (stop: Stop) => stop === 'budget' || stop === 'exchange' || stop === 'advancing';
    this.#isAsLoaded = false;
    this.#hasAsked = false;
    const until = () => this.#hasAsked || this.observer.holds.stillHolding !== null;
    let stop = await this.#execution.run({ ...limits, breakpoints, until });
    const cut = isCut(stop);
    while (isCut(stop)) {
      // Any statement that was allowed has started by now.
      const statements = limits.statements === undefined ? undefined : 0;
      stop = await this.#execution.run({ toCycle: simulation.cycle, statements, breakpoints });
    }
    this.#isMidCycle = stop === 'breakpoint' || stop === 'statement';
    if (this.#isMidCycle) this.observer.sample();
    else if (!simulation.outcome) this.#holdAgain();
    return cut && stop === 'cycle' ? 'budget' : stop;
  }

  requireUnfinished(): void {
    const verdict = this.simulation.outcome?.verdict;
    if (verdict)
      throw refusal('refused', `The run has ended, with the verdict ${verdict}.`, 'Rewind it, or load it again.');
  }

  /** Applies a command at once, as a procedure's statement would. */
  applyNow(command: GoalCommand): void {
    this.#apply(command, this.#isMidCycle ? 'within' : 'after');
    if (this.simulation.outcome) this.#isMidCycle = false;
    if (this.#isMidCycle) this.observer.sample();
  }

  /** Applies a command in step 1 of the next cycle, which the caller must run before anything else. */
  applyNext(command: GoalCommand): void {
    this.#apply(command, 'at');
  }

  save(): SessionSnapshot {
    if (this.controllers.length > 0)
      throw refusal('refused', 'A run with a controller has no checkpoints, and cannot be rewound.');
    return {
      checkpoint: this.simulation.checkpoint(),
      commands: this.journal.length,
      observer: this.observer.save(),
      isMidCycle: this.#isMidCycle,
      isAsLoaded: this.#isAsLoaded,
    };
  }

  restore(saved: SessionSnapshot): void {
    this.simulation.restore(saved.checkpoint);
    this.journal.truncate(saved.commands);
    this.observer.restore(saved.observer);
    this.#isMidCycle = saved.isMidCycle;
    this.#isAsLoaded = saved.isAsLoaded;
    // Before cycle 0 the plant has not settled, so its values are not yet real.
    if (saved !== this.#beforeFirstCycle) this.observer.sample();
  }

  #states(kind: 'fail' | 'slip'): boolean {
    return (this.program?.routines ?? []).flatMap(statementsIn).some((statement) => statement.kind === kind);
  }

  /** It is given as a command, so that the record repeats it. */
  #holdAgain(): void {
    const by = this.observer.holds.stillHolding;
    if (!by) return;
    const command = readGoalCommand('HOLD COUNTDOWN;', this.project, this.simulation.names, by);
    this.applyNow({ ...command, label: "Still holds the count, after the procedure's hold" });
  }

  #apply(given: GoalCommand, timing: Timing): void {
    const { simulation, observer } = this;
    const { commands, program, text, overrides } = given;
    this.requireUnfinished();
    if (!overrides && commands?.some(({ kind }) => kind === 'resumeCountdown')) observer.holds.requireResumable();
    requireHeard(simulation, given, this.program?.header.operator.steps.map(({ name }) => name) ?? []);
    this.#isAsLoaded = false;
    if (!given.isUnlogged) observer.noteCommand(given, timing === 'at');
    // Outside step 1, several commands run as one turn of a task, so that no monitor sees the states between them.
    const plain = timing === 'at' || commands?.length === 1 ? commands : undefined;
    if (!plain) observer.log.findSecretPrints(program);
    for (const [index, command] of (plain ?? [{ kind: 'perform', program } as const]).entries()) {
      const cycle = simulation.cycle + (timing === 'at' ? 1 : 0);
      if (timing === 'at') simulation.queue(command);
      else simulation.command(command);
      this.journal.add({
        cycle,
        timing,
        text: plain ? `${program.routines[0]!.body[index]!.text};` : text,
        isTask: !plain,
      });
    }
  }
}

function prepare(project: Project, target: LoadTarget): Prepared<CheckedProgram | undefined> {
  const { program, diagnostics } =
    'plant' in target
      ? project.preparePlant(findPlant(project, target.plant))
      : project.prepare({ file: findFile(project, target.file), program: target.program, wholeFile: true });
  if (!program) throw invalid(diagnostics);
  return program;
}

function findPlant(project: Project, name: string) {
  const plant = project.plant(name);
  if (plant) return plant;
  const known = project.plantNames();
  const hint = known.length > 0 ? `It has ${known.join(', ')}.` : 'It has no models.';
  throw refusal('notFound', `The project has no plant ${quoted(name)}.`, hint);
}

/** The path is only looked up among the project's own files, and is never opened. */
function findFile(project: Project, given: string): string {
  const path = given.replaceAll('\\', '/').replace(/^(\.\/)+/, '');
  const known = project.files.filter((file) => /\.goal$/i.test(file));
  if (known.includes(path)) return path;
  const similar = known.find((file) => file.endsWith(`/${path}`)) ?? nearest(path, known);
  throw refusal(
    'notFound',
    `${quoted(given)} is not one of the project's GOAL files.`,
    didYouMean(similar, "Give its path from the project's folder."),
  );
}
