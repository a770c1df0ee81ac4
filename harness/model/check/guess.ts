import type { Expression } from '../syntax/tree.ts';
import { isLocalName } from './blueprint.ts';
import { FUNCTIONS } from './functions.ts';
import type { Meaning, Scope } from './scope.ts';
import type { ValueType } from './variable.ts';
import { isArithmetic } from './walk.ts';

/** `either` is made of `1` and `0` alone; `unknown` depends on a name that is in error. */
export type Guess = ValueType | 'either' | 'unknown';

export const isDefinite = (guess: Guess): guess is ValueType => guess === 'C' || guess === 'D';

/** The type of an expression that has no target to say what it must be. It looks no further than it has to, and reports nothing. */
export function guessType(expression: Expression, scope: Scope, typeOfLocal: (name: string) => Guess): Guess {
  let unknown = false;
  const pending = [expression];
  for (let node = pending.pop(); node; node = pending.pop()) {
    let guess: Guess = 'either';
    if (node.kind === 'negate') pending.push(node.operand);
    else if (node.kind === 'binary' && node.operator === '+') pending.push(node.right, node.left);
    else if (node.kind === 'binary') guess = isArithmetic(node.operator) ? 'C' : 'D';
    else if (node.kind === 'function' && node.name === 'LFS') pending.push(...node.args.slice(1, 3).reverse());
    else if (node.kind === 'function') guess = FUNCTIONS.has(node.name) ? 'C' : 'unknown';
    else if (node.kind === 'element') guess = 'C';
    else if (node.kind === 'number') guess = typeOf(node, scope);
    else guess = isLocalName(node.name) ? typeOfLocal(node.name) : typeOf(scope.peek(node.name), scope);

    if (isDefinite(guess)) return guess;
    unknown ||= guess === 'unknown';
  }
  return unknown ? 'unknown' : 'either';
}

export function typeOf(meaning: Meaning | undefined, { table }: Scope): Guess {
  if (meaning?.kind === 'variable') return table.variables[meaning.variable]!.type;
  if (meaning?.kind === 'number') return meaning.value === 1 || Object.is(meaning.value, 0) ? 'either' : 'C';
  return meaning?.kind === 'state' ? 'D' : 'unknown';
}
