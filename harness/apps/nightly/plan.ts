// Draws up a night's plan from the sources: the tests that must run, and the files that the decision depends on.
import { TestFile } from '../api/test-file.ts';
import { isRunnable } from '../../goal/check/directory.ts';
import { isTestPath } from '../../core/location.ts';
import { countOf } from '../../core/words.ts';
import { checkProject, unperformedIn } from '../../project/not-run.ts';
import type { Project } from '../../project/project.ts';
import { vitestFilesOf } from '../../project/script-tests.ts';
import { SourceFile } from '../../project/source-file.ts';
import { contentOf, subprojectsOf } from '../../project/subprojects.ts';
import { listingOf } from '../../project/listing.ts';
import { placeOf, testKey, type Plan, type PlannedTest } from '../../analysis/readiness/evidence.ts';
import { limitsOf } from '../../analysis/readiness/limits.ts';
import { unplannedModesOf } from '../../analysis/readiness/unplanned-modes.ts';
import type { Header } from '../../goal/check/header.ts';
import { variableOrStandIn } from '../../goal/check/stand-ins.ts';
import { WITHDRAWALS } from './findings/withdrawals.ts';

const NAMES_SHOWN = 5;

/** Each test file with the project that it runs in. */
export function testFilesOf(project: Project): Map<string, TestFile> {
  const files = [...project.files.filter(isTestPath), ...listingOf(project).strays];
  return new Map(files.map((file) => [file, new TestFile(project, file)]));
}

/** What should run, and what should be checked. Vitest has no part in this list. */
export function planOf(project: Project, files = testFilesOf(project)): Plan {
  const strays = [...files].filter(([, each]) => each.project !== project);
  const campaigns: Header[] = [];
  const tests = [...files.values()].flatMap((file) => plannedTestsOf(file, campaigns));
  const modesOn = (name: string) => campaigns.flatMap(({ plant, campaign }) => (plant === name ? campaign!.modes : []));
  return {
    tests,
    unplannedModes: project.plantNames().flatMap((name) => unplannedModesOf(project.plant(name)!.names, modesOn(name))),
    scripts: vitestFilesOf(project).map(({ path }) => path),
    requirements: project.requirements(),
    goalFiles: [...project.goalFiles(), ...strays.flatMap(([file, each]) => each.project.goalFile(file) ?? [])],
    diagnostics: checkProject(project),
  };
}

/** It adds the header of each campaign to `campaigns`. */
function plannedTestsOf({ project, tests }: TestFile, campaigns: Header[]): PlannedTest[] {
  return tests.map((test) => {
    const { name, at } = test;
    const header = project.checkProgram({ file: at.file, program: name }).program?.header;
    if (header?.campaign) campaigns.push(header);
    const risks = (header?.accepted ?? []).map(({ variables, tag, reason, at }) => {
      const { names } = project.plant(header!.plant)!;
      return {
        at: placeOf(at),
        variables: variables.map((id) => variableOrStandIn(names, header!.operator, id).name).sort(),
        tag,
        reason,
      };
    });
    const own = test.campaign ? [project.definition(at.file, name)!] : [];
    return {
      ...test,
      key: testKey(at.file, name),
      sourcesHash: project.hash,
      aftermath: header?.aftermath,
      runs: header?.campaign?.runs,
      risks,
      isRecording: header?.isRecording ?? false,
      limitsAt: (check) => limitsOf(project, { file: at.file, program: name }, check),
      programs: project.performedBy(own),
    };
  });
}

/** Notes on the procedures and the other projects in the folder that the night does not cover. */
export function notesOfUnplanned(project: Project): string[] {
  const unperformed = unperformedIn(project)
    .filter(({ file, program }) => isRunnable(program) && project.goalFile(file.file))
    .map(({ program }) => program.name);
  const more = unperformed.length > NAMES_SHOWN ? ` and ${unperformed.length - NAMES_SHOWN} more` : '';
  const names = `${unperformed.slice(0, NAMES_SHOWN).join(', ')}${more}`;
  return [
    ...(unperformed.length > 0
      ? [`The decision does not cover ${countOf(unperformed.length, 'procedure')} that no test performs: ${names}.`]
      : []),
    ...[...subprojectsOf(project).folders].map((folder) => `${folder}/ is a project of its own, and was not run.`),
  ];
}

/** The SHA-256 of every file that the decision depends on. */
export function hashesOf(project: Project, files = testFilesOf(project)): Record<string, string> {
  const projects = new Set([project, ...[...files.values()].map((each) => each.project)]);
  const scripts = vitestFilesOf(project).flatMap(({ path, imports }) => [path, ...imports]);
  const others = [
    ...new Set(scripts),
    ...listingOf(project).files.flatMap(({ path }) => (path === WITHDRAWALS ? path : [])),
  ];
  const all = [
    ...[...projects].flatMap((each) => each.snapshot().files),
    ...others.map((path) => SourceFile.inMemory(path, contentOf(project, path))),
  ];
  return Object.fromEntries(all.map(({ path, hash }) => [path, hash]));
}
