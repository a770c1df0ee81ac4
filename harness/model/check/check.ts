// The checking phase: it turns the syntax trees of a plant into a checked plant. It expands copies, resolves names,
// settles types, matches units, and puts the segments into the order of the queue.
import { hasErrors, type Diagnostic } from '../../core/diagnostic.ts';
import { nameTaken } from '../../core/diagnostics/models.ts';
import { Blueprints } from './blueprint.ts';
import { expandCopies } from './copies.ts';
import { Declarations } from './declarations.ts';
import { declareFailures } from './failures.ts';
import { cycleOf, filesOf, mayHaveLostDeclarations, type PlantSources } from './files.ts';
import { joinFmus, segmentOfFmu } from './fmus.ts';
import { checkExchanges } from './integrals.ts';
import { orderByLevel } from './levels.ts';
import { Library, type Definition } from './library.ts';
import type { CheckedPlant } from './plant.ts';
import { Report } from './report.ts';
import { CheckedSection, type SectionStore, splitIntoSections } from './section.ts';
import { Table } from './table.ts';
import { checkUnits } from './units.ts';
import type { PlantNames } from './variable.ts';
import { checkWireMaps } from './wire-map.ts';
import type { WiredPlant } from './wired.ts';
import { draftsOf, markVariables } from './wiring.ts';

export { listPlants, type PlantSources } from './files.ts';
export { checkUncopiedTemplates } from './templates.ts';

/** The result of checking one plant. */
export interface PlantCheck<Plant> {
  /** Undefined if there is an error. `checkTiming` may still refuse it, once the cycle of the run is known. */
  readonly plant: Plant | undefined;
  /** The names that could be made out, even after an error. */
  readonly names: PlantNames;
  /** They include the syntax errors of the plant's files, and are sorted by file, line and column. */
  readonly diagnostics: readonly Diagnostic[];
}

/** How a plant is cut into sections, and where their results are kept. */
export interface Sectioning {
  readonly store?: SectionStore | undefined;
  /** How many statements a section has, on average. */
  readonly size?: number;
}

/** Smaller sections cost less after an edit, and more to store and to find. */
const SECTION_SIZE = 2000;

/** Checks the plant of the databank `name`, which is in capitals, and gives all its statements. */
export function checkPlant(name: string, sources: PlantSources): PlantCheck<CheckedPlant> {
  const { plant, ...found } = check(name, sources);
  if (!plant) return { ...found, plant };
  const bodies = plant.sections.map(({ body }) => body.segments);
  const segments = plant.segments.map(({ section, index, level, loop }) => ({
    ...bodies[section]![index]!,
    level,
    loop,
  }));
  segments.push(...(found.names.fmus ?? []).map(segmentOfFmu));
  return { ...found, plant: { ...found.names, arrays: plant.arrays, segments } };
}

/** Finds all that `checkPlant` does, but looks at the statements only of the sections that the store does not know. */
export function wirePlant(name: string, sources: PlantSources, sectioning: Sectioning = {}): PlantCheck<WiredPlant> {
  return check(name, sources, sectioning);
}

/** With no sectioning, the plant is one section, which numbers the variables as the plant does. */
function check(
  name: string,
  { models, parts, databank, fmus = [] }: PlantSources,
  sectioning?: Sectioning,
): PlantCheck<Omit<WiredPlant, 'sections'> & { readonly sections: readonly CheckedSection[] }> {
  const report = new Report();
  const files = filesOf(name, models);
  const cycle = cycleOf(name, files, report);

  const library = new Library(models, parts);
  const members = library.own.filter(({ system, file }) => !system.parameters && file.databank?.name === name);
  const systems = withoutNamesakes(members, report);
  const blueprints = new Blueprints(library, report);
  const roots = systems.map((system) => blueprints.of(system));
  const { instances, lost } = expandCopies(roots, report);

  const used = [...new Set([...files, ...Array.from(blueprints.made.keys(), ({ file }) => file)])];
  const sources = databank ? [...used, databank] : used;
  for (const { diagnostics } of sources) for (const diagnostic of diagnostics) report.add(diagnostic);
  const isPartial = databank?.broken || systems.length < members.length || used.some(mayHaveLostDeclarations);
  const mayBeLost = (variable: string) => isPartial || isInside(variable, lost);

  const declarations = new Declarations(databank?.rows ?? [], instances, report, fmus);
  const table = new Table(declarations, mayBeLost);
  const groups = sectioning ? splitIntoSections(instances, sectioning.size ?? SECTION_SIZE) : [instances];
  const options = { isWhole: !sectioning, store: groups.length > 1 ? sectioning?.store : undefined };
  const sections = groups.map((group) => new CheckedSection(group, table, report, options));
  // Two sections assign one variable. The message must name both segments, so the plant is checked again as one.
  if (!markVariables(table, sections)) return check(name, { models, parts, databank, fmus });
  const joined = fmus.length > 0 && { fmus: joinFmus(name, table, fmus, report) };

  declareFailures(table, databank?.rows ?? [], instances, report);
  if (databank) checkWireMaps(table.variables, report);

  const names = { name, cycle, variables: table.variables, ids: table.ids, ...joined };
  const segments = orderByLevel(draftsOf(sections), table.variables.length);
  const plant = { ...names, arrays: table.arrays, sections, segments };
  checkExchanges(
    plant,
    sections.map(({ wiring }) => wiring),
    report,
  );
  checkUnits(table, sections, instances, report);
  declarations.reportStrays(mayBeLost, () => usedNames(table, sections));

  const diagnostics = report.list();
  const isSound = !hasErrors(diagnostics) && !sources.some(({ broken }) => broken);
  return { plant: isSound ? plant : undefined, names, diagnostics };
}

/** Gives the names of the variables that some segment reads or assigns. */
function usedNames({ variables }: Table, sections: readonly CheckedSection[]): Set<string> {
  const ids = draftsOf(sections).flatMap(({ inputs, outputs }) => [...inputs, ...outputs]);
  return new Set(ids.map((id) => variables[id]!.name));
}

/** Reports and drops each system that has the name of an earlier one. The systems must be sorted by name. */
function withoutNamesakes(systems: readonly Definition[], report: Report): Definition[] {
  const kept: Definition[] = [];
  for (const definition of systems) {
    const { name, at } = definition.system;
    const previous = kept.at(-1)?.system;
    if (previous?.name === name) report.add(nameTaken(at, 'system', name, previous.at));
    else kept.push(definition);
  }
  return kept;
}

function isInside(name: string, copies: ReadonlySet<string>): boolean {
  for (let colon = name.indexOf(':'); colon > 0; colon = name.indexOf(':', colon + 1)) {
    if (copies.has(name.slice(0, colon))) return true;
  }
  return false;
}
