// Resolves the copies that each system makes, and refuses a system that copies itself or nests too deep.
import {
  copiesItself,
  copiesTooDeep,
  initOfParameter,
  nameTaken,
  reservedName,
  wrongCopyArguments,
} from '../../core/diagnostics/models.ts';
import { MAX_COPY_NESTING } from '../../core/limits.ts';
import type { Copy, Name } from '../syntax/tree.ts';
import type { Definition, Library } from './library.ts';
import type { Report } from './report.ts';

/**
 * What all the copies of a system have in common. It is worked out once, so a plant's size is known before it is built.
 */
export interface Blueprint extends Definition {
  readonly parameters: ReadonlyMap<string, number>;
  /** The copies that it makes, by name. A copy that cannot be made has no blueprint. */
  readonly copies: ReadonlyMap<string, { readonly copy: Copy; readonly blueprint: Blueprint | undefined }>;
  /** How many statements one copy of it has, with those of the copies in it. */
  readonly size: number;
  /** How deep the copies in it are nested. */
  readonly depth: number;
  /** The names of its `:INIT` statements, once a copy has needed them. */
  declared?: ReadonlySet<string>;
}

/** Says whether a name is that of a local, which belongs to one segment and is never declared. */
export const isLocalName = (name: string): boolean => name.startsWith('XX');

/** Makes the blueprint of each system once. */
export class Blueprints {
  readonly made = new Map<Definition, Blueprint>();
  readonly #open: Definition[] = [];
  readonly #library: Library;
  readonly #report: Report;

  constructor(library: Library, report: Report) {
    this.#library = library;
    this.#report = report;
  }

  of(definition: Definition): Blueprint {
    const known = this.made.get(definition);
    if (known) return known;

    const { system } = definition;
    let [size, depth] = [1 + system.inits.length + system.arrays.length + system.failures.length + system.bodySize, 0];
    const copies = new Map<string, { copy: Copy; blueprint: Blueprint | undefined }>();
    this.#open.push(definition);
    for (const copy of this.#distinct('copy', system.copies, ({ copy }) => copy)) {
      const blueprint = this.#copied(copy, definition);
      copies.set(copy.copy.name, { copy, blueprint });
      size += blueprint?.size ?? 1;
      depth = Math.max(depth, (blueprint?.depth ?? 0) + 1);
    }
    this.#open.pop();

    const blueprint = { ...definition, parameters: this.#parametersOf(definition), copies, size, depth };
    this.made.set(definition, blueprint);
    return blueprint;
  }

  #copied(copy: Copy, from: Definition): Blueprint | undefined {
    const definition = this.#library.find(copy, from, this.#report);
    if (!definition) return undefined;
    const { name, at, parameters = [] } = definition.system;
    if (this.#open.includes(definition)) {
      const ring = this.#open.slice(this.#open.indexOf(definition)).map(({ system }) => system.name);
      this.#report.add(copiesItself(copy.system.at, ring));
      return undefined;
    }
    if (this.#open.length + (this.made.get(definition)?.depth ?? 0) > MAX_COPY_NESTING) {
      this.#report.add(copiesTooDeep(copy.system.at, name));
      return undefined;
    }
    if (copy.args.length !== parameters.length) {
      const names = parameters.map(({ name }) => name);
      this.#report.add(wrongCopyArguments(copy.copy.at, name, names, copy.args.length, at));
    }
    return this.of(definition);
  }

  #parametersOf({ system }: Definition): Map<string, number> {
    const parameters = system.parameters ?? [];
    this.#distinct('parameter', parameters, (parameter) => parameter);
    this.#distinct('array', system.arrays, (array) => array);
    for (const { name, at } of parameters) if (isLocalName(name)) this.#report.add(reservedName(at, name));

    const places = new Map(parameters.map(({ name }, index) => [name, index]));
    if (places.size === 0) return places;
    for (const { name, at } of system.inits) if (places.has(name)) this.#report.add(initOfParameter(at, name));
    return places;
  }

  #distinct<Item>(what: string, items: readonly Item[], nameOf: (item: Item) => Name): Item[] {
    const seen = new Map<string, Name>();
    return items.filter((item) => {
      const { name, at } = nameOf(item);
      const first = seen.get(name);
      if (first) this.#report.add(nameTaken(at, what, name, first.at));
      else seen.set(name, nameOf(item));
      return !first;
    });
  }
}
