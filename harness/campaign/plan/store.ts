// Keeps the state of a campaign's plan in a file, so that a sweep goes on where it stopped. A file that was written for
// other sources or other code, or that is damaged, is passed over, and the sweep starts again.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { gunzipSync, gzipSync } from 'node:zlib';
import { writeAtomically } from '../../formats/atomic-write.ts';
import { hashBytes, hashData } from '../../project/hash.ts';
import { makeOwnFolder, ownFolder } from '../../project/own-folder.ts';
import type { Prepared } from '../../project/prepared.ts';
import type { PlanStore } from '../campaign.ts';
import { harnessVersion } from '../version.ts';
import type { PlanState } from './plan.ts';

export interface StoreOptions {
  /** The project's folder. */
  readonly root: string;
  readonly pruning?: boolean | undefined;
  /** Is told once if the file cannot be written. The sweep goes on without it. */
  readonly onProblem?: ((message: string) => void) | undefined;
}

/** It is undefined if a controller does not list its `files`, since nothing would then show that it had changed. */
export function planStoreOf(
  prepared: Prepared,
  { root, pruning = true, onProblem }: StoreOptions,
): PlanStore | undefined {
  const { checked, plant, links } = prepared;
  if (links.some(({ files }) => files.size === 0)) return undefined;
  const controllers = links.map((link) => ({
    ...link,
    root: undefined,
    loops: link.loops.map((loop) => ({ ...loop, receive: [...loop.receive] })),
    files: Array.from(link.files, ([name, bytes]) => [name, hashBytes(bytes)]),
  }));
  const sources = hashData([harnessVersion(), plant.hash, checked, controllers, pruning]);
  const folder = ownFolder(root, 'sweeps');
  const path = join(folder, `${hashData([checked.at.file, checked.name]).slice(0, 16)}.plan`);
  let hasFailed = false;
  return {
    load() {
      try {
        // The archive's own checksum shows any damage.
        const saved = deserialize(gunzipSync(readFileSync(path))) as { sources: string; state: PlanState };
        return saved.sources === sources ? saved.state : undefined;
      } catch {
        return undefined;
      }
    },
    save(state) {
      try {
        makeOwnFolder(folder);
        writeAtomically(path, gzipSync(serialize({ sources, state }), { level: 1 }));
      } catch (error) {
        if (!hasFailed) onProblem?.(`The sweep cannot keep its progress in ${folder}: ${(error as Error).message}`);
        hasFailed = true;
      }
    },
  };
}
