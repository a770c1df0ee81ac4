// Checks the statements that command the plant: `APPLY`, `SET`, `TURN`, `OPEN` and `CLOSE`.
import * as problem from '../../../core/diagnostics/procedures.ts';
import type * as tree from '../../syntax/tree.ts';
import type { ValueType } from '../../../model/check/variable.ts';
import type { Formula } from '../condition.ts';
import { isTestFile } from '../directory.ts';
import type { StatementBody } from '../program.ts';
import { report, type Scope } from '../scope.ts';
import { checkAlone } from '../values/comparisons.ts';
import { convertTo } from '../values/convert.ts';
import { checkNumber, continuousValue } from '../values/formula.ts';
import { COMMAND_FILE } from '../saved-tests.ts';
import { checkState, isOpenWhenOn } from '../values/state.ts';
import { checkDuration } from '../values/time.ts';
import { constant, PLACEHOLDER } from '../values/value.ts';
import { isInRecording, resolveTarget } from '../values/variables.ts';
import type { PlantReference } from '../values/reference.ts';

interface Commanded {
  readonly node: tree.Variable;
  readonly target: PlantReference;
}

export function checkApply(scope: Scope, node: tree.StatementOf<'apply'>): StatementBody | undefined {
  const targets = commanded(scope, 'APPLY', node.targets, 'C');
  if (targets.length === 0) return checkAlone(scope, node.value);
  const value = checkNumber(scope, node.value);
  const sets = targets.map(({ node: name, target }) => ({
    variable: target.id,
    value: (value && convertTo(scope, value, continuousValue(scope, name, target, PLACEHOLDER))) ?? PLACEHOLDER,
  }));
  return { kind: 'command', sets, pulse: undefined };
}

export function checkSet(scope: Scope, node: tree.StatementOf<'set'>): StatementBody | undefined {
  const targets = commanded(scope, node.verb, node.targets, 'D');
  const pulse = checkDuration(scope, node.pulse);
  if (targets.length === 0) return checkAlone(scope, node.state);
  const sets = targets.map((each) => ({ variable: each.target.id, value: stateFor(scope, node, each) ?? PLACEHOLDER }));
  return { kind: 'command', sets, pulse };
}

function stateFor(
  scope: Scope,
  { verb, state }: tree.StatementOf<'set'>,
  { node, target }: Commanded,
): Formula | undefined {
  const { name, states } = target.variable;
  if (verb === 'SET' || verb === 'TURN') return checkState(scope, state, `<${name}>`, states);
  const openWhenOn = states && isOpenWhenOn(states);
  if (openWhenOn === undefined) return report(scope, problem.openWithoutStates(node.at, verb, name));
  return constant(openWhenOn === (verb === 'OPEN') ? 1 : 0);
}

/** Returns the targets that the verb can set, and reports the others. */
function commanded(scope: Scope, verb: string, nodes: readonly tree.Variable[], type: ValueType): Commanded[] {
  return nodes.flatMap((node) => {
    const target = resolveTarget(scope, node);
    if (!target) return [];
    if (target.type !== type) {
      report(scope, problem.wrongCommand(node.at, verb, target.name, target.type === 'D' ? 'discrete' : 'continuous'));
      return [];
    }
    // An integral goes on from the value that it is given, which is how a test sets its starting state.
    const { computed, integrated, role } = target.variable;
    const isByHand = isInRecording(scope) || node.at.file === COMMAND_FILE;
    const standsForFailure = role === 'sensor' && isTestFile(scope.file) && !isByHand;
    if (computed && !integrated)
      report(scope, (standsForFailure ? problem.commandsSensor : problem.commandComputed)(node.at, target.name));
    return [{ node, target }];
  });
}
