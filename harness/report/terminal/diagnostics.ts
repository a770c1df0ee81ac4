// Renders errors and warnings for a terminal.
import type { Diagnostic } from '../../core/diagnostic.ts';
import { tooManyErrors } from '../../core/diagnostics/project.ts';
import { countOf } from '../../core/words.ts';
import { codeFrame, linesAround, type Lines } from './code-frame.ts';
import { PLAIN, printable, type Colors } from './colors.ts';

/** Each diagnostic with its cause, place, code frame and hint. `sourceOf` gives a file's text, if there is any. */
export function formatDiagnostics(
  diagnostics: readonly Diagnostic[],
  sourceOf: (file: string) => string | undefined,
  colors: Colors = PLAIN,
): string {
  const linesByFile = new Map<string, Lines>();
  const linesOf = (file: string) => {
    if (!linesByFile.has(file)) {
      const places = diagnostics.filter((diagnostic) => diagnostic.file === file);
      linesByFile.set(file, linesAround(sourceOf(file) ?? '', places));
    }
    return linesByFile.get(file)!;
  };
  return diagnostics.map((diagnostic) => formatDiagnostic(diagnostic, linesOf(diagnostic.file), colors)).join('\n\n');
}

function formatDiagnostic(diagnostic: Diagnostic, lines: Lines, colors: Colors): string {
  const { severity, code, file, line, column, message, hint } = diagnostic;
  const tint = severity === 'error' ? colors.red : colors.yellow;
  return [
    `${colors.bold(tint(`${severity}[${code}]`))}: ${colors.bold(printable(message))}`,
    `  ${colors.dim('-->')} ${printable(file)}:${line}:${column}`,
    codeFrame(lines, diagnostic, colors, tint),
    hint && `  ${colors.cyan('hint')}: ${printable(hint)}`,
  ]
    .filter(Boolean)
    .join('\n');
}

/** Counts them, as in `2 errors, 1 warning`. */
export function countDiagnostics(diagnostics: readonly Diagnostic[]): string {
  const errors = diagnostics.filter(({ severity }) => severity === 'error').length;
  const cutShort = diagnostics.filter(({ code }) => code === tooManyErrors.code).length;
  return `${cutShort ? 'more than ' : ''}${countOf(errors - cutShort, 'error')}, ${countOf(diagnostics.length - errors, 'warning')}`;
}
