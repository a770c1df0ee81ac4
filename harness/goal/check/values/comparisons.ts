// Checks comparisons, state tests and clock tests.
import * as problem from '../../../core/diagnostics/procedures.ts';
import type * as tree from '../../syntax/tree.ts';
import type { Condition } from '../condition.ts';
import { report, written, type Scope } from '../scope.ts';
import { convertTo, leadingSide } from './convert.ts';
import { asNumber, checkNumber, checkValue } from './formula.ts';
import { checkState } from './state.ts';
import { constantOf, type StateValue } from './value.ts';

/** Checks one subject of `IS` or `ARE`, which is a state test or a clock test. */
export function checkIs(
  scope: Scope,
  node: Extract<tree.Test, { kind: 'is' }>,
  subjectNode: tree.Formula,
): Condition | undefined {
  const { value, negated } = node;
  const subject = checkValue(scope, subjectNode);
  if (!subject) return checkAlone(scope, value);
  const [name, valueText] = [written(scope, subjectNode), written(scope, value)];
  const text = node.subjects.length > 1 ? `${name} IS ${negated ? 'NOT ' : ''}${valueText}` : written(scope, node);
  if (subject.type === 'state') return stateTest(scope, text, subject, value, negated);
  if (value.kind === 'word') {
    const hint = `Compare it with a limit, as in ${name} .GT. 0, or test a discrete.`;
    return report(scope, problem.notAState(subjectNode.at, name, hint));
  }

  const limit = checkNumber(scope, value);
  if (!limit) return undefined;
  const { formula } = subject;
  if (formula.kind !== 'builtin' || formula.name === 'HOLDING') {
    return report(scope, problem.exactIs(node.at, name, valueText));
  }
  const time = convertTo(scope, limit, subject);
  if (!time) return undefined;
  if (formula.name === 'ELAPSED' && (constantOf(time) ?? 0) < 0) {
    report(scope, problem.elapsedBeforeStart(value.at, valueText));
  }
  const reached: Condition = {
    kind: 'clock',
    clock: formula.name,
    time,
    wording: { text, subject: name, unit: 'SEC' },
  };
  return negated ? { kind: 'not', operand: reached } : reached;
}

export function checkOrder(scope: Scope, node: Extract<tree.Test, { kind: 'order' }>): Condition | undefined {
  const { operator } = node;
  const text = written(scope, node);
  const value = checkValue(scope, node.subject);
  if (value?.type === 'state' && (operator === '=' || operator === '!=')) {
    return stateTest(scope, text, value, node.limit, operator === '!=');
  }
  const left = asNumber(scope, value);
  if (!left) return value ? undefined : checkAlone(scope, node.limit);
  const right = checkNumber(scope, node.limit);
  if (!right) return undefined;
  const lead = leadingSide(left, right);
  const subject = lead === left ? left.formula : convertTo(scope, left, lead);
  const limit = lead === right ? right.formula : convertTo(scope, right, lead);
  const wording = { text, subject: written(scope, node.subject), unit: lead.unit?.name || undefined };
  return subject && limit && { kind: 'order', operator, subject, limit, wording };
}

function stateTest(
  scope: Scope,
  text: string,
  { node, formula: subject, states, givenStates }: StateValue,
  other: tree.Value,
  negated: boolean,
): Condition | undefined {
  const wording = { text, subject: written(scope, node), unit: undefined, states };
  const limit = checkState(scope, other, wording.subject, other.kind === 'word' ? states : (givenStates ?? states));
  if (limit?.kind === 'number') return { kind: 'state', subject, on: (limit.value === 1) !== negated, wording };
  return limit && { kind: 'order', operator: negated ? '!=' : '=', subject, limit, wording };
}

/** Checks a value by itself, after an error in what it is compared with. A bare word cannot be checked in this way. */
export function checkAlone(scope: Scope, node: tree.Value | undefined): undefined {
  if (node && node.kind !== 'word') checkValue(scope, node);
  return undefined;
}
