// Puts a project's diagnostics in the order in which they are shown.
import type { Diagnostic } from '../core/diagnostic.ts';
import { tooManyErrors } from '../core/diagnostics/project.ts';
import { MAX_ERRORS_PER_FILE } from '../core/limits.ts';
import { remember } from '../core/remember.ts';

/** Sorts diagnostics by place and drops repeats. A file's errors past the limit are only counted. */
export function tidyDiagnostics(diagnostics: readonly Diagnostic[]): Diagnostic[] {
  const byFile = new Map<string, Map<string, Diagnostic>>();
  for (const diagnostic of diagnostics) {
    const { file, line, column, code, message } = diagnostic;
    remember(byFile, file, () => new Map<string, Diagnostic>()).set(`${line}:${column} ${code} ${message}`, diagnostic);
  }
  return [...byFile.keys()].sort().flatMap((file) => {
    const all = [...byFile.get(file)!.values()].sort((a, b) => a.line - b.line || a.column - b.column);
    const excess = all.filter(({ severity }) => severity === 'error').slice(MAX_ERRORS_PER_FILE);
    if (excess.length === 0) return all;
    const dropped = new Set(excess);
    return [...all.filter((diagnostic) => !dropped.has(diagnostic)), tooManyErrors(excess[0]!, excess.length)];
  });
}
