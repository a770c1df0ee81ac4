// Explains why a condition is true or false, in the words that reports and messages show.
import type { Comparison } from '../../model/check/plant.ts';
import type { Condition, Test } from '../../goal/check/condition.ts';
import { limitsOf, subjectOf, surveyCondition } from '../../goal/bytecode/survey.ts';
import { nearlyEqual } from '../../core/arithmetic.ts';
import { formatCountdown, toSeconds, type Timebase } from '../../core/time.ts';
import type { Extreme, Readings } from '../../plant/watches.ts';
import type { Approach, Reading } from '../record.ts';
import { clockRuns, compute, holds, quorumOf, type Locals } from '../../plant/conditions/evaluate.ts';
import { digitsToTellApart, formatQuantity, formatState, UNKNOWN } from '../../core/format.ts';

/** One test of a condition as it was evaluated. It is `negated` if it isStopped under an odd number of `NOT`s. */
export interface TestRead {
  readonly test: Test;
  readonly negated: boolean;
  readonly truth: boolean;
}

export interface Explanation {
  /** Every test that was read. */
  readonly read: readonly TestRead[];
  /** The tests that decided the condition's value. */
  readonly deciding: readonly TestRead[];
}

/** Evaluates a condition with the usual short-circuiting, and records which tests were read. */
export function explain(condition: Condition, locals: Locals, plant: Readings): Explanation {
  const read: TestRead[] = [];

  function decide(part: Condition, negated: boolean): { truth: boolean; deciding: TestRead[] } {
    if ('wording' in part) {
      const entry = { test: part, negated, truth: holds(part, locals, plant) };
      read.push(entry);
      return { truth: entry.truth, deciding: [entry] };
    }
    if (part.kind === 'not') {
      const { truth, deciding } = decide(part.operand, !negated);
      return { truth: !truth, deciding };
    }
    const quorum = quorumOf(part);
    const [trues, falses]: [TestRead[][], TestRead[][]] = [[], []];
    for (const operand of part.operands) {
      if (trues.length >= quorum || falses.length > part.operands.length - quorum) break;
      const { truth, deciding } = decide(operand, negated);
      (truth ? trues : falses).push(deciding);
    }
    const truth = trues.length >= quorum;
    return { truth, deciding: (truth ? trues : falses).flat() };
  }

  return { read, deciding: decide(condition, false).deciding };
}

const ORDER_WORDS: Record<Comparison, readonly [plain: string, negated: string]> = {
  '<': ['less than', 'at least'],
  '<=': ['at most', 'more than'],
  '=': ['exactly', 'other than'],
  '!=': ['other than', 'exactly'],
  '>=': ['at least', 'less than'],
  '>': ['more than', 'at most'],
};

/** Describes one test with its actual and expected values. */
export function readingOf({ test, negated, truth }: TestRead, locals: Locals, plant: Readings): Reading {
  const value = compute(subjectOf(test), locals, plant) + 0;
  const limits = limitsOf(test).map((limit) => compute(limit, locals, plant) + 0);
  const missed = limits.filter((limit) => !nearlyEqual(limit, value));
  const digits = digitsToTellApart(value, missed);
  const show = (number: number) => describeValue(test, number, digits);
  const isStopped = test.kind === 'clock' && !clockRuns(test.clock, plant);
  return {
    test: test.wording.text,
    subject: test.wording.subject,
    expected: describeExpected(test, negated, limits.map(show)),
    actual: isStopped ? (plant.countdownState === 'held' ? `held at ${show(value)}` : 'not started') : show(value),
    value,
    limits,
    unit: test.wording.unit ?? null,
    met: truth !== negated,
  };
}

function describeExpected(test: Test, negated: boolean, [limit, high]: readonly string[]): string {
  switch (test.kind) {
    case 'state':
      return formatState(Number(test.on !== negated), test.wording.states);
    case 'order':
      return `${ORDER_WORDS[test.operator][negated ? 1 : 0]} ${limit}`;
    case 'range':
      return `${negated ? 'not ' : ''}between ${limit} and ${high}`;
    case 'clock':
      return negated ? `before ${limit}, or not running` : `running, at ${limit} or later`;
  }
}

function describeValue(test: Test, value: number, digits?: number): string {
  if (Number.isNaN(value)) return UNKNOWN;
  if (test.kind === 'state' || test.wording.states) return formatState(value, test.wording.states);
  if (test.kind === 'clock' && test.clock === 'CDT') return formatCountdown(value);
  return formatQuantity(value, test.wording.unit, digits);
}

/** Describes a condition's extreme margin, or gives null if it has no margin. */
export function approachOf(condition: Condition, extreme: Extreme | undefined, timebase: Timebase): Approach | null {
  if (!extreme || !Number.isFinite(extreme.margin)) return null;
  const test = surveyCondition(condition).tests[extreme.test]?.test;
  if (!test || test.wording.states) return null;
  // Adding 0 turns -0, which JSON cannot hold, into 0.
  return {
    margin: extreme.margin + 0,
    unit: test.wording.unit ?? null,
    test: test.wording.text,
    subject: test.wording.subject,
    value: extreme.value + 0,
    actual: describeValue(test, extreme.value),
    time: toSeconds(extreme.cycle, timebase),
  };
}
