// Prints a command's diagnostics, as text or as JSON.
import type { Diagnostic } from '../../core/diagnostic.ts';
import type { Project } from '../../project/project.ts';
import { countDiagnostics, formatDiagnostics } from '../../report/terminal/diagnostics.ts';
import { EXIT, type Context } from './context.ts';

/** Supplies the lines of code frames. */
type Sources = Pick<Project, 'source'>;

export function diagnosticsAsJson(diagnostics: readonly Diagnostic[]): Diagnostic[] {
  return diagnostics.map(({ severity, code, file, line, column, message, hint }) => ({
    severity,
    code,
    file,
    line,
    column,
    message,
    hint,
  }));
}

export function diagnosticsAsText(context: Context, project: Sources, diagnostics: readonly Diagnostic[]): string {
  return formatDiagnostics(diagnostics, (file) => project.source(file), context.colors);
}

/** Ends a command that cannot start because of errors in its input. */
export function refuse(context: Context, project: Sources, diagnostics: readonly Diagnostic[]): void {
  const { bold, red } = context.colors;
  context.status = EXIT.invalid;
  if (context.options.json)
    context.printJson({ verdict: 'invalid', passed: false, diagnostics: diagnosticsAsJson(diagnostics) });
  else
    context.print(
      diagnosticsAsText(context, project, diagnostics),
      `${bold(red('INVALID'))}  ${countDiagnostics(diagnostics)}`,
    );
}
