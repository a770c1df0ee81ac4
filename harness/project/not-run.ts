// Finds what looks like a test and is not run. Its author believes that it passes, so each is an error.
import { basename } from 'node:path/posix';
import { definitionsIn, isCampaignStatement, isRunnable, isTest, type Definition } from '../goal/check/directory.ts';
import { actionsOf } from '../goal/syntax/kinds.ts';
import type { Diagnostic } from '../core/diagnostic.ts';
import * as problem from '../core/diagnostics/project.ts';
import { isTestPath } from '../core/location.ts';
import { memoize } from '../core/remember.ts';
import { quote } from '../goal/syntax/quote.ts';
import type { Action, GoalFile, Program, Statement } from '../goal/syntax/tree.ts';
import { tidyDiagnostics } from './diagnostics.ts';
import type { Project } from './project.ts';
import { isNamedByScript, scriptTestsOf } from './script-tests.ts';
import { kindOf, SourceFile, startOf } from './source-file.ts';
import { contentOf, isInSubproject, subprojectsOf } from './subprojects.ts';
import { isPassedOver, listingOf } from './listing.ts';
import { goalTree, requirementsTree } from './trees.ts';
import { writtenProgram } from '../goal/check/cases.ts';

/**
 * Matches names such as `gauge.tests.goal`, `gauge_test.goal`, `test_gauge.goal`, `gauge.test (1).goal`,
 * `gauge.spec.goal` and `tests/gauge.goal`.
 */
const LIKE_A_TEST = [
  /(^|[^a-z])(tests?|tset|tets|tst|tesst|testt|specs?)([^a-z/]|copy|goal)*\.goal$/i,
  /\.(tests?|specs?)[^a-z/][^/]*goal$/i,
  /(^|\/)tests?[._-](?!stand|cell|rig|bed|bench)[^/]*$/i,
  /[a-z]Tests?\.goal$/,
  /(^|\/)tests?\//i,
];
const isNamedLikeTest = (path: string) => LIKE_A_TEST.some((pattern) => pattern.test(path));
/**
 * Matches a test whose ending makes it no source, such as `gauge.test.goal.txt`, `gauge.goal.test` or
 * `gauge.test.gaol`.
 */
const WRONG_ENDING =
  /[._-]tests?\.(goal(\.(txt|text|rtf|docx?|skip|off|disabled)|[ .]+)|goals|gaol|gola|gol)$|\.goal\.tests?$/i;
const LIKE_REQUIREMENTS = /(^|\/)requirements?(\.csv)?\.(csv|xlsx)$/i;
/** Among the sources, a list may also be named `safety-requirements.csv` or `requirements (2).xlsx`. */
const MORE_REQUIREMENTS = /requirement[^/]*\.(csv|xlsx)$/i;

/** All that `goal check` reports: first what is not run, and then the errors and warnings of the sources. */
export function checkProject(project: Project): Diagnostic[] {
  return [...testsNotRun(project), ...requirementsNotRead(project), ...project.check()];
}

export function testsNotRun(project: Project): Diagnostic[] {
  return tidyDiagnostics([...listingOf(project).problems, ...goalTestsNotRun(project), ...scriptsNotRun(project)]);
}

export function goalTestsNotRun(project: Project): Diagnostic[] {
  return tidyDiagnostics([
    ...filesNotRun(project),
    ...programsNotRun(project),
    ...expectationsNotJudged(project),
    ...subroutinesNotRun(project),
  ]);
}

function filesNotRun(project: Project): Diagnostic[] {
  return listingOf(project).files.flatMap((file) => {
    const { path, hiddenBy, modelFolders } = file;
    if (!isPassedOver(file)) return WRONG_ENDING.test(path) ? problem.testMisnamed(startOf(path), nameFor(path)) : [];
    if (!isTestPath(path) || project.files.includes(path)) return [];
    if (modelFolders.length === 0) return problem.testHidden(startOf(path), hiddenBy!);
    const error = subprojectsOf(project).misfits.get(path);
    return error === undefined ? [] : problem.testAmongModels(startOf(path), modelFolders[0]!, error);
  });
}

/** The GOAL files outside the source folders, but for those of another project. Only the tests among them can be run. */
const outsidersOf = memoize((project: Project): GoalFile[] => {
  const sources = new Set(project.files);
  const { files, strays } = listingOf(project);
  return files
    .filter((file) => kindOf(file.path) === 'goal' && !sources.has(file.path) && !file.hiddenBy)
    .filter((file) => (isTestPath(file.path) ? strays.includes(file.path) : !isInSubproject(project, file)))
    .filter((file) => isTestPath(file.path) || file.modelFolders.length === 0 || isNamedLikeTest(basename(file.path)))
    .map(({ path }) => goalTree(SourceFile.inMemory(path, contentOf(project, path))));
});

function definitionsOf(project: Project): Definition[] {
  return [...project.goalFiles(), ...outsidersOf(project)].flatMap(definitionsIn);
}

/** The programs that no test performs, however indirectly. */
export const unperformedIn = memoize((project: Project): Definition[] => {
  const all = definitionsOf(project);
  const performed = new Set(project.performedBy(all.filter(isTest)).map(({ program }) => writtenProgram(program)));
  return all.filter(({ program }) => !performed.has(program));
});

function programsNotRun(project: Project): Diagnostic[] {
  const all = definitionsOf(project);
  const unperformed = new Set(unperformedIn(project));
  // A replay performs its campaign, and makes only one of its runs.
  const searched = new Set(
    all.filter(isTest).flatMap((test) => project.campaignOf(test).map(({ program }) => program)),
  );
  return all.flatMap((definition) => {
    const { program } = definition;
    const { file } = definition.file;
    const cure = isTestPath(file) || !isRunnable(program) ? undefined : nameFor(file);
    const headers =
      cure && !searched.has(program) ? project.campaignOf(definition).flatMap((each) => each.program.header) : [];
    const sign =
      headers.find(isCampaignStatement) ??
      (unperformed.has(definition) && program.header.find(({ kind }) => kind === 'expect'));
    if (!sign)
      return cure && unperformed.has(definition) && isNamedLikeTest(file) ? problem.testMisnamed(program.at, cure) : [];
    const keyword = sign.kind.replace(/[A-Z]/, ' $&').toUpperCase();
    return problem.programNotRun(program.header.includes(sign) ? sign.at : program.at, program.name, keyword, cure);
  });
}

/** A performed program's header does not count, so its `EXPECT` is judged only if a test that performs it has the same. */
function expectationsNotJudged(project: Project): Diagnostic[] {
  const all = definitionsOf(project);
  const unperformed = new Set(unperformedIn(project));
  return all.flatMap((definition) => {
    const { file, program } = definition;
    const own = expectationOf(program);
    // To expect `go` is to expect what every program does unless it says otherwise.
    if (!own || own.verdicts.includes('go') || isTest(definition) || unperformed.has(definition)) return [];
    const isJudged = all.filter(isTest).some((test) => {
      const { verdicts = ['go' as const], reason } = expectationOf(test.program) ?? {};
      return (
        verdicts.every((verdict) => own.verdicts.includes(verdict)) &&
        (reason?.text ?? '').toUpperCase().includes(own.reason?.text.toUpperCase() ?? '') &&
        project.performedBy([test]).some((each) => each.program === program)
      );
    });
    return isJudged ? [] : problem.expectNotJudged(own.at, program.name, quote(file.text, own));
  });
}

function expectationOf({ header }: Program) {
  return header.find((statement) => statement.kind === 'expect');
}

/** A helper that no test needs is harmless. One that does two of the three things that a test does was meant as one. */
function subroutinesNotRun(project: Project): Diagnostic[] {
  return unperformedIn(project).flatMap(({ file, program }) => {
    if (!isTestPath(file.file) || expectationOf(program)) return [];
    const kinds = new Set(kindsIn(program.body));
    const signs = [kinds.has('always') || kinds.has('verify'), kinds.has('fail'), kinds.has('perform')];
    if (signs.filter(Boolean).length < 2 || isNamedByScript(project, `(${program.name})`)) return [];
    return problem.subroutineNotRun(program.at, program.name);
  });
}

function kindsIn(action: Action): Statement['kind'][] {
  return action.flatMap((statement) => [statement.kind, ...actionsOf(statement).flatMap(kindsIn)]);
}

function scriptsNotRun(project: Project): Diagnostic[] {
  return scriptTestsOf(project).flatMap(({ path, hiddenBy, otherRunner, isRunElsewhere }) => {
    if (hiddenBy) return problem.testHidden(startOf(path), hiddenBy);
    // That file only hands the GOAL tests to Deno, and those are run here too.
    if (!otherRunner || otherRunner === 'goal-harness/deno') return [];
    return (isRunElsewhere ? problem.runElsewhere : problem.otherRunner)(startOf(path), otherRunner);
  });
}

/** A requirement that is not in the list that is read, and that no statement is tagged with, would never be missed. */
function requirementsNotRead(project: Project): Diagnostic[] {
  const known = new Set(project.requirements().map(({ id }) => id));
  const isRead = (path: string) => project.files.includes(path) && /(^|\/)requirements\.\w+$/i.test(path);
  const isNamedSo = (path: string) =>
    LIKE_REQUIREMENTS.test(path) || (project.files.includes(path) && MORE_REQUIREMENTS.test(path));
  const addsAny = (path: string) => {
    if (known.size === 0 && LIKE_REQUIREMENTS.test(path)) return true;
    const { requirements } = requirementsTree(SourceFile.inMemory(path, contentOf(project, path)));
    return requirements.some(({ id }) => !known.has(id));
  };
  return listingOf(project)
    .files.filter((file) => isNamedSo(file.path) && !isPassedOver(file) && !isRead(file.path) && addsAny(file.path))
    .map(({ path }) => problem.requirementsNotRead(startOf(path)));
}

/** Gives the proper name, such as `gauge.test.goal`, for a file that is named like a test. */
function nameFor(path: string): string {
  const stem = basename(path)
    .replace(/\..*/, '')
    .replace(/^tests?[ _-]|[ _-]tests?$/i, '');
  return `${stem}.test.goal`;
}
