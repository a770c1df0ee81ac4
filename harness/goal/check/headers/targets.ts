// Finds the variables and the declared modes that the lists of `MAY FAIL` and `EXCEPT` stand for.
import { hasWords, type DeclaredMode } from '../../../model/check/declared-modes.ts';
import type { Variable, VariableId } from '../../../model/check/variable.ts';
import type * as tree from '../../syntax/tree.ts';
import type { Scope } from '../scope.ts';
import { resolveTarget } from '../values/variables.ts';

/** Gives undefined after an error, or if the plant is not known. */
export function variablesOf(scope: Scope, target: tree.Target): VariableId[] | undefined {
  if (target.kind !== 'variable')
    return scope.plant.names?.variables.flatMap((variable, id) => (isSelected(target, variable) ? id : []));
  const id = resolveTarget(scope, target)?.id;
  return id === undefined ? undefined : [id];
}

export function isSelected(
  target: Exclude<tree.Target, tree.Variable>,
  { name, type, role, failures }: Variable,
): boolean {
  switch (target.kind) {
    case 'pattern':
      return matches(target.name, name);
    case 'role':
      return role === target.role && type === (target.type ?? type);
    case 'everything':
      return failures !== undefined || role === 'sensor' || role === 'command';
  }
}

export function passes(mode: DeclaredMode, filter: tree.ModeFilter): boolean {
  switch (filter.kind) {
    case 'text':
      return hasWords(mode, filter.text);
    case 'failureKind':
      return mode.failure === filter.failure;
    case 'transient':
      return mode.duration !== undefined;
    case 'declared':
      return true;
  }
}

/**
 * `*` stands for any run of characters, and `?` for one. A mismatch goes back only to the latest `*`, so a pattern with
 * many of them cannot take exponential time, as a regular expression could.
 */
function matches(pattern: string, name: string): boolean {
  let [next, star, resume] = [0, -1, 0];
  for (let index = 0; index < name.length;) {
    if (pattern[next] === '*') [star, resume] = [next++, index];
    else if (pattern[next] === '?' || pattern[next] === name[index]) [next, index] = [next + 1, index + 1];
    else if (star >= 0) [next, index] = [star + 1, ++resume];
    else return false;
  }
  while (pattern[next] === '*') next++;
  return next === pattern.length;
}
