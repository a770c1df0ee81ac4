// `goal compare` drives a plant with the commands in a recording, and compares it with the measurements.
import { InvalidArgumentError, type Command } from 'commander';
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { CheckedProgram } from '../../../goal/check/program.ts';
import { hasErrors } from '../../../core/diagnostic.ts';
import { MAX_CYCLE, MIN_CYCLE } from '../../../core/time.ts';
import { decodeSource } from '../../../formats/decode.ts';
import type { Decoded } from '../../../formats/decoded.ts';
import { tidyDiagnostics } from '../../../project/diagnostics.ts';
import { readContent } from '../../../project/find.ts';
import { prepare, type Preparation } from '../../../project/prepared.ts';
import type { Project } from '../../../project/project.ts';
import { kindOf } from '../../../project/source-file.ts';
import { UsageError } from '../../../core/usage-error.ts';
import { compare, MAX_HOURS, recordingOptions, type CompareOptions } from '../../../analysis/compare/comparison.ts';
import { drawComparison } from '../../../report/compare/plot.ts';
import { thenIdle } from '../../../analysis/compare/stand.ts';
import { comparisonAsJson, formatComparison } from '../../../report/compare/summary.ts';
import { parseRule, secondsOf, type Rule } from '../../../analysis/compare/tolerances.ts';
import type { Columns } from '../../../formats/table/header.ts';
import { headerSigns } from '../../../formats/table/recording.ts';
import { numberBetween } from '../arguments.ts';
import { EXIT, type Context } from '../context.ts';
import { diagnosticsAsJson, diagnosticsAsText, refuse } from '../diagnostics.ts';
import { openFile } from '../open.ts';
import { refuseSource, requireEnding, writeWhole } from '../output-file.ts';
import { definePcmOptions, pcmFormatOf, type PcmOptions } from '../pcm-options.ts';
import { DATA_LINK_FILE, readDataLinks, type LinkReading } from '../../../analysis/compare/data-links.ts';

interface Options extends CompareOptions, PcmOptions {
  readonly program?: string;
  readonly cycle?: number;
  readonly plot?: string;
  readonly decoded?: string;
}

const NO_LISTS = { tolerance: [], allowance: [], command: [], measured: [], ignore: [], map: [] };
const MAX_SECONDS = MAX_HOURS * 3600;

export function define(command: Command, context: Context): void {
  const patterns = repeated((text) => text.split(',').map((pattern) => pattern.trim()));
  command
    .argument('<file>', 'a model file of the plant, or a GOAL file whose program sets the stand up')
    .argument('<recording>', 'a CSV or .xlsx table: the time, and a column for each variable; or a .ch10 or .pcm file')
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
    .option('--map <heading=variable>', 'name the variable of a column (repeatable)', repeated(mapping))
    .option('--time <heading>', 'which column has the time')
    .option('--time-unit <unit>', 'its unit, if the recording does not say (default: s)')
    .option('--start <seconds>', 'let the plant run so long before the first row', numberBetween(0, MAX_SECONDS), 0)
    .option('--cycle <seconds>', 'the length of a cycle', numberBetween(MIN_CYCLE, MAX_CYCLE))
    .option('--program <name>', "which program (default: the file's first without parameters)")
    .option('--plot <file.svg>', 'draw measured against simulated', svgPath)
    .option('--decoded <file.csv>', 'save the values of a .ch10 or .pcm file as a table')
    .action((file: string, recording: string, options: Options) =>
      run(context, file, recording, { ...NO_LISTS, ...options }),
    );
  definePcmOptions(command);
}

async function run(context: Context, given: string, recording: string, options: Options): Promise<void> {
  const { project, file } = openFile(context, given);
  const { program: stand, diagnostics: ofStand } = prepareStand(project, file, options);
  if (!stand) return refuse(context, project, ofStand);

  const path = [context.resolve(recording), resolve(project.root!, recording)].find((each) => existsSync(each));
  const [header] = headerSigns(recordingOptions(stand.names, options));
  const link = { names: stand.names, timebase: stand.timebase, format: pcmFormatOf(options) };
  const { text, diagnostics: ofFile } = readRecordingFile(recording, path ?? context.resolve(recording), header, link);
  if (options.decoded !== undefined && !hasErrors(ofFile))
    await saveDecoded(context, project, recording, options.decoded, text);
  const { comparison, diagnostics: ofRecording = [] } = hasErrors(ofFile)
    ? {}
    : compare(stand, { file: recording, text }, options);
  const diagnostics = [...ofStand, ...ofFile, ...ofRecording];
  const sources = { source: (name: string) => (name === recording ? text : project.source(name)) };
  if (!comparison) return refuse(context, sources, diagnostics);

  if (options.plot) await writeWhole(context.resolve(options.plot), (write) => write(drawComparison(comparison)));
  if (context.options.json)
    context.printJson({ ...comparisonAsJson(comparison), diagnostics: diagnosticsAsJson(diagnostics) });
  else context.print(diagnosticsAsText(context, sources, diagnostics), formatComparison(comparison, context.colors));
  context.status = comparison.passed ? EXIT.passed : EXIT.failed;
}

function prepareStand(project: Project, file: string, options: Options): Preparation<CheckedProgram | undefined> {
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

function readRecordingFile(name: string, realPath: string, header: Columns, link: LinkReading): Decoded {
  const content = readContent({ path: name, realPath });
  if (!(content instanceof Uint8Array))
    return { text: '', diagnostics: [{ ...content, hint: 'Give the path of a recording of at most 64 MB.' }] };
  return DATA_LINK_FILE.test(name) ? readDataLinks(name, content, link) : decodeSource(name, content, header);
}

function saveDecoded(context: Context, project: Project, recording: string, file: string, text: string): Promise<void> {
  if (!DATA_LINK_FILE.test(recording))
    throw new UsageError(`${recording} is a table already.`, 'Use --decoded with a .ch10 or .pcm file.');
  requireEnding('--decoded', file, ['.csv']);
  refuseSource(context.resolve(file), project, 'table');
  return writeWhole(context.resolve(file), (write) => write(text));
}

function repeated<Item>(parse: (text: string) => Item[]) {
  return (text: string, earlier: Item[] = []): Item[] => [...earlier, ...parse(text)];
}

function tolerance(text: string): Rule[] {
  return [parseRule(text) ?? invalid('Write it as 0.5, LEVEL=2gal or "T*=1%".')];
}

function allowance(text: string): Rule[] {
  const rule = parseRule(text);
  return rule && (secondsOf(rule) ?? Infinity) <= MAX_SECONDS ? [rule] : invalid('Write it as 0.2s or OPEN=200ms.');
}

function mapping(text: string): [string, string][] {
  const [, heading, variable] = /^(.+)=(.+)$/.exec(text) ?? [];
  return heading && variable ? [[heading.trim(), variable.trim()]] : invalid('Write it as PT-101=PRESSURE.');
}

/** Only `.svg` is accepted, so that a slip cannot overwrite the recording. */
function svgPath(text: string): string {
  return /\.svg$/i.test(text) ? text : invalid('Its name must end in .svg.');
}

function invalid(hint: string): never {
  throw new InvalidArgumentError(hint);
}
