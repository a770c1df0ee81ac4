// Lists and runs the tests of one `*.test.goal` file.
import { join } from 'node:path';
import type { TestEntry } from '../../goal/check/check.ts';
import { hasErrors } from '../../core/diagnostic.ts';
import { readContent } from '../../project/find.ts';
import type { Project } from '../../project/project.ts';
import { startOf } from '../../project/source-file.ts';
import { failureAt, failureOfSources } from './test-failure.ts';
import { runTest, unfinished } from './run-test.ts';
import type { TestOptions, TestResult } from './test-types.ts';

/** A file with no tests is given one that fails, so that it is never skipped unnoticed. */
export class TestFile {
  readonly project: Project;
  readonly tests: readonly TestEntry[];
  readonly #hasPrograms: boolean;

  /** `file` is relative to the project. It is run even if it lies outside the project's source folders. */
  constructor(project: Project, file: string) {
    const isStray = project.root !== undefined && project.source(file) === undefined;
    const content = isStray ? readContent({ path: file, realPath: join(project.root, file) }) : undefined;
    this.project = content instanceof Uint8Array ? project.with({ [file]: content }) : project;
    const programs = this.project.programs(file);
    this.#hasPrograms = programs.length > 0;
    this.tests = this.#hasPrograms
      ? programs
      : [{ name: file.slice(file.lastIndexOf('/') + 1), at: startOf(file), campaign: false }];
  }

  async run(test: TestEntry, options?: TestOptions): Promise<TestResult> {
    if (this.#hasPrograms) return runTest(this.project, test, options);
    const { file } = test.at;
    const entry = { program: test.name, at: test.at };
    const problems = this.project.goalFile(file)?.diagnostics ?? [];
    const diagnostics = this.project.source(file) ? problems : this.project.checkProgram({ file }).diagnostics;
    const failure = hasErrors(diagnostics)
      ? failureOfSources(entry, diagnostics, this.project)
      : failureAt(`NOT TESTED: ${file} holds no test. A test is a PROGRAM without parameters.`, [entry], this.project);
    return unfinished(test, 'invalid', failure, diagnostics);
  }
}
