// Follows the operator steps that a simulation asks, for `goal attach`.
import { formatClock } from '../../core/time.ts';
import type { OpenPrompt, Status } from './protocol.ts';
import { choicesOf, isUrgent, timeLeft } from './wording.ts';

export class Asked {
  prompts: readonly OpenPrompt[] = [];
  #time = 0;
  #told: readonly string[] = [];

  /** Gives the prompts to tell of: each when it opens, and again when it becomes urgent. */
  take({ prompts, time }: Status): OpenPrompt[] {
    const told = this.#told;
    this.prompts = prompts;
    this.#time = time;
    this.#told = prompts.map((prompt) => `${prompt.step} ${prompt.since} ${isUrgent(prompt, time)}`);
    return prompts.filter((_, index) => !told.includes(this.#told[index]!));
  }

  describe(prompt: OpenPrompt): string {
    const { step, kind, text, unit } = prompt;
    const choices = choicesOf(prompt).join(' | ').toLowerCase() || `NUMBER${unit ? ` of ${unit}` : ''}`;
    const how = kind === 'enter' ? `answer ${choices}` : choices;
    return `${formatClock(this.#time)}  (${step}) ${text}  [${how}]  ${timeLeft(prompt, this.#time)}`;
  }
}
