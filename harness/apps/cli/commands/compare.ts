// `goal compare` drives a plant with the commands in a recording, and compares it with the measurements.
import type { Command } from 'commander';
import { compare } from '../../../analysis/compare/comparison.ts';
import { DATA_LINK_FILE } from '../../../analysis/compare/data-links.ts';
import { hasErrors } from '../../../core/diagnostic.ts';
import { UsageError } from '../../../core/usage-error.ts';
import type { Project } from '../../../project/project.ts';
import { drawComparison } from '../../../report/compare/plot.ts';
import { comparisonAsJson, formatComparison } from '../../../report/compare/summary.ts';
import { EXIT, type Context } from '../context.ts';
import { diagnosticsAsJson, diagnosticsAsText, refuse } from '../diagnostics.ts';
import { openFile } from '../open.ts';
import { refuseSource, requireEnding, writeWhole } from '../output-file.ts';
import {
  defineRecordingOptions,
  NO_LISTS,
  prepareStand,
  readRecordingFile,
  type RecordingOptions,
} from '../recording-options.ts';

interface Options extends RecordingOptions {
  readonly decoded?: string;
}

export function define(command: Command, context: Context): void {
  command
    .argument('<file>', 'a model file of the plant, or a GOAL file whose program sets the stand up')
    .argument(
      '<recording>',
      'a CSV, .xlsx or .lvm table: the time, and a column for each variable; or a .ch10 or .pcm file',
    )
    .option('--decoded <file.csv>', 'save the values of a .ch10 or .pcm file as a table')
    .action((file: string, recording: string, options: Options) =>
      run(context, file, recording, { ...NO_LISTS, ...options }),
    );
  defineRecordingOptions(command, 'draw measured against simulated');
}

async function run(context: Context, given: string, recording: string, options: Options): Promise<void> {
  const { project, file } = openFile(context, given);
  const { program: stand, diagnostics: ofStand } = prepareStand(project, file, options);
  if (!stand) return refuse(context, project, ofStand);

  const { text, diagnostics: ofFile } = readRecordingFile(context, project, recording, stand, options);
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

function saveDecoded(context: Context, project: Project, recording: string, file: string, text: string): Promise<void> {
  if (!DATA_LINK_FILE.test(recording))
    throw new UsageError(`${recording} is a table already.`, 'Use --decoded with a .ch10 or .pcm file.');
  requireEnding('--decoded', file, ['.csv']);
  refuseSource(context.resolve(file), project, 'table');
  return writeWhole(context.resolve(file), (write) => write(text));
}
