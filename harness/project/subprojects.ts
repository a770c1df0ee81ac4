// Finds the folders that are projects of their own. A folder with models may be one, and then answers for its own
// tests. It may also hold this project's tests and one stray model, so a test belongs to it only if the test could be
// run there.
import { join } from 'node:path';
import { isTestPath } from '../core/location.ts';
import { memoize, remember } from '../core/remember.ts';
import { readContent } from './find.ts';
import { loadProject } from './load.ts';
import type { Project } from './project.ts';
import { listingOf, type ListedFile } from './listing.ts';

export interface Subprojects {
  /** The folders that are projects of their own. */
  readonly folders: ReadonlySet<string>;
  /** For each `*.test.goal` file in a folder with models that cannot be run there, the first error that it has there. */
  readonly misfits: ReadonlyMap<string, string>;
}

export const subprojectsOf = memoize((project: Project): Subprojects => {
  const loaded = new Map<string, Project>();
  const errorIn = (folder: string, path: string) => {
    const file = path.slice(folder.length + 1);
    const own = remember(loaded, folder, () => loadProject(join(project.root!, folder), { cache: false }));
    const whole = own.goalFile(file) ? own : own.with({ [file]: contentOf(project, path) });
    const { diagnostics } = whole.checkProgram({ file, program: whole.programs(file)[0]?.name, wholeFile: true });
    return diagnostics.find(({ severity }) => severity === 'error')?.message;
  };

  const folders = new Set<string>();
  const misfits = new Map<string, string>();
  for (const { path, modelFolders } of listingOf(project).files.filter(isTestAmongModels)) {
    const errors = modelFolders.map((folder) => errorIn(folder, path));
    const home = modelFolders[errors.indexOf(undefined)];
    if (home === undefined) misfits.set(path, errors[0]!);
    else folders.add(home);
  }
  return { folders, misfits };
});

function isTestAmongModels({ path, modelFolders }: ListedFile): boolean {
  return modelFolders.length > 0 && isTestPath(path);
}

export function isInSubproject(project: Project, { modelFolders }: ListedFile): boolean {
  return modelFolders.some((folder) => subprojectsOf(project).folders.has(folder));
}

/** Reads any file in the project's folder, whether or not it is a source. */
export function contentOf({ root }: Project, path: string) {
  return readContent({ path, realPath: join(root!, path) });
}
