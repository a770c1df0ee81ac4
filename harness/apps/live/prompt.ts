// Interprets a line that is typed at `goal attach`. A line that does not start with one of its own words goes to the
// simulation as a command.
import { formatClock, formatCountdown, secondsOfClock } from '../../core/time.ts';
import { formatQuantity, formatState } from '../../core/format.ts';
import { Asked } from './asked.ts';
import type { Client } from './client/client.ts';
import { quoted, refusal } from './errors.ts';
import type { Debrief, Descriptor, Destination, LogEntry, OpenPrompt } from './protocol.ts';
import type { SimulationId, Status, Value, VariableInfo } from './protocol.ts';
import { describeUnmet, nameOf } from './wording.ts';

/** Shows the outcome of a line or a notification, which it gets both as data and as text. */
export type Show = (data: object, text: string) => void;

export const HELP = `set NAME value;  fail NAME value;  reset fail NAME;  reset all;
stop;  step;  resume RATE;        or any GOAL command or PERFORM
override hold                     resume a count that the procedure holds
yes    no    done    answer VALUE answer the step that is being asked
answer (STEP) VALUE    prompts    answer one of several, or list them
list                              the simulations
load PLANT | FILE [PROGRAM]       start one, and use it
use ID    reload    kill [ID]
get NAME ...    watch NAME ...    unwatch NAME ...
until T-9:00 | SECONDS            run ahead, and wait until it is there
menu    inject NUMBER             the failures of the project's tests
checkpoint [LABEL]    checkpoints    rewind NUMBER
record    save [NAME]             what has happened, as a test
debrief                           what was injected and done, after the end
report                            ask the controllers
help    quit`;

export class Prompt {
  readonly #client: Client;
  readonly #show: Show;
  readonly #watches = new Map<string, () => void>();
  #leave: (() => void)[] = [];
  /** It settles when a simulation that was reloaded is in use again. */
  #rejoined = Promise.resolve();
  #current: SimulationId | undefined;
  #asked = new Asked();
  #variables = new Map<string, VariableInfo>();

  constructor(client: Client, show: Show) {
    this.#client = client;
    this.#show = show;
  }

  get label(): string {
    return this.#current === undefined ? 'goal> ' : `goal ${this.#current}> `;
  }

  /** Lists the words and variables that begin with `start`. */
  complete(start: string): string[] {
    const words = [...Object.keys(this.#words), ...this.#variables.keys()];
    return words.filter((word) => word.toUpperCase().startsWith(start.toUpperCase()));
  }

  /** It rejects with a `SimApiError`. */
  async execute(line: string): Promise<void> {
    await this.#rejoined;
    const [first = '', ...rest] = line
      .replace(/;\s*$/, '')
      .split(/[\s,]+/)
      .filter(Boolean);
    const word = first.toLowerCase();
    // `record` with arguments is GOAL's `RECORD TEXT(...)`.
    if (Object.hasOwn(this.#words, word) && !(word === 'record' && rest.length > 0)) return this.#words[word]!(rest);
    const result = await this.#client.call('command', { id: this.#id, text: line });
    const warnings = (result.warnings ?? []).map(({ message }) => `\nwarning: ${message}`);
    const notes = (result.notes ?? []).map((note) => `\nnote: ${note}`);
    this.#show(result, `at ${formatClock(result.time)}${[...warnings, ...notes].join('')}`);
  }

  /** Makes a simulation the current one, follows its log, and reports when it pauses or ends. */
  async use(id: SimulationId): Promise<void> {
    const { variables } = await this.#client.call('describe', { id });
    this.#forget();
    this.#current = id;
    this.#variables = new Map(variables.map((variable) => [variable.name, variable]));
    const tracker = this.#client.tracker(id);
    let told: string | undefined;
    this.#leave = [
      await tracker.subscribe('log', ({ entries, reset }) => {
        const { user, role } = this.#client;
        for (const entry of reset ? [] : entries)
          if (entry.by?.user !== user || entry.by.role !== role) this.#show({ log: entry }, lineOf(entry));
      }),
      await tracker.subscribe('status', (status) => {
        const news = newsOf(status);
        if (news && news !== told) this.#show({ status }, news);
        told = news;
        for (const prompt of this.#asked.take(status)) this.#show({ prompt }, this.#promptLine(prompt));
      }),
      tracker.onKilled(({ reloaded }) => {
        this.#forget();
        if (!reloaded) return this.#show({ killed: id }, `Simulation ${id} has been killed.`);
        this.#show({ reloaded: id }, `Simulation ${id} has been reloaded.`);
        // If it cannot be followed, the next line is told that no simulation is in use.
        this.#rejoined = this.use(id).catch(() => {});
      }),
    ];
  }

  get #id(): SimulationId {
    if (this.#current !== undefined) return this.#current;
    throw refusal('notFound', 'No simulation is in use.', 'Type list and then use ID, or load PLANT.');
  }

  readonly #words: Readonly<Record<string, (args: string[]) => Promise<void> | void>> = {
    help: () => this.#show({ help: HELP }, HELP),
    list: async () => {
      const simulations = await this.#client.call('list', {});
      this.#show({ simulations }, simulations.map(describe).join('\n') || 'There are no simulations.');
    },
    load: async ([what = '', ...program]) => {
      const target = /\.goal$/i.test(what) ? { file: what, program: program.join(' ') || undefined } : { plant: what };
      const loaded = await this.#client.call('load', target);
      this.#show(loaded, describe(loaded));
      await this.use(loaded.id);
    },
    use: ([id]) => this.use(wholeNumber(id)),
    reload: async () => {
      await this.#client.call('reload', { id: this.#id });
      await this.#rejoined;
    },
    kill: async ([id]) => void (await this.#client.call('kill', { id: id === undefined ? this.#id : wholeNumber(id) })),
    get: async (names) => {
      const result = await this.#client.call('get', { id: this.#id, names: names.map(bare) });
      const lines = Object.entries(result.values).map(
        ([name, { value, failed }]) => this.#reading(name, value) + (failed ? '  (failed)' : ''),
      );
      this.#show(result, lines.join('\n'));
    },
    watch: async (names) => {
      for (const name of names.map(bare)) {
        if (this.#watches.has(name)) continue;
        const stop = await this.#client.tracker(this.#id).watch([name], (change) => {
          this.#show({ change }, `${formatClock(change.time)}  ${this.#reading(name, change.values[name]!)}`);
        });
        this.#watches.set(name, stop);
      }
    },
    unwatch: (names) => this.#unwatch(names.length > 0 ? names.map(bare) : [...this.#watches.keys()]),
    until: async ([when = '']) => {
      const { time, countdown } = await this.#runTo(destination(when));
      this.#show(
        { time, countdown },
        `at ${formatClock(time)}${countdown === null ? '' : `, ${formatCountdown(countdown)}`}`,
      );
    },
    menu: async () => {
      const scenarios = await this.#client.call('scenarios', { id: this.#id });
      const lines = scenarios.map(({ program }, index) => `${index + 1}  ${program}`);
      this.#show({ scenarios }, lines.join('\n') || 'No test injects a failure into this procedure.');
    },
    inject: async ([number]) => {
      const id = this.#id;
      const scenario = (await this.#client.call('scenarios', { id }))[wholeNumber(number) - 1];
      if (!scenario) throw refusal('notFound', `The menu has no number ${number}.`, 'Type menu.');
      const result = await this.#client.call('inject', { id, file: scenario.file, program: scenario.program });
      this.#show(result, scenario.statements.join('\n'));
    },
    checkpoint: async (label) => {
      const taken = await this.#client.call('checkpoint', { id: this.#id, label: label.join(' ') || undefined });
      this.#show(taken, `checkpoint ${taken.checkpoint}`);
    },
    checkpoints: async () => {
      const checkpoints = await this.#client.call('checkpoints', { id: this.#id });
      const lines = checkpoints.map(({ checkpoint, time, label }) => `${checkpoint}  ${formatClock(time)}  ${label}`);
      this.#show({ checkpoints }, lines.join('\n'));
    },
    rewind: async ([number]) => {
      const result = await this.#client.call('rewind', { id: this.#id, checkpoint: wholeNumber(number) });
      this.#show(result, `at ${formatClock(result.time)}`);
    },
    record: async () => {
      const result = await this.#client.call('record', { id: this.#id });
      this.#show(result, result.text.trimEnd());
    },
    save: async (name) => {
      const result = await this.#client.call('save', { id: this.#id, name: name.join(' ') || undefined });
      this.#show(result, `saved ${result.file}`);
    },
    debrief: async () => {
      const debrief = await this.#client.call('debrief', { id: this.#id });
      this.#show({ debrief }, debriefText(debrief));
    },
    prompts: () => {
      const { prompts } = this.#asked;
      this.#show(
        { prompts },
        prompts.map((prompt) => this.#promptLine(prompt)).join('\n') || 'No step is being asked.',
      );
    },
    report: async () => {
      const result = await this.#client.call('report', { id: this.#id });
      this.#show(result, result.lines.join('\n'));
    },
  };

  async #runTo(to: Destination): Promise<Status> {
    const tracker = this.#client.tracker(this.#id);
    await this.#client.call('runTo', { id: tracker.id, ...to });
    const stops: (() => void)[] = [];
    try {
      return await new Promise((resolve, reject) => {
        const lost = () => reject(refusal('disconnected', 'The simulation was lost before it got there.'));
        stops.push(tracker.onKilled(lost), this.#client.onState(lost));
        const following = tracker.subscribe('status', (status) => void (status.runningTo ?? resolve(status)));
        stops.push(() => void following.then((stop) => stop(), reject));
        following.catch(reject);
      });
    } finally {
      for (const stop of stops) stop();
    }
  }

  #reading(name: string, value: Value): string {
    const { unit, states } = this.#variables.get(name) ?? {};
    return `${name} = ${typeof value === 'boolean' ? formatState(Number(value), states) : formatQuantity(value, unit)}`;
  }

  #promptLine(prompt: OpenPrompt): string {
    const readings = Object.entries(prompt.readings).map(([name, value]) => `\n  ${this.#reading(name, value)}`);
    return this.#asked.describe(prompt) + readings.join('');
  }

  #unwatch(names: readonly string[]): void {
    for (const name of names) {
      this.#watches.get(name)?.();
      this.#watches.delete(name);
    }
  }

  #forget(): void {
    this.#unwatch([...this.#watches.keys()]);
    for (const stop of this.#leave.splice(0)) stop();
    this.#current = undefined;
    this.#asked = new Asked();
  }
}

function describe({ id, name, owner, health, time, rate }: Descriptor): string {
  return `${id}  ${name}  ${health}${rate > 0 ? ` x${rate}` : ''}  ${formatClock(time)}  (${owner})`;
}

function lineOf({ time, by, text }: LogEntry): string {
  return `${formatClock(time)}  ${by ? `${nameOf(by)}: ` : ''}${text}`;
}

function debriefText({ events, verdict, reason, criteria }: Debrief): string {
  const ending = `${(verdict ?? 'scrub').toUpperCase()}  ${reason ?? ''}`.trimEnd();
  return [...events.map(lineOf), ending, ...criteria.map(describeUnmet)].join('\n');
}

function newsOf({ verdict, reason, pausedAt }: Status): string | undefined {
  if (verdict) return `${verdict.toUpperCase()}${reason ? `  ${reason}` : ''}`;
  return pausedAt ? `Paused before ${pausedAt.file}:${pausedAt.line}` : undefined;
}

function bare(name: string): string {
  return name.replace(/^<|>$/g, '').toUpperCase();
}

function wholeNumber(text = ''): number {
  if (/^\d{1,9}$/.test(text)) return Number(text);
  throw refusal('badParameters', `${quoted(text)} is not a whole number.`, 'Type help.');
}

function destination(text: string): Destination {
  const [, sign, clock] = /^(?:T([-+]))?(\d+(?::\d+){0,2}(?:\.\d+)?)$/i.exec(text) ?? [];
  if (clock === undefined)
    throw refusal('badParameters', `${quoted(text)} is not a time.`, 'Write until T-9:00, or until 90.');
  const seconds = secondsOfClock(clock);
  return sign === undefined ? { time: seconds } : { countdown: sign === '-' ? -seconds : seconds };
}
