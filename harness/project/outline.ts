// Works out which model files belong to which plant, so that an edit to one plant does not invalidate the others.
import { hasErrors, type Diagnostic } from '../core/diagnostic.ts';
import { remember } from '../core/remember.ts';
import type { ModelFile } from '../model/syntax/tree.ts';

/** Holds just enough of a model file to tell which plants depend on it. */
export interface Outline {
  readonly path: string;
  readonly databank: string | undefined;
  readonly systems: readonly string[];
  /** The names of the systems that the file copies. */
  readonly copies: readonly string[];
  /** The number of the file's systems that are templates. */
  readonly templates: number;
  readonly diagnostics: readonly Diagnostic[];
}

export function outlineOf({ file, databank, systems, diagnostics }: ModelFile): Outline {
  return {
    path: file,
    databank: databank?.name,
    systems: systems.map(({ name }) => name),
    copies: [...new Set(systems.flatMap(({ copies }) => copies.map(({ system }) => system.name)))],
    templates: systems.filter(({ parameters }) => parameters).length,
    diagnostics,
  };
}

/** A databank whose files hold only templates is not a plant. */
export function plantNamesOf(outlines: readonly Outline[]): string[] {
  const withSystems = outlines.filter(({ systems, templates }) => templates === 0 || templates < systems.length);
  return [...new Set(withSystems.flatMap(({ databank }) => databank ?? []))].sort();
}

/** Gives the model files that can change a plant or its diagnostics, and tells whether the shipped parts can. */
export function dependenciesOf(plant: string, outlines: readonly Outline[]): { paths: Set<string>; parts: boolean } {
  const homes = new Map<string, Outline[]>();
  for (const outline of outlines) for (const system of outline.systems) remember(homes, system, () => []).push(outline);

  // A broken file that names no databank may hold part of any plant.
  const needed = new Set(
    outlines.filter(({ databank, diagnostics }) => (databank ? databank === plant : hasErrors(diagnostics))),
  );
  let parts = false;
  for (const { copies } of needed)
    for (const system of copies) {
      parts ||= !homes.has(system);
      for (const home of homes.get(system) ?? []) needed.add(home);
    }
  // A copied system that the project lacks is either a shipped part or a misspelling of one of the project's templates.
  if (parts) for (const outline of outlines) if (outline.templates > 0) needed.add(outline);
  return { paths: new Set([...needed].map(({ path }) => path)), parts };
}
