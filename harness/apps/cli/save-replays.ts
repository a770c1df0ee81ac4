// Saves the replays of a campaign's findings as test files.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { replayFileName } from '../../campaign/replay.ts';
import type { Finding } from '../../campaign/result.ts';
import type { Project } from '../../project/project.ts';

export interface SavedReplays {
  /** Maps each finding that was saved, now or earlier, to its file, relative to the project. */
  readonly files: ReadonlyMap<Finding, string>;
  readonly problem: string | undefined;
}

/** Writes each replay to `replays/` beside the campaign's file, never over another file. */
export function saveReplays(project: Project, campaignFile: string, findings: readonly Finding[]): SavedReplays {
  const folder = posix.join(campaignFile.startsWith('../') ? '.' : posix.dirname(campaignFile), 'replays');
  const files = new Map<Finding, string>();
  try {
    for (const finding of findings) {
      mkdirSync(join(project.root!, folder), { recursive: true });
      for (let copy = 1; !files.has(finding); copy++) {
        const file = posix.join(folder, replayFileName(finding.replay, copy));
        if (writeIfFree(join(project.root!, file), finding.replay)) files.set(finding, file);
      }
    }
    return { files, problem: undefined };
  } catch (error) {
    // The findings took long to find, and must still be printed.
    return { files, problem: `Cannot write to ${folder} (${(error as NodeJS.ErrnoException).code}).` };
  }
}

/** Writes the file unless it exists, and tells whether it now holds the text. */
function writeIfFree(path: string, text: string): boolean {
  try {
    writeFileSync(path, text, { flag: 'wx' });
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
  }
  try {
    return readFileSync(path, 'utf8') === text;
  } catch {
    return false;
  }
}
