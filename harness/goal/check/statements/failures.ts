// Checks `FAIL`, and the parts of it that `MAY FAIL` shares.
import { amountKindOf, FAILURES, type FailureKind } from '../../../core/failures.ts';
import { impossibleFailure, notAboveZero } from '../../../core/diagnostics/procedures.ts';
import type * as tree from '../../syntax/tree.ts';
import { whyNoOffset } from '../../../model/check/variable.ts';
import type { Formula } from '../condition.ts';
import type { StatementBody } from '../program.ts';
import { report, written, type Scope } from '../scope.ts';
import { checkAlone } from '../values/comparisons.ts';
import { convertTo, scaleTo } from '../values/convert.ts';
import { checkNumber, continuousValue } from '../values/formula.ts';
import { checkRate } from '../values/rates.ts';
import { checkState } from '../values/state.ts';
import { checkDuration, checkOnset } from '../values/time.ts';
import { constantOf, PLACEHOLDER } from '../values/value.ts';
import { resolveTarget } from '../values/variables.ts';
import type { PlantReference } from '../values/reference.ts';

/** A variable, with a kind of failure that it can have. */
export interface Failing {
  readonly node: tree.Variable;
  readonly target: PlantReference;
  readonly failure: FailureKind;
}

export function checkFail(scope: Scope, node: tree.StatementOf<'fail'>): StatementBody | undefined {
  const { failure } = node;
  const target = resolveTarget(scope, node.target);
  const failing = target && failingOf(scope, node.target, target, failure);
  const onset = checkOnset(scope, node.onset, node.target.name);
  const duration = checkDuration(scope, node.duration);
  const period = node.period && checkPeriod(scope, node.period);
  if (!failing) return checkAlone(scope, node.amount);
  const amount = node.amount && checkAmount(scope, failing, node.amount);
  return { kind: 'fail', variable: failing.target.id, failure, amount, ...(period && { period }), onset, duration };
}

/** Checks the time after `INTERMITTENT`. */
export function checkPeriod(scope: Scope, node: tree.Formula): Formula | undefined {
  const period = checkDuration(scope, node);
  return constantOf(period) === 0 ? report(scope, notAboveZero(node.at, 'INTERMITTENT', written(scope, node))) : period;
}

export function failingOf(
  scope: Scope,
  node: tree.Variable,
  target: PlantReference,
  failure: FailureKind,
): Failing | undefined {
  const reason = FAILURES[failure].followsTruth ? whyNoOffset(target.variable) : undefined;
  return reason ? report(scope, impossibleFailure(node.at, target.name, failure, reason)) : { node, target, failure };
}

/** Checks the stuck value, the offset, the rate per second or the sigma. */
export function checkAmount(scope: Scope, { node, target, failure }: Failing, amount: tree.Value): Formula | undefined {
  if (target.type === 'D') return checkState(scope, amount, `<${target.name}>`, target.variable.states);
  const value = checkNumber(scope, amount);
  if (!value) return undefined;
  const variable = continuousValue(scope, node, target, PLACEHOLDER);
  const kind = amountKindOf(failure) ?? 'value';
  const converted = { value: convertTo, offset: scaleTo, rate: checkRate, sigma: scaleTo }[kind](
    scope,
    value,
    variable,
  );
  const isNegative = kind === 'sigma' && (constantOf(converted) ?? 0) < 0;
  return isNegative ? report(scope, notAboveZero(amount.at, 'NOISY', written(scope, amount))) : converted;
}
