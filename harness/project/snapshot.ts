// Turns a project's sources into plain JSON and back, so that threads and remote workers load the same bytes.
import type { Diagnostic } from '../core/diagnostic.ts';
import { hashData } from './hash.ts';
import { hashFiles, SourceFile, type SourceKind } from './source-file.ts';

const VERSION = 1;

/** All the sources of a project, the shipped parts included, as plain JSON. */
export interface ProjectSnapshot {
  readonly version: typeof VERSION;
  /** Two snapshots have the same hash if and only if they have the same sources. */
  readonly hash: string;
  readonly files: readonly {
    readonly path: string;
    readonly kind: SourceKind;
    /** The SHA-256 hash of the bytes. */
    readonly hash: string;
    /** The bytes in base 64, or the error that kept them from being read. */
    readonly content: string | Diagnostic;
  }[];
  readonly problems: readonly Diagnostic[];
}

export function hashSources(files: readonly SourceFile[], problems: readonly Diagnostic[]): string {
  return hashData([hashFiles(files), problems]);
}

export function takeSnapshot(files: readonly SourceFile[], problems: readonly Diagnostic[]): ProjectSnapshot {
  return {
    version: VERSION,
    hash: hashSources(files, problems),
    files: files.map(({ path, kind, hash, content }) => ({
      path,
      kind,
      hash,
      content: content instanceof Uint8Array ? Buffer.from(content).toString('base64') : content,
    })),
    problems,
  };
}

export function filesOfSnapshot(snapshot: ProjectSnapshot): SourceFile[] {
  if (snapshot.version !== VERSION)
    throw new RangeError(`The project's snapshot has version ${snapshot.version}, and this harness reads ${VERSION}.`);
  const files = snapshot.files.map(
    ({ path, kind, content }) =>
      new SourceFile(path, kind, () => (typeof content === 'string' ? Buffer.from(content, 'base64') : content)),
  );
  if (hashSources(files, snapshot.problems) !== snapshot.hash)
    throw new RangeError("The project's snapshot is damaged: its files do not match its hash.");
  return files;
}
