import type { RunLimits, SimulationOptions, SimulationParts, Stop } from '../../executive/controls.ts';
import { Simulation } from '../../executive/simulation.ts';
import { Controllers, exchangesOf } from './controllers.ts';
import type { Link } from '../link.ts';
import type { Tape } from './tape.ts';

export interface LinkOptions extends SimulationOptions {
  /** That of an earlier run with the same options. It answers in place of the controllers. */
  readonly tape?: Tape | undefined;
}

/** A simulation of a program with an `ATTACH`. `runToEnd` drives its controllers; so must whoever else calls `run`. */
export class LinkedSimulation extends Simulation {
  readonly controllers: Controllers;
  readonly #first: Link;

  constructor(parts: SimulationParts, links: readonly Link[], options: LinkOptions = {}) {
    super(parts, { ...options, exchanges: exchangesOf(links) });
    this.controllers = new Controllers(this, links, options.tape);
    this.#first = links[0]!;
  }

  /** Without its controller the plant would be another plant, and a `go` would mean nothing. */
  override run(limits?: RunLimits): Stop {
    const { name, at } = this.#first;
    if (this.controllers.areAwaited) this.abort(`The run went on without its controller ${name}.`, at);
    return super.run(limits);
  }

  override checkpoint(): never {
    throw new RangeError(`A run with a controller has no checkpoints: the state of ${this.#first.name} is its own.`);
  }
}

export function controllersOf(simulation: Simulation): Controllers | undefined {
  return simulation instanceof LinkedSimulation ? simulation.controllers : undefined;
}
