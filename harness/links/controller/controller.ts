import type { PlantNames } from '../../model/check/variable.ts';
import type { ControllerPace } from './lockstep.ts';
import { cannotStart, Child } from './child.ts';
import type { Link, Loop } from '../link.ts';
import { readAnswer, type Answer } from './protocol.ts';

/** One attached controller in one run: its process, and how long it takes. */
export class Controller {
  readonly link: Link;
  readonly #names: PlantNames;
  readonly #quickest: Loop | undefined;
  #child: Child | undefined;
  #loops = 0;
  #startUp = 0;
  #busy = 0;
  #slowest = 0;

  constructor(link: Link, names: PlantNames) {
    this.link = link;
    this.#names = names;
    this.#quickest = link.loops.toSorted((one, other) => one.every - other.every)[0];
  }

  /** What it says before its first prompt. @throws LinkFault */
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

  /** @throws LinkFault */
  async ask(question: string, loop?: Loop): Promise<Answer> {
    const started = performance.now();
    const lines = await this.#child!.ask(question);
    const seconds = (performance.now() - started) / 1000;
    this.#busy += seconds;
    this.#slowest = Math.max(this.#slowest, seconds);
    if (loop && loop === this.#quickest) this.#loops++;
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
      realTimeRate: this.#quickest ? 1 / this.#quickest.every : null,
      startUp: this.#startUp,
      slowestAnswer: this.#slowest,
    };
  }

  async stop(how: 'dismiss' | 'kill'): Promise<void> {
    await this.#child?.[how]();
  }
}
