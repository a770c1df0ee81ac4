// Defines the syntax tree of GOAL.
import type { FailureKind } from '../../core/failures.ts';
import type { SlipKind } from '../../core/slips.ts';
import type { Diagnostic } from '../../core/diagnostic.ts';
import type { Location } from '../../core/location.ts';
import type { ArithmeticOperator, Comparison, Name, Span } from '../../core/syntax/tree.ts';
import type { Role, ValueType } from '../../model/check/variable.ts';

export type { Name, Span } from '../../core/syntax/tree.ts';

/** A `*.goal` file. Plain data. */
export interface GoalFile {
  readonly file: string;
  /** The source text, which the spans index. `quote(text, span)` in `quote.ts` reads one. */
  readonly text: string;
  readonly programs: readonly Program[];
  readonly diagnostics: readonly Diagnostic[];
}

export interface Program extends Name {
  readonly kind: 'program' | 'subroutine';
  /** The file has no `BEGIN PROGRAM`, and gave the program its name. */
  readonly implicit: boolean;
  readonly revision?: string;
  readonly parameters: readonly (Variable | Local)[];
  /**
   * They are in the order written. One that stands after another kind of statement is a syntax error. Repeats are left
   * to the checker.
   */
  readonly header: readonly HeaderStatement[];
  readonly body: readonly Statement[];
  /** A syntax error is in it, or between the programs of its file: it must never run, and may have lost declarations. */
  readonly broken: boolean;
  /** Present if the checker made it from a program with `CASES`, to stand for one of them. */
  readonly caseOf?: Program;
}

/** `at` is the start of the span, and underlines as much of it as is on that line. */
export interface Node extends Span {
  readonly at: Location;
}

/** `<NAME>`, `<COPY:NAME>`, `<CDT>`, `ACTUAL <NAME>`, `SEEN <NAME>`. `at` is the `<NAME>` alone. */
export interface Variable extends Node, Name {
  readonly kind: 'variable';
  /** Only a variable in a formula has one. */
  readonly qualifier?: 'ACTUAL' | 'SEEN';
}

export interface Local extends Node, Name {
  readonly kind: 'local';
}

/** `ON`, `OFF`, `OPEN`, `ANY`: any bare word where a value may stand. */
export interface Word extends Node, Name {
  readonly kind: 'word';
}

/** The value is finite and never negative. The unit is as typed, without blanks: `VOLTS`, `GAL/MIN`, `°C`, `%`. */
export interface Amount extends Node {
  readonly value: number;
  readonly unit?: Name;
}

/** The span of a formula in parentheses includes them. */
export type Formula =
  | Variable
  | Local
  /** One amount, or several that all have units: `4 MIN 58 SEC`. A sign is a `negate` around the whole, and so is the `T-` of `T-9 MIN`. */
  | (Node & { readonly kind: 'number'; readonly parts: readonly [Amount, ...Amount[]] })
  /** `T-4:58` is -298. */
  | (Node & { readonly kind: 'countdown'; readonly seconds: number })
  | (Node & { readonly kind: 'negate' | 'abs'; readonly operand: Formula })
  | (Node & {
      readonly kind: 'arithmetic';
      readonly operator: ArithmeticOperator;
      readonly left: Formula;
      readonly right: Formula;
    });

export type Value = Formula | Word;

export type Test = Node &
  (
    | {
        /** `x IS [NOT] value` and `<A>, <B> ARE [NOT] value`: a state test, a clock test, or a mistake such as `IS 5 PSI`. */
        readonly kind: 'is';
        readonly subjects: readonly [Formula, ...Formula[]];
        readonly negated: boolean;
        readonly value: Value;
      }
    /** `IS NOT EQUAL TO` is `!=`, and `IS NOT GREATER THAN` is `<=`. */
    | {
        readonly kind: 'order';
        readonly subject: Formula;
        readonly operator: Comparison;
        readonly operatorSpan: Span;
        readonly limit: Value;
      }
    | {
        readonly kind: 'between';
        readonly subject: Formula;
        readonly negated: boolean;
        readonly low: Formula;
        readonly high: Formula;
      }
    /** `IS [NOT] centre +/- tolerance`. */
    | {
        readonly kind: 'around';
        readonly subject: Formula;
        readonly negated: boolean;
        readonly centre: Formula;
        readonly tolerance: Formula;
      }
  );

export type Condition =
  | Test
  | (Node & { readonly kind: 'not'; readonly operand: Condition })
  | (Node & { readonly kind: 'and' | 'or'; readonly operands: readonly Condition[] })
  /** The count is a whole number; its range is not checked. */
  | (Node & { readonly kind: 'atLeast'; readonly count: number; readonly operands: readonly Condition[] });

/** `TEXT(...)`, as typed, with line breaks as blanks. */
export interface Text extends Node {
  readonly kind: 'text';
  readonly text: string;
}

/** `STEP 20`, as a label or as the target of a statement. */
export interface Label {
  readonly step: number;
  readonly at: Location;
}

/** The statements of an `AND` chain, or of a `BEGIN SEQUENCE` that is the whole action. */
export type Action = readonly Statement[];

/** The span leaves out the label, the tags, the actions (with the comma, `THEN` or `ELSE` before them) and the `;`. */
export interface StatementHead extends Node {
  readonly label?: Label;
  /** In capitals, without brackets. Only those written right before it: a `chain`'s tags are not copied to its links. */
  readonly tags: readonly Name[];
  /** The offset past its last action, `ELSE` included, and before the last `;`. */
  readonly fullEnd: number;
}

export type Statement = StatementHead & StatementBody;

export type StatementOf<Kind extends Statement['kind']> = Extract<Statement, { kind: Kind }>;

/** A step for the operator. That of an `ENTER` has the name of its local. */
export type StepBody = { readonly prompt: Text; readonly within: Formula; readonly otherwise?: Action } & (
  | { readonly kind: 'confirm'; readonly step: Name; readonly condition: Condition }
  | { readonly kind: 'enter'; readonly step: Local; readonly source: Variable }
  | { readonly kind: 'direct'; readonly step: Name; readonly commands: readonly Statement[] }
);

export type StatementBody =
  | StepBody
  /** `FAIL OPERATOR`. */
  | {
      readonly kind: 'slip';
      readonly step: Name;
      readonly slip: SlipKind;
      readonly misreading?: Text;
      readonly value?: Value;
      readonly once: boolean;
      readonly onset?: Formula;
    }
  | { readonly kind: 'answer'; readonly step: Name; readonly value: Value; readonly by?: Text }
  | { readonly kind: 'operator'; readonly isLive: boolean }
  | {
      readonly kind: 'declare';
      readonly type: 'number' | 'quantity' | 'state';
      readonly locals: readonly { readonly local: Local; readonly value?: Value }[];
    }
  | { readonly kind: 'apply'; readonly value: Value; readonly targets: readonly Variable[] }
  /** For `TURN` the state is the word `ON` or `OFF`; for `OPEN` and `CLOSE` it is the verb itself, as a word. */
  | {
      readonly kind: 'set';
      readonly verb: 'SET' | 'TURN' | 'OPEN' | 'CLOSE';
      readonly targets: readonly Variable[];
      readonly state: Value;
      readonly pulse?: Formula;
    }
  | {
      readonly kind: 'fail';
      readonly target: Variable;
      readonly failure: FailureKind;
      readonly amount?: Value;
      readonly period?: Formula;
      readonly onset?: Formula;
      readonly duration?: Formula;
    }
  | { readonly kind: 'reset'; readonly targets: readonly Variable[] | 'all' }
  | { readonly kind: 'startCountdown'; readonly time: Formula }
  | { readonly kind: 'holdCountdown' | 'resumeCountdown' | 'terminate' | 'releaseAll' }
  | { readonly kind: 'let'; readonly verb: 'LET' | 'ASSIGN'; readonly local: Local; readonly value: Value }
  /** The two lists may differ in length. */
  | { readonly kind: 'read'; readonly sources: readonly Variable[]; readonly locals: readonly Local[] }
  /** `PRINT`, `DISPLAY` and `RECORD`. A tail such as `TO <PAGE-B> LINE 5` is dropped. */
  | { readonly kind: 'print'; readonly items: readonly (Text | Variable | Local)[] }
  | { readonly kind: 'wait'; readonly duration?: Formula; readonly until?: Condition }
  | { readonly kind: 'when'; readonly condition: Condition; readonly action: Action }
  /** A check, with or without `ELSE`. */
  | {
      readonly kind: 'verify';
      readonly condition: Condition;
      readonly within?: Formula;
      readonly holdFor?: Formula;
      readonly otherwise?: Action;
    }
  /** `IF`, and a `VERIFY` with a comma. */
  | {
      readonly kind: 'branch';
      readonly condition: Condition;
      readonly within?: Formula;
      readonly holdFor?: Formula;
      readonly action: Action;
      readonly otherwise?: Action;
    }
  | { readonly kind: 'always'; readonly condition: Condition; readonly within?: Formula }
  | { readonly kind: 'goto' | 'releaseStep'; readonly target: Label }
  | { readonly kind: 'perform'; readonly program: Name; readonly args: readonly Value[] }
  | { readonly kind: 'releaseProgram'; readonly program: Name }
  /**
   * A `chain` is `a AND b;` as a statement of a program or a sequence, so that its label and tags cover every link.
   * A label on `END SEQUENCE` or `END PROGRAM` stands on an empty `sequence`.
   */
  | {
      readonly kind: 'chain' | 'sequence' | 'concurrently' | 'onScrub' | 'finally';
      readonly action: Action;
    }
  /** With a schedule: `MEANWHILE AT`, `MEANWHILE AFTER` or `STOP AFTER`. */
  | {
      readonly kind: 'meanwhile';
      readonly schedule?: { readonly moment: 'at' | 'after' | 'stop'; readonly time: Formula };
      readonly action: Action;
    }
  | { readonly kind: 'every'; readonly period: Formula; readonly action: Action }
  | { readonly kind: 'whenever'; readonly condition: Condition; readonly holdFor?: Formula; readonly action: Action }
  | { readonly kind: 'scrub'; readonly reason?: Text }
  /** A firing-room statement, for the checker to report: `MODIFY`, `SEND`, `INHIBIT`, `UNLOCK` or `SET FUNCTIONS`. */
  | { readonly kind: 'unsupported'; readonly name: string }
  /** What is left of a statement with a syntax error, which has been reported: its label, and any sequence that it began. */
  | { readonly kind: 'invalid'; readonly action: Action };

/** `low THRU high`, or one value. */
export interface Range<Low = Formula> {
  readonly low: Low;
  readonly high?: Formula;
}

/** `<E*:PC:?>`. The name has at least one `*` or `?`. */
export interface Pattern extends Node, Name {
  readonly kind: 'pattern';
}

/** What `MAY FAIL` and `EXCEPT` take in their lists. */
export type Target =
  | Variable
  | Pattern
  /** `EVERY [DISCRETE | CONTINUOUS] SENSOR`, and the other roles. */
  | (Node & { readonly kind: 'role'; readonly role: Role; readonly type?: ValueType })
  | (Node & { readonly kind: 'everything' });

/** After `AS`, this picks declared modes by their words or their kind. `DECLARED` picks them all. */
export type ModeFilter =
  | Text
  | (Node & { readonly kind: 'failureKind'; readonly failure: FailureKind })
  | (Node & { readonly kind: 'transient' | 'declared' });

/** A mode is selected if it is of any of the targets, and passes any of the filters. */
export interface Selection {
  readonly targets: readonly Target[];
  readonly filters?: readonly ModeFilter[];
}

export interface MayFailClauses {
  /** Absent if there is no `TO`, `BY`, `DRIFTING` or `NOISY`. `TO ANY` has the word `ANY` as its `low`. */
  readonly how?: { readonly failure: FailureKind; readonly amount: Range<Value> };
  readonly period?: Range;
  readonly onset?: Range;
  readonly duration?: Range;
  readonly probability?: number;
  /** `EXCEPT TEXT(drift)` has `EVERYTHING` as its target. */
  readonly exceptions?: readonly Selection[];
}

export type ExpectedVerdict = 'go' | 'scrub' | 'nogo' | 'hazard';

export type HeaderStatement = Node & HeaderBody;

export type HeaderBody =
  | { readonly kind: 'use' | 'attach'; readonly name: Name }
  | { readonly kind: 'cycle' | 'timeLimit' | 'aftermath'; readonly time: Formula }
  | { readonly kind: 'expect'; readonly verdicts: readonly ExpectedVerdict[]; readonly reason?: Text }
  | ({ readonly kind: 'mayFail' } & Selection & MayFailClauses)
  | { readonly kind: 'mayVary'; readonly targets: readonly Variable[]; readonly low: Formula; readonly high: Formula }
  /** Counts are whole numbers, and may be 0. */
  | { readonly kind: 'tolerate'; readonly count: number; readonly withoutScrub: boolean }
  | { readonly kind: 'cases'; readonly local: Local; readonly values: readonly Value[] }
  | { readonly kind: 'mayVaryNoise' }
  | { readonly kind: 'casesFrom'; readonly table: Name }
  | { readonly kind: 'runs' | 'noiseSeed'; readonly count: number }
  | { readonly kind: 'operatorTakes'; readonly time: Range }
  | { readonly kind: 'stepTakes'; readonly step: Name; readonly time: Range }
  /** `MAY FAIL OPERATOR`. With no `steps`, it is about every step. */
  | {
      readonly kind: 'maySlip';
      readonly steps: readonly Name[];
      readonly slips?: readonly SlipKind[];
      readonly amount?: Range;
      readonly exceptions: readonly Name[];
      readonly probability?: number;
    }
  | {
      readonly kind: 'accept';
      readonly targets: readonly Variable[];
      readonly steps: readonly Name[];
      readonly tag: Name;
      readonly reason: Text;
    };
