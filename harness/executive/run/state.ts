// Declares all of a run's state apart from its plant. It is plain data, and checkpoints share the parts that are deeply
// `readonly`.
import type { VariableId } from '../../model/check/variable.ts';
import type { Condition } from '../../goal/check/condition.ts';
import type { ActionSchedule } from '../../goal/check/program.ts';
import type { Address, Code } from '../../goal/bytecode/instruction.ts';
import type { Location } from '../../core/location.ts';
import type { Slip } from '../../core/slips.ts';
import type { Reply } from '../../goal/check/entries.ts';
import type { Exchange, FailureRequest, Operator, OutsideCommand, ScheduledFailure, Setting } from '../controls.ts';
import type { RestorePoint } from '../../plant/driver.ts';
import type { Agenda } from '../../plant/plant.ts';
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
  SlipMade,
  StatementId,
  TaskId,
  Verdict,
} from '../record.ts';

export const NO_WATCH: WatchId = -1;

/** One call of a program, with its locals. The tasks and monitors that it starts share them. */
export interface Activation {
  readonly routine: number;
  readonly locals: number[];
  /** The open watches that hold a copy of the locals. */
  readonly watches: WatchId[];
}

/** One entry of a task's call stack. */
export interface StackFrame {
  /** While the task waits, or is in a `PERFORM`, this stays at that statement. */
  address: Address;
  readonly activation: Activation;
  /** It is true if the frame runs a whole program, and false if it runs a statement's action. */
  readonly isProgram: boolean;
}

/** The statement that started a task or a monitor, or registered an action. */
export interface Origin {
  readonly address: Address;
  readonly activation: Activation;
  /** That statement, and those that led to it. */
  readonly chain: readonly StatementId[];
}

/** A task or a monitor sleeps until its watch leaves the state `seen`, or until the cycle `due`. */
export interface Sleep {
  readonly watch: WatchId;
  readonly seen: WatchState;
  readonly due: number;
}

export interface Wait extends Sleep {
  /** It is null for a `WAIT` or a `WHEN`. */
  readonly window: Window | null;
  /** Only an operator step has this. */
  readonly asking?: Asking;
}

/** An operator step that waits for its answer. */
export interface Asking {
  /** The first cycle in which the simulated operator may answer, and the last in which anyone may. */
  readonly ready: number;
  readonly deadline: number;
  /** The slip that has taken hold of it, as an index into the run's `slips`. */
  readonly slip: number | null;
  /** What a person has said, which the task takes up in its next turn. */
  readonly given: { readonly reply: Reply; readonly by: string; readonly isScripted: boolean } | null;
}

export interface SlipState {
  readonly step: string;
  readonly slip: Slip;
  /** The cycle from which it is in force. */
  readonly from: number;
  /** It is null if the slip came from outside the program. */
  readonly statement: StatementId | null;
  /** It is null until the slip has taken hold of its step. */
  readonly made: SlipMade | null;
  /** It has made the step end otherwise than it would have. */
  readonly mattered: boolean;
}

/** The times of a check, in cycles. */
export interface Window {
  readonly from: number;
  readonly within: number | null;
  readonly holdFor: number | null;
  readonly heldFrom: number | null;
}

/** One thread of a procedure. */
export interface Task {
  readonly id: TaskId;
  /** The call stack, which is empty once the task has ended. */
  readonly frames: StackFrame[];
  origin: Origin | null;
  /** It is `meanwhile` if a `MEANWHILE` started the task, and `test` if it descends from such a task. */
  readonly owner: 'procedure' | 'meanwhile' | 'test';
  wait: Wait | null;
  /** The wind-down lets the task run only until its `VERIFY` is decided. */
  closing: boolean;
}

/** An armed `EVERY`, `WHENEVER` or `ALWAYS`. */
export interface Monitor extends Sleep {
  readonly kind: MonitorKind;
  readonly origin: Origin;
  readonly condition: Condition | null;
  readonly ofTest: boolean;
  /** The period, the `FOR` or the `WITHIN`, in cycles. */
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
  /** An intermittent failure comes and goes every `half` cycles, counted from the cycle `since`. */
  readonly intermittent?: { readonly since: number; readonly half: number };
}

/** A scheduled failure that has not begun. */
export interface PendingFailure {
  readonly request: FailureRequest;
  readonly cycle: number;
  readonly statement: StatementId | null;
  readonly at: Location;
}

/** The action of a `MEANWHILE AT`, a `MEANWHILE AFTER` or a `STOP AFTER`, which waits for its time. */
export interface ScheduledAction {
  readonly moment: ActionSchedule['moment'];
  readonly cycle: number;
  readonly origin: Origin;
}

/** A pulse in progress. The variable is set to `value` in the cycle `ends`. */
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
export interface TrendSample {
  readonly cycle: number;
  /** What readers see of each of the aftermath's `variables`, and its true value. */
  readonly seen: Float64Array;
  readonly actual: Float64Array;
  readonly leastMargins: ReadonlyMap<WatchId, number>;
  readonly timers: ReadonlyMap<VariableId, number>;
  /** As the plant's agenda gives them. */
  readonly opaque: Agenda['opaque'];
}

/** An aftermath that is under way. Its times are cycles. */
export interface Aftermath {
  /** How the procedure ended, which is the run's ending if nothing is violated. */
  readonly ending: Ending;
  readonly from: number;
  readonly until: number;
  /** The cycle by which the controllers have been sent the last commands. */
  readonly lastCommands: number;
  /** Its time is up, and it only waits for an `ALWAYS ... WITHIN` that was false at that time. */
  readonly isOvertime: boolean;
  /** The variables that the `ALWAYS` statements read, and all that those depend on. */
  readonly variables: readonly VariableId[];
  readonly samples: readonly TrendSample[];
  /** The plant and its failures when the procedure ended. */
  readonly restorePoint: RestorePoint;
  readonly failures: ReadonlyMap<VariableId, ActiveFailure>;
  /**
   * While only `variables` are simulated, this is the state at the start, from which the whole plant can be simulated.
   */
  readonly restart: RunState | null;
}

/**
 * Why a statement of a test ran and yet had no effect. A `FAIL ... AT` was reached after its time, a `FAIL` was masked
 * by a scheduled one or replaced by the next, or the procedure undid it by `RESET` or stopped it by `RELEASE ALL`. Or an
 * `ANSWER` came when its step was not being asked.
 */
export type NoEffectCause = 'late' | 'masked' | 'replaced' | 'reset' | 'released' | 'unasked';

/** The position in a round of turns. It is stored so that a run can stop between any two statements. */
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

/** What was `left` of the `span` of an `ALWAYS`'s `WITHIN` at one cycle. */
export interface Slack {
  readonly left: number;
  readonly span: number;
  readonly cycle: number;
}

export interface RunState {
  code: Code;
  /** What comes next in the present cycle. */
  phase: 'timed' | 'settled' | 'exchange' | 'turns' | 'rest' | 'over';
  stage: 'procedure' | 'safing' | 'windDown';
  /** The run's initial values and failures, until they have been applied. */
  prologue: { readonly values: readonly Setting[]; readonly failures: readonly ScheduledFailure[] } | null;

  readonly main: Task;
  /**
   * The tasks other than the main one, in the order started. Ended ones stay until a `RELEASE` or the end of the round.
   */
  tasks: Task[];
  /** Each `EVERY` and `WHENEVER`, kept in the same way. */
  monitors: Monitor[];
  /** Each `ALWAYS` in force. */
  invariants: Monitor[];
  liveTasks: number;
  liveMonitors: number;
  lastTask: TaskId;
  /** A stack whose top has the turn. Each entry below it waits for what it started to take its first turn. */
  running: (Task | Monitor)[];
  readonly round: Round;
  statementsThisCycle: number;
  /** The run has already paused before the next statement, so a breakpoint there must not stop it again. */
  announced: boolean;
  readonly safing: Origin[];
  readonly finals: Origin[];
  /**
   * The top-level `FINALLY`s of the test's programs that have not been reached, and the `PERFORM`s that lead to more.
   */
  finalsAhead: readonly Origin[];
  /** The actions are in the order in which they are due. */
  readonly scheduled: ScheduledAction[];
  /** The `STOP AFTER` whose action has started. */
  stopping: Origin | null;
  aftermath: Aftermath | null;
  aftermathRecord: Outcome['aftermath'];
  /** The events of the aftermath, which listeners get only if it changes the verdict. */
  readonly heldEvents: RunEvent[];

  readonly failures: Map<VariableId, ActiveFailure>;
  /** A slip keeps its index here. */
  slips: readonly SlipState[];
  operator: Operator;
  /** The times that the run's options give to steps. */
  operatorTimes: ReadonlyMap<string, number> | null;
  /** It includes the id of each step of which a slip has taken hold. */
  readonly everFailed: Set<VariableId>;
  /** Each `FAIL` whose failure has begun. */
  readonly injected: Set<StatementId>;
  /** The cycle in which anything but a controller last changed the plant or the countdown. */
  lastCommand: number | null;
  /** The scheduled failures, sorted by cycle. */
  readonly pending: PendingFailure[];
  readonly pulses: Map<VariableId, Pulse>;
  readonly queued: OutsideCommand[];
  readonly interrupts: Interrupt[];
  exchange: Exchange | null;

  readonly log: LogEntry[];
  logged: number;
  readonly reached: number[];
  readonly tripped: number[];
  /** The cycle in which each statement was first reached, and first tripped. It is -1 until then. */
  readonly reachedAt: number[];
  readonly trippedAt: number[];
  /** The check that the main task was waiting in, if any, when each statement was first reached. */
  readonly reachedDuring: Map<StatementId, StatementId>;
  /** The checks that have given evidence so far. `proven.ts` says what counts. */
  readonly proven: Set<StatementId>;
  /** The tagged checks whose `ELSE` has done more than report. */
  readonly answered: Set<StatementId>;
  /** The least margin of each `ALWAYS` that has been released. */
  readonly margins: Map<StatementId, Approach | null>;
  /** The fewest cycles that were ever left of each `ALWAYS`'s `WITHIN`. */
  readonly slack: Map<StatementId, Slack>;
  /** Each `VERIFY` and branch that has come to an answer, and each `ALWAYS` that has seen a cycle end. */
  readonly decided: Set<StatementId>;
  /** The decided statements that were found true. */
  readonly confirmed: Set<StatementId>;
  /** Each `VERIFY ... FOR` that was still holding when a `RELEASE` stopped it. */
  readonly heldUntilReleased: Set<StatementId>;
  readonly ineffective: Map<StatementId, NoEffectCause>;
  /** Checks that lay ahead of tasks which the wind-down stopped. */
  readonly cutOff: Set<StatementId>;
  /** Each `VERIFY ... WITHIN ... ELSE` that the wind-down stopped the only time that it ran. */
  undecided: readonly StatementId[];
  checked: boolean;
  endJudged: boolean;
  /** Each `VERIFY` of a test's own that has passed since the last command. */
  finalChecks: readonly StatementId[];
  accepted: readonly AcceptedViolation[];
  scrub: { readonly record: NonNullable<Outcome['scrub']>; readonly chain: readonly StatementId[] } | null;
  ending: Ending | null;
}
