// Holds the context of one run, which every part of the executive receives.
import type { PlantNames, Variable, VariableId } from '../../model/check/variable.ts';
import type { ExpectedVerdict } from '../../goal/check/header.ts';
import type { CheckedProgram } from '../../goal/check/program.ts';
import { NO_STATEMENT, type Address, type Instruction } from '../../goal/bytecode/instruction.ts';
import { MAX_LOG_ENTRIES } from '../../core/limits.ts';
import { isTestPath } from '../../core/location.ts';
import { toCycles, toSeconds } from '../../core/time.ts';
import type { PlantDriver } from '../../plant/driver.ts';
import type { Watches } from '../../plant/watches.ts';
import type { ReadListener } from '../controls.ts';
import type { EventBody, LogEntry, Moment, RunEvent, StatementId, StatementInfo, TaskId } from '../record.ts';
import type { Ending, Monitor, Origin, RunState, Task } from './state.ts';

/** How a run on real hardware ends. `stand.ts` has the rules. */
export interface StandHooks {
  /** The failure that will be the verdict, once the safing has run. */
  readonly failure: Ending | undefined;
  /** The safing actions that failed halfway. */
  readonly abandoned: readonly Origin[];
  /** If the run has failed, takes its ending back, starts the safing and gives true. `culprit` is what failed. */
  holdEnding(run: Run, culprit: Task | Monitor | null): boolean;
  /** Takes the place of the aftermath. It is called in every cycle once the run has wound down. */
  endIfDone(run: Run, ending: Ending): void;
}

/** What stays the same through a run. */
export interface Setup {
  readonly program: CheckedProgram;
  readonly names: PlantNames;
  readonly plant: PlantDriver;
  readonly lastCycle: number;
  readonly expected: readonly ExpectedVerdict[];
  readonly expectedReason: string | undefined;
  readonly isTest: boolean;
  readonly needsCheck: boolean;
  readonly showsAftermath: boolean;
  readonly stopsAftermathEarly: boolean;
  /** The period of each exchange, in cycles. */
  readonly exchangePeriods: readonly number[];
  readonly onEvent: ((event: RunEvent) => void) | undefined;
  readonly onCycle: ((cycle: number) => void) | undefined;
  readonly readListener: ReadListener | undefined;
  readonly stand: StandHooks | undefined;
  readonly wantsCheck: ((task: TaskId, statement: StatementId, margin: number) => boolean) | undefined;
}

/** A run's setup and state, with helpers for reading them. */
export class Run {
  readonly setup: Setup;
  readonly state: RunState;
  readonly plant: PlantDriver;
  readonly watches: Watches;
  /**
   * Emits an event, by default for the acting task and statement. It is undefined if nobody listens, so that
   * `emit?.(...)` then builds nothing.
   */
  readonly emit: ((body: EventBody, statement?: StatementId | null, task?: TaskId | null) => void) | undefined;

  /** Resolves when an asynchronous plant has advanced. It is set only while that is awaited. */
  pendingAdvance: Promise<void> | undefined;

  /** The task, monitor and statement that are acting. They label events and locate errors. */
  task: Task | null = null;
  monitor: Monitor | null = null;
  statement: StatementId | null = null;

  constructor(setup: Setup, state: RunState) {
    const { plant, onEvent } = setup;
    this.setup = setup;
    this.state = state;
    this.plant = plant;
    this.watches = plant.watches;
    this.emit =
      onEvent &&
      ((body, statement = this.statement, task = this.task?.id ?? null) => {
        const event = { time: this.time, countdown: this.countdown, task, statement, ...body };
        if (this.isShown) onEvent(event);
        // A controller may give commands in every cycle of the aftermath, so those events are not kept.
        else if (body.kind !== 'command' && state.heldEvents.length < MAX_LOG_ENTRIES) state.heldEvents.push(event);
      });
  }

  /** Whether listeners are told of the present cycle. */
  get isShown(): boolean {
    return !this.state.aftermath || this.setup.showsAftermath;
  }

  get hasControllers(): boolean {
    return this.setup.exchangePeriods.length > 0 || this.state.interrupts.length > 0;
  }

  actAs(task: Task | null, statement: StatementId | null, monitor: Monitor | null = null): void {
    this.task = task;
    this.statement = statement;
    this.monitor = monitor;
  }

  get time(): number {
    return this.seconds(this.plant.cycle);
  }

  get countdown(): number | null {
    return this.plant.countdownState === 'unstarted' ? null : this.plant.countdownTime + 0;
  }

  get moment(): Moment {
    return { time: this.time, countdown: this.countdown };
  }

  seconds(cycles: number): number {
    return toSeconds(cycles, this.plant.timebase);
  }

  cycles(seconds: number): number {
    return toCycles(seconds, this.plant.timebase);
  }

  instruction(address: Address): Instruction {
    return present(this.state.code.instructions[address]);
  }

  info(statement: StatementId): StatementInfo {
    return present(this.state.code.statements[statement]);
  }

  isInTestFile(statement: StatementId | null): boolean {
    return statement !== null && isTestPath(this.info(statement).at.file);
  }

  variable(variable: VariableId): Variable {
    return present(this.setup.names.variables[variable]);
  }

  routineName(routine: number): string {
    return present(this.state.code.routines[routine]).name;
  }

  /** Lists the task's own statement, and then each `PERFORM` or starting statement that led to it. */
  chainOf({ frames, origin }: Task): StatementId[] {
    const own = frames.map(({ address }) => this.instruction(address).statement).reverse();
    return own.filter((statement) => statement !== NO_STATEMENT).concat(origin?.chain ?? []);
  }

  /** Whether both `go` and `scrub` are expected, as in a campaign's runs and their replays. */
  get mayGoOrScrub(): boolean {
    return this.setup.expected.includes('go') && this.setup.expected.includes('scrub');
  }

  countReach(statement: StatementId): void {
    const { reached, reachedAt, reachedDuring, main } = this.state;
    if (reached[statement]!++ > 0) return;
    reachedAt[statement] = this.plant.cycle;
    const awaited = main.wait?.window ? main.frames.at(-1) : undefined;
    if (awaited) reachedDuring.set(statement, this.instruction(awaited.address).statement);
  }

  countTrip(statement: StatementId): void {
    if (this.state.tripped[statement]!++ === 0) this.state.trippedAt[statement] = this.plant.cycle;
  }

  addToLog(text: string, isFailure?: true): void {
    const { log } = this.state;
    this.state.logged++;
    log.push({ time: this.time, countdown: this.countdown, text });
    // Old entries are dropped in batches, since removing one from the front moves all the rest.
    if (log.length > MAX_LOG_ENTRIES * 1.25) log.splice(0, log.length - MAX_LOG_ENTRIES);
    this.emit?.({ kind: 'log', text, ...(isFailure && { isFailure }) });
  }

  get log(): LogEntry[] {
    return this.state.log.slice(-MAX_LOG_ENTRIES);
  }
}

/** Asserts that a value is there, where the checker and the compiler guarantee it. */
export function present<Item>(item: Item | null | undefined): Item {
  if (item === undefined || item === null)
    throw new Error('The executive was handed a program that does not fit its plant or its checkpoint');
  return item;
}
