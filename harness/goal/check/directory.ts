// Finds programs by name, in one file or in the whole project.
import { groupBy } from '../../core/collections.ts';
import { isTestPath } from '../../core/location.ts';
import { memoize } from '../../core/remember.ts';
import type { GoalFile, HeaderStatement, Program } from '../syntax/tree.ts';
import type { ProgramSources } from './sources.ts';
import { CASE_MARK, casesOf, hasCases } from './cases.ts';

export interface Definition {
  readonly file: GoalFile;
  readonly program: Program;
}

type Directory = ReadonlyMap<string, readonly Definition[]>;

export const definitionsIn = memoize((file: GoalFile): Definition[] =>
  file.programs.map((program) => ({ file, program })),
);

export const fileDirectory = memoize((file: GoalFile) => byName(definitionsIn(file)));

/** A name that one file repeats counts once here, since that is an error of its own. */
export const projectDirectory = memoize((sources: ProgramSources) =>
  byName(sources.goalFiles().flatMap((file) => [...fileDirectory(file).values()].flatMap((same) => same.slice(0, 1)))),
);

/** Returns the file's own program of that name, or else every program of that name in the project. It may be a case. */
export function lookUp(sources: ProgramSources, file: GoalFile, name: string): readonly Definition[] {
  const own = findInFile(sources, file, name);
  return own ? [own] : findIn(sources, projectDirectory(sources), name);
}

/** Finds a program of one file, or a case of one. */
export function findInFile(sources: ProgramSources, file: GoalFile, name: string): Definition | undefined {
  return findIn(sources, fileDirectory(file), name)[0];
}

function findIn(sources: ProgramSources, directory: Directory, name: string): readonly Definition[] {
  const written = directory.get(name);
  if (written) return written;
  const parts = name.split(CASE_MARK);
  return parts
    .slice(1)
    .flatMap((_, index) => directory.get(parts.slice(0, index + 1).join(CASE_MARK)) ?? [])
    .filter(({ program }) => hasCases(program))
    .flatMap(
      (each) =>
        casesOf(sources, each)
          .all.find((one) => one.name === name)
          ?.definition() ?? [],
    );
}

export function isRunnable({ kind, parameters }: Program): boolean {
  return kind === 'program' && parameters.length === 0;
}

export function isTestFile({ file }: GoalFile): boolean {
  return isTestPath(file);
}

export function isTest({ file, program }: Definition): boolean {
  return isTestFile(file) && isRunnable(program);
}

export function isCampaignStatement(statement: HeaderStatement): boolean {
  if (statement.kind === 'operatorTakes' || statement.kind === 'stepTakes') return statement.time.high !== undefined;
  return ['mayFail', 'mayVary', 'mayVaryNoise', 'maySlip'].includes(statement.kind);
}

function byName(definitions: readonly Definition[]): Directory {
  return groupBy(definitions, ({ program }) => program.name);
}
