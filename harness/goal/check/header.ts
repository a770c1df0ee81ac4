// Defines the checked header of a program, which says how it is run and what is expected of it.
import type { FailureKind, Likelihood, Range } from '../../core/failures.ts';
import type { Location } from '../../core/location.ts';
import type { Slip, StepKind } from '../../core/slips.ts';
import type { VariableId } from '../../model/check/variable.ts';

export type { Range };

export type ExpectedVerdict = 'go' | 'scrub' | 'nogo' | 'hazard';

/** The header of the program that is run, with what it takes from those that it performs. Times are in seconds, and undefined where none is stated. */
export interface Header {
  /** The databank's name. */
  readonly plant: string;
  readonly cycle: number | undefined;
  readonly timeLimit: number | undefined;
  /** The length that `AFTERMATH` states. */
  readonly aftermath: number | undefined;
  /** The longest length that a performed program states, or 0. The usual length is raised to it. */
  readonly leastAftermath: number;
  /** That of its `NOISE SEED`, or else of the first performed program that states one. */
  readonly noiseSeed?: number;
  /** This is `go` alone if there is no `EXPECT`. */
  readonly expected: readonly ExpectedVerdict[];
  readonly expectedReason: string | undefined;
  /** The controllers of `ATTACH`, in order. */
  readonly links: readonly { readonly name: string; readonly at: Location }[];
  readonly accepted: readonly AcceptedRisk[];
  /** The program is the recording of a live session, which checks exact values at an exact time. */
  readonly isRecording: boolean;
  readonly operator: OperatorHeader;
  /** Present if the header has a `MAY FAIL` or `MAY VARY`. */
  readonly campaign: CampaignHeader | undefined;
}

/** All the operator steps of a run that have one name. */
export interface OperatorStep {
  readonly name: string;
  readonly kind: StepKind;
  readonly at: Location;
  /** The variables that an `ENTER` is read from. */
  readonly sources: readonly VariableId[];
  /** The time that an `OPERATOR (NAME) TAKES` gives it, in place of any other. */
  readonly takes?: number;
  /** It is present if a campaign varies its time. `usual` is its time in the fault-free run. */
  readonly varied?: { readonly range: Range; readonly usual: number; readonly at: Location };
}

export interface OperatorHeader {
  /** In the order of their names. */
  readonly steps: readonly OperatorStep[];
  /** The time that the test gives every step, in place of that of the step's own program. */
  readonly takes: number | undefined;
  /** It has an `ANSWER` or an `OPERATOR IS`. */
  readonly isScripted: boolean;
}

export interface FailureMode {
  /** A slip has the id of its step here. `stand-ins.ts` says how. */
  readonly variable: VariableId;
  /** Only a mode of the operator has this. Its `failure` is `stuck` if it enters the `amount`, and else `frozen`. */
  readonly slip?: Slip | undefined;
  readonly failure: FailureKind;
  /** The value, the offset or the rate per second; 0 to 1 for a discrete's `ANY`; undefined if frozen. */
  readonly amount: Range | undefined;
  /** That of `INTERMITTENT`, in seconds. */
  readonly period?: number;
  readonly onset: Range | undefined;
  readonly duration: Range | undefined;
  /** What a part or the databank calls it, such as "seized". */
  readonly words: string | undefined;
  readonly likelihood: Likelihood | undefined;
  readonly at: Location;
}

export interface AcceptedRisk {
  /** They may include the ids of operator steps. */
  readonly variables: readonly VariableId[];
  readonly tag: string;
  readonly reason: string;
  readonly at: Location;
}

export interface CampaignHeader {
  readonly modes: readonly FailureMode[];
  readonly operator: OperatorHeader;
  readonly dispersions: readonly { readonly variable: VariableId; readonly range: Range; readonly at: Location }[];
  /** The plant has noise, or a mode or a `FAIL` is `NOISY`. Runs then differ by their noise seed too. */
  readonly hasNoise?: true;
  /** Where `MAY VARY NOISE` stands. */
  readonly variesNoiseAt?: Location;
  /** The most failures in one run. */
  readonly tolerate: number;
  /** Where `TOLERATE` stands, or else the program. */
  readonly tolerateAt: Location;
  readonly withoutScrub: boolean;
  /** It is undefined if no `RUNS` is stated. */
  readonly runs: number | undefined;
  /** Something other than the procedure's own readings can fail a run: an `ALWAYS`, a `FINALLY`, the test's own `VERIFY`, or `WITHOUT SCRUB`. */
  readonly hasJudge: boolean;
  /** The places of the test's own `VERIFY`s that no failure can fool. */
  readonly ownChecks: readonly Location[];
  /** Where an `ALWAYS` or a `FINALLY` reads a variable as the truth, though its role does not say that it is. */
  readonly judged: readonly { readonly variable: VariableId; readonly at: Location }[];
  /** The sensors that may fail, and that no segment and no decision of a program reads. */
  readonly unreadSensors: readonly VariableId[];
  readonly accepted: readonly AcceptedRisk[];
}
