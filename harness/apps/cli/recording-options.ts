// What `goal compare` and `goal fit` share: their options, the plant that they drive, and the reading of a recording.
import { InvalidArgumentError, Option, type Command } from 'commander';
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { CompareOptions } from '../../analysis/compare/comparison.ts';
import { DATA_LINK_FILE, readDataLinks } from '../../analysis/compare/data-links.ts';
import { MAX_HOURS, recordingOptions } from '../../analysis/compare/recorded-run.ts';
import { thenIdle } from '../../analysis/compare/stand.ts';
import { parseRule, secondsOf, type Rule } from '../../analysis/compare/tolerances.ts';
import { MAX_RECORDING_BYTES, MAX_SOURCE_BYTES } from '../../core/limits.ts';
import { MAX_CYCLE, MIN_CYCLE } from '../../core/time.ts';
import { UsageError } from '../../core/usage-error.ts';
import { decodeSource } from '../../formats/decode.ts';
import type { Decoded } from '../../formats/decoded.ts';
import { headerSigns } from '../../formats/recording/headings.ts';
import type { CheckedProgram } from '../../goal/check/program.ts';
import { tidyDiagnostics } from '../../project/diagnostics.ts';
import { readContent } from '../../project/find.ts';
import { prepare, type Preparation, type Prepared } from '../../project/prepared.ts';
import type { Project } from '../../project/project.ts';
import { kindOf } from '../../project/source-file.ts';
import { numberBetween } from './arguments.ts';
import type { Context } from './context.ts';
import { definePcmOptions, pcmFormatOf, type PcmOptions } from './pcm-options.ts';

export interface RecordingOptions extends CompareOptions, PcmOptions {
  readonly program?: string;
  readonly cycle?: number;
  readonly plot?: string;
}

/** Commander leaves out a repeatable option that was not given. */
export const NO_LISTS = {
  tolerance: [],
  allowance: [],
  command: [],
  measured: [],
  ignore: [],
  map: [],
  unit: [],
  interpolate: [],
};
const MAX_SECONDS = MAX_HOURS * 3600;

export function defineRecordingOptions(command: Command, plot: string): void {
  const patterns = repeated((text) => text.split(',').map((pattern) => pattern.trim()));
  command
    .option(
      '--tolerance <[name=]amount>',
      'the error that a continuous column may have (repeatable)',
      repeated(tolerance),
    )
    .option(
      '--allowance <[name=]time>',
      'how early or late a discrete may change (default: 0; repeatable)',
      repeated(allowance),
    )
    .option('--outside <percent>', "the share of a column's samples that may be outside", numberBetween(0, 50), 0)
    .option('--command <names>', 'feed these columns to the plant', patterns)
    .option('--measured <names>', 'compare these columns', patterns)
    .option('--ignore <names>', 'leave these columns out', patterns)
    .option('--map <heading=variable>', 'name the variable of a column (repeatable)', repeated(pair('PT-101=PRESSURE')))
    .option('--unit <name=unit>', "give a column's unit (repeatable)", repeated(pair('P1=bar')))
    .option('--interpolate <names>', 'move these commands in a straight line between samples', patterns)
    .option('--time <heading>', 'which column has the time')
    .option('--time-unit <unit>', 'its unit, if the recording does not say (default: s)')
    .addOption(
      new Option('--period <seconds>', 'the time between rows, if no column has the time')
        .argParser(numberBetween(1e-6, MAX_SECONDS))
        .conflicts(['time', 'timeUnit']),
    )
    .option('--start <seconds>', 'let the plant run so long before the first row', numberBetween(0, MAX_SECONDS), 0)
    .option('--cycle <seconds>', 'the length of a cycle', numberBetween(MIN_CYCLE, MAX_CYCLE))
    .option('--program <name>', "which program (default: the file's first without parameters)")
    .option('--plot <file.svg>', plot, svgPath);
  definePcmOptions(command);
}

export function prepareStand(
  project: Project,
  file: string,
  options: RecordingOptions,
): Preparation<CheckedProgram | undefined> {
  if (kindOf(file) === 'goal') {
    const { program, diagnostics } = project.checkProgram({ file, program: options.program, wholeFile: true });
    if (!program) return { program, diagnostics };
    const plant = project.plant(program.header.plant)!;
    const timing = options.cycle === undefined ? [] : plant.timing(plant.timebase(options.cycle));
    return prepare(thenIdle(program), plant, tidyDiagnostics([...diagnostics, ...timing]), {
      cycle: options.cycle ?? program.header.cycle,
    });
  }
  const model = project.modelFiles().find((tree) => tree.file === file);
  const plant = model?.databank && project.plant(model.databank.name);
  if (options.program !== undefined)
    throw new UsageError(`${file} has no programs.`, 'With --program, name a GOAL file.');
  if (plant) return project.preparePlant(plant, { cycle: options.cycle });
  if (model?.broken) return { program: undefined, diagnostics: model.diagnostics };
  throw new UsageError(
    model ? `${file} belongs to no plant.` : `${file} is not a model or a GOAL file of the project.`,
    'Name a *.model file of the plant, or a *.goal file that sets it up, and then the recording.',
  );
}

/** The file is sought from the current folder, and then from the project's. */
export function readRecordingFile(
  context: Context,
  project: Project,
  name: string,
  stand: Prepared<CheckedProgram | undefined>,
  options: RecordingOptions,
): Decoded {
  const realPath = [context.resolve(name), resolve(project.root!, name)].find((each) => existsSync(each));
  const limit = DATA_LINK_FILE.test(name) ? MAX_SOURCE_BYTES : MAX_RECORDING_BYTES;
  const content = readContent({ path: name, realPath: realPath ?? context.resolve(name) }, limit);
  if (!(content instanceof Uint8Array)) {
    const hint = `Give the path of a recording of at most ${limit / 2 ** 20} MB.`;
    return { text: '', diagnostics: [{ ...content, hint }] };
  }
  const { names, timebase } = stand;
  if (DATA_LINK_FILE.test(name)) return readDataLinks(name, content, { names, timebase, format: pcmFormatOf(options) });
  return decodeSource(name, content, headerSigns(recordingOptions(names, options))[0]);
}

export function repeated<Item>(parse: (text: string) => Item[]) {
  return (text: string, earlier: Item[] = []): Item[] => [...earlier, ...parse(text)];
}

function tolerance(text: string): Rule[] {
  return [parseRule(text) ?? invalid('Write it as 0.5, LEVEL=2gal or "T*=1%".')];
}

function allowance(text: string): Rule[] {
  const rule = parseRule(text);
  return rule && (secondsOf(rule) ?? Infinity) <= MAX_SECONDS ? [rule] : invalid('Write it as 0.2s or OPEN=200ms.');
}

function pair(example: string) {
  return (text: string): [string, string][] => {
    const [left, right] =
      /^(.+)=(.+)$/
        .exec(text)
        ?.slice(1)
        .map((side) => side.trim()) ?? [];
    return left && right ? [[left, right]] : invalid(`Write it as ${example}.`);
  };
}

/** Only `.svg` is accepted, so that a slip cannot overwrite the recording. */
function svgPath(text: string): string {
  return /\.svg$/i.test(text) ? text : invalid('Its name must end in .svg.');
}

export function invalid(hint: string): never {
  throw new InvalidArgumentError(hint);
}
