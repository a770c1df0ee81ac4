import type { Exchange, SimulationOptions } from '../../executive/controls.ts';
import type { Simulation } from '../../executive/simulation.ts';
import type { Lockstep } from './lockstep.ts';
import { Controller } from './controller.ts';
import { LinkFault, type Link, type Loop } from '../link.ts';
import { errorIn, loopQuestion, type Answer } from './protocol.ts';
import { enact, Tape, type Deed } from './tape.ts';

/** A period that is due in cycle 0 alone, so that a controller with no loop is started too. */
const ONLY_AT_THE_START = Number.MAX_SAFE_INTEGER;

export function exchangesOf(links: readonly Link[]): SimulationOptions['exchanges'] {
  return {
    periods: [...links.flatMap(({ loops }) => loops.map(({ every }) => every)), ONLY_AT_THE_START],
    interrupts: links.flatMap(({ interrupts }) => interrupts),
  };
}

/** The controllers of one simulation. They start at its first exchange. A fault of theirs ends it with `error`. */
export class Controllers {
  readonly tape: Tape;
  readonly #simulation: Simulation;
  readonly #all: readonly Controller[];
  /** In the order of the periods of `exchangesOf`. */
  readonly #loops: readonly Loop[];
  readonly #isPlayback: boolean;
  #state: 'new' | 'running' | 'closed' = 'new';
  #answered: Exchange | undefined;
  #since: number | undefined;
  #lockstep: Lockstep | undefined;

  /** With a `tape`, no process is started. */
  constructor(simulation: Simulation, links: readonly Link[], tape?: Tape) {
    this.#simulation = simulation;
    this.#all = links.map((link) => new Controller(link, simulation.names));
    this.#loops = links.flatMap(({ loops }) => loops);
    this.#isPlayback = tape?.isWhole ?? false;
    this.tape = tape?.isWhole ? tape : new Tape();
  }

  /** Whether the simulation stands at an exchange that has not been made. */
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

  /** Asks each for a report, which goes into the log, and gives its lines. Not while another call is pending. */
  async report(): Promise<string[]> {
    const lines: string[] = [];
    for (const controller of this.#all) {
      if (this.#state !== 'running') break;
      lines.push(...((await this.#hear(controller, controller.ask(`report ${this.#simulation.time}`)))?.notes ?? []));
    }
    return lines;
  }

  /** Once the run has ended: takes the last reports and lets the processes go. Read the outcome only after this. */
  async finish(): Promise<void> {
    if (this.#isPlayback && this.#state !== 'closed') this.tape.play('end', this.#simulation);
    await this.report();
    await this.#stop('dismiss');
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

  /** They start side by side, and are heard in order. */
  async #start(): Promise<void> {
    this.#state = 'running';
    const greetings = this.#all.map((controller) => controller.start());
    for (const greeting of greetings) greeting.catch(() => undefined);
    for (const [index, greeting] of greetings.entries()) await this.#hear(this.#all[index]!, greeting);
    this.#since = performance.now();
  }

  async #exchangeWith(controller: Controller, { due, interrupts }: Exchange): Promise<void> {
    const simulation = this.#simulation;
    const goesOn = () => this.#state === 'running' && !simulation.outcome;
    for (const variable of controller.link.interrupts) {
      if (!interrupts.includes(variable) || !goesOn()) continue;
      const { name } = simulation.names.variables[variable]!;
      await this.#hear(controller, controller.ask(`interrupt ${simulation.time} ${name}`));
    }
    for (const loop of controller.link.loops)
      if (due.includes(this.#loops.indexOf(loop)) && goesOn())
        await this.#hear(controller, controller.ask(loopQuestion(loop, simulation), loop));
  }

  async #hear(controller: Controller, coming: Promise<Answer>): Promise<Answer | undefined> {
    try {
      const answer = await coming;
      this.#enact(answer);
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
      this.#enact({ reason: controller.describe(error, this.#simulation.time), at: controller.link.at });
      await this.close();
      return undefined;
    }
  }

  /** Once closed, the simulation may be another's. */
  #enact(deed: Deed): void {
    if (this.#state === 'closed') return;
    const simulation = this.#simulation;
    this.tape.record(simulation.exchange ? simulation.cycle : 'end', deed);
    enact(deed, simulation);
  }

  async #stop(how: 'dismiss' | 'kill'): Promise<void> {
    this.#lockstep ??= this.lockstep;
    this.#state = 'closed';
    await Promise.all(this.#all.map((controller) => controller.stop(how)));
  }
}
