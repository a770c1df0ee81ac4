import type { Condition, Formula, Test } from '../../../harness/goal/check/condition.ts';
import { ARITHMETIC } from './evaluate.ts';

/** All that a condition can see in one cycle. */
export interface Moment {
  readonly seen: readonly number[];
  readonly actual: readonly number[];
  readonly locals: readonly number[];
  readonly elapsed: number;
  readonly countdown: number;
  readonly countdownState: 'unstarted' | 'running' | 'held';
}

function valueOf(formula: Formula, moment: Moment): number {
  switch (formula.kind) {
    case 'number':
      return formula.value;
    case 'variable':
      return (formula.actual ? moment.actual : moment.seen)[formula.variable];
    case 'local':
      return moment.locals[formula.local];
    case 'builtin':
      if (formula.name === 'HOLDING') return Number(moment.countdownState === 'held');
      return formula.name === 'CDT' ? moment.countdown : moment.elapsed;
    case 'negate':
      return -valueOf(formula.operand, moment);
    case 'abs':
      return Math.abs(valueOf(formula.operand, moment));
    case 'arithmetic':
      return ARITHMETIC[formula.operator](valueOf(formula.left, moment), valueOf(formula.right, moment));
  }
}

const equal = (a: number, b: number) =>
  Math.abs(a - b) <= 1e-9 * Math.max(Math.abs(a), Math.abs(b)) || ([a, b].includes(0) && Math.abs(a - b) <= 1e-12);
const atMost = (a: number, b: number) => a < b || equal(a, b);

/** Undefined if a value is not finite. `holds` is undefined for an empty range. */
export function judge(test: Test, moment: Moment): { holds?: boolean; margin: number; value: number } | undefined {
  const of = (formula: Formula) => valueOf(formula, moment);
  if (test.kind === 'clock') {
    const [value, time] = [of({ kind: 'builtin', name: test.clock }), of(test.time)];
    if (!Number.isFinite(time)) return undefined;
    const runs = test.clock === 'ELAPSED' || moment.countdownState === 'running';
    return { holds: runs && atMost(time, value), margin: runs ? value - time : -Infinity, value };
  }
  const value = of(test.subject);
  if (test.kind === 'state') {
    const holds = value === Number(test.on);
    return { holds, margin: holds ? Infinity : -Infinity, value };
  }
  if (test.kind === 'range') {
    const [low, high] = [of(test.low), of(test.high)];
    if (![value, low, high].every(Number.isFinite)) return undefined;
    const holds = atMost(low, high) ? atMost(low, value) && atMost(value, high) : undefined;
    return { holds, margin: Math.min(value - low, high - value), value };
  }
  const limit = of(test.limit);
  if (![value, limit].every(Number.isFinite)) return undefined;
  const outcomes = {
    '<': { holds: !atMost(limit, value), margin: limit - value },
    '<=': { holds: atMost(value, limit), margin: limit - value },
    '>': { holds: !atMost(value, limit), margin: value - limit },
    '>=': { holds: atMost(limit, value), margin: value - limit },
    '=': { holds: equal(value, limit), margin: -Math.abs(value - limit) },
    '!=': { holds: !equal(value, limit), margin: Math.abs(value - limit) },
  };
  return { ...outcomes[test.operator], value };
}

type Junction = Extract<Condition, { operands: unknown }>;

/** `and` and `or` are "at least all" and "at least one". */
function needed(junction: Junction): number {
  if (junction.kind === 'atLeast') return junction.count;
  return junction.kind === 'and' ? junction.operands.length : 1;
}

export function stateOf(condition: Condition, moment: Moment): 'true' | 'false' | 'broken' {
  if ('wording' in condition) {
    return `${judge(condition, moment)?.holds ?? 'broken'}`;
  }
  if (condition.kind === 'not') {
    return ({ true: 'false', false: 'true', broken: 'broken' } as const)[stateOf(condition.operand, moment)];
  }
  const counts = { true: 0, false: 0, broken: 0 };
  for (const operand of condition.operands) {
    counts[stateOf(operand, moment)]++;
    if (counts.broken) return 'broken';
    if (counts.true === needed(condition)) return 'true';
    if (counts.false > condition.operands.length - needed(condition)) break;
  }
  return 'false';
}

/** Undefined if the condition counts for nothing. */
export function marginOf(condition: Condition, moment: Moment): number | undefined {
  if ('wording' in condition) return judge(condition, moment)?.margin;
  if (condition.kind === 'not') {
    const margin = marginOf(condition.operand, moment);
    return margin === undefined ? undefined : -margin;
  }
  const margins = condition.operands.flatMap((operand) => marginOf(operand, moment) ?? []);
  margins.sort((a, b) => Number(a < b) - Number(a > b));
  return margins[Math.min(needed(condition), margins.length) - 1];
}

export function testsOf(condition: Condition): Test[] {
  if ('wording' in condition) return [condition];
  return condition.kind === 'not' ? testsOf(condition.operand) : condition.operands.flatMap(testsOf);
}
