// Checks and compiles one plant from its sources, through the cache.
import { channel } from 'node:diagnostics_channel';
import { checkPlant, wirePlant } from '../model/check/check.ts';
import type { CheckedPlant } from '../model/check/plant.ts';
import { checkTiming } from '../model/check/timing.ts';
import type { PlantNames } from '../model/check/variable.ts';
import { type CompileOptions, compilePlant } from '../model/compile.ts';
import type { CompiledPlant } from '../model/compiled.ts';
import { hasErrors, type Diagnostic } from '../core/diagnostic.ts';
import { once, remember } from '../core/remember.ts';
import { timebaseOf, type Timebase } from '../core/time.ts';
import { FmuPlant } from '../links/fmu/fmu-plant.ts';
import type { Fmu } from '../links/fmu/fmu.ts';
import { checkFixedStep, steppingOf } from '../links/fmu/stepping.ts';
import { createWasmPlant } from '../plant/wasm/wasm-plant.ts';
import { cached, type Cache } from './cache/cache.ts';
import { structured } from './cache/codecs.ts';
import { sectionStore } from './cache/section-store.ts';
import { namesCodec, type PlantSummary } from './cache/names-codec.ts';
import { PLANT_COMPILED } from './channels.ts';
import { hashData } from './hash.ts';
import type { FmuLink } from './links/fmu-link.ts';
import { PlantPool } from './plant-pool.ts';
import { hashFiles, type SourceFile } from './source-file.ts';
import { databankTree, modelTrees } from './trees.ts';

export interface PlantSources {
  readonly name: string;
  readonly models: readonly SourceFile[];
  readonly parts: readonly SourceFile[];
  readonly databank: SourceFile | undefined;
  readonly fmus: readonly FmuLink[];
  /** Errors of the project that keep this plant from running, such as a folder that cannot be read. */
  readonly problems: readonly Diagnostic[];
}

export function hashPlant({ name, models, parts, databank, fmus, problems }: PlantSources): string {
  const files = [...models, ...parts, ...(databank ? [databank] : []), ...fmus.flatMap((link) => link.files)];
  return hashData([name, hashFiles(files), problems]);
}

/** One version of one plant. Each step toward running it is taken when first needed, once, or comes from the cache. */
export class PlantModel {
  readonly hash: string;
  readonly #sources: PlantSources;
  readonly #cache: Cache | undefined;
  readonly #timings = new Map<string, readonly Diagnostic[]>();
  readonly #pools = new Map<string, PlantPool>();
  #summary: PlantSummary | undefined;

  constructor(sources: PlantSources, cache: Cache | undefined) {
    this.hash = hashPlant(sources);
    this.#sources = sources;
    this.#cache = cache;
  }

  /** Gives all the names that could be resolved, even if the plant has errors. */
  get names(): PlantNames {
    return this.#summarize().names;
  }

  /** Gives all diagnostics except those that depend on the cycle, which `timing` gives. */
  get diagnostics(): readonly Diagnostic[] {
    return this.#summarize().diagnostics;
  }

  /**
   * Gives the checked plant with its segments, or undefined if it has errors. It is never in the cache, so it costs a
   * check of all its models.
   */
  checked(): CheckedPlant | undefined {
    return hasErrors(this.#problems()) ? undefined : this.#whole().plant;
  }

  /** Gives the timebase of a run whose cycle lasts `cycle` seconds. The default is the plant's own cycle. */
  timebase(cycle = this.names.cycle, refinement = 1): Timebase {
    return timebaseOf(cycle, refinement);
  }

  /** Checks the plant's delays and periods against a timebase. */
  timing(timebase = this.timebase()): readonly Diagnostic[] {
    if (hasErrors(this.diagnostics)) return [];
    return remember(this.#timings, JSON.stringify(timebase), () =>
      cached(this.#cache, ['timing', this.hash, timebase], structured(), () => [
        ...checkTiming(this.#wired().plant!, timebase),
        ...this.#fmus().flatMap((fmu) => checkFixedStep(fmu, timebase)),
      ]),
    );
  }

  /** The plant must have no errors, including those of `timing`. */
  instances(options: CompileOptions): PlantPool {
    return remember(this.#pools, JSON.stringify(options), () => {
      const compile = () => compilePlant(this.#wired().plant!, options);
      const compiled = cached(this.#cache, ['compiled', this.hash, options], structured<CompiledPlant>(), compile);
      channel(PLANT_COMPILED).publish(compiled);
      const fmus = this.#fmus().map((fmu) => [fmu, steppingOf(fmu, options.timebase)] as const);
      return new PlantPool(() => {
        const model = createWasmPlant(compiled, this.names);
        return fmus.length > 0 ? new FmuPlant(model, this.names, fmus) : model;
      });
    });
  }

  #fmus(): Fmu[] {
    return this.#sources.fmus.flatMap((link) => link.open().fmu ?? []);
  }

  #problems(): Diagnostic[] {
    const { problems, fmus } = this.#sources;
    return [...problems, ...fmus.flatMap((link) => link.open().diagnostics)];
  }

  #summarize(): PlantSummary {
    return (this.#summary ??= cached(this.#cache, ['names', this.hash], namesCodec, () => {
      const { names, diagnostics } = this.#wired();
      return { names, diagnostics: [...this.#problems(), ...diagnostics] };
    }));
  }

  readonly #trees = once(() => {
    const { models, parts, databank, fmus } = this.#sources;
    return {
      models: modelTrees(models, this.#cache),
      parts: modelTrees(parts, this.#cache),
      databank: databank && databankTree(databank),
      fmus: fmus.flatMap((link) => link.open().ports ?? []),
    };
  });

  readonly #whole = once(() => checkPlant(this.#sources.name, this.#trees()));

  readonly #wired = once(() => {
    const { name, models, parts } = this.#sources;
    return wirePlant(name, this.#trees(), { store: this.#cache && sectionStore(this.#cache, [...models, ...parts]) });
  });
}
