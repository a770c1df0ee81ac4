import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { writeAtomically } from '../../formats/atomic-write.ts';
import { hashData } from '../hash.ts';
import { buildId } from './build-id.ts';
import type { Cache } from './cache.ts';

const FORMAT = 1;
const CHECKSUM_BYTES = 32;
const MAX_BYTES = 256 * 2 ** 20;
const MAX_ENTRIES = 20_000;

/** An entry, or one half written. Nothing else in the folder is ever deleted. */
const OWN_FILE = /^[0-9a-f]{64}(\.[0-9a-f-]{36})?$/;

/**
 * The files of `.goal/cache`. Each is a checksum and then its bytes, and appears whole, by a rename, so that any number
 * of runs may share the folder. Trouble with the disk only makes a run slower.
 */
export class DiskCache implements Cache {
  readonly #home: string;
  readonly #folder: string;
  readonly #mostBytes: number;
  /** Counted from the first write on. */
  #used: { bytes: number; entries: number } | undefined;

  constructor(root: string, mostBytes = MAX_BYTES) {
    this.#home = join(root, '.goal');
    this.#folder = join(this.#home, 'cache');
    this.#mostBytes = mostBytes;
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
    if (size > this.#mostBytes / 2) return;
    const name = nameOf(key);
    attempt(() => {
      this.#makeRoom(size);
      writeAtomically(join(this.#folder, name), Buffer.concat([checksum(name, bytes), bytes]), { flush: false });
    });
  }

  #makeRoom(size: number): void {
    if (!this.#used) {
      fs.mkdirSync(this.#folder, { recursive: true });
      attempt(() => fs.writeFileSync(join(this.#home, '.gitignore'), '*\n', { flag: 'wx' }));
      this.#used = this.#prune(1);
    }
    if (this.#used.bytes + size > this.#mostBytes || this.#used.entries >= MAX_ENTRIES) this.#used = this.#prune(1 / 2);
    this.#used.bytes += size;
    this.#used.entries++;
  }

  /** Keeps what was used last, up to a share of the bounds. */
  #prune(share: number): { bytes: number; entries: number } {
    const entries = fs
      .readdirSync(this.#folder)
      .filter((name) => OWN_FILE.test(name))
      .map((name) => join(this.#folder, name))
      .flatMap((path) => attempt(() => ({ path, stats: fs.statSync(path) })) ?? [])
      .sort((a, b) => b.stats.mtimeMs - a.stats.mtimeMs);
    const kept = { bytes: 0, entries: 0 };
    for (const { path, stats } of entries) {
      if (kept.bytes + stats.size > this.#mostBytes * share || kept.entries >= MAX_ENTRIES * share) {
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

/** It covers the name, so that one entry cannot pass for another. */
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
