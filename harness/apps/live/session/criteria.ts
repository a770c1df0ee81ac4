// Puts a statement of the procedure into the words of its requirements.
import type { StatementInfo } from '../../../executive/record.ts';
import { surveyCondition } from '../../../goal/bytecode/survey.ts';
import type { PlantNames } from '../../../model/check/variable.ts';
import type { Project } from '../../../project/project.ts';
import { isVisibleToCrew } from '../crew.ts';
import type { Criterion } from '../protocol.ts';

/** The tags that are not on the project's list of requirements are left out. */
export function requirementsOf(project: Project, tags: readonly string[]): Criterion[] {
  return project
    .requirements()
    .filter(({ id }) => tags.includes(id))
    .map(({ id, console, text }) => ({ id, console: console?.toUpperCase() || null, text }));
}

/** A check with no requirement stands for itself. Unless its requirement names a console, that is the one that it reads. */
export function criteriaOf(project: Project, { variables }: PlantNames, check: StatementInfo): Criterion[] {
  const consoles = readsOf(check).map(({ variable }) => variables[variable]!.console);
  const own = { id: null, console: consoles.find(Boolean)?.toUpperCase() ?? null, text: check.text };
  const listed = requirementsOf(project, check.tags);
  return listed.length > 0 ? listed.map((found) => ({ ...found, console: found.console ?? own.console })) : [own];
}

/** Whether the state of the check would tell the crew something of a true value. */
export function readsTruth({ variables }: PlantNames, check: StatementInfo): boolean {
  return readsOf(check).some(({ variable, actual }) => actual || !isVisibleToCrew(variables[variable]!));
}

function readsOf({ condition }: StatementInfo) {
  return condition ? surveyCondition(condition).variables : [];
}
