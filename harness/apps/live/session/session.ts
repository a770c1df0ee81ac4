// Holds one live simulation with its journal, log and breakpoints. It does not use the wall clock.
import type { CheckedProgram } from '../../../goal/check/program.ts';
import { nearest } from '../../../core/nearest.ts';
import { didYouMean } from '../../../core/words.ts';
import type { RunLimits, Stop } from '../../../executive/controls.ts';
import type { RunEvent } from '../../../executive/record.ts';
import type { Checkpoint, Simulation } from '../../../executive/simulation.ts';
import type { Controllers } from '../../../links/controller/controllers.ts';
import type { Prepared } from '../../../project/prepared.ts';
import type { Project } from '../../../project/project.ts';
import { Execution } from '../../../run/execution.ts';
import { invalid, quoted, refusal } from '../errors.ts';
import type { MarkedLogEntry } from '../messages.ts';
import type { LoadTarget, Place } from '../protocol.ts';
import { Breakpoints } from './breakpoints.ts';
import { Journal, type Timing } from './journal.ts';
import { LiveLog } from './log.ts';
import type { GoalCommand } from './commands.ts';

/** Holds everything that a rewind restores. */
export interface SessionSnapshot {
  readonly checkpoint: Checkpoint;
  readonly commands: number;
  readonly log: readonly MarkedLogEntry[];
  readonly scrubReason: string | null;
  readonly isMidCycle: boolean;
}

export class Session {
  readonly project: Project;
  readonly program: CheckedProgram | undefined;
  readonly simulation: Simulation;
  readonly journal = new Journal();
  readonly breakpoints = new Breakpoints();
  readonly log: LiveLog;
  readonly #execution: Execution;
  #scrubReason: string | null = null;
  #isMidCycle = false;

  private constructor(project: Project, prepared: Prepared<CheckedProgram | undefined>) {
    this.project = project;
    this.program = prepared.checked;
    this.log = new LiveLog(prepared.names);
    if (this.program) this.log.findSecretPrints(this.program);
    this.#execution = new Execution(prepared, { onEvent: (event) => this.#onEvent(event) });
    this.simulation = this.#execution.simulation;
  }

  /** The session that is returned has run cycle 0. */
  static async load(project: Project, target: LoadTarget): Promise<Session> {
    const session = new Session(project, prepare(project, target));
    await session.run({ toCycle: 0 });
    return session;
  }

  get name(): string {
    return this.program?.name ?? this.simulation.names.name;
  }

  get controllers(): string[] {
    return this.program?.header.links.map(({ name }) => name) ?? [];
  }

  /** The processes of the attached controllers. */
  get links(): Controllers | undefined {
    return this.#execution.controllers;
  }

  get scrubReason(): string | null {
    return this.#scrubReason;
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
    let stop = await this.#execution.run({ ...limits, breakpoints });
    const cut = isCut(stop);
    while (isCut(stop)) {
      // Any statement that was allowed has started by now.
      const statements = limits.statements === undefined ? undefined : 0;
      stop = await this.#execution.run({ toCycle: simulation.cycle, statements, breakpoints });
    }
    this.#isMidCycle = stop === 'breakpoint' || stop === 'statement';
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
      log: this.log.entries,
      scrubReason: this.#scrubReason,
      isMidCycle: this.#isMidCycle,
    };
  }

  restore(saved: SessionSnapshot): void {
    this.simulation.restore(saved.checkpoint);
    this.journal.truncate(saved.commands);
    this.log.restore(saved.log);
    this.#scrubReason = saved.scrubReason;
    this.#isMidCycle = saved.isMidCycle;
  }

  #apply({ commands, program, text }: GoalCommand, timing: Timing): void {
    const { simulation } = this;
    this.requireUnfinished();
    // Outside step 1, several commands run as one turn of a task, so that no monitor sees the states between them.
    const plain = timing === 'at' || commands?.length === 1 ? commands : undefined;
    if (!plain) this.log.findSecretPrints(program);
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

  #onEvent(event: RunEvent): void {
    if (event.kind === 'scrub') this.#scrubReason ??= event.reason;
    if (event.kind === 'log') this.log.add(event, this.simulation.statements[event.statement ?? -1]?.at);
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
