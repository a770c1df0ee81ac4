// Declares the result of a campaign. All of it is plain JSON, and times are in seconds.
import type { FailureKind, Likelihood } from '../core/failures.ts';
import type { Diagnostic } from '../core/diagnostic.ts';
import type { Location } from '../core/location.ts';
import type { SlipKind } from '../core/slips.ts';
import type { AlwaysMargin, Moment, Verdict } from '../executive/record.ts';

export type Strategy = 'guided' | 'random';

export type VerdictCounts = Partial<Record<Verdict, number>>;

/** One failure of a finding. */
export interface NamedFault {
  /** The variable's name or, for a slip, `OPERATOR (STEP)`. */
  readonly name: string;
  readonly kind: FailureKind | SlipKind;
  /**
   * The value (true or false for a discrete), the offset or the rate per second. It is null for a kind with no number.
   */
  readonly value: number | boolean | null;
  /** Present if it is intermittent. */
  readonly period?: number;
  readonly at: number;
  /** The duration, or null if the failure is permanent. */
  readonly for: number | null;
}

/** A scenario that fails the campaign's program, shrunk to the failures that it needs. */
export interface Finding extends Moment {
  readonly verdict: Verdict;
  readonly reason: string;
  readonly location: Location;
  readonly tags: readonly string[];
  readonly faults: readonly NamedFault[];
  /** Each failure mode that was seen to cause it, written as in `MAY FAIL`. One `ACCEPT` covers them all. */
  readonly modes: readonly string[];
  /** The `MAY VARY` values that it needs. */
  readonly values: readonly { readonly name: string; readonly value: number }[];
  /** Present if it needs other noise than that of the fault-free run. */
  readonly noiseSeed?: number;
  /** The `NOISE SEED`, `APPLY` and `FAIL` statements that cause it. */
  readonly statements: readonly string[];
  /** A whole `*.test.goal` file, and the name of its program. */
  readonly replay: string;
  readonly name: string;
  /** The replay was run, and ended with the same verdict at the same time. */
  readonly replayed: boolean;
  /** Dropping any one failure was seen to change the ending. It is false if shrinking was cut short. */
  readonly minimal: boolean;
  /** The same failures run with shorter steps, or null if that run was stopped. `vanished` means that it passed. */
  readonly refined: { readonly refinement: number; readonly verdict: Verdict; readonly vanished: boolean } | null;
  /** The reason of the `ACCEPT` that covers it, or null if it fails the campaign. */
  readonly accepted: string | null;
  /** The first run that showed it, counted from 1, and how many did. */
  readonly run: number;
  readonly count: number;
}

/** What was tried of one failure mode. */
export interface ModeCoverage {
  readonly name: string;
  /** The console that the databank gives its variable. */
  readonly console: string | null;
  readonly kind: FailureKind | SlipKind;
  /** The mode as text, such as `<LEVEL1> TO 0 THRU 100 PCT`. */
  readonly text: string;
  /** What a part or the databank calls it, such as "seized", or null. */
  readonly words: string | null;
  readonly likelihood: Likelihood | null;
  readonly at: Location;
  /** The number of runs in which it began, and their verdicts. With no runs, it was not tried. */
  readonly runs: number;
  readonly verdicts: VerdictCounts;
  /** It was tried alone, and no such run differed from the fault-free one in its statements, its end or its margins. */
  readonly changedNothing: boolean;
  /**
   * Its row of the fault-tolerance map: for each stretch of time, the worst verdict when it began there as the only
   * failure.
   */
  readonly alone: readonly (Verdict | null)[];
  /** The same row for runs that also had other failures. */
  readonly combined: readonly (Verdict | null)[];
  /** For each stretch, what it did as the only failure. It is null where `alone` is. */
  readonly effects: readonly (Effect | null)[];
  /** Only a slip has this: the stretches in which it cannot be made alone, since its step is not asked there. */
  readonly unasked?: readonly number[];
}

/** The worst that a mode did alone when it began in one stretch, and how it was detected then. */
export interface Effect {
  readonly verdict: Verdict;
  /** The statement that gave the verdict, and its tags. For an error in a model, the text is empty. */
  readonly endedAt: StatementNote | null;
  readonly tags: readonly string[];
  /** The first statement that reacted, and the longest that this took after the onset. Null if none did. */
  readonly detectedBy: StatementNote | null;
  readonly detectedAfter: number | null;
  /** At some amount or onset in the stretch, no statement ever reacted. */
  readonly latent: boolean;
}

/** How much of its plan a campaign has decided. */
export interface PlanProgress {
  /** The number grows as gaps are halved and the second order is planned. The plan is complete once all are decided. */
  readonly cells: number;
  readonly decided: number;
  /** Those of them that needed a whole run of their own. */
  readonly simulated: number;
}

/** Whether a plan was made, and every cell of it is decided. */
export function isPlanComplete(plan: PlanProgress | null): boolean {
  return plan !== null && plan.decided >= plan.cells;
}

export interface StatementNote {
  readonly at: Location;
  readonly text: string;
}

/** What the plan and the search reached. It says nothing of what lies between the cells. */
export interface CampaignCoverage {
  readonly modes: readonly ModeCoverage[];
  /**
   * Pairs of modes that began in one run, or null if only one fault is tolerated. `untried` lists the first 1,000 pairs
   * that did not, as indices into `modes`.
   */
  readonly pairs: {
    readonly possible: number;
    readonly tried: number;
    readonly untried: readonly (readonly [number, number])[];
  } | null;
  /**
   * The columns of the fault-tolerance map. `countdown` is that of the fault-free run at `from`. The last column also
   * holds any later onset.
   */
  readonly stretches: readonly { readonly from: number; readonly to: number; readonly countdown: number | null }[];
  readonly scrubs: readonly { readonly at: Location; readonly reason: string; readonly runs: number }[];
  readonly unreached: readonly (StatementNote & { readonly kind: 'contingency' | 'safing' })[];
  /** Every statement of the sources that no run reached. */
  readonly neverRun: readonly Location[];
  /** For each tag that a check has: the runs that made such a check, and those in which one failed or fired. */
  readonly requirements: readonly { readonly id: string; readonly checked: number; readonly tripped: number }[];
  /** The tagged checks that gave evidence in a run that passed. */
  readonly proven: readonly Location[];
  /** Each distinct warning, as it first occurred. */
  readonly warnings: readonly Diagnostic[];
  /** The least margin of each `ALWAYS` in any run, with the `APPLY` and `FAIL` statements of that run. */
  readonly margins: readonly (StatementNote & {
    readonly least: number;
    readonly faultFree: number | null;
    readonly statements: readonly string[];
  })[];
  /** For each `ALWAYS`, the run that came nearest to violating it, or went furthest past it. */
  readonly closestCalls: readonly (AlwaysMargin & {
    readonly violated: boolean;
    readonly statements: readonly string[];
  })[];
}

/** The smallest sets of failed variables that were found to end a run at one line. There may be others. */
export interface CutSets extends StatementNote {
  readonly verdict: Verdict;
  readonly tags: readonly string[];
  readonly sets: readonly (readonly string[])[];
  /** The smallest sets of modes, as indices into the coverage's `modes`. */
  readonly modeSets: readonly (readonly number[])[];
  /** Those that were seen only with `MAY VARY` values other than the initial ones, as indices into `modeSets`. */
  readonly variedSets: readonly number[];
}

export interface CampaignResult {
  readonly version: 1;
  readonly program: string;
  readonly at: Location;
  /** It ran to the end of its budget, it tried what it claims, and every finding is accepted. */
  readonly passed: boolean;
  /** Why it did not run to its end, or null. */
  readonly incomplete: { readonly cause: 'interrupted' | 'lost'; readonly message: string } | null;
  readonly seed: number;
  readonly strategy: Strategy;
  readonly tolerate: number;
  readonly withoutScrub: boolean;
  /** It is null if no plan was made, as when the fault-free run failed. */
  readonly plan: PlanProgress | null;
  /** The fault-free run and the runs of the plan and the search, and their verdicts. */
  readonly runs: number;
  readonly verdicts: VerdictCounts;
  /** The other runs, which shrink findings, replay them and repeat them with shorter steps. */
  readonly extraRuns: number;
  readonly findings: readonly Finding[];
  /**
   * Failing runs that were only counted, because their line already had the most findings allowed or the campaign was
   * cut short.
   */
  readonly counted: readonly { readonly verdict: Verdict; readonly location: Location; readonly runs: number }[];
  readonly cutSets: readonly CutSets[];
  readonly coverage: CampaignCoverage;
  /** An error for each thing that it claims and did not try, and warnings, such as for an `ACCEPT` that matched nothing. */
  readonly diagnostics: readonly Diagnostic[];
}
