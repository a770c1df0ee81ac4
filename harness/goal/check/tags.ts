// Checks requirement tags against the project's list of requirements.
import { unknownRequirement } from '../../core/diagnostics/procedures.ts';
import { memoize } from '../../core/remember.ts';
import type { Name } from '../syntax/tree.ts';
import { report, type Scope } from './scope.ts';
import type { ProgramSources } from './sources.ts';

const requirementsOf = memoize((sources: ProgramSources) => {
  const ids = sources.requirementIds();
  return ids && new Set(ids.map((id) => id.toUpperCase()));
});

export function checkTag(scope: Scope, { name, at }: Name): string {
  const requirements = requirementsOf(scope.session.sources);
  if (requirements && !requirements.has(name)) {
    const suggestion = scope.session.suggest(at.file, name, () => requirements);
    report(scope, unknownRequirement(at, name, suggestion));
  }
  return name;
}
