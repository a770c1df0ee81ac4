// Implements the SimMaster, which loads, lists and kills the simulations of one project.
import { createHash, timingSafeEqual } from 'node:crypto';
import pTimeout from 'p-timeout';
import { refusal } from '../errors.ts';
import { LIMITS } from '../limits.ts';
import type { Descriptor, LoadTarget, Role, SimulationId } from '../protocol.ts';
import type { Recipient } from './feed.ts';
import { HostedSimulation } from './hosted.ts';

export type Tokens = Readonly<Record<Role, string>>;

export interface MasterOptions {
  readonly root: string;
  readonly cache: boolean;
  readonly tokens: Tokens;
  readonly simulations: number;
}

export class Master {
  readonly options: MasterOptions;
  /** This includes simulations that are still loading, since they count against the limit. */
  readonly #simulations = new Map<SimulationId, HostedSimulation>();
  #lastId = 0;

  constructor(options: MasterOptions) {
    this.options = options;
  }

  roleOf(token: string): Role | undefined {
    const digest = (text: string) => createHash('sha256').update(text).digest();
    const given = digest(token);
    return (['instructor', 'crew'] as const).filter((role) =>
      timingSafeEqual(given, digest(this.options.tokens[role])),
    )[0];
  }

  async load(target: LoadTarget, owner: string): Promise<Descriptor> {
    const { root, cache, simulations } = this.options;
    if (this.#simulations.size >= simulations)
      throw refusal('limit', `The server holds at most ${simulations} simulations.`, 'Kill one first.');
    const hosted = new HostedSimulation(++this.#lastId, owner);
    this.#simulations.set(hosted.id, hosted);
    const late = refusal('limit', `Loading took more than ${LIMITS.secondsToLoad} s.`);
    try {
      await pTimeout(hosted.load({ root, cache, target }), {
        milliseconds: LIMITS.secondsToLoad * 1000,
        message: late,
      });
      return hosted.descriptor;
    } catch (error) {
      await this.#remove(hosted);
      throw error;
    }
  }

  list(): Descriptor[] {
    return [...this.#simulations.values()].filter(({ isLoaded }) => isLoaded).map(({ descriptor }) => descriptor);
  }

  find(id: SimulationId): HostedSimulation {
    const hosted = this.#simulations.get(id);
    if (!hosted?.isLoaded)
      throw refusal('notFound', `There is no simulation ${id}.`, 'The method list gives their ids.');
    return hosted;
  }

  kill(id: SimulationId): Promise<void> {
    return this.#remove(this.find(id));
  }

  flush(recipient: Recipient): void {
    for (const { feed } of this.#simulations.values()) feed.flush(recipient);
  }

  forget(recipient: Recipient): void {
    for (const { feed } of this.#simulations.values()) feed.forget(recipient);
  }

  async close(): Promise<void> {
    await Promise.all([...this.#simulations.values()].map((hosted) => this.#remove(hosted)));
  }

  #remove(hosted: HostedSimulation): Promise<void> {
    this.#simulations.delete(hosted.id);
    return hosted.kill();
  }
}
