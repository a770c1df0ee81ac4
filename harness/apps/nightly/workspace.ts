// Keeps a night's files in a hidden folder, and publishes them once all are written.
import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { renameWithRetries, writeAtomically } from '../../formats/atomic-write.ts';

const NAME = /^\.night-(\d+)-/;

/** A night works in a new folder of its own. Nothing that people read changes until all of it is written. */
export class Workspace {
  readonly folder: string;
  /** The folder that becomes `latest` when the night is published. */
  readonly report: string;
  readonly latest: string;
  readonly history: string;

  constructor(reports: string) {
    this.latest = join(reports, 'latest');
    this.history = join(reports, 'history.json');
    mkdirSync(reports, { recursive: true });
    for (const name of readdirSync(reports)) {
      const owner = NAME.exec(name)?.[1];
      if (owner && !isAlive(Number(owner))) this.#clear(join(reports, name));
    }
    this.folder = mkdtempSync(join(reports, `.night-${process.pid}-`));
    this.report = join(this.folder, 'report');
    mkdirSync(this.report);
  }

  write(name: string, contents: string | Uint8Array): void {
    const path = join(this.report, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, contents, { flush: true });
  }

  /** Keeps a damaged history, and any that was set aside before it. */
  setHistoryAside(): void {
    let copy = `${this.history}.damaged`;
    for (let count = 2; existsSync(copy); count++) copy = `${this.history}.damaged-${count}`;
    renameWithRetries(this.history, copy);
  }

  /** The history goes first: a finding that was reported is then sure to be remembered. */
  publish(history: string | undefined): void {
    if (history !== undefined) writeAtomically(this.history, history, { draft: join(this.folder, 'history.json') });
    if (existsSync(this.latest)) renameWithRetries(this.latest, join(this.folder, 'previous'));
    renameWithRetries(this.report, this.latest);
  }

  close(): void {
    this.#clear(this.folder);
  }

  /** No system swaps two folders in one step. A night that ended between the two still holds the last report. */
  #clear(folder: string): void {
    const previous = join(folder, 'previous');
    if (existsSync(previous) && !existsSync(this.latest)) renameWithRetries(previous, this.latest);
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== 'ESRCH';
  }
}
