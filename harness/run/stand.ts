// Runs a program on a real stand. The executive is stepped one statement at a time, so that each command has been
// acknowledged, and the device read again, before anything that follows it can act.
import { formatQuantity, formatState } from '../core/format.ts';
import { placeKey, type Location } from '../core/location.ts';
import { countOf } from '../core/words.ts';
import type { OutsideCommand } from '../executive/controls.ts';
import type { Outcome, RunEvent } from '../executive/record.ts';
import { Simulation } from '../executive/simulation.ts';
import { StandRules } from '../executive/stand.ts';
import { DevicePlant, type DeviceSetup, type Readings } from '../links/stand/device-plant.ts';
import type { StandProgram } from '../links/stand/program.ts';

export interface StandListeners {
  readonly onEvent?: ((event: RunEvent) => void) | undefined;
  readonly onCycle?: (() => void) | undefined;
  /** It is called at the start of each cycle, and may give `answer` commands. */
  readonly onAnswers?: ((answer: (command: OutsideCommand & { kind: 'answer' }) => void) => void) | undefined;
}

const RETRY_MILLISECONDS = 20;

export class StandRun {
  readonly simulation: Simulation;
  readonly plant: DevicePlant;
  readonly #program: StandProgram;
  readonly #setup: DeviceSetup;
  readonly #listeners: StandListeners;
  readonly #rules: StandRules;
  /** What is yet to be told to the executive, which cannot be called while it runs. */
  readonly #news: { readonly text: string; readonly isFault: boolean }[] = [];
  /** The value with which each open pulse ends, by its variable's name. */
  readonly #pulseEnds = new Map<string, number>();
  #isGivenUp = false;
  #hasListenerFailed = false;

  constructor(program: StandProgram, setup: DeviceSetup, listeners: StandListeners = {}) {
    const { unchecked } = program;
    this.#program = program;
    this.#setup = setup;
    this.#listeners = listeners;
    this.plant = new DevicePlant(setup, {
      fault: (reason) => this.interrupt(reason),
      note: (text) => this.#news.push({ text, isFault: false }),
    });
    const count = countOf(new Set(unchecked.map(({ at }) => placeKey(at))).size, 'check');
    this.#rules = new StandRules({
      isConfirmed: () => this.#news.length === 0 && this.plant.isConfirmed(),
      unproven: unchecked[0] && {
        reason: `The procedure ran to its end, but ${count} could not be made on the stand`,
        at: unchecked[0].at,
      },
    });
    this.simulation = new Simulation(
      { program: program.program, names: setup.names, plant: this.plant },
      { operator: 'stand', onEvent: (event) => this.#onEvent(event), onCycle: () => this.#tell(listeners.onCycle) },
      this.#rules,
    );
  }

  /** Whether the run has scrubbed or failed, so that only making the stand safe is left. */
  get isSafing(): boolean {
    return this.plant.isSafing || this.#rules.failure !== undefined;
  }

  /** Fails the run, which then runs its safing. */
  interrupt(reason: string): void {
    this.#news.push({ text: reason, isFault: true });
  }

  /** Ends the run without waiting any longer for its safing. */
  giveUp(): void {
    this.#isGivenUp = true;
  }

  /** The plant must have been opened. */
  async run(): Promise<Outcome> {
    const { simulation } = this;
    this.#noteUnusualStart();
    this.plant.startClock();
    for (let statements = 0; !this.#isGivenUp;) {
      const stop = simulation.run({ statements });
      if (stop === 'ended') return simulation.outcome!;
      await simulation.pendingAdvance;
      const hasFailed =
        stop === 'advancing' ? await this.#beginCycle() : await this.#exchange(this.#readingsForNextStatement());
      if (stop === 'advancing' && !hasFailed)
        this.#tell(() => this.#listeners.onAnswers?.((command) => simulation.command(command)));
      statements = stop === 'statement' && !hasFailed ? 1 : 0;
    }
    const { outstanding } = this.plant.outbox;
    const causes = [
      this.#rules.failure?.reason,
      'The run was given up, and the stand may NOT be safe',
      outstanding.length > 0 && `The device has not acknowledged ${outstanding.join(', ')}`,
    ];
    simulation.abort(causes.filter(Boolean).join('. '));
    return simulation.outcome!;
  }

  /** What the last cycle wrote goes out first, and does not wait for this one to be due. */
  async #beginCycle(): Promise<boolean> {
    if (await this.#exchange('none')) return true;
    await this.plant.waitUntilDue();
    return this.#exchange(this.#readingsForTasks());
  }

  /**
   * Tries until the run may go on. It gives up sooner only to let a safing begin, whose first command is then what waits
   * for the device. It tells whether the run has failed meanwhile.
   */
  async #exchange(readings: Readings): Promise<boolean> {
    let hasFailed = false;
    for (let isFirst = true; ; isFirst = false) {
      const wasSafing = this.plant.isSafing;
      const mayGoOn = await this.plant.exchange(readings);
      const isFault = this.#passOnNews();
      hasFailed ||= isFault;
      if (mayGoOn || (isFault && !wasSafing) || this.#isGivenUp) return hasFailed;
      // The log has shown these commands already, and nobody must think that they were carried out.
      const { outstanding } = this.plant.outbox;
      const awaited = outstanding.length > 0 ? `acknowledge ${outstanding.join(', ')}` : 'give a reading';
      if (isFirst) this.simulation.note(`Waiting for the device to ${awaited}`);
      await this.#setup.clock.sleep(RETRY_MILLISECONDS);
    }
  }

  #passOnNews(): boolean {
    const news = this.#news.splice(0);
    for (const { text, isFault } of news) {
      if (isFault) this.simulation.interrupt(text);
      else this.simulation.note(text);
    }
    return news.some(({ isFault }) => isFault);
  }

  /** Commands follow each other with no scan between them, and a safing scans only for what it reads. */
  #readingsForNextStatement(): Readings {
    const next = this.simulation.tasks().find(({ status }) => status === 'running')?.chain[0];
    if (!next) return this.#readingsForTasks();
    if (this.#usesReading(next.at)) return 'needed';
    return this.isSafing || this.simulation.statements[next.statement]!.kind === 'command' ? 'none' : 'wanted';
  }

  /** A plain wait must end even if the device gives no readings, or the commands after it would never be sent. */
  #readingsForTasks(): Readings {
    const isWatching = this.simulation.tasks().some(({ chain: [place] }) => place && this.#usesReading(place.at));
    return isWatching ? 'needed' : 'wanted';
  }

  #usesReading(at: Location): boolean {
    return !this.#program.blind.has(placeKey(at));
  }

  #onEvent(event: RunEvent): void {
    if (event.kind === 'safing') this.plant.isSafing = true;
    if (event.kind === 'windDown') this.plant.isSafing = false;
    if (event.kind === 'pulseEnded') this.#notePulse(event, false);
    if (event.kind === 'command') for (const set of event.sets) this.#notePulse(set, event.pulse !== null);
    this.#tell(() => this.#listeners.onEvent?.(event));
  }

  /** A pulse that never ended would leave its command on. So its end is owed, even if a command brings it forward. */
  #notePulse({ name, value }: { name: string; value: number }, startsPulse: boolean): void {
    if (this.#pulseEnds.get(name) === value) this.plant.outbox.oweLast(name);
    if (startsPulse) this.#pulseEnds.set(name, 1 - value);
    else this.#pulseEnds.delete(name);
  }

  /** A fault in a log or a report must not keep the stand from being made safe. */
  #tell(listener: (() => void) | undefined): void {
    try {
      listener?.();
    } catch (error) {
      if (!this.#hasListenerFailed) this.interrupt(`The run could not be logged: ${String(error)}`);
      this.#hasListenerFailed = true;
    }
  }

  #noteUnusualStart(): void {
    for (const id of this.#program.commanded) {
      const { name, type, states, unit, initial } = this.#setup.names.variables[id]!;
      const [found, tested] = [this.plant.read(id), initial].map((value) =>
        type === 'D' ? formatState(value, states) : formatQuantity(value, unit),
      );
      if (found !== tested)
        this.simulation.note(`<${name}> starts as ${found} on the device, and as ${tested} in the model`);
    }
  }
}
