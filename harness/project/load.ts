// Loads the project in a folder, with the shipped parts and the files that its links name.
import { join, resolve, sep } from 'node:path';
import { DiskCache } from './cache/disk-cache.ts';
import { findSources, readContent } from './find.ts';
import { filesOfLink } from './links/link-file.ts';
import { PARTS_FOLDER, shippedParts } from './package.ts';
import { Project } from './project.ts';
import { kindOf, SourceFile } from './source-file.ts';

export interface LoadOptions {
  /** If this is false, `.goal/` is neither read nor written. */
  readonly cache?: boolean | undefined;
}

/** A file is read when it is first needed and never again. To see edits, load the project again. */
export function loadProject(folder = '.', { cache = true }: LoadOptions = {}): Project {
  const root = resolve(folder);
  const { files: found, problems } = findSources(root);
  const files = found.map((file) => {
    const kind = kindOf(file.path);
    const isPart = kind === 'model' && file.realPath.startsWith(PARTS_FOLDER + sep);
    return new SourceFile(file.path, isPart ? 'part' : kind, () => readContent(file));
  });

  const paths = new Set(files.map(({ path }) => path));
  for (const path of new Set(files.filter(({ kind }) => kind === 'link').flatMap(filesOfLink)))
    if (!paths.has(path))
      files.push(new SourceFile(path, 'other', () => readContent({ path, realPath: join(root, path) })));

  // The harness's own project holds the parts already.
  if (!files.some(({ kind }) => kind === 'part')) files.push(...shippedParts());
  return new Project({ files, problems, root, cache: cache ? new DiskCache(root) : undefined });
}
