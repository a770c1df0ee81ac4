// Tracks which workers are alive, from the heartbeats that they write to Redis.
import { decode, Heartbeat } from './messages.ts';
import { LEASE_MILLISECONDS } from './store.ts';

/** It times heartbeats by the campaign's own clock, since the workers' clocks may differ. */
export class WorkerRegistry {
  #heartbeats = new Map<string, { text: string; changed: number }>();

  update(heartbeats: Readonly<Record<string, string>>): void {
    const seen = (worker: string, text: string) => {
      const known = this.#heartbeats.get(worker);
      return known?.text === text ? known : { text, changed: performance.now() };
    };
    this.#heartbeats = new Map(Object.entries(heartbeats).map(([worker, text]) => [worker, seen(worker, text)]));
  }

  get threads(): number {
    return this.#alive().reduce((sum, { threads }) => sum + threads, 0);
  }

  get refusals(): string[] {
    return this.#alive().flatMap(({ name, refusal }) => (refusal === null ? [] : `Worker ${name} refuses: ${refusal}`));
  }

  #alive() {
    return [...this.#heartbeats.values()]
      .filter(({ changed }) => performance.now() - changed < LEASE_MILLISECONDS)
      .map(({ text }) => decode(Heartbeat, text, "A worker's heartbeat"));
  }
}
