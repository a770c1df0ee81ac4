// `goal check` reports every error and warning in the project, without running anything.
import type { Command } from 'commander';
import { hasErrors } from '../../../core/diagnostic.ts';
import { countOf } from '../../../core/words.ts';
import { checkProject } from '../../../project/not-run.ts';
import { kindOf } from '../../../project/source-file.ts';
import { printable } from '../../../report/terminal/colors.ts';
import { countDiagnostics } from '../../../report/terminal/diagnostics.ts';
import { EXIT, type Context } from '../context.ts';
import { diagnosticsAsJson, diagnosticsAsText } from '../diagnostics.ts';
import { openProject } from '../open.ts';

export function define(command: Command, context: Context): void {
  command.option('--strict', 'do not pass if there is a warning').action(({ strict }: { strict?: boolean }) => {
    const project = openProject(context);
    const diagnostics = checkProject(project);
    context.status = hasErrors(diagnostics) ? EXIT.invalid : strict && diagnostics.length ? EXIT.failed : EXIT.passed;
    const ignored = project.plantNames().flatMap((plant) => {
      const { file = '', ignoredColumns: columns = [] } = project.databankFile(plant) ?? {};
      return columns.length > 0 ? [{ file, columns }] : [];
    });
    if (context.options.json) {
      const ignoredColumns = ignored.length > 0 ? ignored : undefined;
      return context.printJson({ diagnostics: diagnosticsAsJson(diagnostics), ignoredColumns });
    }

    const { red, yellow, green } = context.colors;
    const tint = hasErrors(diagnostics) ? red : diagnostics.length ? yellow : green;
    const count = (kind: string) => project.files.filter((file) => kindOf(file) === kind).length;
    const checked = `${countOf(count('model'), 'model file')} and ${countOf(count('goal'), 'GOAL file')}`;
    context.print(
      diagnosticsAsText(context, project, diagnostics),
      ignored.map(({ file, columns }) => printable(`Columns of ${file} left out: ${columns.join(', ')}.`)).join('\n'),
      `Checked ${checked}: ${tint(countDiagnostics(diagnostics))}.`,
    );
  });
}
