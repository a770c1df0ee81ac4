// Keeps the projects that an editor has open, with its unsaved text laid over the files on disk.
import { readdirSync, statSync } from 'node:fs';
import { basename, dirname, join, sep } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import type { TextDocuments } from 'vscode-languageserver';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { findSources, SOURCE_FOLDER } from '../../project/find.ts';
import { loadProject } from '../../project/load.ts';
import { PARTS_FOLDER, PARTS_PATH } from '../../project/package.ts';
import { pathIn } from '../../project/paths.ts';
import type { Project } from '../../project/project.ts';
import { kindOf } from '../../project/source-file.ts';

export interface OpenFile {
  /** The project as the editor has it, including unsaved text. */
  readonly project: Project;
  readonly folder: string;
  readonly file: string;
}

export class Workspace {
  readonly #documents: TextDocuments<TextDocument>;
  readonly #root: string | undefined;
  readonly #saved = new Map<string, { readonly project: Project; readonly fingerprint: string }>();
  #folders: readonly string[] = [];
  #projects: Map<string, Project> | undefined;
  /** Maps each open path to the editor's own spelling of its URI. */
  #uris = new Map<string, string>();

  constructor(documents: TextDocuments<TextDocument>, root: string | undefined) {
    this.#documents = documents;
    this.#root = root;
  }

  setFolders(uris: readonly string[]): void {
    this.#folders = uris.flatMap((uri) => pathOf(uri) ?? []).sort((a, b) => b.length - a.length);
  }

  noticeEdit(): void {
    this.#projects = undefined;
  }

  /** Forgets the projects whose sources have changed on disk, and tells whether there were any. */
  noticeDisk(): boolean {
    const stale = [...this.#saved].filter(([folder, { fingerprint }]) => fingerprint !== fingerprintOf(folder));
    for (const [folder] of stale) this.#saved.delete(folder);
    if (stale.length > 0) this.noticeEdit();
    return stale.length > 0;
  }

  /** Gives the open projects, by folder. */
  projects(): ReadonlyMap<string, Project> {
    if (this.#projects) return this.#projects;
    const known = this.#root ? [this.#root] : this.#folders.filter(hasSourceFolders);
    const edits = new Map(known.map((folder) => [folder, new Map<string, string>()]));
    this.#uris = new Map();
    for (const document of this.#documents.all()) {
      const path = pathOf(document.uri);
      if (!path || kindOf(path) === 'other') continue;
      this.#uris.set(path, document.uri);
      const folder = this.#folderOf(path);
      if (isWithin(PARTS_FOLDER, path) && !known.includes(folder)) continue;
      edits.set(folder, (edits.get(folder) ?? new Map<string, string>()).set(pathIn(folder, path), textOf(document)));
    }
    for (const folder of this.#saved.keys()) if (!edits.has(folder)) this.#saved.delete(folder);
    return (this.#projects = new Map([...edits].map(([folder, texts]) => [folder, this.#edited(folder, texts)])));
  }

  find(uri: string): OpenFile | undefined {
    const path = pathOf(uri);
    if (!path) return undefined;
    const projects = this.projects();
    const folder = this.#folderOf(path);
    const project = projects.get(folder);
    const file = pathIn(folder, path);
    if (project?.files.includes(file)) return { project, folder, file };
    // The file may be a shipped part that was reached from a project that copies it.
    const [first] = projects;
    if (!first || !isWithin(PARTS_FOLDER, path)) return undefined;
    return { project: first[1], folder: first[0], file: `${PARTS_PATH}/${pathIn(PARTS_FOLDER, path)}` };
  }

  uriOf(folder: string, file: string): string {
    const path = file.startsWith(`${PARTS_PATH}/`)
      ? join(PARTS_FOLDER, file.slice(PARTS_PATH.length))
      : join(folder, file);
    return this.#uris.get(path) ?? pathToFileURL(path).href;
  }

  #edited(folder: string, texts: ReadonlyMap<string, string>): Project {
    if (!this.#saved.has(folder))
      this.#saved.set(folder, { fingerprint: fingerprintOf(folder), project: loadProject(folder, { cache: false }) });
    const { project } = this.#saved.get(folder)!;
    // As under `goal run`, a GOAL file from elsewhere joins the project. A stray model or table does not.
    const joins = (file: string) =>
      kindOf(file) === 'goal' ||
      SOURCE_FOLDER.test(file.split('/')[0]!) ||
      (!hasSourceFolders(folder) && !file.startsWith('../'));
    const changed = [...texts].filter(([file, text]) => joins(file) && project.source(file) !== text);
    return changed.length > 0 ? project.with(Object.fromEntries(changed)) : project;
  }

  #folderOf(path: string): string {
    if (this.#root) return this.#root;
    const top = this.#folders.find((folder) => isWithin(folder, path));
    for (let folder = dirname(path); folder !== top && folder !== dirname(folder); folder = dirname(folder))
      if (SOURCE_FOLDER.test(basename(folder))) return dirname(folder);
    if (!top) return dirname(path);
    const standsAlone = hasSourceFolders(top) && entriesOf(dirname(path)).some((name) => kindOf(name) === 'model');
    return standsAlone ? dirname(path) : top;
  }
}

function pathOf(uri: string): string | undefined {
  try {
    return fileURLToPath(uri).replace(/(?<=[^:])[\\/]$/, '');
  } catch {
    return undefined;
  }
}

/**
 * The harness ends lines at a few more characters than an editor does, and drops a byte order mark. Replacing those
 * with blanks keeps the positions the same.
 */
function textOf(document: TextDocument): string {
  return document
    .getText()
    .replace(/\r\n?/g, '\n')
    .replace(/[\u0085\u2028\u2029\ufeff]/g, ' ');
}

function isWithin(folder: string, path: string): boolean {
  return path.startsWith(join(folder, sep));
}

function entriesOf(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}

function hasSourceFolders(folder: string): boolean {
  return entriesOf(folder).some((name) => SOURCE_FOLDER.test(name));
}

/** Gives a fingerprint that changes when a source is added, removed or written. */
function fingerprintOf(folder: string): string {
  const { files, problems } = findSources(folder);
  const fingerprintOfFile = (path: string) => {
    try {
      const { size, ctimeMs } = statSync(path);
      return [size, ctimeMs];
    } catch {
      return null;
    }
  };
  return JSON.stringify([problems, files.map(({ path, realPath }) => [path, fingerprintOfFile(realPath)])]);
}
