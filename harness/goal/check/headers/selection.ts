// Works out what one `MAY FAIL` selects. Each word of it must add or remove something, so that a slip cannot narrow a
// campaign unseen.
import { hasErrors, type Diagnostic } from '../../../core/diagnostic.ts';
import * as problem from '../../../core/diagnostics/procedures.ts';
import { nearest } from '../../../core/nearest.ts';
import { normalName } from '../../../core/syntax/text/characters.ts';
import { declaredModesOf, type DeclaredMode } from '../../../model/check/declared-modes.ts';
import type { VariableId } from '../../../model/check/variable.ts';
import type * as tree from '../../syntax/tree.ts';
import { report, written, type Scope } from '../scope.ts';
import type { HeaderOf } from './statements.ts';
import { passes, variablesOf } from './targets.ts';

const SEE_THE_LIST = '`goal list modes` shows the declared modes and their words.';

export interface Selected {
  /** The item of the statement's list that selected it. */
  readonly target: tree.Target;
  readonly variable: VariableId;
  /** Undefined if the variable fails as the statement itself says. */
  readonly declared: DeclaredMode | undefined;
}

export function select(scope: Scope, statement: HeaderOf<'mayFail'>): Selected[] {
  const { targets, filters = [], exceptions = [] } = statement;
  const candidates = targets.flatMap((target) => candidatesOf(scope, statement, target));
  const selected = candidates.filter((each) => passesAny(each, filters));
  if (candidates.length === 0) return [];

  const idle = filters.filter((filter) => !selected.some((each) => passesAny(each, [filter])));
  for (const filter of idle) {
    const meant = wordsNear(filter, candidates);
    complain(
      scope,
      problem.matchesNothing(filter.at, written(scope, filter), 'mode of these variables', SEE_THE_LIST, meant),
    );
  }
  if (idle.length > 0) return selected;
  for (const target of lost(candidates, selected))
    complain(scope, problem.matchesNothing(target.at, written(scope, target), 'mode that AS picks', SEE_THE_LIST));

  const removed = new Set(exceptions.flatMap((exception) => removedBy(scope, exception, selected)));
  const kept = selected.filter((each) => !removed.has(each));
  for (const target of lost(selected, kept)) complain(scope, problem.exceptsAll(target.at, written(scope, target)));
  return kept;
}

function candidatesOf(scope: Scope, { targets, filters, how }: HeaderOf<'mayFail'>, target: tree.Target): Selected[] {
  const variables = variablesOf(scope, target);
  if (!variables) return [];
  const isNamed = target.kind === 'variable';
  // A name alone is frozen, as in `FAIL`. Beside a pattern or a role it could be meant either way, so it gets both.
  const takesStated = how !== undefined || (isNamed && !filters);
  const takesDeclared = !how && (filters !== undefined || targets.some(({ kind }) => kind !== 'variable'));
  const candidates = variables.flatMap((variable) => {
    const declared = takesDeclared ? declaredModesOf(scope.plant.names!.variables[variable]!) : [];
    return [...declared, ...(takesStated ? [undefined] : [])].map((declared) => ({ target, variable, declared }));
  });
  if (candidates.length > 0) return candidates;

  const text = written(scope, target);
  const declare = 'Give the variables the role sensor or command in the databank, or declare modes with :FAIL';
  if (variables.length > 0 || target.kind === 'everything') {
    const hint = target.kind === 'everything' ? `${declare}.` : `${declare}, or say here how they fail, as in TO ANY.`;
    complain(scope, problem.matchesNothing(target.at, text, 'variable with a declared failure mode', hint));
  } else {
    const hint =
      target.kind === 'role'
        ? "A variable's role comes from the column `role` of the databank."
        : 'In a pattern, `*` stands for any run of characters and `?` for one. `goal list variables` shows the names.';
    complain(scope, problem.matchesNothing(target.at, text, 'variable', hint));
  }
  return [];
}

function removedBy(scope: Scope, { targets, filters = [] }: tree.Selection, selected: readonly Selected[]): Selected[] {
  const idle = (node: tree.Node, meant?: string) =>
    complain(scope, problem.exceptsNothing(node.at, written(scope, node), meant));
  const reached = targets.map((target) => {
    if (target.kind === 'everything') return { target, modes: selected };
    const variables = variablesOf(scope, target);
    const ids = new Set(variables);
    return { target, modes: variables && selected.filter(({ variable }) => ids.has(variable)) };
  });
  const all = reached.flatMap(({ modes }) => modes ?? []);
  const idleFilters = all.length > 0 ? filters.filter((filter) => !all.some((each) => passesAny(each, [filter]))) : [];
  for (const filter of idleFilters) idle(filter, wordsNear(filter, all));
  for (const { target, modes } of idleFilters.length > 0 ? [] : reached)
    if (modes && !modes.some((each) => passesAny(each, filters))) idle(target);
  return all.filter((each) => passesAny(each, filters));
}

function passesAny({ declared }: Selected, filters: readonly tree.ModeFilter[]): boolean {
  return filters.length === 0 || (declared !== undefined && filters.some((filter) => passes(declared, filter)));
}

/** The targets that selected something in `before`, and nothing in `after`. */
function lost(before: readonly Selected[], after: readonly Selected[]): tree.Target[] {
  const kept = new Set(after.map(({ target }) => target));
  return [...new Set(before.map(({ target }) => target))].filter((target) => !kept.has(target));
}

function wordsNear(filter: tree.ModeFilter, modes: readonly Selected[]): string | undefined {
  if (filter.kind !== 'text') return undefined;
  const all = new Set(modes.flatMap(({ declared }) => declared?.words ?? []));
  const known = new Map([...all].map((words) => [normalName(words), words]));
  const meant = nearest(normalName(filter.text), known.keys());
  return meant && `TEXT(${known.get(meant)})`;
}

/** An error in the plant may have cost it the variable or the mode that seems to be missing. */
function complain(scope: Scope, diagnostic: Diagnostic): void {
  if (!hasErrors(scope.plant.diagnostics)) report(scope, diagnostic);
}
