// Holds the project in Vitest's main process.
import { isAbsolute, join } from 'node:path';
import { TestFile } from '../api/test-file.ts';
import { isTestPath } from '../../core/location.ts';
import { memoize } from '../../core/remember.ts';
import { follow } from '../../project/find.ts';
import { hashData } from '../../project/hash.ts';
import { listingOf } from '../../project/listing.ts';
import { loadProject } from '../../project/load.ts';
import { watchHeap } from '../../run/heap.ts';
import { pathIn, withSlashes } from '../../project/paths.ts';
import type { Project } from '../../project/project.ts';
import { kindOf } from '../../project/source-file.ts';

const countTestFiles = memoize((project: Project) => project.files.filter(isTestPath).length);
const isOutside = (path: string) => path.startsWith('../') || isAbsolute(path);

const testsByRealPath = memoize((project: Project) => {
  const tests = [...project.files.filter(isTestPath), ...listingOf(project).strays];
  return new Map(tests.map((path) => [withSlashes(follow(join(project.root!, path)).realPath), path]));
});

/** The project as Vitest's main process sees it. It lists the tests, and tells which of them an edit affects. */
export class Sources {
  readonly root: string;
  #project: Project | undefined;
  /** For each test file that is watched, a hash of all that its runs depend on. */
  readonly #fingerprints = new Map<string, string>();

  constructor(root: string) {
    this.root = root;
  }

  get project(): Project {
    watchHeap();
    return (this.#project ??= loadProject(this.root));
  }

  get hasSeveralTestFiles(): boolean {
    return countTestFiles(this.project) > 1;
  }

  /** Vite follows links, so a test that is linked into the project arrives under its real path, which may lie outside. */
  pathOf(absolute: string): string {
    const path = pathIn(this.root, absolute);
    return isOutside(path) && isTestPath(path)
      ? (testsByRealPath(this.project).get(withSlashes(absolute)) ?? path)
      : path;
  }

  holds(absolute: string): boolean {
    return !isOutside(this.pathOf(absolute));
  }

  /** Whether a change to this file may change the project. */
  isSource(absolute: string): boolean {
    const path = this.pathOf(absolute);
    if (!this.holds(absolute) || /(^|\/)(\.|node_modules\/)/.test(path)) return false;
    return kindOf(path) !== 'other' || this.project.files.includes(path);
  }

  forget(): void {
    this.#project = undefined;
  }

  watch(absolute: string): void {
    this.#fingerprints.set(absolute, this.#fingerprint(absolute));
  }

  unwatch(absolute: string): void {
    this.#fingerprints.delete(absolute);
  }

  /** Lists the watched test files whose programs, plant or diagnostics have changed. */
  affected(): string[] {
    return [...this.#fingerprints].flatMap(([file, before]) => {
      this.watch(file);
      return this.#fingerprints.get(file) === before ? [] : [file];
    });
  }

  #fingerprint(absolute: string): string {
    const file = this.pathOf(absolute);
    const { project, tests } = new TestFile(this.project, file);
    const hashes = tests.map(({ name }) => {
      const { program, diagnostics } = project.checkProgram({ file, program: name });
      // What a controller does is in no syntax tree, so a test that has one depends on every file.
      const rest = program?.header.links.length ? project.hash : program && project.plant(program.header.plant)?.hash;
      return hashData([program, diagnostics, rest]);
    });
    return hashData(hashes);
  }
}
