// `goal profile` measures where a run spends its time, and can compare that with a saved profile.
import type { Command } from 'commander';
import type { Location } from '../../../core/location.ts';
import { remember } from '../../../core/remember.ts';
import { measure } from '../../../analysis/profile/measure.ts';
import type { Project } from '../../../project/project.ts';
import { readTextFile } from '../../../formats/text.ts';
import { UsageError } from '../../../core/usage-error.ts';
import { compareProfiles } from '../../../analysis/profile/compare.ts';
import { cpuProfile } from '../../../report/profile/cpuprofile.ts';
import { flameGraph } from '../../../report/profile/flame-graph.ts';
import { type Profile, profileSchema } from '../../../analysis/profile/profile.ts';
import { tabulateProfile } from '../../../analysis/profile/tabulate.ts';
import { formatComparison, formatProfile } from '../../../report/profile/terminal.ts';
import { numberBetween } from '../arguments.ts';
import { type Context, EXIT } from '../context.ts';
import { refuse } from '../diagnostics.ts';
import { openFile } from '../open.ts';
import { writeWhole } from '../output-file.ts';
import { chosenProgram, defineCaseOption } from '../cases.ts';

interface Options {
  readonly program?: string;
  readonly case?: readonly string[];
  readonly seconds: number;
  readonly top: number;
  readonly save?: string;
  readonly compare?: string;
  readonly flame?: string;
  readonly cpuprofile?: string;
}

export function define(command: Command, context: Context): void {
  defineCaseOption(command)
    .argument('<file>', 'a GOAL file')
    .option('--program <name>', "which program (default: the file's first without parameters)")
    .option('--seconds <seconds>', 'how long to measure', numberBetween(0.01, 3600), 3)
    .option('--top <n>', 'how many rows in each table', numberBetween(1, 1e6, 'whole number'), 10)
    .option('--save <file>', 'write the profile as JSON, for a later --compare')
    .option('--compare <file>', 'say whether the run is faster or slower than in a saved profile')
    .option('--flame <file>', 'write a flame graph as SVG')
    .option('--cpuprofile <file>', 'write a .cpuprofile for DevTools or VS Code')
    .action((file: string, options: Options) => profile(context, file, options));
}

function readProfile(context: Context, file: string): Profile {
  try {
    return profileSchema.parse(JSON.parse(readTextFile(context.resolve(file))));
  } catch (error) {
    const problem =
      error instanceof Error && 'syscall' in error ? 'cannot be read' : 'is not a profile that this version can read';
    throw new UsageError(`${file} ${problem}.`, 'Give --compare a file that `goal profile --save` wrote.');
  }
}

function sourceLines(project: Project): (at: Location) => string {
  const files = new Map<string, string[]>();
  return ({ file, line }) =>
    remember(files, file, () => project.source(file)?.split('\n') ?? [])[line - 1]?.trim() ?? '';
}

async function profile(context: Context, given: string, options: Options): Promise<void> {
  const before = options.compare === undefined ? undefined : readProfile(context, options.compare);
  const { project, file } = openFile(context, given);
  const { program, diagnostics } = project.prepare({
    file,
    program: chosenProgram(project, file, options),
    wholeFile: true,
  });
  const plant = program?.plant.checked();
  if (!program || !plant) return refuse(context, project, diagnostics);
  if (program.checked.header.links.length > 0)
    throw new UsageError(
      'A program with a controller cannot be profiled.',
      "`goal run` reports each controller's loop rate.",
    );
  if (plant.fmus)
    throw new UsageError('A plant with an FMU cannot be profiled.', 'Profile the FMU in the tool that made it.');

  const result = tabulateProfile(
    plant,
    program.timebase,
    await measure(program, plant, options.seconds),
    sourceLines(project),
  );
  const comparison = before && compareProfiles(before, result);
  const outputs = [
    [options.save, () => JSON.stringify(result)],
    [options.flame, () => flameGraph(result)],
    [options.cpuprofile, () => JSON.stringify(cpuProfile(result))],
  ] as const;
  for (const [path, text] of outputs)
    if (path !== undefined) await writeWhole(context.resolve(path), (write) => write(text()));

  if (context.options.json) context.printJson({ ...result, comparison });
  else
    context.print(
      ...formatProfile(result, options.top, context.colors),
      comparison && formatComparison(comparison, context.colors),
    );
  context.status = EXIT.passed;
}
