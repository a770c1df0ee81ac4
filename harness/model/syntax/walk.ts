// Walks the statements and expressions of a model's syntax tree.
import type { Argument, Expression, Statement } from './tree.ts';

/** Anything that can stand in a segment. */
export type SyntaxNode = Statement | Argument;

function childrenOf(node: SyntaxNode): readonly SyntaxNode[] {
  switch (node.kind) {
    case 'assign':
      return [node.target, node.value];
    case 'relay':
      return [node.target, node.onDelay, node.offDelay, node.value];
    case 'call':
    case 'function':
      return node.args;
    case 'dif':
      return [node.test, node.then];
    case 'element':
      return node.indices;
    case 'negate':
      return [node.operand];
    case 'binary':
      return [node.left, node.right];
    case 'keyword':
      return [node.value];
    case 'delays':
      return [node.on, node.off];
    case 'jump':
    case 'label':
    case 'name':
    case 'number':
    case 'array':
      return [];
  }
}

/** Calls `visit` for the nodes and all their parts, parents first. It does not recurse, since a long sum is as deep. */
export function forEachNode(roots: readonly SyntaxNode[], visit: (node: SyntaxNode) => void): void {
  const pending = roots.toReversed();
  for (let node = pending.pop(); node; node = pending.pop()) {
    visit(node);
    for (const child of childrenOf(node).toReversed()) pending.push(child);
  }
}

/** Says whether an argument is a value, and not a whole array, a keyword or a pair of delays. */
export function isExpression(argument: Argument | undefined): argument is Expression {
  return (
    argument !== undefined && argument.kind !== 'array' && argument.kind !== 'keyword' && argument.kind !== 'delays'
  );
}
