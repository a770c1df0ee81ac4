// Groups a project's models, databank files and FMUs into plants.
import { checkUncopiedTemplates } from '../model/check/check.ts';
import type { Diagnostic } from '../core/diagnostic.ts';
import { ambiguousFile } from '../core/diagnostics/project.ts';
import { once, remember } from '../core/remember.ts';
import { cached, ifWorthIt, type Cache } from './cache/cache.ts';
import { structured } from './cache/codecs.ts';
import { fmuLinkOf } from './links/fmu-link.ts';
import { isFmuLink } from './links/link-file.ts';
import { dependenciesOf, outlineOf, plantNamesOf, type Outline } from './outline.ts';
import { hashPlant, PlantModel } from './plant-model.ts';
import { hashFiles, startOf, type SourceFile, type SourceKind } from './source-file.ts';
import { modelTrees } from './trees.ts';

export class Plants {
  readonly #files: readonly SourceFile[];
  readonly #problems: readonly Diagnostic[];
  readonly #cache: Cache | undefined;
  readonly #original: Plants | undefined;
  readonly #plants = new Map<string, PlantModel>();
  #outlines: readonly Outline[] | undefined;
  #names: readonly string[] | undefined;

  /** A plant that is unchanged from `original` is reused, with all the work that was done on it. */
  constructor(files: readonly SourceFile[], problems: readonly Diagnostic[], cache?: Cache, original?: Plants) {
    this.#files = files;
    this.#problems = problems;
    this.#cache = cache;
    this.#original = original;
  }

  /** Gives an outline of each of the project's own model files. */
  outlines(): readonly Outline[] {
    if (this.#outlines) return this.#outlines;
    const models = this.#ofKind('model');
    const cache = ifWorthIt(this.#cache, models);
    const make = () => modelTrees(models, cache).map(outlineOf);
    const hash = hashFiles(models);
    if (this.#original && hashFiles(this.#original.#ofKind('model')) === hash)
      return (this.#outlines = this.#original.outlines());
    return (this.#outlines = cached(cache, ['outlines', hash], structured<Outline[]>(), make));
  }

  names(): readonly string[] {
    return (this.#names ??= plantNamesOf(this.outlines()));
  }

  /** Gives the errors of broken model files that name no databank. */
  strayErrors(): Diagnostic[] {
    return this.outlines().flatMap(({ databank, diagnostics }) => (databank ? [] : diagnostics));
  }

  get(name: string): PlantModel {
    return remember(this.#plants, name, () => {
      const needs = dependenciesOf(name, this.outlines());
      const models = this.#ofKind('model').filter(({ path }) => needs.paths.has(path));
      const { table, problems } = onlyTable(this.#files, name, `the file of databank ${name}`);
      const fmus = this.#fmuLinks().filter(({ plant = name }) => plant === name);
      const sources = {
        name,
        models,
        parts: needs.parts ? this.#ofKind('part') : [],
        databank: table,
        fmus,
        problems: [...this.#problems, ...problems, ...fmus.flatMap((link) => link.problems)],
      };
      const before = this.#original?.names().includes(name) ? this.#original.get(name) : undefined;
      return before?.hash === hashPlant(sources) ? before : new PlantModel(sources, ifWorthIt(this.#cache, models));
    });
  }

  /** Checks the templates that no plant copies. */
  checkSpareTemplates(): readonly Diagnostic[] {
    if (this.outlines().every(({ templates }) => templates === 0)) return [];
    const [models, parts] = [this.#ofKind('model'), this.#ofKind('part')];
    const cache = ifWorthIt(this.#cache, models);
    return cached(cache, ['templates', hashFiles([...models, ...parts])], structured(), () =>
      checkUncopiedTemplates({ models: modelTrees(models, cache), parts: modelTrees(parts, cache) }),
    );
  }

  readonly #fmuLinks = once(() =>
    this.#files.filter(isFmuLink).map((source) => fmuLinkOf(source, this.#files, this.names())),
  );

  #ofKind(kind: SourceKind): SourceFile[] {
    return this.#files.filter((file) => file.kind === kind);
  }
}

/**
 * Finds the table of that name, if there is one. Two such tables are an error, since either might be the one that is
 * meant.
 */
export function onlyTable(
  files: readonly SourceFile[],
  name: string,
  what: string,
): { table: SourceFile | undefined; problems: Diagnostic[] } {
  const [table, ...others] = files.filter((file) => file.kind === 'table' && file.name === name);
  return { table, problems: others.map(({ path }) => ambiguousFile(startOf(path), what, table!.path)) };
}
