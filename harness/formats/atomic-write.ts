// Writes a file so that readers see either its old contents or all of the new ones.
// write-file-atomic and atomically do not fit: on a full disk, each ignores the short write and puts the cut file in place.
import { randomUUID } from 'node:crypto';
import { closeSync, fsyncSync, openSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import type * as StubbornFs from 'stubborn-fs';

const RETRY_MILLISECONDS = 2000;

export interface AtomicOptions {
  /** False does not wait for the disk, which suits a file that can be made again. */
  readonly flush?: boolean;
  /** Where the file is written before it is renamed. It must be on the same file system, and is beside the file by default. */
  readonly draft?: string;
}

/** A file that is written in pieces under another name. Dispose of it with `discard`, whether or not it was committed. */
export class AtomicFile {
  readonly #path: string;
  readonly #draft: string;
  readonly #flush: boolean;
  #descriptor: number | undefined;

  constructor(path: string, { flush = true, draft = `${path}.${randomUUID()}` }: AtomicOptions = {}) {
    this.#path = path;
    this.#draft = draft;
    this.#flush = flush;
    this.#descriptor = openSync(draft, 'w');
  }

  write(data: string | Uint8Array): void {
    writeFileSync(this.#descriptor!, data);
  }

  commit(): void {
    if (this.#flush) fsyncSync(this.#descriptor!);
    this.#close();
    renameWithRetries(this.#draft, this.#path);
  }

  /** Deletes the draft, if it is still there. */
  discard(): void {
    this.#close();
    rmSync(this.#draft, { force: true });
  }

  #close(): void {
    const descriptor = this.#descriptor;
    this.#descriptor = undefined;
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

export function writeAtomically(path: string, data: string | Uint8Array, options?: AtomicOptions): void {
  const file = new AtomicFile(path, options);
  try {
    file.write(data);
    file.commit();
  } finally {
    file.discard();
  }
}

/** On Windows a rename fails for as long as a virus scanner or a browser has the file open. */
export function renameWithRetries(from: string, to: string): void {
  const { retry } = (createRequire(import.meta.url)('stubborn-fs') as typeof StubbornFs).default;
  retry.renameSync({ timeout: RETRY_MILLISECONDS })(from, to);
}
