// Works out how much a check had to spare, in a form that can be ranked across units.
import type { AlwaysMargin, Approach, CheckResult, StatementInfo } from '../../executive/record.ts';
import { nearlyEqual } from '../../core/arithmetic.ts';
import { testsOf } from '../conditions.ts';

/** How much a check had to spare. */
export interface Margin {
  /**
   * A margin is of `time` if the check had to wait. Its value then only just reached the limit, and what it had to
   * spare was time.
   */
  readonly of: 'value' | 'time';
  /** It is in `unit`, and is negative if the check failed. */
  readonly margin: number;
  readonly unit: string | null;
  /** From -1 to 1, to rank margins of different units: `margin / (|value| + |margin|)`, or the share of the `WITHIN` left. */
  readonly share: number;
  /** The test that gave the margin, as written, and its subject's value with its unit. */
  readonly test: string;
  readonly actual: string;
  readonly time: number;
  /** The value was the very number that the test had injected, as in a test of a limit. That is no close call. */
  readonly staged?: true;
}

function marginOfApproach(approach: Approach | null, { condition }: StatementInfo): Margin | null {
  if (!approach || !condition || !Number.isFinite(approach.margin)) return null;
  const { margin, unit, value, test, actual, time } = approach;
  // An equality that holds never has anything to spare, so it has no margin to report.
  const isEquality = () =>
    testsOf(condition).some(
      ({ test: each }) => each.wording.text === test && each.kind === 'order' && each.operator === '=',
    );
  if (nearlyEqual(value, value + margin) && isEquality()) return null;
  return {
    of: 'value',
    margin,
    unit,
    share: margin && margin / (Math.abs(value) + Math.abs(margin)),
    test,
    actual,
    time,
  };
}

export function marginOfCheck(result: CheckResult, statement: StatementInfo): Margin | null {
  const { passed, within, window, heldFrom, subject, actual } = result;
  const time = heldFrom ?? window.to;
  if (!passed || !within) return marginOfApproach(result.closest, statement);
  // A check that was true at once could have waited, so its first value was no close call. A later one, in its `FOR`, is.
  if (time === window.from)
    return result.closest && result.closest.time > time ? marginOfApproach(result.closest, statement) : null;
  const margin = Math.max(0, Number((within - (time - window.from)).toFixed(6)));
  const test = result.readings.find((reading) => reading.subject === subject)?.test ?? subject;
  return { of: 'time', margin, unit: 'SEC', share: margin / within, test, actual, time };
}

/** An `ALWAYS` that was false for a part of its `WITHIN` had time to spare, whatever its value was meanwhile. */
export function marginOfAlways(
  { least, slack, within }: AlwaysMargin,
  violated: boolean,
  statement: StatementInfo,
): Margin | null {
  if (violated || !within || slack === undefined || slack === within.length) return marginOfApproach(least, statement);
  const { test, actual } = least ?? { test: statement.text, actual: 'false' };
  return { of: 'time', margin: slack, unit: 'SEC', share: slack / within.length, test, actual, time: within.time };
}

export function thinner(a: Margin | null, b: Margin | null): Margin | null {
  return !a || (b && b.share < a.share) ? b : a;
}
