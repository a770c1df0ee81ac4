// Defines the instructions that a GOAL program is compiled to.
import type { Condition, Formula } from '../check/condition.ts';
import type { ActionSchedule, Local, StatementBody } from '../check/program.ts';
import type { StatementId, StatementInfo } from './statement-table.ts';

/** An index into a program's instructions. */
export type Address = number;

type Body<Kind extends StatementBody['kind']> = Extract<StatementBody, { kind: Kind }>;

/** A `VERIFY` or an `IF`. An `assertion` that fails ends the run; the other two go on at `ifFalse`. */
export interface Decision {
  readonly kind: 'decide';
  readonly role: 'assertion' | 'contingency' | 'branch';
  readonly condition: Condition;
  readonly within: Formula | undefined;
  readonly holdFor: Formula | undefined;
  /** It has an `ELSE` that does nothing but `PRINT`. */
  readonly onlyReports?: boolean;
  readonly ifTrue: Address;
  readonly ifFalse: Address;
}

/** An operator step. The commands of a `DIRECT` stand from `ifTrue` on, and `next` is past the whole statement. */
export type Ask = {
  readonly kind: 'ask';
  readonly step: string;
  readonly prompt: string;
  readonly within: Formula;
  readonly next: Address;
} & Pick<Decision, 'role' | 'onlyReports' | 'ifTrue' | 'ifFalse'> &
  (
    | { readonly verb: 'confirm'; readonly condition: Condition }
    | ({ readonly verb: 'enter' } & Pick<Body<'enter'>, 'source' | 'set'>)
    | { readonly verb: 'direct' }
  );

/** A statement whose action runs apart from it. The action starts at the next address, and the statement goes on at `next`. */
export type Starter = { readonly next: Address; readonly performs: readonly string[] } & (
  | { readonly kind: 'concurrently' | 'onScrub' | 'finally' }
  | { readonly kind: 'meanwhile'; readonly schedule?: ActionSchedule }
  | { readonly kind: 'every'; readonly period: Formula }
  | { readonly kind: 'whenever'; readonly condition: Condition; readonly holdFor: Formula | undefined }
);

export type Operation =
  | Body<'command' | 'fail' | 'reset' | 'startCountdown' | 'holdCountdown' | 'resumeCountdown' | 'let' | 'print'>
  | Body<'wait' | 'always' | 'perform' | 'terminate' | 'releaseProgram' | 'releaseAll' | 'scrub'>
  | Body<'slip' | 'answer' | 'operator'>
  | Decision
  | Ask
  | Starter
  /** This is a `GO TO`, or the start of a sequence. */
  | { readonly kind: 'goto'; readonly to: Address }
  /** The range covers the labelled statement and all that are nested in it. */
  | { readonly kind: 'releaseStep'; readonly first: StatementId; readonly last: StatementId }
  /** These two stand for no statement. `skip` jumps over an `ELSE`, and `return` ends a program or an action. */
  | { readonly kind: 'skip'; readonly to: Address }
  | { readonly kind: 'return' };

export type Instruction = Operation & { readonly statement: StatementId };

export interface RoutineCode {
  readonly name: string;
  readonly entry: Address;
  readonly locals: readonly Local[];
  readonly belongsToTest: boolean;
  readonly operatorTakes: number | undefined;
  /** It is no test itself and gives no command, so it may be a part of a test that only injects and checks. */
  readonly isHelper: boolean;
  /** Its top-level statements that assign locals. */
  readonly assignments: readonly Address[];
  /** Its top-level `FINALLY`s, and its top-level `PERFORM`s of programs that only state such checks. */
  readonly finals: readonly Address[];
}

/** A checked program as flat instructions, so that a task is only addresses and locals. Plain data, never changed. */
export interface Code {
  readonly instructions: readonly Instruction[];
  readonly statements: readonly StatementInfo[];
  readonly routines: readonly RoutineCode[];
}

export const NO_STATEMENT: StatementId = -1;
