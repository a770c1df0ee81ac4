// `goal fit` finds the values of a model's parameters with which it best follows some recordings.
import type { Command } from 'commander';
import { chmodSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { SimulationFactory } from '../../../analysis/compare/stand.ts';
import { replacementsFor, sitesInModels, sitesOf, type Site } from '../../../analysis/fit/edits.ts';
import { fit, type Fit } from '../../../analysis/fit/fit.ts';
import { findParameters, parseRequest, type Request } from '../../../analysis/fit/parameters.ts';
import { hasErrors } from '../../../core/diagnostic.ts';
import { UsageError } from '../../../core/usage-error.ts';
import { decodeSource } from '../../../formats/decode.ts';
import { replaceInBytes, replaceInText } from '../../../formats/replace-text.ts';
import type { Project } from '../../../project/project.ts';
import { drawFit } from '../../../report/fit/plot.ts';
import { fitAsJson, formatFit } from '../../../report/fit/summary.ts';
import { EXIT, type Context } from '../context.ts';
import { diagnosticsAsJson, diagnosticsAsText, refuse } from '../diagnostics.ts';
import { openFile } from '../open.ts';
import { withDraft, writeWhole } from '../output-file.ts';
import {
  defineRecordingOptions,
  invalid,
  NO_LISTS,
  prepareStand,
  readRecordingFile,
  repeated,
  type RecordingOptions,
} from '../recording-options.ts';

interface Options extends RecordingOptions {
  readonly vary: readonly Request[];
  readonly check?: readonly string[];
  readonly write?: boolean;
}

/** Each step of the search makes two runs for each parameter. */
const MAX_PARAMETERS = 30;

export function define(command: Command, context: Context): void {
  const request = (text: string) => [parseRequest(text) ?? invalid('Write it as AREA=0.5..2, with the low end first.')];
  command
    .argument('<file>', 'a model file of the plant, or a GOAL file whose program sets the stand up')
    .argument('<recordings...>', 'the recordings to fit')
    .requiredOption('--vary <name=low..high>', 'a parameter and its range (repeatable)', repeated(request))
    .option(
      '--check <recording>',
      'judge the values on this, and do not fit it (repeatable)',
      repeated((text) => [text]),
    )
    .option('--write', 'put the values in the sources, unless the fit is in doubt')
    .action((file: string, recordings: string[], options: Options) =>
      run(context, file, recordings, { ...NO_LISTS, ...options }),
    );
  defineRecordingOptions(command, 'draw the model before and after');
}

async function run(context: Context, given: string, recordings: readonly string[], options: Options): Promise<void> {
  if (options.vary.length > MAX_PARAMETERS)
    throw new UsageError(
      `That is more than the limit of ${MAX_PARAMETERS} parameters.`,
      'Fit one part of the plant at a time.',
    );
  const { project, file } = openFile(context, given);
  const { program: stand, diagnostics: ofStand } = prepareStand(project, file, options);
  if (!stand) return refuse(context, project, ofStand);
  const { names } = stand;
  const parameters = findParameters(options.vary, project, names);
  const sites = options.write ? sitesOf(parameters, project, names) : undefined;

  const files = [...recordings, ...(options.check ?? [])].map((name, index) => {
    return {
      file: name,
      isHeldOut: index >= recordings.length,
      ...readRecordingFile(context, project, name, stand, options),
    };
  });
  const ofFiles = files.flatMap(({ diagnostics }) => diagnostics);
  const sources = { source: (name: string) => files.find(({ file }) => file === name)?.text ?? project.source(name) };
  if (hasErrors(ofFiles)) return refuse(context, sources, ofFiles);
  for (const [index, { file, text }] of files.entries()) {
    const twin = files.slice(0, index).find((other) => other.text === text);
    if (twin)
      throw new UsageError(`${file} is the same recording as ${twin.file}, so it adds nothing.`, 'Give each run once.');
  }

  // An initial value is set as the run starts. An argument is compiled into the plant, so its source is edited in memory.
  const ofArguments = parameters.map((parameter) => (parameter.variable === undefined ? sitesInModels(parameter) : []));
  const standWith = (values: readonly number[]): SimulationFactory | undefined => {
    const edits = [...replacementsFor(ofArguments, values)].map(
      ([path, list]) => [path, replaceInText(project.source(path)!, list)] as const,
    );
    const plant =
      edits.length > 0 ? prepareStand(project.with(Object.fromEntries(edits)), file, options).program : stand;
    const initial = parameters.flatMap(({ variable }, index) =>
      variable === undefined ? [] : { variable, value: values[index]! },
    );
    return (
      plant && {
        timebase: plant.timebase,
        start: (how) => plant.start(how, initial),
        release: (run) => plant.release(run),
      }
    );
  };
  const { fit: result, diagnostics: ofFit } = fit({ names, stand, parameters, standWith }, files, options);
  const diagnostics = [...ofStand, ...ofFiles, ...ofFit];
  if (!result) return refuse(context, sources, diagnostics);

  const passed = result.objections.length === 0;
  if (options.plot) await writeWhole(context.resolve(options.plot), (write) => write(drawFit(result)));
  const written = sites && (passed ? await writeValues(project, sites, result) : []);
  if (context.options.json)
    context.printJson({ ...fitAsJson(result), written, diagnostics: diagnosticsAsJson(diagnostics) });
  else context.print(diagnosticsAsText(context, sources, diagnostics), formatFit(result, written, context.colors));
  context.status = passed ? EXIT.passed : EXIT.failed;
}

/** No file is touched until the edited sources have been read back, and have given the fitted values. */
async function writeValues(
  project: Project,
  sites: readonly (readonly Site[])[],
  { plant, parameters }: Fit,
): Promise<string[]> {
  const values = parameters.map(({ fitted }) => fitted);
  const refusal = (cause: string) => {
    const list = parameters.map(({ name, fitted }) => `${name} = ${fitted}`).join(', ');
    return new UsageError(`No file was changed, since ${cause}.`, `Type the values in: ${list}.`);
  };
  const edits = [...replacementsFor(sites, values)].map(([file, list]) => {
    const path = realpathSync(join(project.root!, file));
    const bytes = readFileSync(path);
    if (decodeSource(file, bytes).text !== project.source(file)) throw refusal(`${file} was edited during the fit`);
    return { file, path, mode: statSync(path).mode, bytes: replaceInBytes(bytes, list) };
  });
  const edited = project.with(Object.fromEntries(edits.map(({ file, bytes }) => [file, bytes])));
  const { names, diagnostics } = edited.plant(plant)!;
  const error = diagnostics.find(({ severity }) => severity === 'error');
  if (error) throw refusal(`the plant would then have an error: ${error.message.replace(/\.$/, '')}`);
  const requests = parameters.map(({ name, low, high }) => ({ name, range: { low, high, unit: undefined } }));
  if (findParameters(requests, edited, names).some(({ value }, index) => value !== values[index]))
    throw refusal('the edited sources would not give the fitted values');

  for (const { path, bytes, mode } of edits)
    await withDraft(path, (draft) => {
      draft.write(bytes);
      draft.commit();
      chmodSync(path, mode);
    });
  return edits.map(({ file }) => file);
}
