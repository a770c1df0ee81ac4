// Evaluates a procedure's formulas and conditions in JavaScript. Compiled watches must give the same results.
import type { Comparison } from '../../model/check/plant.ts';
import type { Condition, Formula, Test } from '../../goal/check/condition.ts';
import { limitsOf, subjectOf } from '../../goal/bytecode/survey.ts';
import { calculate, nearlyEqual } from '../../core/arithmetic.ts';
import { toSeconds } from '../../core/time.ts';
import type { Readings } from '../watches.ts';
import { formatNumber } from '../../core/format.ts';

export type Locals = ArrayLike<number>;

/** A procedure broke a rule while running. The message gives only the cause, and the executive adds the statement. */
export class RuleBroken extends Error {}

/** Compares two numbers, and counts those that differ only by rounding as equal. */
export function compare(operator: Comparison, a: number, b: number): boolean {
  if (nearlyEqual(a, b)) return operator === '=' || operator === '<=' || operator === '>=';
  if (operator === '=' || operator === '!=') return operator === '!=';
  return a < b === (operator === '<' || operator === '<=');
}

/** Evaluates a formula. The result may be NaN or infinite. */
export function compute(formula: Formula, locals: Locals, plant: Readings): number {
  switch (formula.kind) {
    case 'number':
      return formula.value;
    case 'variable':
      return formula.actual ? plant.readActual(formula.variable) : plant.read(formula.variable);
    case 'local':
      return locals[formula.local] ?? NaN;
    case 'builtin':
      return readBuiltin(formula.name, plant);
    case 'negate':
      return -compute(formula.operand, locals, plant);
    case 'abs':
      return Math.abs(compute(formula.operand, locals, plant));
    case 'arithmetic':
      return calculate(formula.operator, compute(formula.left, locals, plant), compute(formula.right, locals, plant));
  }
}

export function readBuiltin(name: 'CDT' | 'ELAPSED' | 'HOLDING', plant: Readings): number {
  if (name === 'HOLDING') return plant.countdownState === 'held' ? 1 : 0;
  return name === 'CDT' ? plant.countdownTime : toSeconds(plant.cycle, plant.timebase);
}

/** Evaluates a formula. @throws RuleBroken if the result is not finite. */
export function valueOf(formula: Formula, locals: Locals, plant: Readings): number {
  const value = compute(formula, locals, plant);
  if (Number.isFinite(value)) return value;
  throw new RuleBroken(`a formula is not finite (it came to ${Number.isNaN(value) ? 'NaN' : value})`);
}

/** Evaluates a duration, in seconds. @throws RuleBroken if it is negative or not finite. */
export function durationOf(formula: Formula, locals: Locals, plant: Readings): number {
  const seconds = valueOf(formula, locals, plant);
  if (nearlyEqual(seconds, 0)) return 0;
  if (seconds < 0) throw new RuleBroken(`a duration is negative (${formatNumber(seconds)} SEC)`);
  return seconds;
}

export function clockRuns(clock: 'CDT' | 'ELAPSED', plant: Readings): boolean {
  return clock === 'ELAPSED' || plant.countdownState === 'running';
}

/**
 * Evaluates a condition from the left, and stops once it is decided. @throws RuleBroken if a test cannot be evaluated.
 */
export function holds(condition: Condition, locals: Locals, plant: Readings): boolean {
  if (plant.lacksReadings)
    return isProven(
      condition,
      true,
      (test, truth) => isKnown(test, locals, plant) && passes(test, locals, plant) === truth,
    );
  if ('wording' in condition) return passes(condition, locals, plant);
  if (condition.kind === 'not') return !holds(condition.operand, locals, plant);
  let needed = quorumOf(condition);
  let spare = condition.operands.length - needed;
  for (const operand of condition.operands) {
    if (needed <= 0 || spare < 0) break;
    if (holds(operand, locals, plant)) needed--;
    else spare--;
  }
  return needed <= 0;
}

/** Whether the readings that there are could come to prove the condition, whatever they show now. */
export function canBeProven(condition: Condition, locals: Locals, plant: Readings): boolean {
  return isProven(condition, true, (test) => isKnown(test, locals, plant));
}

/** Whether enough of its tests are proven to prove the condition true, or to prove it false. */
function isProven(condition: Condition, truth: boolean, proves: (test: Test, truth: boolean) => boolean): boolean {
  if ('wording' in condition) return proves(condition, truth);
  if (condition.kind === 'not') return isProven(condition.operand, !truth, proves);
  const needed = truth ? quorumOf(condition) : condition.operands.length - quorumOf(condition) + 1;
  return condition.operands.filter((operand) => isProven(operand, truth, proves)).length >= needed;
}

function isKnown(test: Test, locals: Locals, plant: Readings): boolean {
  return [subjectOf(test), ...limitsOf(test)].every((part) => !Number.isNaN(compute(part, locals, plant)));
}

/** Gives the number of operands that must be true. */
export function quorumOf(condition: Condition & { kind: 'and' | 'or' | 'atLeast' }): number {
  if (condition.kind === 'atLeast') return condition.count;
  return condition.kind === 'and' ? condition.operands.length : 1;
}

function passes(test: Test, locals: Locals, plant: Readings): boolean {
  switch (test.kind) {
    case 'state':
      return (valueOf(test.subject, locals, plant) !== 0) === test.on;
    case 'order':
      return compare(test.operator, valueOf(test.subject, locals, plant), valueOf(test.limit, locals, plant));
    case 'range': {
      const value = valueOf(test.subject, locals, plant);
      const low = valueOf(test.low, locals, plant);
      const high = valueOf(test.high, locals, plant);
      if (compare('>', low, high))
        throw new RuleBroken(`the range from ${formatNumber(low)} to ${formatNumber(high)} is empty`);
      return compare('>=', value, low) && compare('<=', value, high);
    }
    case 'clock': {
      const time = valueOf(test.time, locals, plant);
      return clockRuns(test.clock, plant) && compare('>=', readBuiltin(test.clock, plant), time);
    }
  }
}
