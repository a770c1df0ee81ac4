// The counts from which a campaign's coverage is reported. They are plain data, so that a sweep can keep them, and the
// order in which runs are counted does not change them.
import type { Diagnostic } from '../core/diagnostic.ts';
import type { Location } from '../core/location.ts';
import type { AlwaysMargin, StatementId, Verdict } from '../executive/record.ts';
import type { VerdictCounts } from './result.ts';
import type { Scenario } from './trial.ts';

const BEST_TO_WORST: readonly Verdict[] = ['go', 'scrub', 'timeout', 'nogo', 'error', 'hazard'];

/** The worst that a mode did alone, when it began in one stretch. */
export interface WorstCase {
  readonly verdict: Verdict;
  readonly statement: StatementId | null;
  readonly location: Location | null;
  readonly detectedBy: StatementId | null;
  /** In seconds. It is -1 if the failure was not detected. */
  readonly detectedAfter: number;
}

export interface ModeTally {
  runs: number;
  readonly verdicts: VerdictCounts;
  changed: boolean;
  /** These three are by stretch. */
  readonly alone: Map<number, WorstCase>;
  readonly undetected: Set<number>;
  readonly combined: Map<number, Verdict>;
}

/** How near one run came to violating an `ALWAYS`. */
export interface ClosestCall {
  readonly margin: AlwaysMargin;
  readonly violated: boolean;
  readonly scenario: Scenario;
}

export interface Tally {
  runs: number;
  readonly verdicts: VerdictCounts;
  maxFaultsBegun: number;
  hasVaried: boolean;
  /** Each `SCRUB` that ended a run in which no `ALWAYS` was in force and no `FINALLY` registered. */
  readonly unjudgedScrubs: Set<StatementId>;
  /** Each check that a run went round, and then ended `go` with nothing to judge it. */
  readonly skippedChecks: Set<StatementId>;
  /** For each dispersion, how the runs that varied nothing else compared with the fault-free one. */
  readonly dispersions: Map<number, 'same' | 'differs'>;
  /** For each statement, 1 if a run reached it and 2 if one also took it to its end. */
  readonly reached: number[];
  readonly modes: Map<number, ModeTally>;
  readonly pairs: Set<number>;
  readonly scrubs: Map<StatementId, { readonly reason: string; readonly runs: number }>;
  readonly margins: Map<StatementId, { readonly least: number; readonly scenario: Scenario }>;
  readonly closest: Map<StatementId, ClosestCall>;
  readonly proven: Set<StatementId>;
  readonly warnings: Map<string, Diagnostic>;
  readonly requirements: Map<string, { checked: number; tripped: number }>;
}

export function newTally(): Tally {
  return {
    runs: 0,
    verdicts: {},
    maxFaultsBegun: 0,
    hasVaried: false,
    unjudgedScrubs: new Set(),
    skippedChecks: new Set(),
    dispersions: new Map(),
    reached: [],
    modes: new Map(),
    pairs: new Set(),
    scrubs: new Map(),
    margins: new Map(),
    closest: new Map(),
    proven: new Set(),
    warnings: new Map(),
    requirements: new Map(),
  };
}

export function newModeTally(): ModeTally {
  return { runs: 0, verdicts: {}, changed: false, alone: new Map(), undetected: new Set(), combined: new Map() };
}

export function countVerdict(counts: VerdictCounts, verdict: Verdict): void {
  counts[verdict] = (counts[verdict] ?? 0) + 1;
}

/** Gives the counts from the best verdict to the worst. */
export function inOrder(counts: VerdictCounts): VerdictCounts {
  return Object.fromEntries(BEST_TO_WORST.flatMap((verdict) => (counts[verdict] ? [[verdict, counts[verdict]]] : [])));
}

/** It is positive if the first is the worse. */
export function compareVerdicts(one: Verdict, other: Verdict): number {
  return BEST_TO_WORST.indexOf(one) - BEST_TO_WORST.indexOf(other);
}

/** Of two cases with the same verdict, the one that was detected later is the worse. */
export function isWorse(one: WorstCase, other: WorstCase): boolean {
  const order =
    compareVerdicts(one.verdict, other.verdict) ||
    one.detectedAfter - other.detectedAfter ||
    (other.detectedBy ?? 0) - (one.detectedBy ?? 0) ||
    (other.statement ?? 0) - (one.statement ?? 0) ||
    (other.location?.line ?? 0) - (one.location?.line ?? 0);
  return order > 0;
}

/** It is negative if the first call is the closer. What is left of a `WITHIN` counts before the value's margin. */
export function compareCalls(one: ClosestCall, other: ClosestCall): number {
  return (
    Number(other.violated) - Number(one.violated) ||
    (one.margin.slack ?? 0) - (other.margin.slack ?? 0) ||
    (one.margin.least?.margin ?? Number.MAX_VALUE) - (other.margin.least?.margin ?? Number.MAX_VALUE)
  );
}
