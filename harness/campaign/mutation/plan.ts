// Chooses which tests are run on a mutant, and in what order.
import { placeKey } from '../../core/location.ts';
import type { Mutant } from './mutants.ts';
import type { TestName } from './result.ts';

/** Records what a test or a campaign did on the unchanged procedures. */
export interface Baseline {
  readonly test: TestName;
  /** Why the test failed, or null if it passed. */
  readonly failure: string | null;
  /** The cost is in simulated seconds, which unlike wall time are the same on every machine. */
  readonly cost: number;
  /** The statements that were reached, and those that failed or fired, each by its `placeKey`. */
  readonly reached: ReadonlySet<string>;
  readonly tripped: ReadonlySet<string>;
}

/**
 * Gives undefined if no test reaches the mutant. Tests come before campaigns, then those that trip the statement, and
 * then the cheapest.
 */
export function testsFor({ statement, needsTrip }: Mutant, baselines: readonly Baseline[]): TestName[] | undefined {
  const place = placeKey(statement);
  const reaching = baselines.filter(({ reached }) => reached.has(place));
  if (reaching.length === 0) return undefined;
  const rank = ({ test, tripped }: Baseline) => (test.campaign ? 2 : 0) + (tripped.has(place) ? 0 : 1);
  return (
    reaching
      // A campaign's search is steered by the procedure's limits, so on a mutant it may make other runs.
      .filter(({ test, tripped }) => !needsTrip || test.campaign || tripped.has(place))
      .sort((a, b) => rank(a) - rank(b) || a.cost - b.cost)
      .map(({ test }) => test)
  );
}
