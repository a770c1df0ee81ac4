// Runs a simulation's controllers in lockstep with it, and applies their answers.
import type { Exchange, SimulationOptions } from '../../executive/controls.ts';
import type { Simulation } from '../../executive/simulation.ts';
import type { Lockstep } from './lockstep.ts';
import { Controller } from './controller.ts';
import { LinkFault, type Link, type Loop } from '../link.ts';
import { errorIn, loopQuestion, type Answer } from './protocol.ts';
import { applyResponse, Tape, type ControllerResponse } from './tape.ts';

/** A period that is due in cycle 0 alone, so that a controller with no loop is started too. */
const ONLY_AT_THE_START = Number.MAX_SAFE_INTEGER;

/** Gives the times and interrupts at which a simulation must pause for these links. */
export function exchangesOf(links: readonly Link[]): SimulationOptions['exchanges'] {
  return {
    periods: [...links.flatMap(({ loops }) => loops.map(({ every }) => every)), ONLY_AT_THE_START],
    interrupts: links.flatMap(({ interrupts }) => interrupts),
  };
}

/**
 * The controllers of one simulation. They start at its first exchange, and a fault in any of them ends it with `error`.
 */
export class Controllers {
  readonly tape: Tape;
  readonly #simulation: Simulation;
  readonly #all: readonly Controller[];
  /** The loops are in the same order as the periods of `exchangesOf`. */
  readonly #loops: readonly Loop[];
  readonly #isPlayback: boolean;
  #state: 'new' | 'running' | 'closed' = 'new';
  #answered: Exchange | undefined;
  #since: number | undefined;
  #lockstep: Lockstep | undefined;

  /** With a complete `tape`, its answers are played back and no process is started. */
  constructor(simulation: Simulation, links: readonly Link[], tape?: Tape) {
    this.#simulation = simulation;
    this.#all = links.map((link) => new Controller(link, simulation.names));
    this.#loops = links.flatMap(({ loops }) => loops);
    this.#isPlayback = tape?.isComplete ?? false;
    this.tape = tape?.isComplete ? tape : new Tape();
  }

  /** Whether the simulation is paused at an exchange that has not been made. */
  get areAwaited(): boolean {
    const { exchange } = this.#simulation;
    return exchange !== undefined && exchange !== this.#answered;
  }

  /** Makes the exchange for which `run` has stopped. */
  async answer(): Promise<void> {
    const simulation = this.#simulation;
    const { exchange, cycle } = simulation;
    if (!exchange || !this.areAwaited) return;
    if (this.#isPlayback) this.tape.play(cycle, simulation);
    else {
      if (this.#state === 'new') await this.#start();
      for (const controller of this.#all) await this.#exchangeWith(controller, exchange);
    }
    if (this.#state !== 'closed') this.#answered = exchange;
  }

  /**
   * Asks each controller for a report, logs it, and gives its lines. It must not be called while another call is
   * pending.
   */
  async report(): Promise<string[]> {
    const lines: string[] = [];
    for (const controller of this.#all) {
      if (this.#state !== 'running') break;
      lines.push(
        ...((await this.#receive(controller, controller.ask(`report ${this.#simulation.time}`)))?.notes ?? []),
      );
    }
    return lines;
  }

  /** Takes the last reports of a run that has ended, and shuts the processes down. Read the outcome only after this. */
  async finish(): Promise<void> {
    if (this.#isPlayback && this.#state !== 'closed') this.tape.play('end', this.#simulation);
    await this.report();
    await this.#stop('shutDown');
  }

  /** Kills the processes at once, whatever they are doing. It may be called any number of times. */
  close(): Promise<void> {
    return this.#stop('kill');
  }

  get lockstep(): Lockstep {
    if (this.#lockstep) return this.#lockstep;
    const { time } = this.#simulation;
    const slowdown = this.#since !== undefined && time > 0 ? (performance.now() - this.#since) / 1000 / time : null;
    return { slowdown, controllers: this.#all.map(({ pace }) => pace) };
  }

  /** The controllers start in parallel, but their first answers are applied in order. */
  async #start(): Promise<void> {
    this.#state = 'running';
    const greetings = this.#all.map((controller) => controller.start());
    for (const greeting of greetings) greeting.catch(() => undefined);
    for (const [index, greeting] of greetings.entries()) await this.#receive(this.#all[index]!, greeting);
    this.#since = performance.now();
  }

  async #exchangeWith(controller: Controller, { due, interrupts }: Exchange): Promise<void> {
    const simulation = this.#simulation;
    const goesOn = () => this.#state === 'running' && !simulation.outcome;
    for (const variable of controller.link.interrupts) {
      if (!interrupts.includes(variable) || !goesOn()) continue;
      const { name } = simulation.names.variables[variable]!;
      await this.#receive(controller, controller.ask(`interrupt ${simulation.time} ${name}`));
    }
    for (const loop of controller.link.loops)
      if (due.includes(this.#loops.indexOf(loop)) && goesOn())
        await this.#receive(controller, controller.ask(loopQuestion(loop, simulation), loop));
  }

  async #receive(controller: Controller, pending: Promise<Answer>): Promise<Answer | undefined> {
    try {
      const answer = await pending;
      this.#apply(answer);
      // Under an injected failure, an error is the controller's way of noticing it.
      const error = this.#state === 'closed' || this.#simulation.hasHadFailure ? undefined : errorIn(answer);
      if (error)
        throw new LinkFault(
          `reported ${JSON.stringify(error.slice(0, 200))} with no failure injected. Mend its cause, or have the controller send a warning`,
        );
      return answer;
    } catch (error) {
      if (!(error instanceof LinkFault)) throw error;
      if (this.#state === 'closed') return undefined;
      this.#apply({ reason: controller.describe(error, this.#simulation.time), at: controller.link.at });
      await this.close();
      return undefined;
    }
  }

  /** Does nothing after `close`, because another run may have taken over the simulation's plant. */
  #apply(response: ControllerResponse): void {
    if (this.#state === 'closed') return;
    const simulation = this.#simulation;
    this.tape.record(simulation.exchange ? simulation.cycle : 'end', response);
    applyResponse(response, simulation);
  }

  async #stop(how: 'shutDown' | 'kill'): Promise<void> {
    this.#lockstep ??= this.lockstep;
    this.#state = 'closed';
    await Promise.all(this.#all.map((controller) => controller.stop(how)));
  }
}
