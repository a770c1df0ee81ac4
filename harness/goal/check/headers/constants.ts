// Checks the values in a header, which must be constants.
import * as problem from '../../../core/diagnostics/procedures.ts';
import type * as tree from '../../syntax/tree.ts';
import type { Formula } from '../condition.ts';
import type { Range } from '../header.ts';
import { report, written, type Scope } from '../scope.ts';
import { isBackward } from '../values/ranges.ts';
import { constantOf } from '../values/value.ts';

type Check<Node> = (node: Node) => Formula | undefined;

export function checkConstant<Node extends tree.Value>(
  scope: Scope,
  node: Node,
  check: Check<Node>,
): number | undefined {
  const name = firstName(node);
  return name ? report(scope, problem.headerNotConstant(name.at, written(scope, name))) : constantOf(check(node));
}

/** Checks `a THRU b`, or one value. */
export function checkRange<Low extends tree.Value>(
  scope: Scope,
  range: tree.Range<Low> | undefined,
  check: Check<Low | tree.Formula>,
): Range | undefined {
  if (!range) return undefined;
  const low = checkConstant(scope, range.low, check);
  if (!range.high) return low === undefined ? undefined : { low, high: low };
  const high = checkConstant(scope, range.high, check);
  if (low === undefined || high === undefined) return undefined;
  if (!isBackward(low, high)) return { low, high: Math.max(low, high) };
  const [first, second] = [written(scope, range.low), written(scope, range.high)];
  const hint = `It runs backward. Put the lower end first: ${second} THRU ${first}.`;
  return report(scope, problem.emptyRange(range.low.at, `${first} THRU ${second}`, hint));
}

function firstName(node: tree.Value): tree.Variable | tree.Local | undefined {
  if (node.kind === 'variable' || node.kind === 'local') return node;
  if (node.kind === 'arithmetic') return firstName(node.left) ?? firstName(node.right);
  return 'operand' in node ? firstName(node.operand) : undefined;
}
