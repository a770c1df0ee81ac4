// `goal check` reports every error and warning in the project, without running anything.
import type { Command } from 'commander';
import { hasErrors } from '../../../core/diagnostic.ts';
import { countOf } from '../../../core/words.ts';
import { checkProject } from '../../../project/not-run.ts';
import { kindOf } from '../../../project/source-file.ts';
import { countDiagnostics } from '../../../report/terminal/diagnostics.ts';
import { EXIT, type Context } from '../context.ts';
import { diagnosticsAsJson, diagnosticsAsText } from '../diagnostics.ts';
import { openProject } from '../open.ts';

export function define(command: Command, context: Context): void {
  command.option('--strict', 'do not pass if there is a warning').action(({ strict }: { strict?: boolean }) => {
    const project = openProject(context);
    const diagnostics = checkProject(project);
    context.status = hasErrors(diagnostics) ? EXIT.invalid : strict && diagnostics.length ? EXIT.failed : EXIT.passed;
    if (context.options.json) return context.printJson({ diagnostics: diagnosticsAsJson(diagnostics) });

    const { red, yellow, green } = context.colors;
    const tint = hasErrors(diagnostics) ? red : diagnostics.length ? yellow : green;
    const count = (kind: string) => project.files.filter((file) => kindOf(file) === kind).length;
    const checked = `${countOf(count('model'), 'model file')} and ${countOf(count('goal'), 'GOAL file')}`;
    context.print(
      diagnosticsAsText(context, project, diagnostics),
      `Checked ${checked}: ${tint(countDiagnostics(diagnostics))}.`,
    );
  });
}
