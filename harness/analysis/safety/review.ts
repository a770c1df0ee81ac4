// Declares the safety review of a campaign: its fault trees, their figures, and all that those leave out. It is plain
// JSON, and is part of `readiness.json` and of a campaign's JSON.
import type { PlanProgress, StatementNote } from '../../campaign/result.ts';
import type { Verdict } from '../../executive/record.ts';
import type { Importance, Probability } from './probability.ts';

/** A leaf of a fault tree. */
export interface BasicEvent {
  /**
   * Besides a failure mode, it may stand for the fault-free run, for `MAY VARY` values with no failure, or for failing
   * runs that were not reduced to a cut set.
   */
  readonly kind: 'mode' | 'fault-free' | 'dispersion' | 'undeveloped';
  /** It is unique in the review, and is an identifier of the Open-PSA format. */
  readonly id: string;
  readonly text: string;
  readonly words: string | null;
  /** Its chance in one run. Null means that it is not known, and never that it is small. */
  readonly probability: number | null;
  /** The rate from which that chance comes, if it comes from one. */
  readonly perHour: number | null;
}

export interface TreeCutSet {
  /** Indices into the review's `events`. */
  readonly events: readonly number[];
  readonly probability: number | null;
  /** The reason of the `ACCEPT` that covers it. It counts all the same. */
  readonly accepted: string | null;
  /** It was seen only with `MAY VARY` values other than the initial ones. It counts as if those always held. */
  readonly varied: boolean;
}

/** The probability of a list of cut sets. */
export interface Estimate {
  /** It is null if any event of the sets has no probability. */
  readonly probability: Probability | null;
  /** Those events. */
  readonly unknown: readonly number[];
  /** If there are some, the probability of the sets that have none of them. It is null if no set is left. */
  readonly knownPart: Probability | null;
}

export interface EventImportance {
  readonly event: number;
  /** How many cut sets have it, and the size of the smallest. */
  readonly sets: number;
  readonly order: number;
  /** It is null if the tree's probability is. */
  readonly measures: Importance | null;
}

/** The ways that were found to end a run with one verdict at one line. */
export interface FaultTree extends StatementNote, Estimate {
  /** It is unique in the review, and is an identifier of the Open-PSA format. */
  readonly id: string;
  readonly verdict: Verdict;
  readonly tags: readonly string[];
  /** The likeliest is first or, if a probability is not known, the smallest. */
  readonly cutSets: readonly TreeCutSet[];
  /** The most important is first. */
  readonly importance: readonly EventImportance[];
}

/** What the campaign did not try. */
export interface Gaps {
  /** Why it did not run to its end, or what it claims and did not show. */
  readonly shortfalls: readonly string[];
  /** The modes that began in no run, as indices into the review's `events`. */
  readonly modes: readonly number[];
  /** The combinations of a mode and a phase, and those in which the mode was never the only failure. */
  readonly phases: { readonly possible: number; readonly untried: number };
  readonly pairs: { readonly possible: number; readonly untried: number } | null;
  /** The most failures in a run of the plan, and in a run of the search. */
  readonly plannedFaults: number;
  readonly searchedFaults: number;
  /** The chance that a run has more failures than the plan has, or null if a mode has no probability. */
  readonly beyondPlan: number | null;
}

export interface SafetyReview {
  readonly program: string;
  readonly plan: PlanProgress | null;
  /** The length of the fault-free run in seconds, over which a rate for each hour acts. */
  readonly exposure: number;
  /** The campaign's modes come first, in their order. */
  readonly events: readonly BasicEvent[];
  /** The worst is first. */
  readonly trees: readonly FaultTree[];
  /** That of the cut sets of all the trees together, or null if there is no tree. */
  readonly overall: Estimate | null;
  readonly gaps: Gaps;
}
