// Checks times and durations, and converts them to seconds.
import type { Diagnostic } from '../../../core/diagnostic.ts';
import * as problem from '../../../core/diagnostics/procedures.ts';
import { conversionBetween } from '../../../core/units/convert.ts';
import { SECONDS } from '../../../core/units/unit.ts';
import type * as tree from '../../syntax/tree.ts';
import type { Formula } from '../condition.ts';
import { report, written, type Scope } from '../scope.ts';
import { describeUnit, scaleTo, suggestUnit } from './convert.ts';
import { checkNumber } from './formula.ts';
import { constantOf, PLACEHOLDER, singleValue, type NumberValue } from './value.ts';

/** Checks a time of either sign. */
export function checkTime(scope: Scope, node: tree.Formula): Formula | undefined {
  const value = checkNumber(scope, node, 'A time is a number with a unit, such as 5 SEC.');
  if (!value) return undefined;
  if (value.unit && conversionBetween(value.unit, SECONDS))
    return scaleTo(scope, value, singleValue(node, PLACEHOLDER, SECONDS));
  const text = written(scope, node);
  return report(
    scope,
    problem.needsTimeUnit(node.at, text, value.unit?.name ? describeUnit(value.unit) : undefined, hintFor(value, text)),
  );
}

/** Checks a time that may not be negative. Returns undefined if there is none, or after an error. */
export function checkDuration(scope: Scope, node: tree.Formula | undefined): Formula | undefined {
  if (!node) return undefined;
  const seconds = checkTime(scope, node);
  return isNegative(seconds) ? report(scope, problem.negativeDuration(node.at, written(scope, node))) : seconds;
}

/** Checks the `AT` of a failure of `variable`, which is an `<ELAPSED>` time. */
export function checkOnset(scope: Scope, node: tree.Formula | undefined, variable: string): Formula | undefined {
  return node && checkElapsed(scope, node, (text) => problem.failAtCountdown(node.at, text, variable));
}

/** Checks an `<ELAPSED>` time. `mistake` makes the error for a countdown time in its place. */
export function checkElapsed(
  scope: Scope,
  node: tree.Formula,
  mistake: (text: string) => Diagnostic,
): Formula | undefined {
  const seconds = checkTime(scope, node);
  const text = written(scope, node);
  const inTheCount = isNegative(seconds) || /^[(\s]*T\s*[-+]\s*[\d.]/i.test(text);
  return seconds && inTheCount ? report(scope, mistake(text)) : seconds;
}

function isNegative(seconds: Formula | undefined): boolean {
  return (constantOf(seconds) ?? 0) < 0;
}

function hintFor({ unit, formula, single }: NumberValue, text: string): string {
  if (unit?.name) return suggestUnit(unit, SECONDS) ?? 'Use MSEC, SEC, MIN, HR or DAY.';
  if (!single) return `Write (${text}) * 1 SEC, or give its numbers MSEC, SEC, MIN, HR or DAY.`;
  if (formula.kind === 'number') return `Write ${text} SEC, or use MSEC, MIN, HR or DAY.`;
  return `Give it a unit of time where it is declared, or write ${text} * 1 SEC.`;
}
