// Searches the checked tree of a GOAL program. `model/check/effects.ts` does this for the statements of a plant.
import type { VariableId } from '../model/check/variable.ts';

/** Lists every node that has a `kind`, outermost first. */
export function nodesIn<Node extends { readonly kind: string }>(tree: unknown): Node[] {
  const nodes: Node[] = [];
  const stack = [tree];
  while (stack.length > 0) {
    const next = stack.pop();
    if (typeof next !== 'object' || next === null) continue;
    if ('kind' in next) nodes.push(next as Node);
    for (const part of Object.values(next).reverse()) stack.push(part);
  }
  return nodes;
}

/** Lists the variables that a tree reads, each once. */
export function variablesIn(tree: unknown): VariableId[] {
  const nodes = nodesIn<{ kind: string; variable: VariableId }>(tree);
  return [...new Set(nodes.filter(({ kind }) => kind === 'variable').map(({ variable }) => variable))];
}
