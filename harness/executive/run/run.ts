import type { PlantNames, Variable, VariableId } from '../../model/check/variable.ts';
import type { ExpectedVerdict } from '../../goal/check/header.ts';
import type { CheckedProgram } from '../../goal/check/program.ts';
import { NO_STATEMENT, type Address, type Instruction } from '../../goal/bytecode/instruction.ts';
import { MAX_LOG_ENTRIES } from '../../core/limits.ts';
import { isTestPath } from '../../core/location.ts';
import { toCycles, toSeconds } from '../../core/time.ts';
import type { PlantDriver } from '../../plant/driver.ts';
import type { Watches } from '../../plant/watches.ts';
import type { EventBody, LogEntry, Moment, RunEvent, StatementId, StatementInfo, TaskId } from '../record.ts';
import type { Monitor, RunState, Task } from './state.ts';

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
  /** In cycles. */
  readonly exchangePeriods: readonly number[];
  readonly onEvent: ((event: RunEvent) => void) | undefined;
  readonly onCycle: ((cycle: number) => void) | undefined;
  readonly wantsCheck: ((task: TaskId, statement: StatementId, margin: number) => boolean) | undefined;
}

/** A run's setup and state together, which every part of the executive is handed. */
export class Run {
  readonly setup: Setup;
  readonly state: RunState;
  readonly plant: PlantDriver;
  readonly watches: Watches;
  /** Undefined if nobody listens, so `emit?.(...)` then builds nothing. By default an event is the actor's. */
  readonly emit: ((body: EventBody, statement?: StatementId | null, task?: TaskId | null) => void) | undefined;

  /** Settles when the plant has advanced. It is set only while that is awaited. */
  arrival: Promise<void> | undefined;

  /** Who is acting, for events and for the place of an error. */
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
        // Only a controller gives commands in the aftermath, and it may give them in every cycle.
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

  /** The task's own statement, then the `PERFORM`s and the starts that led to it. */
  chainOf({ frames, origin }: Task): StatementId[] {
    const own = frames.map(({ address }) => this.instruction(address).statement).reverse();
    return own.filter((statement) => statement !== NO_STATEMENT).concat(origin?.chain ?? []);
  }

  /** As a campaign's run may. */
  get mayGoOrScrub(): boolean {
    return this.setup.expected.includes('go') && this.setup.expected.includes('scrub');
  }

  countTrip(statement: StatementId): void {
    this.state.tripped[statement] = (this.state.tripped[statement] ?? 0) + 1;
  }

  addToLog(text: string): void {
    const { log } = this.state;
    this.state.logged++;
    log.push({ time: this.time, countdown: this.countdown, text });
    // Old entries go in batches, since taking one from the front moves all the rest.
    if (log.length > MAX_LOG_ENTRIES * 1.25) log.splice(0, log.length - MAX_LOG_ENTRIES);
    this.emit?.({ kind: 'log', text });
  }

  get log(): LogEntry[] {
    return this.state.log.slice(-MAX_LOG_ENTRIES);
  }
}

/** For what the checker and the compiler guarantee. */
export function present<Item>(item: Item | null | undefined): Item {
  if (item === undefined || item === null)
    throw new Error('The executive was handed a program that does not fit its plant or its checkpoint');
  return item;
}
