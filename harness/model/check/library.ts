// Finds the system that a `:SUBSYS` names, among a project's own and the shipped parts.
import { ambiguousSystem, unknownSystem } from '../../core/diagnostics/models.ts';
import type { Copy, ModelFile, System } from '../syntax/tree.ts';
import { compareText, type Report } from './report.ts';

/** A system, and the file that holds it. */
export interface Definition {
  readonly system: System;
  readonly file: ModelFile;
  readonly shipped: boolean;
}

/** Every system that a `:SUBSYS` can name. */
export class Library {
  /** The project's systems, in an order that does not depend on the order of the files. */
  readonly own: readonly Definition[];
  readonly #byName = new Map<string, Definition[]>();

  constructor(models: readonly ModelFile[], parts: readonly ModelFile[]) {
    this.own = definitionsIn(models, false);
    for (const definition of [...this.own, ...definitionsIn(parts, true)]) {
      const namesakes = this.#byName.get(definition.system.name);
      if (namesakes) namesakes.push(definition);
      else this.#byName.set(definition.system.name, [definition]);
    }
  }

  /** Looks in the databank of the system that makes the copy, then in the project, then in the shipped parts. */
  find({ system: { name, at } }: Copy, from: Definition, report: Report): Definition | undefined {
    const namesakes = this.#byName.get(name) ?? [];
    // A shipped part never copies a user's system, whatever its name.
    const inProject = from.shipped ? [] : namesakes.filter(({ shipped }) => !shipped);
    const inDatabank = inProject.filter(({ file }) => file.databank?.name === from.file.databank?.name);
    const inParts = namesakes.filter(({ shipped }) => shipped);
    const [first, second] = [inDatabank, inProject].find(({ length }) => length) ?? inParts;

    if (!first) report.add(unknownSystem(at, name, report.nearest(name, this.#byName)));
    else if (second) report.add(ambiguousSystem(at, name, first.system.at, second.system.at));
    return second ? undefined : first;
  }
}

function definitionsIn(files: readonly ModelFile[], shipped: boolean): Definition[] {
  return files
    .flatMap((file) => file.systems.map((system) => ({ system, file, shipped })))
    .sort((a, b) => compareText(a.system.name, b.system.name) || compareText(a.file.file, b.file.file));
}
