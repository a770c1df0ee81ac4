// Walks the statements of checked routines, and the routines that they perform.
import { memoize } from '../../core/remember.ts';
import { childrenOf } from './kinds.ts';
import type { Action, Routine, Statement } from './program.ts';

/** Lists every statement of a checked routine, however deep, in the order of the text. */
export const statementsIn = memoize((routine: Routine): readonly Statement[] => flatten(routine.body));

/**
 * Lists the index of a routine, then those of all that it performs, directly or not. A routine is passed over if
 * `enters` is false for it.
 */
export function routinesFrom(
  routines: readonly Routine[],
  root: number,
  enters: (routine: number) => boolean = () => true,
): number[] {
  const reached = new Set([root]);
  // A set's iterator also visits what is added on the way.
  for (const index of reached)
    for (const statement of statementsIn(routines[index]!))
      if (statement.kind === 'perform' && enters(statement.routine)) reached.add(statement.routine);
  return [...reached];
}

export function onlyPrints(action: Action): boolean {
  return flatten(action).every(({ kind }) => kind === 'print' || kind === 'sequence');
}

/** The statements of an action, however deep, in the order of the text. */
export function flatten(action: Action): Statement[] {
  return action.flatMap((statement) => [statement, ...flatten(childrenOf(statement))]);
}
