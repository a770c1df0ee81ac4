// Answers the calls that the server relays to one simulation's thread.
import { posix } from 'node:path';
import { once } from '../../../core/remember.ts';
import { loadProject } from '../../../project/load.ts';
import { kindOf } from '../../../project/source-file.ts';
import { quoted, refusal } from '../errors.ts';
import type { Calls, Update, Loaded, Start } from '../messages.ts';
import type { Person, Place, Result, Value } from '../protocol.ts';
import { openPrompts, readAnswer } from './answers.ts';
import { anchorsOf } from './breakpoints.ts';
import { readCommand, type GoalCommand } from './commands.ts';
import { expectEffect } from './no-effect.ts';
import { recordOf } from './record.ts';
import { Runner } from './runner.ts';
import { findInjections, type Injection } from './scenarios.ts';
import { Session } from './session.ts';
import { requireInTime } from './too-late.ts';
import { describeVariables, failuresOf, readerOf, readingsOf } from './values.ts';
import { SessionWires } from './wires.ts';

const TASKS_EVERY_MILLISECONDS = 100;

/** Wraps an answer that needs more cycles, so that the thread can go on with other work while it waits. */
export class Deferred<Answer> {
  readonly promise: Promise<Answer>;

  constructor(promise: Promise<Answer>) {
    this.promise = promise;
  }
}

type Answer<Result> = Result | Deferred<Result> | Promise<Result | Deferred<Result>>;
type Handlers = { [Name in keyof Calls]: (params: Calls[Name]['params'], by: Person) => Answer<Calls[Name]['result']> };

export class Service {
  readonly runner: Runner;
  readonly #session: Session;
  readonly #watched = new Map<string, { readonly read: () => Value; last?: Value }>();
  readonly #wires = once(() => new SessionWires(this.#session));
  #tasksAreDue = Infinity;
  #sentBreakpoints: readonly Place[] | undefined;
  #injections: readonly Injection[] | undefined;

  private constructor(session: Session) {
    this.#session = session;
    this.runner = new Runner(session);
  }

  /** Every source is read now, so an edit made later cannot come between the run and its record. */
  static async load({ root, cache, target, breakpoints }: Start): Promise<Service> {
    const project = loadProject(root, { cache });
    void project.hash;
    return new Service(await Session.load(project, target, breakpoints));
  }

  async call(method: keyof Calls, params: unknown, by: Person): Promise<unknown> {
    try {
      return await this.#handlers[method](params as never, by);
    } finally {
      await this.#conclude();
    }
  }

  async tick(): Promise<void> {
    await this.runner.tick();
    await this.#conclude();
  }

  /** Unlike the other methods, this may be called while another is under way. */
  async killControllers(): Promise<void> {
    await this.#session.links?.close();
  }

  /** A controller's last report can still make the verdict `error`, so no verdict is published before this has run. */
  async #conclude(): Promise<void> {
    // If a command ended the procedure and the aftermath needs the controllers, the aftermath is run here.
    if (this.#session.simulation.isInAftermath) await this.#session.run({});
    // A program that ended as it was loaded cannot be resumed, so it goes to a breakpoint as soon as it has one.
    if (this.#session.simulation.outcome && this.#session.reopenFirstCycle()) await this.runner.step();
    if (!this.#session.simulation.outcome) return;
    this.runner.stop();
    await this.#session.links?.finish();
  }

  update(): Update {
    const { simulation, observer, journal, breakpoints } = this.#session;
    const values: [string, Value][] = [];
    for (const [name, watched] of this.#watched) {
      const value = watched.read();
      if (value !== watched.last) values.push([name, (watched.last = value)]);
    }
    const now = performance.now();
    const withTasks = this.#tasksAreDue <= (this.runner.isRunning ? now : Number.MAX_VALUE);
    if (withTasks) this.#tasksAreDue = now + TASKS_EVERY_MILLISECONDS;
    const tasks = withTasks ? simulation.tasks() : undefined;
    const hasNewBreakpoints = this.#sentBreakpoints !== breakpoints.places;
    this.#sentBreakpoints = breakpoints.places;
    return {
      status: this.runner.status,
      forCrew: {
        reason: observer.scrubReason,
        pausedAt: null,
        noGo: observer.noGo('crew'),
        prompts: openPrompts(simulation, 'crew'),
      },
      commands: journal.length,
      values,
      log: observer.log.takeUnsent(),
      alarms: observer.alarms.takeUnsent(),
      breakpoints: hasNewBreakpoints ? anchorsOf(breakpoints.places, simulation.statements) : undefined,
      failures: failuresOf(simulation),
      tasks,
    };
  }

  get #time(): { time: number } {
    return { time: this.#session.simulation.time };
  }

  readonly #handlers: Handlers = {
    load: () => this.#describe(),
    close: async () => {
      this.runner.stop();
      await this.killControllers();
      return null;
    },
    interest: ({ add, remove, tasks }) => {
      for (const name of remove) this.#watched.delete(name);
      for (const name of add) this.#watched.set(name, { read: readerOf(this.#session.simulation, name) });
      this.#tasksAreDue = tasks ? 0 : Infinity;
      return null;
    },
    requireWires: (wires) => this.#wires().requireMapped(wires),
    readWire: (request) => this.#wires().answer(request),
    writeWire: (request) => this.#wires().answer(request),
    takeFrames: (format) => this.#wires().takeFrames(format),
    get: ({ names }, { role }) => ({
      ...this.#time,
      values: readingsOf(this.#session.simulation, names, role === 'instructor'),
    }),
    history: ({ names, from = 0 }) => this.#session.observer.recorder.history(names, from),
    acknowledge: (_, by) => ({ names: this.#session.observer.acknowledge(by) }),
    debrief: ({ share }, { role }) => this.#session.observer.debrief(role, share),
    command: async ({ text }, by) => {
      const { project, simulation } = this.#session;
      const command = readAnswer(text, project, simulation, by) ?? readCommand(text, project, simulation.names, by);
      if (command.kind === 'goal') return this.#apply(command);
      if (command.kind === 'resume') this.runner.resume(command.rate);
      else if (command.kind === 'step') await this.runner.step();
      else this.runner.stop();
      return this.#time;
    },
    record: async () => ({ text: await recordOf(this.#session) }),
    scenarios: () => this.#menu.map(({ scenario }) => scenario),
    inject: ({ file, program }, by) => {
      const found = this.#menu.find(
        ({ scenario }) => scenario.file === file && scenario.program === program.toUpperCase(),
      );
      if (!found) throw refusal('notFound', `${quoted(program)} is not on the menu.`, 'The method scenarios lists it.');
      this.#session.requireUnfinished();
      requireInTime(this.#session, found, this.runner.checkpoints.list());
      this.runner.checkpoints.takeAutomatic(`Before ${found.scenario.program}`, 'injection');
      const label = `Injected ${found.scenario.program}: ${found.scenario.statements.join(' ')}`;
      return this.#apply({ ...found.command, warnings: [], by, label });
    },
    checkpoint: ({ label = 'Checkpoint' }) => this.runner.checkpoints.take(label),
    checkpoints: () => this.runner.checkpoints.list(),
    rewind: ({ checkpoint }) => {
      this.runner.rewind(checkpoint);
      return this.#time;
    },
    runTo: (to) => {
      this.runner.runTo('time' in to ? { time: to.time } : { countdown: to.countdown });
      return this.#time;
    },
    source: ({ file }) => ({ text: this.#source(file), lines: this.#linesOf(file) }),
    breakpoints: ({ set }) => {
      for (const place of set ?? []) this.#requireStatementAt(place);
      if (set) this.#session.breakpoints.places = set;
      return [...this.#session.breakpoints.places];
    },
    stepStatement: async () => new Deferred((await this.runner.stepStatement()).arrived.then(() => this.#time)),
    inspect: () => {
      const { simulation } = this.#session;
      return {
        ...this.#time,
        tasks: simulation.tasks(),
        values: simulation.values(),
        changed: this.runner.changes.changed(),
        files: this.#files,
      };
    },
    report: async () => {
      const { links } = this.#session;
      if (!links) throw refusal('refused', 'No controller is attached.', 'A program attaches one with ATTACH (NAME);');
      this.#session.requireUnfinished();
      return { lines: await links.report() };
    },
  };

  get #files(): string[] {
    const { simulation, project } = this.#session;
    const files = new Set(simulation.statements.map(({ at }) => at.file));
    return [...files].filter((file) => project.source(file) !== undefined).sort();
  }

  get #menu(): readonly Injection[] {
    return (this.#injections ??= findInjections(this.#session));
  }

  #apply(command: GoalCommand): Answer<Result<'command'>> {
    const { warnings } = command;
    const isRunning = this.runner.isRunning;
    const whatFailed = expectEffect(this.#session.simulation, command);
    const done = this.runner.apply(command).then((time) => {
      const notes = whatFailed();
      return { time, ...(warnings.length > 0 && { warnings }), ...(notes.length > 0 && { notes }) };
    });
    return isRunning ? new Deferred(done) : done;
  }

  #describe(): Loaded {
    const { name, statesFailures, project, program, simulation, controllers } = this.#session;
    const models = project.files.filter((file) => kindOf(file) === 'model' || kindOf(file) === 'table');
    const description = {
      plant: simulation.names.name,
      cycle: simulation.timebase.cycleMicroseconds / 1e6,
      file: program?.at.file ?? null,
      controllers,
      variables: describeVariables(simulation),
    };
    return { name, statesFailures, description, modelFolders: [...new Set(models.map((file) => posix.dirname(file)))] };
  }

  #source(file: string): string {
    const text = ['goal', 'model'].includes(kindOf(file)) ? this.#session.project.source(file) : undefined;
    if (text === undefined)
      throw refusal('notFound', `${quoted(file)} is not one of the project's procedures or models.`);
    return text;
  }

  #linesOf(file: string): number[] {
    const lines = this.#session.simulation.statements.filter(({ at }) => at.file === file).map(({ at }) => at.line);
    return [...new Set(lines)].sort((a, b) => a - b);
  }

  /** A breakpoint that is already set may stay, even if a rewind has removed its program. */
  #requireStatementAt({ file, line }: Place): void {
    const { simulation, breakpoints } = this.#session;
    const isThere = (place: Place) => place.file === file && place.line === line;
    if (breakpoints.places.some(isThere) || simulation.statements.some(({ at }) => isThere(at))) return;
    throw refusal(
      'notFound',
      `No statement of this run starts at line ${line} of ${quoted(file)}.`,
      'The method source lists the lines.',
    );
  }
}
