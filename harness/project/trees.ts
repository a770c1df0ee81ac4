// Parses source files into syntax trees. Each version of a file is parsed once, however many projects share it.
import { hasErrors, type Diagnostic } from '../core/diagnostic.ts';
import type { Source } from '../core/location.ts';
import { claimMemory } from '../core/memory.ts';
import { splitStably } from '../core/split.ts';
import { parseGoal } from '../goal/syntax/parse.ts';
import type { GoalFile } from '../goal/syntax/tree.ts';
import { parseModel } from '../model/syntax/parse.ts';
import type { ModelFile, System } from '../model/syntax/tree.ts';
import { parseDatabank } from '../formats/table/databank.ts';
import { parseRequirements } from '../formats/table/requirements.ts';
import type { DatabankFile, RequirementsFile } from '../formats/table/tree.ts';
import { cached, type Cache, type Codec } from './cache/cache.ts';
import { modelCodec, treeCodec } from './cache/tree-codec.ts';
import { hashFiles, startOf, type SourceFile } from './source-file.ts';

/** `empty` is the tree of a file that could not be read as text. */
function parser<Tree extends { readonly diagnostics: readonly Diagnostic[] }>(
  parse: (source: Source) => Tree,
  empty: Omit<Tree, 'file' | 'diagnostics'>,
  codec: Codec<Tree> = treeCodec(),
): (file: SourceFile, cache?: Cache) => Tree {
  const trees = new WeakMap<SourceFile, Tree>();
  const read = (file: SourceFile): Tree => {
    const { text, diagnostics } = file.decoded;
    if (hasErrors(diagnostics)) return { ...empty, file: file.path, diagnostics } as unknown as Tree;
    const tree = parse({ file: file.path, text });
    return diagnostics.length ? { ...tree, diagnostics: [...diagnostics, ...tree.diagnostics] } : tree;
  };
  return (file, cache) => {
    claimMemory(startOf(file.path));
    if (!trees.has(file))
      trees.set(
        file,
        cached(cache, cache && ['tree', hashFiles([file])], codec, () => read(file)),
      );
    return trees.get(file)!;
  };
}

export const goalTree = parser<GoalFile>(parseGoal, { text: '', programs: [] });
const readModel = parser<ModelFile>(parseModel, { systems: [], broken: true }, modelCodec);
export const databankTree = parser<DatabankFile>(parseDatabank, { rows: [], ignoredColumns: [], broken: true });
export const requirementsTree = parser<RequirementsFile>(parseRequirements, { requirements: [], broken: true });

/** The declarations of about this many files are stored in one cache entry. */
const BUNDLE = 24;

type SystemHead = Omit<System, 'segments'>;
type ModelHead = Omit<ModelFile, 'systems'> & { readonly systems: readonly SystemHead[] };

/** Copies a system without its segments. It must not read them, since that would unpack them. */
const headOf = (system: System) =>
  Object.fromEntries(
    Object.keys(system).flatMap((key) => (key === 'segments' ? [] : [[key, system[key as keyof SystemHead]]])),
  ) as SystemHead;

const bundled = new WeakMap<SourceFile, ModelFile>();

/**
 * Reads the declarations of several files from one entry, because opening hundreds of small entries is slow. Segments
 * are seldom needed, and are read on demand.
 */
function readBundle(files: readonly SourceFile[], cache: Cache): void {
  const withoutSegments = ({ systems, ...file }: ModelFile) => ({ ...file, systems: systems.map(headOf) });
  const heads = cached(cache, ['declarations', hashFiles(files)], treeCodec<ModelHead[]>(), () =>
    files.map((file) => withoutSegments(readModel(file, cache))),
  );
  files.forEach((file, place) => {
    const head = heads[place]!;
    const systems = head.systems.map((system, index) => {
      const get = () => readModel(file, cache).systems[index]!.segments;
      return Object.defineProperty({ ...system }, 'segments', { get, enumerable: true }) as System;
    });
    bundled.set(file, { ...head, systems });
  });
}

/** With a cache, an edit of one model causes only that model to be parsed again. */
export function modelTrees(files: readonly SourceFile[], cache?: Cache): ModelFile[] {
  if (cache && files.length > 2 * BUNDLE)
    for (const bundle of splitStably(files, ({ path }) => [path, 1 / BUNDLE]))
      if (!bundle.every((file) => bundled.has(file))) readBundle(bundle, cache);
  return files.map((file) => bundled.get(file) ?? readModel(file, cache));
}
