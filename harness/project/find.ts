// Finds the source files in a project's folder, following symbolic links, and reads them.
import { readdirSync, readFileSync, realpathSync, statSync, type Dirent } from 'node:fs';
import { join } from 'node:path';
import { getSystemErrorMap } from 'node:util';
import type { Diagnostic } from '../core/diagnostic.ts';
import { fileTooLarge, unreadable } from '../core/diagnostics/project.ts';
import { MAX_SOURCE_BYTES } from '../core/limits.ts';
import { byPath, kindOf, startOf, type Content } from './source-file.ts';

export const SOURCE_FOLDER = /^(models|procedures)$/i;

/** Matches dot folders, macOS's `._` files, and the lock and backup files of Emacs, LibreOffice and Office. */
const IGNORED = /^(\.|~\$|node_modules$)/;

export interface FoundFile {
  /** The path is relative to the project, and written with `/`. */
  readonly path: string;
  /** The absolute path, with every symbolic link followed. */
  readonly realPath: string;
}

export interface Found {
  /** The files are sorted by path. Every table is listed, whether or not it turns out to be a source. */
  readonly files: readonly FoundFile[];
  /** There is one error for each folder that could not be read. */
  readonly problems: readonly Diagnostic[];
}

/** Lists the sources under `root` without reading them. A file that several symbolic links lead to is listed once. */
export function findSources(root: string): Found {
  const files: FoundFile[] = [];
  const problems: Diagnostic[] = [];
  const links: FoundFile[] = [];
  const seen = new Set<string>();

  const entriesOf = (path: string, realPath: string): Dirent[] => {
    try {
      return readdirSync(realPath, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
    } catch (error) {
      problems.push(unreadable(startOf(path || '.'), 'folder', causeOf(error)));
      return [];
    }
  };
  const visit = (found: FoundFile, isFolder: boolean) => {
    if (seen.has(found.realPath) || (!isFolder && kindOf(found.path) === 'other')) return;
    seen.add(found.realPath);
    if (isFolder) walk(found, entriesOf(found.path, found.realPath));
    else files.push(found);
  };
  const walk = (folder: FoundFile, entries: readonly Dirent[]) => {
    for (const entry of entries) {
      if (IGNORED.test(entry.name)) continue;
      const path = folder.path ? `${folder.path}/${entry.name}` : entry.name;
      const found = { path, realPath: join(folder.realPath, entry.name) };
      if (entry.isSymbolicLink()) links.push(found);
      else visit(found, entry.isDirectory());
    }
  };

  const top = { path: '', realPath: follow(root).realPath };
  const entries = entriesOf('', top.realPath);
  const folders = entries.filter(({ name }) => SOURCE_FOLDER.test(name) && follow(join(root, name)).isFolder);
  seen.add(top.realPath);
  walk(top, folders.length ? folders : entries);

  // Links come last, so that a file keeps its own name; the list grows as linked folders are walked.
  for (const link of links) {
    const { realPath, isFolder, problem } = follow(link.realPath);
    // A dangling link may have led to a folder of models, as on a drive that is not mounted.
    if (problem?.code === 'ENOENT' && !/\.[^/]*$/.test(link.path))
      problems.push(unreadable(startOf(link.path), 'folder', 'it is a link to nothing'));
    else if (!isFolder || !leadsBack(top.realPath, realPath)) visit({ path: link.path, realPath }, isFolder);
  }
  return { files: files.sort(byPath), problems };
}

/** Tells whether `folder` is the project's own folder or one above it, in which case a link to it would loop. */
export function leadsBack(root: string, folder: string): boolean {
  return join(root, '/').startsWith(join(folder, '/'));
}

export function follow(path: string): { realPath: string; isFolder: boolean; problem?: NodeJS.ErrnoException } {
  try {
    return { realPath: realpathSync(path), isFolder: statSync(path).isDirectory() };
  } catch (error) {
    return { realPath: path, isFolder: false, problem: error as NodeJS.ErrnoException };
  }
}

export function readContent({ path, realPath }: FoundFile, limit = MAX_SOURCE_BYTES): Content {
  try {
    const stats = statSync(realPath);
    // Reading a pipe or a device might never end.
    if (!stats.isFile()) return unreadable(startOf(path), 'file', 'it is not a regular file');
    return stats.size > limit ? fileTooLarge(startOf(path), stats.size, limit) : readFileSync(realPath);
  } catch (error) {
    return unreadable(startOf(path), 'file', causeOf(error));
  }
}

/** Gives the system's description of an error, without the absolute path that the error's message has. */
export function causeOf(error: unknown): string {
  const { errno, code } = error as NodeJS.ErrnoException;
  return getSystemErrorMap().get(errno ?? 0)?.[1] ?? code ?? String(error);
}
