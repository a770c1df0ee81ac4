// Keeps what is known of a device from a request that got no answer until it has been read again.

/** A device that has taken a command, and then misses this many reads, is not waited for to give a reading. */
const MAX_MISSED_READS = 3;

export class Outage {
  /** The wall times at which it began, and at which a request was last given up. */
  readonly since: number;
  lastMiss = -Infinity;
  /** The reads that were missed since the device took a command. It is undefined unless it took the last one. */
  #missedReads: number | undefined;

  constructor(since: number) {
    this.since = since;
  }

  get takesCommands(): boolean {
    return this.#missedReads !== undefined;
  }

  /** Whether the link is up, and only the readings are lost. */
  get takesOnlyCommands(): boolean {
    return (this.#missedReads ?? 0) >= MAX_MISSED_READS;
  }

  noteCommandTaken(): void {
    this.#missedReads ??= 0;
  }

  noteMiss(request: 'command' | 'read', now: number): void {
    this.lastMiss = now;
    if (request === 'command') this.#missedReads = undefined;
    else if (this.#missedReads !== undefined) this.#missedReads++;
  }
}
