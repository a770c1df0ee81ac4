// Declares the result of mutation testing. All of it is plain JSON.
import type { Diagnostic } from '../../core/diagnostic.ts';
import type { Location } from '../../core/location.ts';

export const MUTANT_KINDS = ['check', 'redline', 'safing', 'limit', 'comparison'] as const;

export type MutantKind = (typeof MUTANT_KINDS)[number];

/**
 * A mutant is `unreached` if no run comes to its statement, and `invalid` if it has an error. It is `undecided` if no
 * test killed it but a run was stopped for its wall time, and `untried` if the budget ran out first.
 */
export type MutantStatus = 'killed' | 'survived' | 'unreached' | 'invalid' | 'undecided' | 'untried';

export interface TestName {
  readonly file: string;
  readonly program: string;
  readonly campaign: boolean;
}

export interface Judgement {
  readonly status: MutantStatus;
  readonly killedBy: TestName | null;
  /** How the test failed, or why the mutant is invalid or undecided. */
  readonly reason: string | null;
  /** The number of tests and campaigns that were run on the mutant. */
  readonly tried: number;
}

export interface MutantResult extends Judgement {
  readonly kind: MutantKind;
  readonly at: Location;
  /** Describes the change, as in `the limit 50 GAL becomes 55 GAL`. */
  readonly change: string;
  /** The requirements that the mutated statement is tagged with. */
  readonly tags: readonly string[];
}

export interface MutationResult {
  readonly version: 1;
  /**
   * The share of killed mutants among those that were killed, survived, unreached or undecided. It is null if there are
   * none.
   */
  readonly score: number | null;
  readonly total: number;
  readonly counts: Readonly<Record<MutantStatus, number>>;
  /** The mutants are in source order. */
  readonly mutants: readonly MutantResult[];
  readonly tests: number;
  readonly campaigns: number;
  readonly seed: number;
  readonly interrupted: boolean;
  /** If a test already fails or the project has errors, no mutant is tried, since every one would seem to be killed. */
  readonly failing: readonly (TestName & { readonly reason: string })[];
  readonly diagnostics: readonly Diagnostic[];
}

export function tally(mutants: readonly MutantResult[]): Pick<MutationResult, 'score' | 'total' | 'counts'> {
  const counts = { killed: 0, survived: 0, unreached: 0, invalid: 0, undecided: 0, untried: 0 };
  for (const { status } of mutants) counts[status]++;
  const judged = mutants.length - counts.invalid - counts.untried;
  return { score: judged > 0 ? counts.killed / judged : null, total: mutants.length, counts };
}
