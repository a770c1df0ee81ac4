// Builds the instructor's menu of failures from the project's tests that perform the loaded procedure.
import { isTestPath } from '../../../core/location.ts';
import { quote } from '../../../goal/syntax/quote.ts';
import { hasTrait } from '../../../goal/syntax/kinds.ts';
import type { GoalFile, Program, Statement } from '../../../goal/syntax/tree.ts';
import { SimApiError, type Scenario } from '../protocol.ts';
import { readGoalCommand, type GoalCommand } from './commands.ts';
import type { Session } from './session.ts';
import { hasCases } from '../../../goal/check/cases.ts';

export interface Injection {
  readonly scenario: Scenario;
  readonly command: GoalCommand;
}

export function findInjections({ project, program: loaded, simulation }: Session): Injection[] {
  const running = new Set(loaded?.routines.map(({ name }) => name));
  const files = loaded ? project.files.filter(isTestPath).map((path) => project.goalFile(path)!) : [];
  return files.flatMap((file) =>
    file.programs.flatMap((test) => {
      const procedure = test.body.findLast((statement) => statement.kind === 'perform')?.program.name;
      const isTest = test.kind === 'program' && test.parameters.length === 0 && !test.broken && !hasCases(test);
      if (!isTest || procedure === undefined || !running.has(procedure) || running.has(test.name)) return [];
      const statements = test.body.filter(injects).map((statement) => inGoal(file, statement));
      // A person cannot be made to slip.
      if (statements.length === 0 || test.body.some(({ kind }) => kind === 'slip')) return [];
      try {
        const command = readGoalCommand(statements.join('\n'), project, simulation.names, {
          role: 'instructor',
          user: '',
        });
        const scenario = { file: file.file, program: test.name, description: commentOn(file, test), statements };
        return [{ scenario, command }];
      } catch (error) {
        // The failure is left out, since it needs the test's own locals or is for another plant.
        if (error instanceof SimApiError) return [];
        throw error;
      }
    }),
  );
}

function injects(statement: Statement): boolean {
  if (statement.kind === 'chain') return statement.action.every(injects);
  return (
    statement.kind === 'fail' || (statement.kind === 'meanwhile' && !statement.schedule && changesPlant(statement))
  );
}

function changesPlant(statement: Statement): boolean {
  if (hasTrait(statement, 'changesPlant')) return true;
  return 'action' in statement && statement.action.some(changesPlant);
}

/**
 * `MEANWHILE` becomes `CONCURRENTLY`, because an unfinished `MEANWHILE` would turn a scrub for some other cause into a
 * nogo. A task that a command starts outlives a scrub anyway.
 */
function inGoal(file: GoalFile, { start, fullEnd }: Statement): string {
  return `${quote(file.text, { start, end: fullEnd }).replace(/^MEANWHILE\b/i, 'CONCURRENTLY')};`;
}

/**
 * Gives the comment just above the test. In a file with at most two programs, the opening comment serves if there is
 * none.
 */
function commentOn({ text, programs }: GoalFile, test: Program): string {
  const above = text
    .split('\n', test.at.line - 1)
    .join('\n')
    .trimEnd();
  const own = above.endsWith('$') ? above.split('$').at(-2) : undefined;
  const opening = programs.length <= 2 ? /^\s*\$([^$]*)\$/.exec(text)?.[1] : undefined;
  return (own ?? opening ?? '').replace(/\s+/g, ' ').trim();
}
