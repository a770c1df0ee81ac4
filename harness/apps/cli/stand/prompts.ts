// Puts a run's operator steps to the person at the terminal, and reads what they type.
import type { Entry } from '../../../core/slips.ts';
import { normalName } from '../../../core/syntax/text/characters.ts';
import { unitName } from '../../../core/units/spelling.ts';
import { formatElapsed } from '../../../analysis/wording.ts';
import type { OutsideCommand } from '../../../executive/controls.ts';
import type { Prompt, RunEvent } from '../../../executive/record.ts';
import { numberReader } from '../../../formats/table/numbers.ts';

type Answer = OutsideCommand & { kind: 'answer' };

/** For so many seconds after a prompt has gone unanswered, what is typed may still be meant for it. */
const LAPSE_SECONDS = 10;
const SHORT_WORDS: Readonly<Record<string, string>> = { Y: 'YES', N: 'NO' };

export class TerminalPrompts {
  readonly #by: string;
  readonly #say: (text: string) => void;
  /** The open prompts, by their task. */
  readonly #open = new Map<number, Prompt>();
  #typed: { readonly prompt: Prompt; readonly entry: Entry }[] = [];
  #time = 0;
  #lapsed = -Infinity;

  constructor(by: string, say: (text: string) => void) {
    this.#by = by;
    this.#say = say;
  }

  onEvent(event: RunEvent): void {
    const open = this.#open.get(event.task ?? -1);
    if (event.kind === 'asked') {
      this.#time = event.time;
      this.#open.set(event.prompt.task, event.prompt);
      this.#say(this.#question(event.prompt));
    } else if (open && (event.kind === 'answered' || (event.kind === 'statementEnded' && event.stopped))) {
      this.#open.delete(open.task);
      if (event.kind !== 'answered') this.#say(`(${open.step}) is no longer asked.`);
      if (event.kind !== 'answered' || event.answer.by === null) this.#lapsed = event.time;
    }
  }

  /** A line answers only a question that was open when it was typed, so nobody can answer ahead. */
  onLine(line: string): void {
    if (line.trim() === '') return;
    const [, named, text = ''] = /^(?:\s*\(?([^():]+)\)?\s*:)?(.*)$/s.exec(line)!;
    const open = [...this.#open.values()];
    const prompt =
      named === undefined
        ? this.#needsName
          ? undefined
          : open[0]
        : open.find(({ step }) => step === normalName(named));
    const entry = entryOf(text.trim());
    if (open.length === 0) this.#say('Nothing is being asked. Ctrl-C stops the run and makes the stand safe.');
    else if (!prompt)
      this.#say(`Say which step you answer: start with ${open.map(({ step }) => `"${step}:"`).join(' or ')}.`);
    else if (typeof entry === 'string') this.#say(entry);
    else this.#typed.push({ prompt, entry });
  }

  /** Gives what has been typed to the run. `give` throws a RangeError for an answer that does not suit its step. */
  deliver(time: number, give: (answer: Answer) => void): void {
    this.#time = time;
    for (const { prompt, entry } of this.#typed.splice(0)) {
      if (this.#open.get(prompt.task) !== prompt) continue;
      try {
        give({ kind: 'answer', step: prompt.step, task: prompt.task, entry, by: this.#by });
      } catch (error) {
        if (!(error instanceof RangeError)) throw error;
        this.#say(`${error.message}.`);
      }
    }
  }

  get #needsName(): boolean {
    return this.#open.size > 1 || this.#time - this.#lapsed < LAPSE_SECONDS;
  }

  #question({ step, kind, text, unit, states, since, deadline }: Prompt): string {
    const value = states?.join(' or ') ?? (unit ? `a number and its unit, such as ${unit}` : 'a number');
    const wanted = { confirm: 'yes or no', direct: 'done or no', enter: value }[kind];
    const start = this.#needsName ? `"${step}:" and then ` : '';
    return `(${step}) ${text}\n  Type ${start}${wanted}, within ${formatElapsed(Number((deadline - since).toFixed(3)))}.`;
  }
}

/** Gives the entry, or else what is wrong with it. */
function entryOf(text: string): Entry | string {
  const [, digits, unit] = /^([-+]?[\d.,]+(?:e[-+]?\d+)?)\s*(.*)$/is.exec(text) ?? [];
  if (digits === undefined) return { word: SHORT_WORDS[normalName(text)] ?? normalName(text) };
  const reading = numberReader([], ',')(digits);
  if (reading && 'value' in reading) return { value: reading.value, unit: unit ? unitName(unit) : undefined };
  return reading ? `Type ${reading.asDecimal} or ${reading.asThousands}.` : `${digits} is not a number.`;
}
