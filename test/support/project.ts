import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import type { Diagnostic } from '../../harness/core/diagnostic.ts';
import type { RunEvent } from '../../harness/executive/record.ts';
import { Project, type PrepareOptions } from '../../harness/project/project.ts';
import { runProgram, type RunOptions } from '../../harness/run/run.ts';
import { formatDiagnostics } from '../../harness/report/terminal/diagnostics.ts';
import { onPlantUnderTest } from './plants.ts';

export type Files = Record<string, string | Uint8Array>;

/** `file` defaults to `case.goal`; name it `*.test.goal` to have it judged as a test. */
export interface GoalOptions extends PrepareOptions, RunOptions {
  file?: string;
  program?: string;
}

/** Make it once for many tests, and its plant is compiled once. */
export function projectOf(files: Files | Project): Project {
  return files instanceof Project ? files : Project.fromFiles(files);
}

/** What `goal check` reports. */
export function check(files: Files | Project): Diagnostic[] {
  return projectOf(files).check();
}

/** `error undeclared pad.model:4`, for short assertions. */
export function briefly(diagnostics: readonly Diagnostic[]): string[] {
  return diagnostics.map(({ severity, code, file, line }) => `${severity} ${code} ${file}:${line}`);
}

/** Prepares GOAL text or, with none, the project's `options.file`. Throws the diagnostics if it is invalid. */
export function prepareGoal(files: Files | Project, text?: string, options: GoalOptions = {}) {
  const { file = 'case.goal', program: name } = options;
  const project = text === undefined ? projectOf(files) : projectOf(files).with({ [file]: text });
  const { program, diagnostics } = project.prepare({ file, program: name }, options);
  if (!program) throw new Error(formatDiagnostics(diagnostics, (path) => project.source(path)));
  return { program: onPlantUnderTest(program), diagnostics };
}

/** The outcome of a run, with the final `values`, the `events`, and the checker's and the run's warnings as `diagnostics`. */
export async function runGoal(files: Files | Project, text?: string, options: GoalOptions = {}) {
  const { program, diagnostics } = prepareGoal(files, text, options);
  const events: RunEvent[] = [];
  let values;
  const result = await runProgram(program, {
    onEvent: (event) => events.push(event),
    onEnd: (simulation) => (values = simulation.values()),
    ...options,
  });
  return { ...result, values, events, diagnostics: [...diagnostics, ...result.warnings] };
}

/** Writes the files to a scratch folder, which is removed when the test ends. */
export function folderOf(files: Files): string {
  const folder = mkdtempSync(join(tmpdir(), 'goal-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}
