// Infers the type of an expression where nothing around it says which type is needed.
import type { Expression } from '../syntax/tree.ts';
import { isLocalName } from './blueprint.ts';
import { FUNCTIONS } from './functions.ts';
import type { Meaning, Scope } from './scope.ts';
import type { ValueType } from './variable.ts';
import { isArithmetic } from './walk.ts';

/**
 * An expression is `either` if it is made of `1` and `0` alone, and `unknown` if it depends on a name that is in error.
 */
export type Guess = ValueType | 'either' | 'unknown';

/** Says whether a guess is one type. */
export const isDefinite = (guess: Guess): guess is ValueType => guess === 'C' || guess === 'D';

/** Gives the type of the first part of the expression that has one. It reports nothing. */
export function guessType(expression: Expression, scope: Scope, typeOfLocal: (name: string) => Guess): Guess {
  let unknown = false;
  const pending = [expression];
  const leaveTo = (...operands: Expression[]): Guess => {
    pending.push(...operands.reverse());
    return 'either';
  };
  const guessAt = (node: Expression): Guess => {
    switch (node.kind) {
      case 'negate':
        return leaveTo(node.operand);
      case 'binary':
        if (node.operator === '+') return leaveTo(node.left, node.right);
        return isArithmetic(node.operator) ? 'C' : 'D';
      case 'function':
        if (node.name === 'LFS') return leaveTo(...node.args.slice(1, 3));
        return FUNCTIONS.has(node.name) ? 'C' : 'unknown';
      case 'element':
        return 'C';
      case 'number':
        return typeOf(node, scope);
      case 'name':
        return isLocalName(node.name) ? typeOfLocal(node.name) : typeOf(scope.peek(node.name), scope);
    }
  };
  for (let node = pending.pop(); node; node = pending.pop()) {
    const guess = guessAt(node);
    if (isDefinite(guess)) return guess;
    unknown ||= guess === 'unknown';
  }
  return unknown ? 'unknown' : 'either';
}

/** Gives the type of what a name stands for. */
export function typeOf(meaning: Meaning | undefined, { table }: Scope): Guess {
  if (meaning?.kind === 'variable') return table.variables[meaning.variable]!.type;
  if (meaning?.kind === 'number') return meaning.value === 1 || Object.is(meaning.value, 0) ? 'either' : 'C';
  return meaning?.kind === 'state' ? 'D' : 'unknown';
}
