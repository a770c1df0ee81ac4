// `goal import` makes an FMU a plant, or a part of one. It overwrites nothing, and runs none of the FMU's code.
import type { Command } from 'commander';
import { existsSync, readdirSync } from 'node:fs';
import { basename, extname, join, posix } from 'node:path';
import { unitOf } from '../../../core/units/unit.ts';
import { UsageError } from '../../../core/usage-error.ts';
import { countOf, didYouMean } from '../../../core/words.ts';
import { nearest } from '../../../core/nearest.ts';
import { BadFmu } from '../../../formats/fmu/archive.ts';
import { binaryOf } from '../../../links/fmu/platform.ts';
import { LinkFault } from '../../../links/link.ts';
import { readContent, SOURCE_FOLDER } from '../../../project/find.ts';
import { bytesOf, openArchive } from '../../../project/links/fmu-link.ts';
import { importFmu, nameFrom, type Imported } from '../../../project/links/import-fmu.ts';
import { MAX_CHARACTERS } from '../../../project/links/link-file.ts';
import { pathIn } from '../../../project/paths.ts';
import type { Project } from '../../../project/project.ts';
import { kindOf, SourceFile } from '../../../project/source-file.ts';
import { printable } from '../../../report/terminal/colors.ts';
import { EXIT, type Context } from '../context.ts';
import { openProject } from '../open.ts';
import { withDraft } from '../output-file.ts';

const MAX_NAMES_SHOWN = 8;
const TIMER_ADVICE =
  'A run may go on for 24 hours, in case the FMU hides a timer. For quick campaigns, state "longestTimer" in the link file.';

interface Options {
  readonly name?: string;
  readonly plant?: string;
}

export function define(command: Command, context: Context): void {
  command
    .argument('<fmu>', 'an FMU for co-simulation, under FMI 2 or 3')
    .option('--name <name>', "what to call it, in place of its file's name")
    .option('--plant <name>', 'make it a part of this plant, and not a plant of its own')
    .action((given: string, options: Options) => importFile(context, given, options));
}

async function importFile(context: Context, given: string, options: Options): Promise<void> {
  const project = openProject(context);
  const root = project.root!;
  const source = context.resolve(given);
  const { bytes, opened } = read(given, source);
  const name = nameFrom(options.name ?? basename(source, extname(source)));
  const plant = options.plant?.toUpperCase();
  requireFreeName(project, name, plant);

  const own = pathIn(root, source);
  const isInside = !/^(\.\.\/|\/|[a-z]:)/i.test(own);
  const folder = folderFor(root, isInside ? posix.dirname(own) : undefined);
  const stem = posix.join(folder, name.toLowerCase());
  const path = isInside ? own : `${stem}.fmu`;
  const imported = importFmu(name, posix.relative(`/${folder}`, `/${path}`), opened.description, plant);
  if (imported.files['.link.json']!.length > MAX_CHARACTERS)
    throw new UsageError(
      `${given} has too many variables for a link file.`,
      'Export it with fewer inputs and outputs.',
    );

  const files = new Map<string, string | Uint8Array>(isInside ? [] : [[path, bytes]]);
  for (const [ending, text] of Object.entries(imported.files)) files.set(stem + ending, text);
  const taken = [...files.keys()].find((file) => existsSync(join(root, file)));
  if (taken) throw new UsageError(`${taken} exists already.`, 'Nothing was written. Choose another --name.');
  for (const [file, content] of files)
    await withDraft(join(root, file), (draft) => {
      draft.write(content);
      draft.commit();
    });

  context.status = EXIT.passed;
  const notes = [...notesOn(imported), ...notesOnBinary(opened)];
  const [first, second] = project.plantNames();
  if (!plant && first && !second)
    notes.push(`The project now has two plants, so programs for the other need USE (${first});`);
  const created = [...files.keys()];
  if (context.options.json) {
    const variables = imported.variables.map(({ name, list, own, unit }) => ({ name, list, fmu: own.name, unit }));
    return context.printJson({ name, plant: plant ?? name, created, variables, leftOut: imported.leftOut, notes });
  }
  const count = (list: string) => countOf(imported.variables.filter((each) => each.list === `${list}s`).length, list);
  const use = project.plantNames().some((other) => other !== plant) ? `USE (${plant ?? name}); and ` : '';
  context.print(
    created.map((file) => `${context.colors.green('created')}  ${printable(file)}`).join('\n'),
    `${name} has ${count('input')}, ${count('parameter')} and ${count('output')}. Begin a program with ${use}ATTACH (${name});`,
    notes.map(printable).join('\n'),
    TIMER_ADVICE,
  );
}

function read(given: string, realPath: string) {
  try {
    const bytes = bytesOf(readContent({ path: given, realPath }));
    const opened = openArchive(bytes);
    // This finds any damage now, and not at the first run.
    opened.archive.unpack(() => true);
    return { bytes, opened };
  } catch (error) {
    if (!(error instanceof BadFmu)) throw error;
    const hint = 'Name a .fmu file that was exported for co-simulation under FMI 2 or 3.';
    throw new UsageError(`${given} cannot be imported: ${error.message}.`, hint);
  }
}

function requireFreeName(project: Project, name: string, plant: string | undefined): void {
  const plants = project.plantNames();
  if (plant !== undefined && !plants.includes(plant))
    throw new UsageError(
      `The project has no plant ${plant}.`,
      didYouMean(nearest(plant, plants), 'Leave out --plant to make the FMU a plant of its own.'),
    );
  const namesakes = project.files.filter((path) => SourceFile.inMemory(path, '').name === name);
  const link = namesakes.find((path) => kindOf(path) === 'link');
  if (link)
    throw new UsageError(
      `${link} exists already.`,
      'To use a new export, replace the .fmu file and run `goal check`. For a second copy, choose another --name.',
    );
  if (plant === undefined && (plants.includes(name) || namesakes.some((path) => kindOf(path) === 'table')))
    throw new UsageError(
      `The project has a plant or a table ${name} already.`,
      `Choose another --name, or add --plant ${name} to make the FMU a part of that plant.`,
    );
}

/** The files go beside the FMU if sources are looked for there. A new `models/` would hide the sources outside it. */
function folderFor(root: string, beside: string | undefined): string {
  const folders = readdirSync(root).filter((entry) => SOURCE_FOLDER.test(entry));
  const isSearched = (path: string) =>
    !/(^|\/)(\.[^/]|node_modules)/.test(path) && (folders.length === 0 || folders.includes(path.split('/')[0]!));
  if (beside !== undefined && isSearched(beside)) return beside;
  return folders.length === 0 ? '.' : (folders.find((folder) => /^models$/i.test(folder)) ?? 'models');
}

function notesOn({ variables, leftOut }: Imported): string[] {
  const strange = variables.filter(({ unit }) => unit !== undefined && !unitOf(unit).known);
  const units = [...new Set(strange.map(({ own, unit }) => `${unit} for "${own.unit!.name}"`))];
  const list = (names: readonly string[]) =>
    names.slice(0, MAX_NAMES_SHOWN).join(', ') +
    (names.length > MAX_NAMES_SHOWN ? ` and ${names.length - MAX_NAMES_SHOWN} more` : '');
  return [
    ...(units.length > 0 ? [`These units are not converted to any other: ${list(units)}.`] : []),
    ...(leftOut.length > 0 ? [`These are left out, and keep the FMU's own values: ${list(leftOut)}.`] : []),
  ];
}

function notesOnBinary(opened: ReturnType<typeof openArchive>): string[] {
  try {
    binaryOf(opened);
    return [];
  } catch (error) {
    if (error instanceof LinkFault) return [`It cannot run here, since it ${error.message}.`];
    throw error;
  }
}
