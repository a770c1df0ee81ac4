// Gives a controller the folder in which it runs.
import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import type { Link } from '../link.ts';
import { guardFolder } from './reaper.ts';

export interface Folder {
  readonly path: string;
  readonly release: () => void;
}

/** It is the link file's folder. A project that is not on disk gets a temporary copy of the link's `files`. */
export function folderOf({ root, path, files }: Link): Folder {
  if (root !== undefined) return { path: join(root, dirname(path)), release: () => undefined };
  const scratch = mkdtempSync(join(tmpdir(), 'goal-link-'));
  const folder = { path: join(scratch, dirname(path)), release: guardFolder(scratch) };
  try {
    mkdirSync(folder.path, { recursive: true });
    for (const [file, bytes] of files) {
      mkdirSync(join(scratch, dirname(file)), { recursive: true });
      // A snapshot keeps no file modes, and any of the files may be the program, so all are made executable.
      writeFileSync(join(scratch, file), bytes, { mode: 0o700 });
    }
    return folder;
  } catch (error) {
    folder.release();
    throw error;
  }
}
