// Defines `Project`, through which all other code parses, checks and compiles a set of sources.
import {
  checkAllPrograms,
  checkProgram,
  listTests,
  programName,
  type CheckOptions,
  type ProgramSources,
  type TestEntry,
} from '../goal/check/check.ts';
import { CallGraph } from '../goal/check/calls.ts';
import { findInFile, type Definition } from '../goal/check/directory.ts';
import { campaignDefinitions } from '../goal/check/headers/performed.ts';
import type { CheckedProgram } from '../goal/check/program.ts';
import { hasErrors, type Diagnostic } from '../core/diagnostic.ts';
import { noSources, noSuchFile } from '../core/diagnostics/project.ts';
import { isTestPath } from '../core/location.ts';
import { nearest } from '../core/nearest.ts';
import { once } from '../core/remember.ts';
import type { GoalFile } from '../goal/syntax/tree.ts';
import type { ModelFile } from '../model/syntax/tree.ts';
import type { DatabankFile, Requirement } from '../formats/table/tree.ts';
import { ifWorthIt, readOnly, type Cache } from './cache/cache.ts';
import { DiskCache } from './cache/disk-cache.ts';
import { tidyDiagnostics } from './diagnostics.ts';
import { checkLinkFile, checkLinks } from './links/check.ts';
import { filesOfLink } from './links/link-file.ts';
import { isShipped, shippedParts } from './package.ts';
import type { PlantModel } from './plant-model.ts';
import { Plants } from './plants.ts';
import { prepare, type PlantOptions, type Preparation, type PrepareOptions } from './prepared.ts';
import { readRequirements, REQUIREMENTS } from './requirements.ts';
import { filesOfSnapshot, hashSources, takeSnapshot, type ProjectSnapshot } from './snapshot.ts';
import { byPath, SourceFile, startOf, type Content, type SourceKind } from './source-file.ts';
import { databankTree, goalTree, modelTrees } from './trees.ts';
import { caseTableNames, readCaseTable } from './cases.ts';

/**
 * Names a file of the project, or gives GOAL text. With text, `file` is the name that diagnostics show, and it decides
 * whether the text is a test.
 */
export type ProgramTarget = CheckOptions &
  ({ readonly file: string; readonly text?: undefined } | { readonly text: string; readonly file?: string });

const AD_HOC_FILE = 'text.goal';

export type { Preparation, PrepareOptions };

interface Contents {
  readonly files: readonly SourceFile[];
  readonly problems?: readonly Diagnostic[];
  readonly root?: string | undefined;
  readonly cache?: Cache | undefined;
  readonly original?: Plants;
}

/** One version of a set of sources. It parses, checks and compiles only what is asked for, and only once. */
export class Project {
  /** The absolute path of its folder, if it has one. */
  readonly root: string | undefined;
  /** There is one error for each folder that could not be read. Nothing runs while there are any. */
  readonly problems: readonly Diagnostic[];
  readonly #files: ReadonlyMap<string, SourceFile>;
  readonly #cache: Cache | undefined;
  readonly #plants: Plants;
  readonly #programSources: ProgramSources;

  constructor({ files, problems = [], root, cache, original }: Contents) {
    const sorted = files.toSorted(byPath);
    this.root = root;
    this.#files = new Map(sorted.map((file) => [file.path, file]));
    this.problems = problems;
    this.#cache = cache;
    this.#plants = new Plants(sorted, problems, cache, original);
    this.#programSources = {
      goalFiles: once(() => this.#parse(this.#ofKind('goal'))),
      plantNames: () => this.plantNames(),
      plant: (name) => this.#plants.get(name),
      requirementIds: once(() => this.#requirements().list?.map(({ id }) => id)),
      caseTable: (table, locals) => readCaseTable(this.#ofKind('table'), table, locals),
      linkNames: once(() => this.#ofKind('link').map(({ name }) => name)),
    };
  }

  /** Makes a project from paths and contents, and adds the shipped parts. Every file counts, whatever its folder. */
  static fromFiles(files: Readonly<Record<string, string | Uint8Array>>): Project {
    const own = Object.entries(files).map(([path, content]) => SourceFile.inMemory(path, content));
    return new Project({ files: [...own, ...shippedParts()] });
  }

  /** If `root` is the folder of the snapshot's original project, the two share a cache. */
  static fromSnapshot(snapshot: ProjectSnapshot, root?: string): Project {
    const cache = root === undefined ? undefined : new DiskCache(root);
    return new Project({ files: filesOfSnapshot(snapshot), problems: snapshot.problems, root, cache });
  }

  /**
   * Makes a copy with files added, replaced or, for `undefined`, removed. The copy reuses the work done on unchanged
   * files.
   */
  with(changes: Readonly<Record<string, string | Content | undefined>>): Project {
    const files = new Map(this.#files);
    for (const [path, content] of Object.entries(changes)) {
      if (content === undefined) files.delete(path);
      else files.set(path, SourceFile.inMemory(path, content, files.get(path)?.kind));
    }
    return new Project({
      files: [...files.values()],
      problems: this.problems,
      root: this.root,
      cache: readOnly(this.#cache),
      original: this.#plants,
    });
  }

  snapshot(): ProjectSnapshot {
    return takeSnapshot(this.#sources(), this.problems);
  }

  /** This equals the hash of the project's snapshot. */
  get hash(): string {
    return this.#hash();
  }

  /** Lists the project's own files in order, without reading them. Every table is therefore listed, source or not. */
  get files(): string[] {
    return [...this.#files.values()].filter((file) => !isShipped(file)).map(({ path }) => path);
  }

  /** Gives the text of a file of the project, or of a shipped part. */
  source(file: string): string | undefined {
    return this.#files.get(file)?.decoded.text;
  }

  /** Gives the syntax tree of a GOAL file of the project. */
  goalFile(file: string): GoalFile | undefined {
    const source = this.#files.get(file);
    return source?.kind === 'goal' ? this.#parse([source])[0] : undefined;
  }

  goalFiles(): readonly GoalFile[] {
    return this.#programSources.goalFiles();
  }

  /** Gives the syntax trees of the project's own models, or of the shipped parts. */
  modelFiles(kind: 'model' | 'part' = 'model'): ModelFile[] {
    return modelTrees(this.#ofKind(kind));
  }

  databankFile(plant: string): DatabankFile | undefined {
    const table = this.#ofKind('table').find(({ name }) => name === plant);
    return table && databankTree(table);
  }

  /** Lists the programs that could be run from one GOAL file. */
  programs(file: string): TestEntry[] {
    const tree = this.goalFile(file);
    return tree ? listTests(this.#programSources, tree) : [];
  }

  /**
   * Lists the runs that a program stands for: itself, or each of its cases. By default it is the file's first. The list is
   * empty if there is no such `PROGRAM` without parameters.
   */
  runsOf(file: string, program?: string): TestEntry[] {
    const all = this.programs(file);
    const name = program === undefined ? (all[0]?.case?.of ?? all[0]?.name) : programName(program);
    // If two programs have one name, the checker says so of the first.
    const named = all.filter((test) => test.name === name || test.case?.of === name);
    return named.filter(({ at }) => at === named[0]!.at);
  }

  /** Finds a program of a file, or a case of one. */
  definition(file: string, program: string): Definition | undefined {
    const tree = this.goalFile(file);
    return tree && findInFile(this.#programSources, tree, program);
  }

  /** Lists the programs of every `*.test.goal` file. */
  tests(): TestEntry[] {
    return this.files.filter(isTestPath).flatMap((file) => this.programs(file));
  }

  /**
   * Lists these programs and all that they perform, going by the syntax alone. The roots need not be in the project's
   * files.
   */
  performedBy(roots: readonly Definition[]): Definition[] {
    const calls = new CallGraph(this.#programSources);
    const reached = new Map(roots.map((root) => [root.program, root]));
    for (const caller of reached.values())
      for (const { callee } of calls.calleesOf(caller)) reached.set(callee.program, callee);
    return [...reached.values()];
  }

  /** Lists a program and the programs whose campaign headers count as its own. */
  campaignOf(root: Definition): Definition[] {
    return campaignDefinitions(new CallGraph(this.#programSources), root);
  }

  requirements(): readonly Requirement[] {
    return this.#requirements().list ?? [];
  }

  requirementsDiagnostics(): readonly Diagnostic[] {
    return this.#requirements().diagnostics;
  }

  /** Gives the syntax errors of all model files, whichever plant they belong to. */
  modelSyntax(): Diagnostic[] {
    const ownParts = this.#ofKind('part').filter((file) => !isShipped(file));
    return [...this.#plants.outlines(), ...modelTrees(ownParts)].flatMap(({ diagnostics }) => diagnostics);
  }

  /** Lists the names of the databanks, in capitals. */
  plantNames(): readonly string[] {
    return this.#plants.names();
  }

  /** Finds a plant by its name, in any letter case. With no name, it gives the project's only plant. */
  plant(name?: string): PlantModel | undefined {
    const names = this.plantNames().filter((known) => name === undefined || known === name.toUpperCase());
    return names.length === 1 ? this.#plants.get(names[0]!) : undefined;
  }

  /** Checks the whole project, and gives every error and warning. */
  check(): Diagnostic[] {
    const plants = this.plantNames().map((name) => this.#plants.get(name));
    const isEmpty = this.#ofKind('model').length + this.#ofKind('goal').length + this.problems.length === 0;
    return tidyDiagnostics([
      ...this.problems,
      ...(isEmpty ? [noSources(startOf('.'))] : []),
      ...this.modelSyntax(),
      ...this.#plants.checkSpareTemplates(),
      ...plants.flatMap((plant) => [...plant.diagnostics, ...plant.timing()]),
      ...this.requirementsDiagnostics(),
      ...checkAllPrograms(this.#programSources),
      ...this.#ofKind('link').flatMap((file) => checkLinkFile(file, this.#files).diagnostics),
      ...this.goalFiles().flatMap((file) => this.#checkOwnHeaders(file)),
    ]);
  }

  /** Checks a program without compiling its plant, as for one that joins a running simulation. */
  checkProgram(target: ProgramTarget): { program: CheckedProgram | undefined; diagnostics: readonly Diagnostic[] } {
    const { text, file = AD_HOC_FILE } = target;
    const tree = text === undefined ? this.goalFile(file) : goalTree(SourceFile.inMemory(file, text));
    if (!tree) {
      const paths = this.#ofKind('goal').map(({ path }) => path);
      const similar = paths.find((path) => path.endsWith(`/${file}`)) ?? nearest(file, paths);
      return { program: undefined, diagnostics: [...this.problems, noSuchFile(startOf(file), similar)] };
    }
    const { program, diagnostics: found } = checkProgram(this.#programSources, tree, target);
    const usesOthers = program?.routines.some(({ at }) => at.file !== file) ?? true;
    const diagnostics = tidyDiagnostics([
      ...this.problems,
      ...found,
      ...(program ? this.#checkHeader(program) : []),
      ...(usesOthers ? this.#unreadablePrograms() : []),
      // These may be why a tag or a plant is unknown.
      ...(program ? [] : [...this.requirementsDiagnostics(), ...this.#plants.strayErrors()]),
    ]);
    return { program: hasErrors(diagnostics) ? undefined : program, diagnostics };
  }

  /** Checks a program and compiles its plant. */
  prepare(target: ProgramTarget, options: PrepareOptions = {}): Preparation {
    const { program, diagnostics } = this.checkProgram(target);
    if (!program) return { program, diagnostics };
    const { plant, cycle } = program.header;
    return prepare(program, this.#plants.get(plant), diagnostics, { ...options, cycle }, this.#linksOf(program).links);
  }

  /** Compiles a plant to be run with no program. */
  preparePlant(plant: PlantModel, options: PlantOptions = {}): Preparation<undefined> {
    const diagnostics = tidyDiagnostics([...plant.diagnostics, ...plant.timing(plant.timebase(options.cycle))]);
    return prepare(undefined, plant, diagnostics, options);
  }

  #checkHeader(program: CheckedProgram): readonly Diagnostic[] {
    const plant = this.#plants.get(program.header.plant);
    return [...plant.timing(plant.timebase(program.header.cycle)), ...this.#linksOf(program).diagnostics];
  }

  #linksOf({ header }: CheckedProgram) {
    return checkLinks(header, this.#plants.get(header.plant).names, this.#files, this.root);
  }

  #ofKind(kind: SourceKind): SourceFile[] {
    return [...this.#files.values()].filter((file) => file.kind === kind);
  }

  #parse(files: readonly SourceFile[]): GoalFile[] {
    const cache = ifWorthIt(this.#cache, files);
    return files.map((file) => goalTree(file, cache));
  }

  #sources(): SourceFile[] {
    const listed = new Set(this.#ofKind('link').flatMap(filesOfLink));
    const tables = new Set([REQUIREMENTS, ...this.plantNames()]);
    // The procedures are parsed only if some table may be one of cases.
    if (this.#ofKind('table').some(({ name }) => !tables.has(name)))
      for (const name of caseTableNames(this.goalFiles())) tables.add(name);
    return [...this.#files.values()].filter(
      ({ kind, name, path }) => kind !== 'table' || tables.has(name) || listed.has(path),
    );
  }

  readonly #hash = once(() => hashSources(this.#sources(), this.problems));

  readonly #requirements = once(() => readRequirements(this.#ofKind('table')));

  /** An unreadable GOAL file may hold the program that is meant, or a second program of that name. */
  readonly #unreadablePrograms = once(() =>
    this.#ofKind('goal').flatMap(({ content }) => (content instanceof Uint8Array ? [] : content)),
  );

  /** A program with a `CYCLE` of its own may not suit the delays of its plant, nor may a link that it attaches. */
  #checkOwnHeaders(file: GoalFile): Diagnostic[] {
    return file.programs
      .filter(
        ({ header, parameters }) =>
          parameters.length === 0 && header.some(({ kind }) => kind === 'cycle' || kind === 'attach'),
      )
      .flatMap(({ name }) => this.runsOf(file.file, name)[0] ?? { name })
      .flatMap(({ name }) => checkProgram(this.#programSources, file, { program: name }).program ?? [])
      .flatMap((program) => this.#checkHeader(program));
  }
}
