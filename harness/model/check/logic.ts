// Builds long chains of logic as balanced trees.
import type { ModelExpression } from './plant.ts';

type Operator = Extract<ModelExpression, { kind: 'logic' }>['operator'];

/** One operator of a chain, and the operand after it. */
export interface LogicLink {
  readonly operator: Operator;
  readonly right: ModelExpression;
}

/** `same` and `differs` regroup with each other as freely as `and` does with itself. */
const groupOf = ({ operator }: LogicLink) => (operator === 'same' ? 'differs' : operator);

/**
 * Gives `first op b op c ...`, which is read from left to right, as a balanced tree, so that later phases may recurse
 * on it.
 */
export function joinLogic(first: ModelExpression, links: readonly LogicLink[]): ModelExpression {
  for (let from = 0, to = 1; from < links.length; from = to++) {
    while (to < links.length && groupOf(links[to]!) === groupOf(links[from]!)) to++;
    first = balanced(first, links, from, to);
  }
  return first;
}

function balanced(first: ModelExpression, links: readonly LogicLink[], from: number, to: number): ModelExpression {
  if (from === to) return first;
  const middle = (from + to) >> 1;
  const { operator, right } = links[middle]!;
  const left = balanced(first, links, from, middle);
  return { kind: 'logic', operator, left, right: balanced(right, links, middle + 1, to) };
}
