// Checks a value that must be a state, such as `ON` or `OPEN`.
import * as problem from '../../../core/diagnostics/procedures.ts';
import { ON_OFF } from '../../../core/words.ts';
import type * as tree from '../../syntax/tree.ts';
import type { Formula } from '../condition.ts';
import { report, written, type Scope } from '../scope.ts';
import { checkValue } from './formula.ts';
import { constant, type Value } from './value.ts';
import type { States } from './slot.ts';

/**
 * Checks a state, given as a word or as the value of a discrete or a local. `subject` is how a message names what it is
 * for.
 */
export function checkState(scope: Scope, node: tree.Value, subject: string, states = ON_OFF): Formula | undefined {
  if (node.kind !== 'word') return asState(scope, checkValue(scope, node), subject, states);
  const words = [...states, ...ON_OFF];
  const index = words.indexOf(node.name);
  if (index >= 0) return constant(index % 2 === 0 ? 1 : 0);
  return report(scope, problem.unknownState(node.at, node.name, subject, [...new Set(words)]));
}

function asState(scope: Scope, value: Value | undefined, subject: string, states = ON_OFF): Formula | undefined {
  if (!value) return undefined;
  if (value.type === 'state') {
    const own = value.givenStates ?? value.states;
    const isOpposite = own[0] === states[1] && own[1] === states[0];
    if (!isOpposite) return value.formula;
    return report(scope, problem.oppositeStates(value.node.at, written(scope, value.node), subject, ...own));
  }
  const hint = `${subject} is either ${states[0]} or ${states[1]}.`;
  return report(scope, problem.notAState(value.node.at, written(scope, value.node), hint));
}

/** Tells whether ON is the open state. Returns undefined if the words do not say. */
export function isOpenWhenOn([on, off]: States): boolean | undefined {
  const [open, closed] = [/^OPEN(ED)?$/, /^(CLOSED?|SHUT)$/];
  if (open.test(on) || closed.test(off)) return true;
  return closed.test(on) || open.test(off) ? false : undefined;
}
