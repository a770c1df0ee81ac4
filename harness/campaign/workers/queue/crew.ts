import { decode, Seat } from './messages.ts';
import { LEASE_MILLISECONDS } from './store.ts';

/** What a campaign knows of its workers. It goes by its own clock, since theirs may differ. */
export class Crew {
  #seats = new Map<string, { text: string; changed: number }>();

  update(seats: Readonly<Record<string, string>>): void {
    const seen = (worker: string, text: string) => {
      const known = this.#seats.get(worker);
      return known?.text === text ? known : { text, changed: performance.now() };
    };
    this.#seats = new Map(Object.entries(seats).map(([worker, text]) => [worker, seen(worker, text)]));
  }

  get threads(): number {
    return this.#alive().reduce((sum, { threads }) => sum + threads, 0);
  }

  get refusals(): string[] {
    return this.#alive().flatMap(({ name, refusal }) => (refusal === null ? [] : `Worker ${name} refuses: ${refusal}`));
  }

  #alive() {
    return [...this.#seats.values()]
      .filter(({ changed }) => performance.now() - changed < LEASE_MILLISECONDS)
      .map(({ text }) => decode(Seat, text, "A worker's greeting"));
  }
}
