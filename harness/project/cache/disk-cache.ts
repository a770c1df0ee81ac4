// Keeps the cache as files in `.goal/cache`, within a limit on their size and number.
import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { makeOwnFolder, ownFolder } from '../own-folder.ts';
import { writeAtomically } from '../../formats/atomic-write.ts';
import { hashData } from '../hash.ts';
import { buildId } from './build-id.ts';
import type { Cache } from './cache.ts';

const FORMAT = 1;
const CHECKSUM_BYTES = 32;
const MAX_BYTES = 256 * 2 ** 20;
const MAX_ENTRIES = 20_000;

/** Matches an entry, or the draft of one. Nothing else in the folder is ever deleted. */
const OWN_FILE = /^[0-9a-f]{64}(\.[0-9a-f-]{36})?$/;

/**
 * Each file is a checksum followed by the entry's bytes. It is written atomically, so any number of runs may share the
 * folder. A disk error only makes a run slower.
 */
export class DiskCache implements Cache {
  readonly #folder: string;
  readonly #maxBytes: number;
  /** The folder is measured at the first write. */
  #used: { bytes: number; entries: number } | undefined;

  constructor(root: string, maxBytes = MAX_BYTES) {
    this.#folder = ownFolder(root, 'cache');
    this.#maxBytes = maxBytes;
  }

  read(key: unknown): Uint8Array | undefined {
    const name = nameOf(key);
    const path = join(this.#folder, name);
    const entry = attempt(() => fs.readFileSync(path));
    const bytes = entry?.subarray(CHECKSUM_BYTES);
    if (!entry || !bytes || !checksum(name, bytes).equals(entry.subarray(0, CHECKSUM_BYTES))) return undefined;
    attempt(() => fs.utimesSync(path, new Date(), new Date()));
    return bytes;
  }

  write(key: unknown, bytes: Uint8Array): void {
    const size = bytes.length + CHECKSUM_BYTES;
    if (size > this.#maxBytes / 2) return;
    const name = nameOf(key);
    attempt(() => {
      this.#makeRoom(size);
      writeAtomically(join(this.#folder, name), Buffer.concat([checksum(name, bytes), bytes]), { flush: false });
    });
  }

  #makeRoom(size: number): void {
    if (!this.#used) {
      makeOwnFolder(this.#folder);
      this.#used = this.#prune(1);
    }
    if (this.#used.bytes + size > this.#maxBytes || this.#used.entries >= MAX_ENTRIES) this.#used = this.#prune(1 / 2);
    this.#used.bytes += size;
    this.#used.entries++;
  }

  /** Keeps the most recently used entries, up to a share of the limits, and deletes the rest. */
  #prune(share: number): { bytes: number; entries: number } {
    const entries = fs
      .readdirSync(this.#folder)
      .filter((name) => OWN_FILE.test(name))
      .map((name) => join(this.#folder, name))
      .flatMap((path) => attempt(() => ({ path, stats: fs.statSync(path) })) ?? [])
      .sort((a, b) => b.stats.mtimeMs - a.stats.mtimeMs);
    const kept = { bytes: 0, entries: 0 };
    for (const { path, stats } of entries) {
      if (kept.bytes + stats.size > this.#maxBytes * share || kept.entries >= MAX_ENTRIES * share) {
        attempt(() => fs.unlinkSync(path));
      } else {
        kept.bytes += stats.size;
        kept.entries++;
      }
    }
    return kept;
  }
}

function nameOf(key: unknown): string {
  return hashData([FORMAT, buildId(), key]);
}

/** The checksum covers the name, so that one entry cannot pass for another. */
function checksum(name: string, bytes: Uint8Array): Buffer {
  return createHash('sha256').update(name).update(bytes).digest();
}

function attempt<Result>(act: () => Result): Result | undefined {
  try {
    return act();
  } catch {
    return undefined;
  }
}
