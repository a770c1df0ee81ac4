// Reads a project's list of requirements, and finds the statements that are tagged with them.
import type { Diagnostic } from '../core/diagnostic.ts';
import type { Location } from '../core/location.ts';
import { remember } from '../core/remember.ts';
import type { Action, GoalFile } from '../goal/syntax/tree.ts';
import { actionsOf } from '../goal/syntax/kinds.ts';
import type { Requirement } from '../formats/table/tree.ts';
import { onlyTable } from './plants.ts';
import type { SourceFile } from './source-file.ts';
import { requirementsTree } from './trees.ts';

export const REQUIREMENTS = 'REQUIREMENTS';

export interface Requirements {
  /** Undefined if the project has no list. */
  readonly list: readonly Requirement[] | undefined;
  readonly diagnostics: readonly Diagnostic[];
}

export function readRequirements(files: readonly SourceFile[]): Requirements {
  const { table, problems } = onlyTable(files, REQUIREMENTS, 'the list of requirements');
  const tree = table && requirementsTree(table);
  return { list: tree?.requirements, diagnostics: [...problems, ...(tree?.diagnostics ?? [])] };
}

/** For each tag, the statements that it is written on. */
export function taggedStatements(files: readonly GoalFile[]): Map<string, Location[]> {
  const places = new Map<string, Location[]>();
  const visit = (statements: Action) => {
    for (const statement of statements) {
      for (const { name } of statement.tags) remember(places, name, () => []).push(statement.at);
      actionsOf(statement).forEach(visit);
    }
  };
  for (const { programs } of files) for (const { body } of programs) visit(body);
  return places;
}
