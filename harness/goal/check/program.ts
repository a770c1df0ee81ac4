// Defines checked programs and statements, which the checker produces and the bytecode compiler reads.
import type { FailureKind } from '../../core/failures.ts';
import type { Location } from '../../core/location.ts';
import type { Entry, Slip } from '../../core/slips.ts';
import type { VariableId } from '../../model/check/variable.ts';
import type { Condition, Formula } from './condition.ts';
import type { Header } from './header.ts';

/** A program that can run: checked against one plant, with all that it performs. Plain data. */
export interface CheckedProgram {
  readonly name: string;
  readonly at: Location;
  readonly header: Header;
  /** The program itself comes first. A performed program has one routine for each distinct set of `<V>` arguments and argument units. */
  readonly routines: readonly Routine[];
}

export interface Routine {
  /** The program's name, in capitals with single blanks. */
  readonly name: string;
  readonly at: Location;
  /** It stands in a test file or is a campaign, so its top-level `FINALLY`s count wherever they stand. */
  readonly belongsToTest: boolean;
  /** It is a test or a campaign in its own right. */
  readonly isTest: boolean;
  /** The `(X)` parameters come first, in order. All start at 0; a `DECLARE` with a value is a `let`. */
  readonly locals: readonly Local[];
  readonly body: readonly Statement[];
  /** The seconds that its `OPERATOR TAKES` states. */
  readonly operatorTakes?: number | undefined;
}

export interface Local {
  readonly name: string;
  readonly type: 'number' | 'state';
  readonly unit: string | undefined;
  /** A state's words for ON and OFF, if it was given a variable's. */
  readonly states?: readonly [on: string, off: string] | undefined;
}

/** A chain joined by `AND`, or a `BEGIN SEQUENCE`. */
export type Action = readonly Statement[];

export interface StatementSource {
  /** Where the statement starts. */
  readonly at: Location;
  /** The statement as written, with single blanks, without its label, tags, comments, actions and `;`. */
  readonly text: string;
  /** Unique in its routine. */
  readonly label: number | undefined;
  /** Its requirement tags, and those of the chains, sequences and statements that it is part of. */
  readonly tags: readonly string[];
}

export type PrintItem =
  | { readonly kind: 'text'; readonly text: string }
  | { readonly kind: 'number'; readonly value: Formula; readonly unit: string | undefined }
  | { readonly kind: 'state'; readonly value: Formula; readonly states: readonly [on: string, off: string] };

/** When a `MEANWHILE` starts: in step 1 of the cycle at that `<ELAPSED>` time, after that cycle, or after it and to end the run. */
export interface ActionSchedule {
  readonly moment: 'at' | 'after' | 'stop';
  readonly time: Formula;
}

/** Every duration and time is a formula in seconds, and every value is in its target's unit. */
export type Statement = StatementSource & StatementBody;

/** A step for the operator. With no answer by the end of `within`, it is a check that failed. */
export type StepBody = {
  readonly step: string;
  readonly prompt: string;
  readonly within: Formula;
  readonly otherwise: Action | undefined;
} & (
  | { readonly kind: 'confirm'; readonly condition: Condition }
  /** The formula of `set` converts `source`, which is all that it reads, to the local's unit. */
  | {
      readonly kind: 'enter';
      readonly source: Extract<Formula, { kind: 'variable' }>;
      readonly set: { readonly local: number; readonly value: Formula };
    }
  | { readonly kind: 'direct'; readonly commands: Action }
);

export type StatementBody =
  | StepBody
  /** `FAIL OPERATOR`. */
  | { readonly kind: 'slip'; readonly step: string; readonly slip: Slip<Formula>; readonly onset: Formula | undefined }
  | { readonly kind: 'answer'; readonly step: string; readonly entry: Entry<Formula>; readonly by: string }
  | { readonly kind: 'operator'; readonly isLive: boolean }
  /** `APPLY`, `SET`, `TURN`, `OPEN` and `CLOSE`. */
  | {
      readonly kind: 'command';
      readonly sets: readonly { readonly variable: VariableId; readonly value: Formula }[];
      readonly pulse: Formula | undefined;
    }
  /** `amount` is the value, the offset or the rate per second; a frozen variable has none. */
  | {
      readonly kind: 'fail';
      readonly variable: VariableId;
      readonly failure: FailureKind;
      readonly amount: Formula | undefined;
      /** That of `INTERMITTENT`. */
      readonly period?: Formula;
      readonly onset: Formula | undefined;
      readonly duration: Formula | undefined;
    }
  | { readonly kind: 'reset'; readonly variables: readonly VariableId[] | 'all' }
  | { readonly kind: 'startCountdown'; readonly time: Formula }
  | { readonly kind: 'holdCountdown' | 'resumeCountdown' }
  /** `LET`, `ASSIGN`, `READ` and `DECLARE`. */
  | { readonly kind: 'let'; readonly sets: readonly { readonly local: number; readonly value: Formula }[] }
  | { readonly kind: 'print'; readonly items: readonly PrintItem[] }
  | { readonly kind: 'wait'; readonly duration: Formula | undefined; readonly until: Condition | undefined }
  | { readonly kind: 'when'; readonly condition: Condition; readonly action: Action }
  /** This is a check. With `otherwise`, its failure is a contingency. */
  | {
      readonly kind: 'verify';
      readonly condition: Condition;
      readonly within: Formula | undefined;
      readonly holdFor: Formula | undefined;
      readonly otherwise: Action | undefined;
    }
  /** `IF`, and a `VERIFY` with a comma. */
  | {
      readonly kind: 'branch';
      readonly condition: Condition;
      readonly within: Formula | undefined;
      readonly holdFor: Formula | undefined;
      readonly then: Action;
      readonly otherwise: Action | undefined;
    }
  | { readonly kind: 'always'; readonly condition: Condition; readonly within: Formula | undefined }
  | { readonly kind: 'goto'; readonly target: number }
  /** `args` are the values of the routine's first locals. */
  | { readonly kind: 'perform'; readonly routine: number; readonly args: readonly Formula[] }
  | { readonly kind: 'terminate' }
  /** `BEGIN SEQUENCE` as a statement of its own. */
  | { readonly kind: 'sequence' | 'concurrently' | 'onScrub' | 'finally'; readonly action: Action }
  | { readonly kind: 'meanwhile'; readonly schedule?: ActionSchedule; readonly action: Action }
  | { readonly kind: 'every'; readonly period: Formula; readonly action: Action }
  | {
      readonly kind: 'whenever';
      readonly condition: Condition;
      readonly holdFor: Formula | undefined;
      readonly action: Action;
    }
  | { readonly kind: 'releaseStep'; readonly step: number }
  | { readonly kind: 'releaseProgram'; readonly program: string }
  | { readonly kind: 'releaseAll' }
  | { readonly kind: 'scrub'; readonly reason: string | undefined };
