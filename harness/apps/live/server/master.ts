// Implements the SimMaster, which loads, lists and kills the simulations of one project.
import { createHash, timingSafeEqual } from 'node:crypto';
import pTimeout from 'p-timeout';
import { refusal } from '../errors.ts';
import { LIMITS } from '../limits.ts';
import type { Anchor } from '../messages.ts';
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
  /** The simulations that are loading to take the place of others. */
  readonly #successors = new Map<SimulationId, HostedSimulation>();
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
    const { simulations } = this.options;
    if (this.#simulations.size >= simulations)
      throw refusal('limit', `The server holds at most ${simulations} simulations.`, 'Kill one first.');
    const hosted = new HostedSimulation(++this.#lastId, target, owner);
    this.#simulations.set(hosted.id, hosted);
    try {
      await this.#start(hosted, []);
      return hosted.descriptorFor('instructor');
    } catch (error) {
      await this.#remove(hosted);
      throw error;
    }
  }

  /** The old simulation goes on until the new one has loaded, so an error in the sources loses nothing. */
  async reload(id: SimulationId, owner: string): Promise<Descriptor> {
    const old = this.find(id);
    if (this.#successors.has(id)) throw refusal('refused', `Simulation ${id} is already being reloaded.`);
    const hosted = new HostedSimulation(id, old.target, owner);
    this.#successors.set(id, hosted);
    try {
      await this.#start(hosted, old.feed.breakpoints);
      // This throws if the old one was killed meanwhile.
      this.find(id);
    } catch (error) {
      await hosted.kill();
      throw error;
    } finally {
      this.#successors.delete(id);
    }
    this.#simulations.set(id, hosted);
    await old.kill({ reloaded: true });
    return hosted.descriptorFor('instructor');
  }

  list(role: Role): Descriptor[] {
    return [...this.#simulations.values()]
      .filter(({ isLoaded }) => isLoaded)
      .map((hosted) => hosted.descriptorFor(role));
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
    await Promise.all(
      [...this.#simulations.values(), ...this.#successors.values()].map((hosted) => this.#remove(hosted)),
    );
  }

  #start(hosted: HostedSimulation, breakpoints: readonly Anchor[]): Promise<void> {
    const { root, cache } = this.options;
    return pTimeout(hosted.load({ root, cache, breakpoints }), {
      milliseconds: LIMITS.secondsToLoad * 1000,
      message: refusal('limit', `Loading took more than ${LIMITS.secondsToLoad} s.`),
    });
  }

  #remove(hosted: HostedSimulation): Promise<void> {
    this.#simulations.delete(hosted.id);
    return hosted.kill();
  }
}
