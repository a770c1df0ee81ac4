// Tries a failure of a signal against the record of a run, without simulating. If every condition and every reader would
// have seen what it saw in that run, the failure's run ends as that one did. This is def/use pruning, as in FAIL*
// (Schirmeier and others, 2015), extended through voters and across drifts by interval arithmetic.
import { FAILURES, type FailureKind } from '../../core/failures.ts';
import { MAX_SIGMAS } from '../../core/noise.ts';
import { NEVER, toSeconds, type Timebase } from '../../core/time.ts';
import type { Condition } from '../../goal/check/condition.ts';
import type { VariableId } from '../../model/check/variable.ts';
import type { Countdown } from '../../plant/countdown.ts';
import type { Cone } from './cone.ts';
import { ANY_VALUE, calculate, EITHER, hull, isExactly, truthOf, type Interval, type Ranges } from './intervals.ts';

/** What is read from the cone: the truth of some conditions, and the very values of some members. */
export interface Reads {
  readonly conditions: readonly {
    readonly condition: Condition;
    readonly locals: readonly number[];
    readonly truth: number;
  }[];
  readonly values: readonly VariableId[];
}

/** Some cycles, both ends included, through which the same things were read. */
export interface Span {
  readonly from: number;
  to: number;
  readonly reads: Reads;
  /** What readers saw of the variables outside the cone. The key `~id` has a variable's true value. */
  readonly ranges: ReadonlyMap<number, Interval>;
  /** One for each of `reads.values`. */
  readonly seen: readonly number[];
  /** The countdown in microseconds: where it stands or, if it runs, where it would have stood in cycle 0. */
  readonly countdownOrigin: number;
  readonly countdownState: Countdown['state'];
}

export interface ReadRecord {
  readonly cone: Cone;
  readonly spans: readonly Span[];
  /** The cycle in which the procedure ended. */
  readonly end: number;
  /** The aftermath is not recorded. The cone may be `exposed` to it, or only lie `upstream` and so set its length. */
  readonly aftermath: 'exposed' | 'upstream' | 'apart';
}

/** A failure of the cone's signal. It is in force from the cycle `from` to before the cycle `until`. */
export interface SignalFailure {
  readonly kind: FailureKind;
  /** For a frozen signal, this is the value at which it froze. */
  readonly amount: number;
  readonly from: number;
  readonly until: number;
}

/** Where a failure first makes a difference. */
export interface Difference {
  readonly cycle: number;
  /** It is undefined for the aftermath. */
  readonly span: Span | undefined;
}

/** Gives what readers see, from the true value and the seconds since the onset. */
const SEEN: Readonly<Record<FailureKind, (amount: Interval, truth: Interval, age: Interval) => Interval>> = {
  stuck: (amount) => amount,
  frozen: (amount) => amount,
  bias: (amount, truth) => calculate('+', truth, amount),
  drift: (amount, truth, age) => calculate('+', truth, calculate('*', amount, age)),
  noise: (amount, truth) => calculate('+', truth, calculate('*', amount, [-MAX_SIGMAS, MAX_SIGMAS])),
};

/** Spans in a row are joined in pairs, so that a failure that is far from any limit is cleared in a few steps. */
interface Node {
  readonly from: number;
  readonly to: number;
  /** It covers all the spans below it. It is undefined if they do not read the same. */
  readonly span: Span | undefined;
  readonly halves: readonly [Node, Node] | undefined;
}

export class ReadChecker {
  readonly #record: ReadRecord;
  readonly #timebase: Timebase;
  /** It has only the spans in which the signal's value matters at all. */
  readonly #root: Node | undefined;

  constructor(record: ReadRecord, timebase: Timebase, isDiscrete: boolean) {
    this.#record = { ...record, spans: [] };
    this.#timebase = timebase;
    const anyValue = isDiscrete ? EITHER : ANY_VALUE;
    const sensitive = record.spans.filter((span) => !this.#agrees(span, anyValue, span.from, span.to));
    this.#root = sensitive.length > 0 ? treeOf(sensitive, 0, sensitive.length) : undefined;
  }

  /** Whether the record covers all that its own run's failure could do. */
  covers({ kind, until }: SignalFailure): boolean {
    const { end, aftermath } = this.#record;
    if (aftermath === 'apart' || until <= end) return true;
    return aftermath === 'upstream' && until === NEVER && !FAILURES[kind].changesWithTime;
  }

  /** Compares from the cycle `since` on. It is undefined if the failure makes no difference. */
  firstDifference(failure: SignalFailure, since: number): Difference | undefined {
    const { end } = this.#record;
    const atEnd = { cycle: end, span: undefined };
    const largest = Math.abs(failure.amount) * (MAX_SIGMAS + toSeconds(end, this.#timebase));
    if (!(largest < ANY_VALUE[1] / 2)) return { cycle: failure.from, span: undefined };
    return (this.#root && this.#search(this.#root, failure, since)) ?? (this.covers(failure) ? undefined : atEnd);
  }

  #search({ from, to, span, halves }: Node, failure: SignalFailure, since: number): Difference | undefined {
    if (to < since) return undefined;
    const start = Math.max(from, since);
    if (span && this.#agreesUnder(failure, span, start, to)) return undefined;
    if (halves) return this.#search(halves[0], failure, since) ?? this.#search(halves[1], failure, since);
    return { cycle: this.#firstCycle(failure, span!, start, to), span };
  }

  #firstCycle(failure: SignalFailure, span: Span, from: number, to: number): number {
    while (from < to) {
      const middle = (from + to) >>> 1;
      if (this.#agreesUnder(failure, span, from, middle)) from = middle + 1;
      else to = middle;
    }
    return from;
  }

  #agreesUnder(failure: SignalFailure, span: Span, from: number, to: number): boolean {
    const truth = span.ranges.get(~this.#record.cone.signal)!;
    const [first, last] = [Math.max(from, failure.from), Math.min(to, failure.until - 1)];
    if (first > last) return this.#agrees(span, truth, from, to);
    const age = [first, last].map((cycle) => toSeconds(cycle - failure.from, this.#timebase)) as [number, number];
    return (
      this.#agrees(span, SEEN[failure.kind]([failure.amount, failure.amount], truth, age), first, last) &&
      (first === from || this.#agrees(span, truth, from, first - 1)) &&
      (last === to || this.#agrees(span, truth, last + 1, to))
    );
  }

  /** Whether all reads come out as recorded, for any value of the signal in `seen` and in any of these cycles. */
  #agrees(span: Span, seen: Interval, from: number, to: number): boolean {
    const { cone } = this.#record;
    const members = cone.evaluate(seen, (id) => span.ranges.get(id)!);
    if (!members || !span.reads.values.every((id, index) => isExactly(members.get(id)!, span.seen[index]!)))
      return false;
    const isCounting = span.countdownState === 'running';
    const countdownAt = (cycle: number) =>
      (span.countdownOrigin + (isCounting ? cycle * this.#timebase.cycleMicroseconds : 0)) / 1e6;
    const read: Ranges['read'] = (leaf) => {
      if (leaf.kind === 'variable') {
        const { variable, actual } = leaf;
        const computed = actual && variable === cone.signal ? undefined : members.get(variable);
        return computed ?? span.ranges.get(actual ? ~variable : variable)!;
      }
      if (leaf.name === 'ELAPSED') return [toSeconds(from, this.#timebase), toSeconds(to, this.#timebase)];
      const held = Number(span.countdownState === 'held');
      return leaf.name === 'CDT' ? [countdownAt(from), countdownAt(to)] : [held, held];
    };
    const ranges = { read, isCounting };
    return span.reads.conditions.every(({ condition, locals, truth }) =>
      isExactly(truthOf(condition, locals, ranges), truth),
    );
  }
}

function treeOf(spans: readonly Span[], start: number, end: number): Node {
  if (end - start === 1) {
    const span = spans[start]!;
    return { from: span.from, to: span.to, span, halves: undefined };
  }
  const middle = (start + end) >>> 1;
  const [left, right] = [treeOf(spans, start, middle), treeOf(spans, middle, end)];
  const [from, to] = [left.from, Math.max(left.to, right.to)];
  return { from, to, span: left.span && right.span && joined(left.span, right.span), halves: [left, right] };
}

function joined(one: Span, other: Span): Span | undefined {
  const { reads, seen, countdownOrigin, countdownState } = one;
  if (reads !== other.reads || seen.some((value, index) => value !== other.seen[index])) return undefined;
  if (countdownOrigin !== other.countdownOrigin || countdownState !== other.countdownState) return undefined;
  const ranges = new Map(Array.from(one.ranges, ([key, range]) => [key, hull(range, other.ranges.get(key)!)]));
  return { ...one, to: Math.max(one.to, other.to), ranges };
}
