// Warns of the variables that a pattern, a role or `EVERYTHING` passes over only because they were given no role.
import * as problem from '../../../core/diagnostics/procedures.ts';
import type { VariableId } from '../../../model/check/variable.ts';
import type * as tree from '../../syntax/tree.ts';
import type { FailureMode } from '../header.ts';
import { report, type Scope } from '../scope.ts';
import { statementsIn } from '../walk.ts';
import type { Performed } from './performed.ts';
import { statementsOf } from './statements.ts';
import { variablesOf } from './targets.ts';

export function reportLeftOut(
  { scopes, campaignScopes, routines, root }: Performed,
  modes: readonly FailureMode[],
): void {
  const variables = root.plant.names?.variables ?? [];
  // Each variable is told of once.
  const settled = new Set(modes.map(({ variable }) => variable));
  const used = {
    sensor: scopes.flatMap(({ reads }) => reads.flatMap(({ judging, reference }) => (judging ? [] : reference.id))),
    command: routines
      .flatMap(statementsIn)
      .flatMap((each) => (each.kind === 'command' ? each.sets.map(({ variable }) => variable) : [])),
    physical: [],
  };
  const expectedOf = (scope: Scope, target: tree.Target): VariableId[] => {
    const declaresNothing = (id: VariableId) => !variables[id]!.failures;
    switch (target.kind) {
      case 'variable':
        return [];
      case 'pattern':
        return variablesOf(scope, target)?.filter(declaresNothing) ?? [];
      case 'role':
        return used[target.role].filter((id) => variables[id]!.type === (target.type ?? variables[id]!.type));
      case 'everything':
        return [...used.sensor, ...used.command].filter(declaresNothing);
    }
  };

  for (const scope of campaignScopes) {
    for (const { targets, exceptions = [], at } of statementsOf(scope, 'mayFail')) {
      // A statement that selected nothing has had its error.
      if (!modes.some((mode) => mode.at === at)) continue;
      const excepted = new Set(
        exceptions.flatMap(({ targets, filters }) =>
          filters ? [] : targets.flatMap((each) => variablesOf(scope, each) ?? []),
        ),
      );
      const expected = new Set(targets.flatMap((target) => expectedOf(scope, target)));
      const leftOut = [...expected].filter((id) => !variables[id]!.role && !settled.has(id) && !excepted.has(id));
      for (const id of leftOut) settled.add(id);
      if (leftOut.length > 0)
        report(scope, problem.leftOutWithoutRole(at, leftOut.map((id) => variables[id]!.name).sort()));
    }
  }
}
