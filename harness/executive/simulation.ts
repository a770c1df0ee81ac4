// Gives the executive's public interface. A `Simulation` runs one program on one plant, and can pause, take commands
// and be copied.
import type { Fingerprint } from '../plant/plant.ts';
import type { Condition } from '../goal/check/condition.ts';
import type { Countdown } from '../plant/countdown.ts';
import type { AwaitedCondition } from './controls.ts';
import type { Instruction } from '../goal/bytecode/instruction.ts';
import { instructionsToCome } from './run/ahead.ts';
import { awaitedConditions } from './run/awaited.ts';
import { fingerprintOf } from './run/fingerprint.ts';
import type { PlantNames, VariableId } from '../model/check/variable.ts';
import type { CheckedProgram } from '../goal/check/program.ts';
import { compileProgram } from '../goal/bytecode/compile.ts';
import type { Location } from '../core/location.ts';
import { DEFAULT_NOISE_SEED } from '../core/noise.ts';
import type { Timebase } from '../core/time.ts';
import { listenForInterrupts } from './changes/exchanges.ts';
import { settle } from './changes/commands.ts';
import { endFailure, failuresInForce, scheduleFailure } from './changes/failures.ts';
import { requireVariable, validateCommand, validateScheduled } from './changes/validate.ts';
import type {
  Exchange,
  Operator,
  OutsideCommand,
  RunLimits,
  ScheduledFailure,
  ScheduledSlip,
  SimulationOptions,
  SimulationParts,
  Stop,
  TaskView,
} from './controls.ts';
import type { DriverSnapshot } from '../plant/driver.ts';
import type { Plant, Snapshot } from '../plant/plant.ts';
import type { FailureInForce, LogEntry, Outcome, Prompt, StatementId, StatementInfo } from './record.ts';
import { promptsOf, refusalOf, type GivenAnswer } from './operator/prompts.ts';
import { scheduleSlips } from './operator/slips.ts';
import { finish, applyCommandNow, proceed } from './run/cycles.ts';
import { end, endingAt } from './run/endings.ts';
import { copyState, initialState } from './run/new-state.ts';
import { outcomeOf } from './run/outcome.ts';
import { present, Run, type Setup, type StandHooks } from './run/run.ts';
import { setupOf } from './run/setup.ts';
import type { RunState } from './run/state.ts';
import { taskViews, valuesOf } from './run/views.ts';

export type { SimulationParts };

/** A copy of a run where it stopped. It can be restored any number of times, into any simulation of the same program and plant. */
export interface Checkpoint {
  readonly cycle: number;
  /** The remaining fields are private to the executive. */
  readonly program: CheckedProgram;
  readonly mode: string;
  readonly plant: DriverSnapshot;
  readonly state: RunState;
}

export interface FirstCycles {
  /** The cycle in which each statement was first reached, and first tripped, or else -1. */
  readonly reached: readonly number[];
  readonly tripped: readonly number[];
  /** The check that the main task was waiting in, if any, when each was first reached. */
  readonly during: ReadonlyMap<StatementId, StatementId>;
  /** The time at which the first slip that was scheduled from outside met its step, if it has. */
  readonly slipTime: number | undefined;
}

/** Records which simulation may use a plant, and the plant's state before its first use. */
interface Lease {
  readonly pristine: Snapshot | undefined;
  holder: Simulation | null;
}

const leases = new WeakMap<Plant, Lease>();

function resetAndLease(plant: Plant): Lease {
  const used = leases.get(plant);
  if (used?.pristine) plant.snapshots?.restore(used.pristine);
  else if (used) throw new Error('A plant with no snapshots serves for one simulation');
  const lease = used ?? { pristine: plant.snapshots?.take(), holder: null };
  leases.set(plant, lease);
  return lease;
}

/** A program that was checked twice, or sent to another thread, is still the same program. */
function areAlike(one: CheckedProgram, other: CheckedProgram): boolean {
  return one === other || JSON.stringify(one) === JSON.stringify(other);
}

/**
 * One run of a program on a plant. A new one has not yet begun cycle 0. Its listeners may read it, but not run or
 * command it.
 */
export class Simulation {
  readonly names: PlantNames;
  readonly timebase: Timebase;
  readonly #setup: Setup;
  readonly #lease: Lease;
  /** The settings that a checkpoint must share with this simulation, besides the program. */
  readonly #mode: string;
  #current: Run;
  #outcome: Outcome | undefined;
  #busy = false;

  /** `stand` is given if the plant is real hardware. @throws RangeError for an option that the plant cannot have. */
  constructor(parts: SimulationParts, options: SimulationOptions = {}, stand?: StandHooks) {
    const { values = [], failures = [], exchanges } = options;
    const setup = (this.#setup = setupOf(parts, options, stand));
    const code = compileProgram(setup.program);
    this.names = parts.names;
    this.timebase = parts.plant.timebase;
    const noiseSeed = options.noiseSeed ?? setup.program.header.noiseSeed ?? DEFAULT_NOISE_SEED;
    this.#mode = [this.timebase.cycleMicroseconds, options.everyCycle ?? false, exchanges?.interrupts, noiseSeed].join(
      ' ',
    );
    this.#lease = resetAndLease(parts.plant);
    this.#lease.holder = this;
    setup.plant.seedNoise(noiseSeed);
    this.#current = new Run(setup, initialState(code, { values, failures }));
    this.#current.state.operator = options.operator ?? 'simulated';
    this.#current.state.operatorTimes = options.operatorTimes ?? null;
    scheduleSlips(this.#current, options.slips ?? []);
    listenForInterrupts(this.#current, exchanges?.interrupts ?? []);
  }

  get statements(): readonly StatementInfo[] {
    return this.#current.state.code.statements;
  }

  /**
   * Runs until the verdict or a limit. To run in slices, write `while (simulation.run({ budget: 5000 }) === 'budget')
   * signal.throwIfAborted();`
   */
  run({
    toCycle = Infinity,
    toScrub = false,
    until,
    budget = Infinity,
    statements = Infinity,
    breakpoints,
  }: RunLimits = {}): Stop {
    if (Number.isNaN(toCycle + Math.max(0, budget) + Math.max(0, statements)))
      throw new RangeError('A limit of a run is not a number');
    return this.#drive((run) =>
      proceed(run, { toCycle, toScrub, until, budget: Math.max(1, budget), statements, breakpoints }),
    );
  }

  /** Runs to the end of the next cycle that has not ended. */
  step(): Stop {
    return this.run({ toCycle: this.cycle + (this.#run.state.phase === 'rest' ? 1 : 0) });
  }

  /** It is undefined until the run has ended. */
  get outcome(): Outcome | undefined {
    const { phase, ending } = this.#current.state;
    if (phase === 'over' && ending) this.#outcome ??= outcomeOf(this.#run, ending);
    return this.#outcome;
  }

  get cycle(): number {
    return this.#run.plant.cycle;
  }

  get time(): number {
    return this.#run.time;
  }

  /** It is null before the countdown has started. */
  get countdown(): number | null {
    return this.#run.countdown;
  }

  get holding(): boolean {
    return this.#run.plant.countdownState === 'held';
  }

  read(variable: VariableId): number {
    requireVariable(this.names, variable);
    return this.#run.plant.read(variable);
  }

  /** Gives a function that reads these variables, quickly enough for every cycle. It reuses the array that it returns. */
  reader(variables: readonly VariableId[]): () => Float64Array {
    for (const variable of variables) requireVariable(this.names, variable);
    const values = new Float64Array(variables.length);
    return () => {
      this.#run.plant.readInto(variables, values);
      return values;
    };
  }

  readActual(variable: VariableId): number {
    requireVariable(this.names, variable);
    return this.#run.plant.readActual(variable);
  }

  /** Gives every variable as readers see it, with `CDT`, `ELAPSED` and `HOLDING`. */
  values(): Record<string, number | boolean> {
    return valuesOf(this.#run);
  }

  failures(): FailureInForce[] {
    return failuresInForce(this.#current);
  }

  /** Whether any failure has begun, even one that has since ended. */
  get hasHadFailure(): boolean {
    return this.#current.state.everFailed.size > 0;
  }

  /** The procedure has ended, and the verdict waits for the aftermath. Only `run` takes it further. */
  get isInAftermath(): boolean {
    return this.#current.state.aftermath !== null;
  }

  tasks(): TaskView[] {
    return taskViews(this.#current);
  }

  /** The operator steps that wait for an answer, the oldest first. */
  prompts(): Prompt[] {
    return promptsOf(this.#current);
  }

  get operator(): Operator {
    return this.#current.state.operator;
  }

  /** Says why an answer would not be taken now. */
  refusalOf(answer: GivenAnswer): string | undefined {
    return refusalOf(this.#run, answer);
  }

  log(): LogEntry[] {
    return this.#current.log;
  }

  /**
   * Takes effect at once. If the cycle had ended, the procedures react within it, and it ends again.
   * @throws RangeError for a value or a failure that the variable cannot have, for an answer that suits no prompt, or if
   * the run has ended.
   */
  command(command: OutsideCommand): void {
    this.#requireUnfinished();
    validateCommand(this.names, command);
    const refusal = command.kind === 'answer' && refusalOf(this.#run, command);
    if (refusal) throw new RangeError(refusal);
    this.#drive((run) => applyCommandNow(run, command));
  }

  /**
   * Applies a command at the start of the next cycle. A program then takes its first turn in order with the other
   * tasks.
   */
  queue(command: OutsideCommand): void {
    this.#requireUnfinished();
    validateCommand(this.names, command);
    this.#run.state.queued.push(command);
  }

  /** Adds to the `failures` and `slips` of the options. @throws RangeError if the cycle of a failure's onset has begun. */
  schedule(failures: readonly ScheduledFailure[], slips: readonly ScheduledSlip[] = []): void {
    this.#requireUnfinished();
    for (const failure of failures) validateScheduled(this.names, failure);
    this.#drive((run) => {
      scheduleSlips(run, slips);
      const { prologue } = run.state;
      if (prologue) return void (run.state.prologue = { ...prologue, failures: [...prologue.failures, ...failures] });
      const late = failures.find(({ onset }) => run.cycles(onset) <= run.plant.cycle);
      if (late) throw new RangeError(`A failure at ${late.onset} s cannot be scheduled at ${run.time} s`);
      run.actAs(null, null);
      for (const failure of failures) scheduleFailure(run, failure, failure.at ?? run.setup.program.at);
    });
  }

  /** It is set after `run` returns `advancing`. The run can continue once it has resolved. */
  get pendingAdvance(): Promise<void> | undefined {
    return this.#current.pendingAdvance;
  }

  /** It is set after `run` returns `exchange`. */
  get exchange(): Exchange | undefined {
    return this.#current.state.exchange ?? undefined;
  }

  /** Adds a line to the log, even after the end. */
  note(text: string): void {
    this.#drive((run) => {
      run.actAs(null, null);
      run.addToLog(text);
      this.#outcome = undefined;
    });
  }

  /**
   * Ends the run with the verdict `error`, in place of any other that it had reached. The default location is the main
   * task's statement.
   */
  abort(reason: string, at?: Location): void {
    this.#drive((run) => {
      if (run.state.ending?.verdict === 'error') return;
      this.#endInError(run, reason, at);
      finish(run);
    });
  }

  /** Works as `abort` does, but on a stand the run goes on until its safing has run. */
  interrupt(reason: string): void {
    this.#drive((run) => {
      this.#endInError(run, reason);
      if (!run.setup.stand?.holdEnding(run, null)) finish(run);
    });
  }

  get firstCycles(): FirstCycles {
    const { reachedAt, trippedAt, reachedDuring, slips } = this.#current.state;
    const slipTime = slips.find(({ statement }) => statement === null)?.made?.time;
    return { reached: reachedAt, tripped: trippedAt, during: reachedDuring, slipTime };
  }

  /** The variables that the aftermath is about, while it lasts. */
  get aftermathVariables(): readonly VariableId[] | undefined {
    return this.#current.state.aftermath?.variables;
  }

  get countdownState(): Countdown['state'] {
    return this.#run.plant.countdownState;
  }

  /** Whether the run has scrubbed, and stands between two cycles of its safing or its wind-down. */
  get isSafing(): boolean {
    const { scrub, phase, aftermath } = this.#current.state;
    return scrub !== null && phase === 'rest' && !aftermath;
  }

  /** Ends a run that `isSafing` where it stands, with the verdict `scrub`. Nothing that was still to come is judged. */
  skipSafing(): Outcome {
    this.#drive((run) => {
      const { record, chain } = present(run.state.scrub);
      end(run, endingAt(run, 'scrub', record.reason, chain));
      finish(run);
    });
    return present(this.outcome);
  }

  /** Lists each instruction that may yet run, or whose condition is being watched. */
  instructionsToCome(): Instruction[] {
    return instructionsToCome(this.#run);
  }

  /** Ends the failures of these variables, scheduled or not. No statement gets a turn, so none should read them. */
  endFailures(variables: readonly VariableId[]): void {
    this.#drive((run) => {
      for (const variable of variables) endFailure(run, variable);
      settle(run);
    });
  }

  /** Lists the conditions that tasks and monitors now wait on, of those that `isWanted` picks. */
  awaited(isWanted: (condition: Condition) => boolean): AwaitedCondition[] {
    return awaitedConditions(this.#run, isWanted);
  }

  /**
   * Two runs of one program with the same fingerprint go on alike, and end with the same verdict, path and margins.
   * `commanded` must hold each variable that may yet be commanded. It is undefined in the middle of a cycle, after
   * the procedure's end, with controllers, and for a plant that cannot tell.
   *
   * With the statements that are `toCome`, it ignores how the run came here. Two runs with the same such fingerprint do
   * the same from now on, until a check fails.
   */
  fingerprint(commanded: ReadonlySet<VariableId>, toCome?: readonly StatementId[]): Fingerprint | undefined {
    const run = this.#run;
    if (run.state.phase !== 'rest' || run.state.aftermath || run.hasControllers) return undefined;
    const plant = run.plant.fingerprint(commanded);
    return plant && [...plant, fingerprintOf(run, toCome)];
  }

  /** @throws RangeError if the plant has no snapshots, or controllers are attached, whose state is their own. */
  checkpoint(): Checkpoint {
    return this.#drive(({ plant, state, hasControllers }) => {
      const snapshot = hasControllers ? undefined : plant.snapshot();
      if (!snapshot)
        throw new RangeError(`A run ${hasControllers ? 'with a controller' : 'on this plant'} has no checkpoints.`);
      return {
        cycle: plant.cycle,
        program: this.#setup.program,
        mode: this.#mode,
        plant: snapshot,
        state: copyState(state),
      };
    });
  }

  /** The checkpoint brings its own `values`, `failures`, `slips` and operator. The other options stay this simulation's. */
  restore(checkpoint: Checkpoint): void {
    if (checkpoint.mode !== this.#mode || !areAlike(checkpoint.program, this.#setup.program))
      throw new RangeError('The checkpoint is of another program, cycle or mode');
    this.#requireIdle();
    this.#setup.plant.restore(checkpoint.plant);
    this.#lease.holder = this;
    this.#current = new Run(this.#setup, copyState(checkpoint.state));
    this.#outcome = undefined;
  }

  get #run(): Run {
    if (this.#lease.holder !== this) throw new Error('Another simulation has taken over the plant of this one');
    return this.#current;
  }

  #drive<Result>(work: (run: Run) => Result): Result {
    this.#requireIdle();
    const run = this.#run;
    this.#busy = true;
    try {
      const result = work(run);
      // The outcome reads the plant, so it is built before another simulation can take the plant over.
      void this.outcome;
      return result;
    } finally {
      this.#busy = false;
    }
  }

  #endInError(run: Run, reason: string, at?: Location): void {
    const chain = at ? [] : run.chainOf(run.state.main);
    const location = at ?? (chain[0] === undefined ? this.#setup.program : run.info(chain[0])).at;
    end(run, { verdict: 'error', reason, location, statement: null, chain, check: null });
    this.#outcome = undefined;
  }

  #requireIdle(): void {
    if (this.#busy) throw new Error('A listener may read a simulation, but not run, command, copy or restore it');
  }

  #requireUnfinished(): void {
    const { ending } = this.#current.state;
    if (ending) throw new RangeError(`The run has ended, with the verdict ${ending.verdict}`);
  }
}
