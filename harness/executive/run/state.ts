// All that a run knows beside its plant. It is plain data: what is `readonly` throughout is shared between checkpoints.
import type { VariableId } from '../../model/check/variable.ts';
import type { Condition } from '../../goal/check/condition.ts';
import type { ActionSchedule } from '../../goal/check/program.ts';
import type { Address, Code } from '../../goal/bytecode/instruction.ts';
import type { Location } from '../../core/location.ts';
import type { Exchange, FailureOrder, OutsideCommand, ScheduledFailure, Setting } from '../controls.ts';
import type { Bookmark } from '../../plant/driver.ts';
import type { WatchId, WatchState } from '../../plant/watches.ts';
import type {
  AcceptedViolation,
  Approach,
  CheckResult,
  FailureInForce,
  LogEntry,
  MonitorKind,
  Outcome,
  RunEvent,
  StatementId,
  TaskId,
  Verdict,
} from '../record.ts';

export const NO_WATCH: WatchId = -1;

/** One activation of a program. Whatever it starts shares it. */
export interface Activation {
  readonly routine: number;
  readonly locals: number[];
  /** The open watches that hold a copy of the locals. */
  readonly watches: WatchId[];
}

export interface Frame {
  /** While the task waits, or is in a `PERFORM`, this stays at that statement. */
  address: Address;
  readonly activation: Activation;
  /** It runs a whole program, not an action. */
  readonly whole: boolean;
}

/** The statement that started a task or a monitor, or registered an action. */
export interface Origin {
  readonly address: Address;
  readonly activation: Activation;
  /** That statement, and those that led to it. */
  readonly chain: readonly StatementId[];
}

/** Something sleeps until its watch leaves the state `seen`, or until the cycle `due`. */
export interface Sleep {
  readonly watch: WatchId;
  readonly seen: WatchState;
  readonly due: number;
}

export interface Wait extends Sleep {
  /** Null for a `WAIT` or a `WHEN`. */
  readonly window: Window | null;
}

/** The times of a check, in cycles. */
export interface Window {
  readonly from: number;
  readonly within: number | null;
  readonly holdFor: number | null;
  readonly heldFrom: number | null;
}

export interface Task {
  readonly id: TaskId;
  /** Empty once it has ended. */
  readonly frames: Frame[];
  origin: Origin | null;
  /** `meanwhile`: that statement itself started it. `test`: it descends from such a task. */
  readonly owner: 'procedure' | 'meanwhile' | 'test';
  wait: Wait | null;
  /** The wind-down spared it only until its `VERIFY` is decided. */
  closing: boolean;
}

export interface Monitor extends Sleep {
  readonly kind: MonitorKind;
  readonly origin: Origin;
  readonly condition: Condition | null;
  readonly ofTest: boolean;
  /** In cycles: the period, the `FOR` or the `WITHIN`. */
  readonly span: number;
  /** The cycle in which it was armed. */
  readonly armed: number;
  seen: WatchState;
  due: number;
  released: boolean;
}

export interface ActiveFailure {
  readonly record: FailureInForce;
  readonly ends: number;
}

export interface PendingFailure {
  readonly order: FailureOrder;
  readonly cycle: number;
  readonly statement: StatementId | null;
  readonly at: Location;
}

export interface ScheduledAction {
  readonly moment: ActionSchedule['moment'];
  readonly cycle: number;
  readonly origin: Origin;
}

export interface Pulse {
  readonly ends: number;
  readonly value: number;
  readonly statement: StatementId | null;
}

export interface Ending {
  readonly verdict: Verdict;
  readonly reason: string | null;
  readonly location: Location | null;
  readonly statement: StatementId | null;
  readonly chain: readonly StatementId[];
  readonly check: CheckResult | null;
}

/** The plant at one moment of an aftermath, from which trends are measured. */
export interface Sample {
  readonly cycle: number;
  /** What readers see of each of the aftermath's `variables`, and its true value. */
  readonly seen: Float64Array;
  readonly actual: Float64Array;
  readonly leastMargins: ReadonlyMap<WatchId, number>;
  readonly timers: ReadonlyMap<VariableId, number>;
}

/** An aftermath that is under way. Its times are cycles. */
export interface Aftermath {
  /** How the procedure ended, which stands if nothing is violated. */
  readonly ending: Ending;
  readonly from: number;
  readonly until: number;
  /** By then the controllers have been sent the last commands. */
  readonly lastCommands: number;
  /** Its time is up, and it only waits for an `ALWAYS ... WITHIN` that was false then. */
  readonly isOvertime: boolean;
  /** Those that the `ALWAYS` statements read, and all that those depend on. */
  readonly variables: readonly VariableId[];
  readonly samples: readonly Sample[];
  /** The plant and its failures when the procedure ended. */
  readonly bookmark: Bookmark;
  readonly failures: ReadonlyMap<VariableId, ActiveFailure>;
  /** Set while only `variables` are simulated: the run's state at the start, from which to simulate the whole plant. */
  readonly restart: RunState | null;
}

/**
 * Why a statement of a test ran and yet did not do its work: a `FAIL ... AT` was reached after its time, a `FAIL` gave
 * way to a scheduled one, or the procedure undid it by `RESET` or stopped it by `RELEASE ALL`.
 */
export type Hindrance = 'late' | 'masked' | 'reset' | 'released';

/** Whose turn comes next, so that a run can stop between any two statements. */
export interface Round {
  lane: 'monitors' | 'tasks' | 'main' | 'done';
  index: number;
  moved: boolean;
}

export interface Interrupt {
  readonly variable: VariableId;
  on: boolean;
  /** It has gone ON since the last exchange. */
  raised: boolean;
}

export interface RunState {
  code: Code;
  /** What comes next in the present cycle. */
  phase: 'timed' | 'settled' | 'exchange' | 'turns' | 'rest' | 'over';
  stage: 'procedure' | 'safing' | 'windDown';
  /** What stands first in the program, until that has run. */
  prologue: { readonly values: readonly Setting[]; readonly failures: readonly ScheduledFailure[] } | null;

  readonly main: Task;
  /** In the order started, without the main task. Those that have ended stay until a `RELEASE` or the end of the round. */
  tasks: Task[];
  /** `EVERY` and `WHENEVER`, in the same way. */
  monitors: Monitor[];
  /** `ALWAYS`. */
  invariants: Monitor[];
  liveTasks: number;
  liveMonitors: number;
  lastTask: TaskId;
  /** The task that has the turn is last; before it stand those that wait for what they started to take its first turn. */
  running: (Task | Monitor)[];
  readonly round: Round;
  statementsThisCycle: number;
  /** The run has already stopped once before the next statement. */
  announced: boolean;
  readonly safing: Origin[];
  readonly finals: Origin[];
  /** The top-level `FINALLY`s of the test's programs, and their `PERFORM`s of such, that have not been reached. */
  finalsAhead: readonly Origin[];
  /** In the order they are due. */
  readonly scheduled: ScheduledAction[];
  /** The `STOP AFTER` whose action has started. */
  stopping: Origin | null;
  aftermath: Aftermath | null;
  aftermathRecord: Outcome['aftermath'];
  /** Those of the aftermath, which listeners get only if it changes the verdict. */
  readonly heldEvents: RunEvent[];

  readonly failures: Map<VariableId, ActiveFailure>;
  readonly everFailed: Set<VariableId>;
  /** Each `FAIL` whose failure has begun. */
  readonly injected: Set<StatementId>;
  /** The cycle in which anything but a controller last changed the plant or the count. */
  lastCommand: number | null;
  /** By cycle. */
  readonly pending: PendingFailure[];
  readonly pulses: Map<VariableId, Pulse>;
  readonly queued: OutsideCommand[];
  readonly interrupts: Interrupt[];
  exchange: Exchange | null;

  readonly log: LogEntry[];
  logged: number;
  readonly reached: number[];
  readonly tripped: number[];
  /** The checks that have given evidence so far. `proven.ts` says what counts. */
  readonly proven: Set<StatementId>;
  /** The tagged checks whose `ELSE` has done more than report. */
  readonly answered: Set<StatementId>;
  /** Of each `ALWAYS` that has been released. */
  readonly margins: Map<StatementId, Approach | null>;
  /** In cycles: the least that was left of each `ALWAYS`'s `WITHIN`. */
  readonly slack: Map<StatementId, number>;
  /** Each `VERIFY` and branch that has come to an answer, and each `ALWAYS` that has seen a cycle end. */
  readonly decided: Set<StatementId>;
  /** Those of them that were found true. */
  readonly confirmed: Set<StatementId>;
  /** Each `VERIFY ... FOR` that was still holding when a `RELEASE` stopped it. */
  readonly heldUntilReleased: Set<StatementId>;
  readonly hindered: Map<StatementId, Hindrance>;
  /** Checks that lay ahead of tasks which the wind-down stopped. */
  readonly cutOff: Set<StatementId>;
  /** Each `VERIFY ... WITHIN ... ELSE` that the wind-down stopped the only time that it ran. */
  undecided: readonly StatementId[];
  checked: boolean;
  endJudged: boolean;
  accepted: readonly AcceptedViolation[];
  scrub: { readonly record: NonNullable<Outcome['scrub']>; readonly chain: readonly StatementId[] } | null;
  ending: Ending | null;
}
