// Works out which systems copy which. Unlike the checker, it gives what it can in spite of errors.
import { Library, type Definition } from '../../model/check/library.ts';
import { Report } from '../../model/check/report.ts';
import { MAX_COPY_NESTING } from '../../core/limits.ts';
import type { Project } from '../../project/project.ts';
import type { Copy, ModelFile, System } from '../../model/syntax/tree.ts';

/** This is enough for any real plant, and quickly stops templates that multiply without bound. */
const MAX_PLACES = 200_000;

/** Says where a system runs. A copy has a prefix such as `OUTER:INNER:`. */
export interface Placement {
  readonly plant: string;
  readonly prefix: string;
}

export class Systems {
  readonly files: readonly ModelFile[];
  readonly definitions: readonly Definition[];
  readonly #library: Library;
  readonly #placements = new Map<System, Placement[]>();
  readonly #targets = new Map<Copy, Definition | undefined>();
  #count = 0;

  constructor(project: Project) {
    const [models, parts] = [project.modelFiles(), project.modelFiles('part')];
    this.files = [...models, ...parts];
    this.#library = new Library(models, parts);
    const shipped = parts.flatMap((file) => file.systems.map((system) => ({ system, file, shipped: true })));
    this.definitions = [...this.#library.own, ...shipped];
    const report = new Report();
    for (const from of this.definitions)
      for (const copy of from.system.copies) this.#targets.set(copy, this.#library.find(copy, from, report));
    for (const definition of this.#library.own) {
      const plant = definition.file.databank?.name;
      if (plant && !definition.system.parameters) this.#place(definition.system, { plant, prefix: '' }, []);
    }
  }

  copiedBy(copy: Copy): Definition | undefined {
    return this.#targets.get(copy);
  }

  placementsOf(system: System): readonly Placement[] {
    return this.#placements.get(system) ?? [];
  }

  #place(system: System, placement: Placement, outer: readonly System[]): void {
    if (outer.includes(system) || outer.length > MAX_COPY_NESTING || ++this.#count > MAX_PLACES) return;
    const placements = this.#placements.get(system) ?? [];
    placements.push(placement);
    this.#placements.set(system, placements);
    for (const copy of system.copies) {
      const inner = this.copiedBy(copy)?.system;
      if (inner)
        this.#place(inner, { ...placement, prefix: `${placement.prefix}${copy.copy.name}:` }, [...outer, system]);
    }
  }
}

/** Gives a signature such as `VALVE(CMD, STROKE, START)`. */
export function signatureOf({ name, parameters }: System): string {
  return parameters ? `${name}(${parameters.map((parameter) => parameter.name).join(', ')})` : name;
}
