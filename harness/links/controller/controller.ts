// Talks to one attached controller, and measures how fast it answers.
import type { PlantNames } from '../../model/check/variable.ts';
import type { ControllerPace } from './lockstep.ts';
import { cannotStart, Child } from './child.ts';
import type { Link, Loop } from '../link.ts';
import { readAnswer, type Answer } from './protocol.ts';

/** One controller for the length of one run. */
export class Controller {
  readonly link: Link;
  readonly #names: PlantNames;
  readonly #fastestLoop: Loop | undefined;
  #child: Child | undefined;
  #loops = 0;
  #startUp = 0;
  #busy = 0;
  #slowest = 0;

  constructor(link: Link, names: PlantNames) {
    this.link = link;
    this.#names = names;
    this.#fastestLoop = link.loops.toSorted((one, other) => one.every - other.every)[0];
  }

  /** Starts the process, and gives what it sends before its first prompt. @throws LinkFault if it cannot start. */
  async start(): Promise<Answer> {
    const started = performance.now();
    try {
      this.#child = new Child(this.link);
    } catch (error) {
      throw cannotStart(this.link.command[0], error as Error);
    }
    const lines = await this.#child.ask();
    this.#startUp = (performance.now() - started) / 1000;
    return readAnswer(lines, this.link, this.#names);
  }

  /** @throws LinkFault if the controller fails or breaks the protocol. */
  async ask(question: string, loop?: Loop): Promise<Answer> {
    const started = performance.now();
    const lines = await this.#child!.ask(question);
    const seconds = (performance.now() - started) / 1000;
    this.#busy += seconds;
    this.#slowest = Math.max(this.#slowest, seconds);
    if (loop && loop === this.#fastestLoop) this.#loops++;
    return readAnswer(lines, this.link, this.#names);
  }

  describe({ message }: Error, time: number): string {
    const { name, path } = this.link;
    return `At ${time} s the controller ${name} (${path}) ${message}. ${this.#child?.lastOutput ?? ''}`.trimEnd();
  }

  get pace(): ControllerPace {
    return {
      name: this.link.name,
      loops: this.#loops,
      loopRate: this.#loops > 0 ? this.#loops / this.#busy : null,
      realTimeRate: this.#fastestLoop ? 1 / this.#fastestLoop.every : null,
      startUp: this.#startUp,
      slowestAnswer: this.#slowest,
    };
  }

  async stop(how: 'shutDown' | 'kill'): Promise<void> {
    await this.#child?.[how]();
  }
}
