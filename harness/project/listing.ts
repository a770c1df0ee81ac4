// Lists every file in a project's folder, source or not, so that nothing that looks like a test is passed over unseen.
import { readdirSync, type Dirent } from 'node:fs';
import { join } from 'node:path';
import type { Diagnostic } from '../core/diagnostic.ts';
import { unreadable } from '../core/diagnostics/project.ts';
import { isTestPath } from '../core/location.ts';
import { memoize } from '../core/remember.ts';
import { causeOf, follow, leadsBack } from './find.ts';
import type { Project } from './project.ts';
import { kindOf, startOf } from './source-file.ts';

export const REPORTS = 'reports';

/** No one keeps a test in these: they belong to a package manager, a version control system, a cache, an editor or the system. */
const NEVER_OPENED = /^(node_modules|lost\+found|\.(git|hg|svn|jj|goal|night-.*|Trash.*|[_#].*)|~\$.*)$/;

export interface ListedFile {
  /** The path is relative to the project, and written with `/`. */
  readonly path: string;
  /**
   * The dot folder or `reports` folder that holds the file. It is the file itself if the file's name starts with a dot.
   */
  readonly hiddenBy: string | undefined;
  /** The enclosing folders that are outside the sources and have models of their own, the outermost first. */
  readonly modelFolders: readonly string[];
}

export interface Listing {
  readonly files: readonly ListedFile[];
  /** The `*.test.goal` files that are outside the source folders, as a saved replay may be, and are run all the same. */
  readonly strays: readonly string[];
  /** The folders other than dot folders in which no GOAL test is run. */
  readonly ignored: readonly string[];
  /** There is one error for each folder outside the sources that could not be read. */
  readonly problems: readonly Diagnostic[];
}

/** The listing is empty for a project in memory, which has no folder. */
export const listingOf = memoize((project: Project): Listing => {
  const sources = new Set(project.files);
  const sourceFolders = new Set(
    project.files.filter((file) => kindOf(file) !== 'other').map((file) => file.split('/')[0]),
  );
  const files: ListedFile[] = [];
  const ignored = sourceFolders.has(REPORTS) ? [] : [REPORTS];
  const problems: Diagnostic[] = [];
  const links: (readonly [ListedFile, string])[] = [];
  const seen = new Set<string>();

  const visit = (found: ListedFile, realPath: string, isFolder: boolean) => {
    if (seen.has(realPath)) return;
    seen.add(realPath);
    if (isFolder) walk(found, realPath);
    else files.push(found);
  };
  const walk = (folder: ListedFile, realPath: string) => {
    const isOutside = folder.path !== '' && !sourceFolders.has(folder.path.split('/')[0]);
    let entries: Dirent[] = [];
    try {
      entries = readdirSync(realPath, { withFileTypes: true }).filter(({ name }) => !NEVER_OPENED.test(name));
    } catch (error) {
      if (isOutside && !folder.hiddenBy) problems.push(unreadable(startOf(folder.path), 'folder', causeOf(error)));
    }
    const hasModels = (isOutside || folder.hiddenBy !== undefined) && entries.some(({ name }) => isOfModels(name));
    if (hasModels && folder.modelFolders.length === 0 && !folder.hiddenBy) ignored.push(folder.path);
    const modelFolders = hasModels ? [...folder.modelFolders, folder.path] : folder.modelFolders;
    for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
      const path = folder.path ? `${folder.path}/${entry.name}` : entry.name;
      const hides = entry.name.startsWith('.') || (path === REPORTS && !sourceFolders.has(REPORTS));
      const found = { path, hiddenBy: folder.hiddenBy ?? (hides ? path : undefined), modelFolders };
      if (!entry.isSymbolicLink()) visit(found, join(realPath, entry.name), entry.isDirectory());
      else if (!found.hiddenBy) links.push([found, join(realPath, entry.name)]);
    }
  };

  if (project.root !== undefined) {
    const top = follow(project.root).realPath;
    visit({ path: '', hiddenBy: undefined, modelFolders: [] }, top, true);
    // Links come last, so that a file keeps its own name; the list grows as linked folders are walked.
    for (const [found, link] of links) {
      const { realPath, isFolder } = follow(link);
      if (!isFolder || !leadsBack(top, realPath)) visit(found, realPath, isFolder);
    }
  }
  const strays = files
    .filter((file) => isTestPath(file.path) && !sources.has(file.path) && !isPassedOver(file))
    .map(({ path }) => path);
  return { files, strays: strays.sort(), ignored, problems };
});

export function isPassedOver({ hiddenBy, modelFolders }: ListedFile): boolean {
  return hiddenBy !== undefined || modelFolders.length > 0;
}

function isOfModels(name: string): boolean {
  return !name.startsWith('.') && (/^models$/i.test(name) || kindOf(name) === 'model');
}
