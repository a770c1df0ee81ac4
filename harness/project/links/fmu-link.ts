// Reads the link file of an FMU, and checks it against the FMU that it names.
import type { Diagnostic } from '../../core/diagnostic.ts';
import * as problem from '../../core/diagnostics/fmus.ts';
import { nearest } from '../../core/nearest.ts';
import { memoize, once } from '../../core/remember.ts';
import { unitName } from '../../core/units/spelling.ts';
import { BadFmu, FmuArchive } from '../../formats/fmu/archive.ts';
import { readDescription, type FmuVariable } from '../../formats/fmu/description.ts';
import { databankUnit } from '../../formats/fmu/units.ts';
import type { Fmu } from '../../links/fmu/fmu.ts';
import type { FmuPort, FmuPorts, UnlistedPort } from '../../model/check/fmus.ts';
import type { Content, SourceFile } from '../source-file.ts';
import { nameFrom } from './import-fmu.ts';
import { pathOfListed, readFmuLinkFile, whyUnread, type FmuLinkFile } from './link-file.ts';

/** What each list of a link file may name. */
const FITS = {
  inputs: ({ causality }: FmuVariable) => causality === 'input',
  parameters: ({ hasExactStart, causality }: FmuVariable) => hasExactStart && causality !== 'input',
  outputs: ({ causality }: FmuVariable) => causality !== 'input' && causality !== 'parameter',
};

const LIST_OF = new Map<string, UnlistedPort['list']>([
  ['input', 'inputs'],
  ['parameter', 'parameters'],
  ['output', 'outputs'],
]);

/** One version of an FMU's link file, and of the FMU. The archive is opened only when the plant is checked. */
export interface FmuLink {
  /** It is undefined if the link file is broken or names no plant of the project. It may then be a part of any. */
  readonly plant: string | undefined;
  readonly files: readonly SourceFile[];
  readonly problems: readonly Diagnostic[];
  readonly open: () => OpenedFmu;
}

/** With no `fmu` and `ports`, the link has a problem or a diagnostic. */
export interface OpenedFmu {
  readonly fmu?: Fmu;
  readonly ports?: FmuPorts;
  readonly diagnostics: readonly Diagnostic[];
}

/** @throws BadFmu if the file could not be read. */
export function bytesOf(content: Content | undefined): Uint8Array {
  if (content instanceof Uint8Array) return content;
  throw new BadFmu(whyUnread(content));
}

/** @throws BadFmu */
export const openArchive = memoize((bytes: Uint8Array) => {
  const archive = new FmuArchive(bytes);
  return { archive, description: readDescription(archive.description()) };
});

export function fmuLinkOf(source: SourceFile, all: readonly SourceFile[], plants: readonly string[]): FmuLink {
  const { file, diagnostics } = readFmuLinkFile(source);
  const broken = { plant: undefined, files: [source], open: () => ({ diagnostics: [] }) };
  if (!file) return { ...broken, problems: diagnostics };
  const { settings, locate } = file;
  const plant = settings.plant.toUpperCase();
  if (!plants.includes(plant))
    return { ...broken, problems: [problem.fmuUnknownPlant(locate(['plant']), plant, nearest(plant, plants))] };

  const path = pathOfListed(source, settings.fmu);
  const packed = all.find((each) => each.path === path);
  const open = once((): OpenedFmu => {
    try {
      return joinPorts(source.name, file, bytesOf(packed?.content));
    } catch (error) {
      if (!(error instanceof BadFmu)) throw error;
      return { diagnostics: [problem.fmuUnreadable(locate(['fmu']), settings.fmu, error.message)] };
    }
  });
  return { plant, files: packed ? [source, packed] : [source], problems: diagnostics, open };
}

function joinPorts(name: string, { settings, locate }: FmuLinkFile, content: Uint8Array): OpenedFmu {
  const { archive, description } = openArchive(content);
  const stated = new Map(Object.entries(settings.units));
  const meaningOf = memoize(databankUnit);
  const diagnostics: Diagnostic[] = [];

  const listed = (list: keyof typeof FITS) => {
    const known = new Map(description.variables.filter(FITS[list]).map((each) => [each.name, each]));
    return Object.entries(settings[list]).flatMap(([theirs, ours]) => {
      const own = known.get(theirs);
      if (!own) {
        const at = locate([list, theirs], 'key');
        diagnostics.push(problem.fmuUnknownVariable(at, theirs, list, nearest(theirs, known.keys())));
        return [];
      }
      const { unit } = own;
      const meant = unit && (stated.has(unit.name) ? unitName(stated.get(unit.name)!) : meaningOf(unit));
      const port: FmuPort = {
        variable: ours.toUpperCase(),
        name: theirs,
        type: own.type === 'Boolean' ? 'D' : 'C',
        start: own.starts[own.index]!,
        unit: unit && meant ? { written: unit.name, meant } : undefined,
        at: () => locate([list, theirs]),
      };
      return { own, port };
    });
  };

  const [inputs, outputs] = [[...listed('inputs'), ...listed('parameters')], listed('outputs')];
  const unlisted = description.variables.flatMap(({ name: theirs, causality }) => {
    const list = LIST_OF.get(causality);
    if (!list || Object.hasOwn(settings[list], theirs)) return [];
    const ours = nameFrom(theirs);
    return { list, name: theirs, variables: [ours, `${name}:${ours}`] };
  });
  const at = locate(['fmu']);
  return {
    diagnostics,
    ports: { name, at, inputs: inputs.map(({ port }) => port), outputs: outputs.map(({ port }) => port), unlisted },
    fmu: {
      name,
      at,
      archive,
      description,
      inputs: inputs.map(({ own }) => own),
      outputs: outputs.map(({ own }) => own),
      timeout: settings.timeout,
      mayRestore: settings.restore && description.canRestore,
      fixedStep: settings.fixedStep,
      longestTimer: settings.longestTimer ?? Infinity,
    },
  };
}
