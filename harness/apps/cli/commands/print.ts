// `goal print` writes a procedure as a checklist to review and sign.
import type { Command } from 'commander';
import { allOf, checklistOf } from '../../../analysis/paper/checklist.ts';
import { hasErrors } from '../../../core/diagnostic.ts';
import { UsageError } from '../../../core/usage-error.ts';
import { countOf } from '../../../core/words.ts';
import { definitionsIn, isRunnable, type Definition } from '../../../goal/check/directory.ts';
import type { PlantNames } from '../../../model/check/variable.ts';
import type { Project } from '../../../project/project.ts';
import { formatChecklist } from '../../../report/paper/checklist.ts';
import { printable } from '../../../report/terminal/colors.ts';
import { EXIT, type Context } from '../context.ts';
import { refuse } from '../diagnostics.ts';
import { openFile } from '../open.ts';
import { requireEnding, writeWhole } from '../output-file.ts';

interface Options {
  readonly program?: string;
  readonly output?: string;
}

export function define(command: Command, context: Context): void {
  command
    .argument('<file>', 'a GOAL file')
    .option('--program <name>', 'only this program, and what it performs (default: all of the file)')
    .option('-o, --output <file>', 'write the .html to this file (default: to standard output)')
    .action((file: string, options: Options) => print(context, file, options));
}

async function print(context: Context, given: string, { program, output }: Options): Promise<void> {
  requireEnding('--output', output, ['.html', '.htm']);
  const { project, file } = openFile(context, given);
  const tree = project.goalFile(file);
  if (!tree) return refuse(context, project, project.checkProgram({ file }).diagnostics);
  // A subroutine is checked only through its callers, and a paper with a wrong line in it must not be signed.
  const diagnostics = project.check().filter(({ severity }) => severity === 'error');
  if (hasErrors(diagnostics)) return refuse(context, project, diagnostics);

  const roots = rootsOf(definitionsIn(tree), program);
  const checklist = checklistOf(project, roots, plantOf(project, roots[0]!));
  const page = formatChecklist(checklist);
  if (output !== undefined) await writeWhole(context.resolve(output), (write) => write(page));
  const { title, revision = null, sourcesHash, sections } = checklist;
  const steps = sections.reduce(
    (sum, section) => sum + new Set(allOf(section.steps).map(({ number }) => number)).size,
    0,
  );
  context.status = EXIT.passed;
  if (context.options.json)
    context.printJson({
      program: title,
      revision,
      sourcesHash,
      steps,
      ...(output === undefined ? { html: page } : { output }),
    });
  else if (output === undefined) context.print(page.trimEnd());
  else
    context.print(printable(`Wrote ${output}: ${countOf(steps, 'step')} in ${countOf(sections.length, 'section')}.`));
}

function rootsOf(all: readonly Definition[], wanted: string | undefined): Definition[] {
  if (wanted === undefined)
    return all.toSorted((a, b) => Number(isRunnable(b.program)) - Number(isRunnable(a.program)));
  const name = wanted.replace(/[()]/g, '').replace(/\s+/g, ' ').trim().toUpperCase();
  const found = all.filter(({ program }) => program.name === name);
  if (found.length > 0) return found;
  throw new UsageError(
    `The file has no program (${name}).`,
    `It has (${all.map(({ program }) => program.name).join('), (')}).`,
  );
}

/** A program with no `USE` runs against the plant of those that perform it. If they differ, no descriptions are given. */
function plantOf(project: Project, { program }: Definition): PlantNames | undefined {
  const usedBy = ({ header }: Definition['program']) =>
    header.flatMap((each) => (each.kind === 'use' ? each.name.name : []));
  const callers = () =>
    project
      .goalFiles()
      .flatMap(definitionsIn)
      .filter(
        (each) =>
          usedBy(each.program).length > 0 && project.performedBy([each]).some((callee) => callee.program === program),
      );
  const own = project.plantNames().length === 1 ? project.plantNames() : usedBy(program);
  const [plant, other] = new Set(own.length > 0 ? own : callers().flatMap((each) => usedBy(each.program)));
  return plant === undefined || other !== undefined ? undefined : project.plant(plant)?.names;
}
