// All that a run knows beside its machine. It is plain data: what is `readonly` throughout is shared between checkpoints.
import type { VariableId } from '../../checker/plant/variable.ts';
import type { Condition } from '../../checker/program/condition.ts';
import type { Cue } from '../../checker/program/program.ts';
import type { Address, Code } from '../../compiler/program/instruction.ts';
import type { Location } from '../../core/location.ts';
import type { PlainWatch } from '../conditions/plain-watches.ts';
import type { Exchange, FailureOrder, OutsideCommand, ScheduledFailure, Setting } from '../controls.ts';
import type { WatchId, WatchState } from '../machine/types.ts';
import type {
  Approach,
  CheckResult,
  FailureInForce,
  LogEntry,
  MonitorKind,
  Outcome,
  StatementId,
  TaskId,
  Verdict,
} from '../record.ts';

export const NO_WATCH: WatchId = -1;

/** One performance of a program. Whatever it starts shares it. */
export interface Performance {
  readonly routine: number;
  readonly locals: number[];
  /** The open watches that hold a copy of the locals. */
  readonly watches: WatchId[];
}

export interface Frame {
  /** While the task waits, or is in a `PERFORM`, this stays at that statement. */
  address: Address;
  readonly performance: Performance;
  /** It runs a whole program, not an action. */
  readonly whole: boolean;
}

/** The statement that started a task or a monitor, or registered an action. */
export interface Origin {
  readonly address: Address;
  readonly performance: Performance;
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

export interface PendingCue {
  readonly moment: Cue['moment'];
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
  /** In the order they are due. */
  readonly cues: PendingCue[];
  /** The `STOP AFTER` whose action has started. */
  stopping: Origin | null;

  readonly failures: Map<VariableId, ActiveFailure>;
  /** By cycle. */
  readonly pending: PendingFailure[];
  readonly pulses: Map<VariableId, Pulse>;
  readonly queued: OutsideCommand[];
  readonly interrupts: Interrupt[];
  exchange: Exchange | null;
  readonly plainWatches: Map<WatchId, PlainWatch>;

  readonly log: LogEntry[];
  logged: number;
  readonly reached: number[];
  readonly tripped: number[];
  /** The checks that have given evidence so far. `proven.ts` says what counts. */
  readonly proven: Set<StatementId>;
  /** Of each `ALWAYS` that has been released. */
  readonly margins: Map<StatementId, Approach | null>;
  /** In cycles: the least that was left of each `ALWAYS`'s `WITHIN`. */
  readonly slack: Map<StatementId, number>;
  /** Each `VERIFY` and branch that has come to an answer. */
  readonly decided: Set<StatementId>;
  /** Checks that lay ahead of tasks which the wind-down stopped. */
  readonly cutOff: Set<StatementId>;
  /** Where the tasks and `WHENEVER`s that were stopped would have gone on, and whether one of them belonged to the test. */
  readonly abandoned: Map<Address, boolean>;
  /** Each `VERIFY ... WITHIN ... ELSE` that the wind-down stopped the only time that it ran. */
  undecided: readonly StatementId[];
  checked: boolean;
  scrub: { readonly record: NonNullable<Outcome['scrub']>; readonly chain: readonly StatementId[] } | null;
  ending: Ending | null;
}
