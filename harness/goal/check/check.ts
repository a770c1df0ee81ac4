// The entry points of the GOAL checker. It resolves names, types and units, and turns syntax trees into checked
// programs.
import { hasErrors, type Diagnostic } from '../../core/diagnostic.ts';
import * as problem from '../../core/diagnostics/procedures.ts';
import type { Location } from '../../core/location.ts';
import { nearest } from '../../core/nearest.ts';
import { memoize } from '../../core/remember.ts';
import type { GoalFile } from '../syntax/tree.ts';
import { CallGraph } from './calls.ts';
import { definitionsIn, fileDirectory, findInFile, isRunnable, isTest, type Definition } from './directory.ts';
import { checkHeader } from './headers/header.ts';
import { campaignDefinitions, headerOnly, isCampaign, performedFrom } from './headers/performed.ts';
import { checkUnperformed } from './headers/unperformed.ts';
import { choosePlant } from './headers/use.ts';
import type { CheckedProgram } from './program.ts';
import { Routines, withoutCaller } from './routines.ts';
import { CheckSession, type PlantView } from './session.ts';
import type { ProgramSources } from './sources.ts';
import { normalName } from '../../core/syntax/text/characters.ts';
import { casesOf, hasCases } from './cases.ts';
import { refuseWhole } from './statements/perform.ts';

export type { ProgramSources } from './sources.ts';

export interface CheckOptions {
  /** The program's name, in any letter case. By default, the file's first `PROGRAM` without parameters. */
  readonly program?: string | undefined;
  /** The plant for a program that has no `USE`, as for a live command. */
  readonly plant?: string | undefined;
  /** Errors in the file's other programs stop this one too, as `goal run` has it. Syntax errors always do. */
  readonly wholeFile?: boolean | undefined;
}

export interface ProgramCheck {
  /** Undefined if any of the diagnostics is an error. */
  readonly program: CheckedProgram | undefined;
  /** These cover the file, what it performs and its plant. They are in order of place, with no repeats. */
  readonly diagnostics: readonly Diagnostic[];
}

export interface TestEntry {
  readonly name: string;
  readonly at: Location;
  /** Its header, or that of a subroutine which it performs, has a `MAY FAIL` or `MAY VARY`. */
  readonly campaign: boolean;
  /** Present if it is one case of a program with `CASES`. */
  readonly case?: TestCase;
}

export interface TestCase {
  /** The name of the program. */
  readonly of: string;
  /** Each value as it is written, by the name of its local or its column. */
  readonly values: Readonly<Record<string, string>>;
}

/** Checks one program in order to run it. `file` need not be one of the project's. */
export function checkProgram(sources: ProgramSources, file: GoalFile, options: CheckOptions = {}): ProgramCheck {
  const session = new CheckSession(sources);
  session.reportSyntax(file);
  const root = selectProgram(session, file, options.program);
  if (!root) return { program: undefined, diagnostics: session.diagnostics() };

  const plant = choosePlant(session, root.program, { required: true, fallback: options.plant });
  session.reportAll(plant.diagnostics);
  const routines = new Routines(session, plant);
  routines.checkFrom(root);
  const performed = performedFrom(routines, 0);
  const header = checkHeader(performed);
  const own = new Set(performed.scopes.map(({ program }) => program));
  checkUnperformed(
    session,
    subroutinesWithHeaders(file).filter(({ program }) => !own.has(program)),
  );
  if (options.wholeFile) session.reportAll(errorsInTheRest(session, file));

  const diagnostics = session.diagnostics();
  const { name, at } = root.program;
  return {
    program: hasErrors(diagnostics) ? undefined : { name, at, header, routines: routines.checked },
    diagnostics,
  };
}

/**
 * Returns every diagnostic of the project's GOAL files, syntax included, with no repeats. Those of the plants are left
 * out.
 */
export function checkAllPrograms(sources: ProgramSources): Diagnostic[] {
  const session = new CheckSession(sources);
  const files = sources.goalFiles();
  for (const file of files) session.reportSyntax(file);
  checkEach(session, files.flatMap(definitionsIn), true);
  return session.diagnostics();
}

/** Lists each `PROGRAM` without parameters, or each of its cases, in order. They are tests if the file is a `*.test.goal`. */
export function listTests(sources: ProgramSources, file: GoalFile): TestEntry[] {
  const calls = new CallGraph(sources);
  return definitionsIn(file)
    .filter(({ program }) => isRunnable(program))
    .flatMap((root) => {
      const { name: of, at } = root.program;
      const test = { name: of, at, campaign: isCampaign(campaignDefinitions(calls, root)) };
      const cases = hasCases(root.program) ? casesOf(sources, root).all : [];
      // A program whose cases have errors is listed itself, so that it fails with them.
      if (cases.length === 0) return test;
      return cases.map(({ name, values }) => ({
        ...test,
        name,
        case: { of, values: Object.fromEntries(values.map((value) => [value.name, value.text])) },
      }));
    });
}

/** Gives a program's name as the checker has it, from any letter case and with or without its parentheses. */
export function programName(typed: string): string {
  return normalName(typed.replace(/^\s*\((.*)\)\s*$/, '$1'));
}

const subroutinesWithHeaders = memoize((file: GoalFile) =>
  definitionsIn(file).filter(({ program }) => !isRunnable(program) && program.header.length > 0),
);

function selectProgram(session: CheckSession, file: GoalFile, wanted: string | undefined): Definition | undefined {
  const name = wanted === undefined ? undefined : programName(wanted);
  const { sources } = session;
  const found =
    name === undefined
      ? definitionsIn(file).find(({ program }) => isRunnable(program))
      : findInFile(sources, file, name);
  if (found && hasCases(found.program)) {
    refuseWhole(session, found, found.program.at, false);
    return undefined;
  }
  if (found?.program.parameters.length === 0) return found;

  const top = { file: file.file, line: 1, column: 1 };
  if (found) session.report(problem.runWithParameters(found.program.at, found.program.name));
  else if (hasErrors(file.diagnostics)) return undefined;
  else if (name === undefined) session.report(problem.nothingToRun(top));
  else {
    const names = [...fileDirectory(file).keys(), ...listTests(sources, file).map((test) => test.name)];
    session.report(problem.unknownProgram(top, name, 'this file', nearest(name, names)));
  }
  return undefined;
}

/** Checks the file's other programs. They may have callers elsewhere, so none of them needs a `USE`. */
function errorsInTheRest({ sources, visited }: CheckSession, file: GoalFile): Diagnostic[] {
  const rest = new CheckSession(sources);
  for (const program of visited) rest.visited.add(program);
  checkEach(
    rest,
    definitionsIn(file).filter(({ program }) => !visited.has(program)),
    false,
  );
  return rest.diagnostics().filter((diagnostic) => diagnostic.severity === 'error' && diagnostic.file === file.file);
}

/** Tests and programs with no caller are checked by themselves, and the others through their callers. */
function checkEach(session: CheckSession, written: readonly Definition[], requireUse: boolean): void {
  const definitions = written.flatMap((definition) => {
    if (!hasCases(definition.program)) return definition;
    const { all, diagnostics } = casesOf(session.sources, definition);
    session.reportAll(diagnostics);
    return all.map((each) => each.definition());
  });
  const byPlant = new Map<PlantView, Routines>();
  const routinesFor = ({ program }: Definition, required: boolean) => {
    const plant = choosePlant(session, program, { required });
    const routines = byPlant.get(plant) ?? new Routines(session, plant);
    byPlant.set(plant, routines);
    return routines;
  };

  const performed = new Set(
    definitions.flatMap((caller) => session.calls.calleesOf(caller).map(({ callee }) => callee.program)),
  );
  const isRoot = (definition: Definition) => !performed.has(definition.program) || isTest(definition);
  for (const root of definitions.filter(isRoot)) {
    const routines = routinesFor(root, requireUse && isRunnable(root.program));
    const index = routines.checkFrom(root);
    if (index !== undefined) checkHeader(performedFrom(routines, index));
  }
  for (const definition of definitions.filter((each) => !isRoot(each))) {
    // A program is not reached if it is part of a cycle, or if the PERFORM of it is wrong.
    if (!session.visited.has(definition.program)) routinesFor(definition, false).checkFrom(definition);
    // Any program may be run by name, so its header is checked even if it has callers.
    if (definition.program.header.length > 0)
      checkHeader(headerOnly(routinesFor(definition, false).scopeOf(withoutCaller(definition))));
  }
  checkUnperformed(
    session,
    definitions.filter((each) => !isRoot(each) || !isRunnable(each.program)),
  );
}
