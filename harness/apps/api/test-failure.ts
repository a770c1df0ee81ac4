// Builds the errors that a failed GOAL test throws to its test runner.
import { resolve } from 'node:path';
import { AssertionError } from 'chai';
import type { Diagnostic } from '../../core/diagnostic.ts';
import type { Location } from '../../core/location.ts';
import type { Outcome } from '../../executive/record.ts';
import type { Project } from '../../project/project.ts';
import { codeFrame } from '../../report/terminal/code-frame.ts';
import { printable } from '../../report/terminal/colors.ts';
import { countDiagnostics, formatDiagnostics } from '../../report/terminal/diagnostics.ts';
import { explainFailure } from '../../report/terminal/failure.ts';
import type { Cause } from '../../analysis/why/cause.ts';

export type TestFailure = Error;

/** A place in a program, as a stack trace shows it. */
export interface StackEntry {
  readonly program: string;
  readonly at: Location;
}

const ERRORS_SHOWN = 10;

/** Makes an AssertionError whose stack is the GOAL program's, innermost first, in place of the harness's. */
export function failureAt(
  message: string,
  stackEntries: readonly StackEntry[],
  project: Project,
  more: object = {},
): TestFailure {
  const stacks = stackEntries.map(({ program, at: { file, line, column } }) => ({
    method: program,
    file: resolve(project.root ?? '.', file),
    line,
    column,
  }));
  const stack = stacks.map(({ method, file, line, column }) => `\n    at ${method} (${file}:${line}:${column})`);
  // Vitest finds an excerpt only in a UTF-8 file that it has loaded. So the excerpt is given as `frame`, and the parsed
  // stack as `stacks`.
  const excerpt = stackEntries
    .slice(0, 1)
    .map(
      ({ at }) => ` ❯ ${printable(at.file)}:${at.line}:${at.column}\n${codeFrame(project.source(at.file) ?? '', at)}`,
    );
  const error = new AssertionError(message, { showDiff: false, stacks, frame: excerpt.join(''), ...more });
  error.stack = `AssertionError: ${message}${stack.join('')}`;
  return error;
}

/** Makes the error for a run that did not pass. */
export function failureOfRun(outcome: Outcome, why: readonly Cause[], project: Project): TestFailure {
  const { program, chain, check, whyNot } = outcome;
  const at = whyNot?.at ?? outcome.location;
  const isChainsOwn = chain[0]?.at.file === at?.file && chain[0]?.at.line === at?.line;
  const stackEntries = at && !isChainsOwn ? [{ program, at }, ...chain] : chain;
  const values = check
    ? { expected: check.expected, actual: check.actual }
    : { expected: outcome.expected.join(' or '), actual: outcome.verdict };
  return failureAt(explainFailure(outcome, why), stackEntries, project, values);
}

/** Makes the error for a test whose sources do not check. */
export function failureOfSources(test: StackEntry, diagnostics: readonly Diagnostic[], project: Project): TestFailure {
  const errors = diagnostics.filter(({ severity }) => severity === 'error');
  const stackEntries = [...errors.slice(0, 1).map((at) => ({ program: test.program, at })), test];
  // The message already has an excerpt for each error, so Vitest's own is left blank.
  return failureAt(`INVALID: ${describeErrors(diagnostics, (file) => project.source(file))}`, stackEntries, project, {
    frame: ' ',
  });
}

/** Formats the first few errors as `goal check` does. */
export function describeErrors(
  diagnostics: readonly Diagnostic[],
  sourceOf: (file: string) => string | undefined,
): string {
  const errors = diagnostics.filter(({ severity }) => severity === 'error');
  const more =
    errors.length > ERRORS_SHOWN ? `\n\nRun \`goal check\` for the rest (${countDiagnostics(diagnostics)}).` : '';
  return `${printable(errors[0]?.message ?? '')}\n\n${formatDiagnostics(errors.slice(0, ERRORS_SHOWN), sourceOf)}${more}`;
}
