// Declares a run's events and its outcome. All of it is plain JSON. Times are in seconds, and a discrete's value is 1
// or 0.
import type { FailureKind } from '../core/failures.ts';
import type { ExpectedVerdict } from '../goal/check/header.ts';
import { checkedKindsWith } from '../goal/check/kinds.ts';
import type { StatementId, StatementInfo } from '../goal/bytecode/statement-table.ts';
import type { Diagnostic } from '../core/diagnostic.ts';
import type { Location } from '../core/location.ts';
import type { StepKind } from '../core/slips.ts';
import type { VariableId } from '../model/check/variable.ts';
import type { Moment } from '../core/time.ts';

export type { Moment, StatementId, StatementInfo };

export type Verdict = ExpectedVerdict | 'timeout' | 'error';

/** The kinds of statement that check the requirements that they are tagged with. */
export const CHECKS: readonly string[] = checkedKindsWith('check');

/** The main task is 0, also while it runs safing and `FINALLY` actions. The others count up as they start. */
export type TaskId = number;

export interface LogEntry extends Moment {
  readonly text: string;
}

export interface FailureInForce {
  readonly name: string;
  readonly kind: FailureKind;
  /** The value, the offset or the rate per second. It is null for a kind with no number. */
  readonly amount: number | null;
  /** Present if it is intermittent. */
  readonly period?: number;
  readonly unit: string | null;
  /** A discrete's words for ON and OFF, or null for a continuous variable. */
  readonly states: readonly [on: string, off: string] | null;
  readonly since: number;
  /** It is null if the failure is permanent. */
  readonly until: number | null;
  /** It was given with `AT`, and so belongs to the test. */
  readonly scheduled: boolean;
  /** It is null if the failure came from a campaign or from outside the program. */
  readonly statement: StatementId | null;
}

/** An operator step that waits for its answer. */
export interface Prompt {
  readonly step: string;
  readonly kind: StepKind;
  readonly text: string;
  readonly task: TaskId;
  readonly statement: StatementId;
  readonly since: number;
  /** An answer is taken until this time. */
  readonly deadline: number;
  /** For an `ENTER`, the unit of a number or the words of a state. */
  readonly unit: string | null;
  readonly states: readonly [on: string, off: string] | null;
  /** The console that has the step's name, or else that of the first variable that the step is about. */
  readonly console: string | null;
  /** What the simulated operator would look at. */
  readonly reads: readonly { readonly variable: VariableId; readonly actual: boolean }[];
}

/** How an operator step ended. */
export interface Answer extends Pick<Prompt, 'step' | 'kind' | 'text' | 'since'> {
  /** The answer in words, such as `YES`, `NO`, `DONE` or `3000 PSIG`. It is null if none came in time. */
  readonly reply: string | null;
  /** It is false after `NO`, and with no answer. */
  readonly passed: boolean;
  /** Who gave it. It is null for the simulated operator, and with no answer. */
  readonly by: string | null;
  /** An `ANSWER` statement gave it in their name. */
  readonly isScripted: boolean;
  /** The slip that was made, in words. */
  readonly slip: string | null;
}

/** A slip that has taken hold of its step, and when it first did. */
export interface SlipMade {
  readonly step: string;
  readonly words: string;
  readonly time: number;
}

/** One test of a condition, with the values that it read. */
export interface Reading {
  /** The test as written, such as `<LEVEL> .GT. 5 GAL`. */
  readonly test: string;
  /** The subject as written, such as `<LEVEL>`. */
  readonly subject: string;
  /** What the condition asks of the subject, with the limits worked out and any `NOT` applied: `more than 5 GAL`, `OPEN`. */
  readonly expected: string;
  /** The subject's value as text, such as `4.2 GAL` or `CLOSED`. */
  readonly actual: string;
  readonly value: number;
  /** One limit, or the two ends of a range. A test of a state has none. */
  readonly limits: readonly number[];
  readonly unit: string | null;
  /** Whether the subject is as expected. */
  readonly met: boolean;
}

/** How near a condition came to changing. Only tests of numbers have a margin. */
export interface Approach {
  /** The margin in `unit`. It is positive if the condition was true, and negative if it was false. */
  readonly margin: number;
  readonly unit: string | null;
  readonly test: string;
  readonly subject: string;
  /** The subject's value then, as a number and as text with its unit. */
  readonly value: number;
  readonly actual: string;
  /** When it first came that near. */
  readonly time: number;
}

/** How a `VERIFY` was decided, or an `ALWAYS` violated. */
export interface CheckResult {
  readonly passed: boolean;
  /** `subject`, `expected` and `actual` are those of the first test that decided the check. */
  readonly subject: string;
  readonly expected: string;
  readonly actual: string;
  /** Every test that was read, in the order written. */
  readonly readings: readonly Reading[];
  /** The values of the program's locals, with which the condition can be evaluated again. */
  readonly locals: readonly number[];
  /** The best margin of a `WITHIN` that ran out, the least during a `FOR` or an `ALWAYS`, and otherwise the present one. */
  readonly closest: Approach | null;
  /**
   * The time from the statement's start to the decision. For an `ALWAYS`, it starts when the condition became false.
   */
  readonly window: { readonly from: number; readonly to: number };
  readonly within: number | null;
  readonly holdFor: number | null;
  /** When the condition became true and the `FOR` began. It is null if it never did, or there is no `FOR`. */
  readonly heldFrom: number | null;
}

/** One link of a chain of `PERFORM`s. Chains list the innermost first, and go on through the statement that started the task. */
export interface ChainLink {
  readonly program: string;
  readonly statement: StatementId;
  readonly at: Location;
  readonly text: string;
}

export interface AlwaysMargin {
  readonly statement: StatementId;
  /** The least margin over every time that the statement was armed, or null if it tests only states. */
  readonly least: Approach | null;
  /** If the statement has a `WITHIN`, the fewest seconds that were ever left of it. */
  readonly slack?: number;
  /** If so, also the length of that `WITHIN`, and the time at which so little was left. */
  readonly within?: { readonly length: number; readonly time: number };
}

/** Counts how often each statement was reached and tripped. Both arrays are indexed by statement id. */
export interface Coverage {
  readonly reached: readonly number[];
  /** A `VERIFY` failed, an `ALWAYS` was violated, a `WHENEVER` fired, a branch was not taken, or a `WAIT ... OR UNTIL` ran out. */
  readonly tripped: readonly number[];
}

/** Whether the verdict was the expected one, and the run still did not pass, because it showed too little. */
export function isUntested(
  whyNot: Outcome['whyNot'],
): whyNot is NonNullable<Outcome['whyNot']> & { readonly cause: Untested } {
  return whyNot !== null && whyNot.cause !== 'verdict' && whyNot.cause !== 'reason';
}

type Untested = 'nothing-checked' | 'failure-never-began' | 'never-ran' | 'steps';

/** A check that failed under an `ACCEPT`. The run went on past it. */
export interface AcceptedViolation extends Moment {
  readonly verdict: Verdict;
  readonly reason: string;
  readonly location: Location;
  readonly statement: StatementId;
  readonly tags: readonly string[];
  /** The `ACCEPT`, as an index into the header's `accepted`. */
  readonly risk: number;
}

/** How a run ended. The plant's values are left out, since there may be very many. The simulation can give them. */
export interface Outcome extends Moment {
  readonly program: string;
  readonly verdict: Verdict;
  readonly expected: readonly ExpectedVerdict[];
  readonly passed: boolean;
  /** Why the run did not pass, or null if it did. */
  readonly whyNot: {
    readonly cause: 'verdict' | 'reason' | Untested;
    readonly message: string;
    /** The deciding statement, the one that never ran, or else the program. */
    readonly at: Location;
  } | null;
  readonly cycle: number;
  /** These three are null for `go`. An error in a model has a location and no statement. */
  readonly reason: string | null;
  readonly location: Location | null;
  readonly statement: StatementId | null;
  /** The tags of the deciding statement. */
  readonly tags: readonly string[];
  /** The chain of `PERFORM`s, from the deciding statement outward. */
  readonly chain: readonly ChainLink[];
  /** The `VERIFY` or `ALWAYS` that ended the run. */
  readonly check: CheckResult | null;
  /** The first `SCRUB`, even if a worse verdict followed. */
  readonly scrub: (Moment & { readonly reason: string; readonly statement: StatementId; readonly at: Location }) | null;
  /** The failures that were in force at the end. */
  readonly failures: readonly FailureInForce[];
  readonly slips: readonly SlipMade[];
  /**
   * The `ON SCRUB` statements whose actions did not finish, in the order in which they were due. It is empty for `go`.
   */
  readonly safingNotRun: readonly StatementInfo[];
  /**
   * When the procedure ended, and how long the plant was then judged for. It is null if there was no aftermath. If the
   * aftermath `decided` the verdict, the outcome's time is that of the violation, and otherwise the procedure's end.
   */
  readonly aftermath: { readonly from: number; readonly length: number; readonly decided: boolean } | null;
  /** Whether anything judged the state in which the procedure left the plant: an `ALWAYS` in force, or a `FINALLY`. */
  readonly endJudged: boolean;
  /** Each `VERIFY` of a test's own that passed after the last command. */
  readonly finalChecks: readonly StatementId[];
  /** The first accepted violation of each check, in the order in which they occurred. */
  readonly accepted: readonly AcceptedViolation[];
  /** For a campaign's fault-free run, the checks and failures that it states and that this run never reached. */
  readonly missed: readonly StatementId[];
  readonly warnings: readonly Diagnostic[];
  readonly log: readonly LogEntry[];
  /** How many earlier entries were dropped from the log. A warning says so too. */
  readonly logDropped: number;
  readonly margins: readonly AlwaysMargin[];
  readonly coverage: Coverage;
  /** Each `VERIFY` and branch that was reached but always cut short, as by a scrub, and so checked nothing. */
  readonly undecided: readonly StatementId[];
  /** The tagged checks that gave evidence: a `VERIFY` was true, an `ALWAYS` held, or another fired and did more than print. */
  readonly proven: readonly StatementId[];
  /** The tagged `VERIFY`s that were false, and whose `ELSE` did no more than print. */
  readonly ignored: readonly StatementId[];
  readonly statements: readonly StatementInfo[];
}

export interface NamedValue {
  readonly name: string;
  readonly value: number;
}

export type MonitorKind = 'always' | 'whenever' | 'every';

/**
 * A statement ends when its own work is done, before any action of its own starts; only a `PERFORM` spans others.
 * So in each task, statements and programs nest. Those still open at the `verdict` get no event for their end.
 */
export type EventBody =
  | { readonly kind: 'taskStarted'; readonly parent: TaskId | null }
  /** A task is `stopped` if a `RELEASE`, a `SCRUB` or the wind-down ended it. */
  | { readonly kind: 'taskEnded'; readonly stopped: boolean }
  | { readonly kind: 'programEntered' | 'programLeft'; readonly program: string }
  | { readonly kind: 'statementStarted' }
  | { readonly kind: 'statementEnded'; readonly stopped: boolean }
  /** `controller` names the link that gave the command, if one did. */
  | {
      readonly kind: 'command';
      readonly sets: readonly NamedValue[];
      readonly pulse: number | null;
      readonly controller?: string;
    }
  | { readonly kind: 'pulseEnded'; readonly name: string; readonly value: number }
  /** `contingency` is true if the check failed and its `ELSE` runs. A violated `ALWAYS` is a check too. */
  | { readonly kind: 'check'; readonly result: CheckResult; readonly contingency: boolean }
  /** A check that passed, and that `wantsCheck` declined. */
  | { readonly kind: 'checkRepeated' }
  /** `variables` are those of the tests that decided it, as the tests read them. */
  | { readonly kind: 'branch'; readonly taken: boolean; readonly variables: readonly NamedValue[] }
  /** A `WAIT UNTIL` or a `WHEN` is over: its condition was `met`, or its time ran out. */
  | { readonly kind: 'waited'; readonly met: boolean; readonly variables: readonly NamedValue[] }
  | { readonly kind: 'monitorArmed' | 'monitorReleased'; readonly monitor: MonitorKind }
  /** A `WHENEVER` fired, or an `ALWAYS` was violated. */
  | { readonly kind: 'monitorTripped'; readonly monitor: MonitorKind; readonly variables: readonly NamedValue[] }
  | { readonly kind: 'asked'; readonly prompt: Prompt }
  /** `contingency` is true if the step failed and its `ELSE` runs. */
  | { readonly kind: 'answered'; readonly answer: Answer; readonly contingency: boolean }
  | { readonly kind: 'failureBegan'; readonly failure: FailureInForce }
  | { readonly kind: 'failureEnded'; readonly name: string; readonly cause: 'expired' | 'reset' | 'replaced' }
  | { readonly kind: 'countdownStarted' | 'countdownHeld' | 'countdownResumed' }
  /** On a stand, a failure is logged with `isFailure` when it happens, since its verdict waits for the safing. */
  | { readonly kind: 'log'; readonly text: string; readonly isFailure?: true }
  | { readonly kind: 'scrub'; readonly reason: string }
  /** The action of this `ON SCRUB` or `FINALLY` statement starts. */
  | { readonly kind: 'safing' | 'finally' }
  | { readonly kind: 'windDown' }
  | { readonly kind: 'verdict'; readonly verdict: Verdict; readonly passed: boolean; readonly reason: string | null };

/** `task` and `statement` are null for what no task or statement did, such as an outside command. */
export type RunEvent = Moment & { readonly task: TaskId | null; readonly statement: StatementId | null } & EventBody;
