// Writes the files that a command is asked for, such as traces and plots.
import { mkdirSync } from 'node:fs';
import { basename, dirname, extname, relative } from 'node:path';
import { AtomicFile } from '../../formats/atomic-write.ts';
import { UsageError } from '../../core/usage-error.ts';
import type { Project } from '../../project/project.ts';

const BUFFER_LENGTH = 1 << 16;

/** Streams text to a file beside `path`, and puts it in place only when it is whole. */
export function writeWhole(
  path: string,
  produce: (write: (text: string) => void) => Promise<void> | void,
): Promise<void> {
  return withDraft(path, async (file) => {
    let buffer = '';
    await produce((text) => {
      if ((buffer += text).length < BUFFER_LENGTH) return;
      file.write(buffer);
      buffer = '';
    });
    file.write(buffer);
    file.commit();
  });
}

/** Opens a draft of the file for `use`, and deletes it afterwards unless that has committed it. */
export async function withDraft(path: string, use: (file: AtomicFile) => Promise<void> | void): Promise<void> {
  const file = openDraft(path);
  try {
    await use(file);
  } catch (error) {
    throw explainWriteError(path, error);
  } finally {
    file.discard();
  }
}

export function openDraft(path: string): AtomicFile {
  try {
    mkdirSync(dirname(path), { recursive: true });
    return new AtomicFile(path, { draft: `${path}.${process.pid}.partial` });
  } catch (error) {
    throw explainWriteError(path, error);
  }
}

/** Turns an error of the file system into one for the user, and leaves any other as it is. */
export function explainWriteError(path: string, error: unknown): unknown {
  if (!(error instanceof Error && 'syscall' in error && 'code' in error)) return error;
  return new UsageError(
    `Cannot write ${path} (${String(error.code)}).`,
    'Name a file in a folder that can be written to.',
  );
}

export function requireEnding(flag: string, file: string | undefined, endings: readonly string[]): void {
  if (file === undefined || endings.includes(extname(file).toLowerCase())) return;
  throw new UsageError(
    `${flag} cannot tell what to write to ${file}.`,
    `Give the file the ending ${endings.join(' or ')}.`,
  );
}

/** A table named after the plant would replace its databank, or be read as one. */
export function refuseSource(path: string, project: Project, what: string): void {
  const name = basename(path)
    .replace(/\.(csv|xlsx)$/i, '')
    .toUpperCase();
  const isInside = project.root !== undefined && !relative(project.root, path).startsWith('..');
  if (isInside && /\.(csv|xlsx)$/i.test(path) && [...project.plantNames(), 'REQUIREMENTS'].includes(name))
    throw new UsageError(
      `${basename(path)} is the name of one of the project's tables.`,
      `Give the ${what} another name.`,
    );
}
