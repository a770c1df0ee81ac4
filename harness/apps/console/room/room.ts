// Holds the page's state of one simulation. The parts of the page read it, and it tells them when to draw.
import type { Client } from '../../live/client/client.ts';
import { disconnected } from '../../live/client/connection.ts';
import type { Change, Tracker } from '../../live/client/tracker.ts';
import { ERROR_CODES, SimApiError } from '../../live/protocol.ts';
import type { Description, Descriptor, Failure, MethodName, Notifications } from '../../live/protocol.ts';
import type { Params, Result, SimulationId, Status, Topic, Value, VariableInfo } from '../../live/protocol.ts';
import { attempt, explain, notify } from '../widgets/notice.ts';
import { poll } from '../widgets/poll.ts';

/** Keeps a request well under the size of a message. */
const NAMES_IN_A_REQUEST = 2000;
const RETRY_MILLISECONDS = 500;
/** A running simulation has stalled if its next cycle is this much overdue. */
const STALL_MILLISECONDS = 3500;

type Stop = () => void;

export class Room {
  readonly client: Client;
  readonly id: SimulationId;
  readonly name: string;
  readonly description: Description;
  readonly variables: ReadonlyMap<string, VariableInfo>;
  readonly isInstructor: boolean;
  /** This is undefined until the first status has arrived. */
  status: Status | undefined;
  /** This is always empty for the crew. */
  failures: ReadonlyMap<string, Failure> = new Map();
  readonly #tracker: Tracker;
  readonly #painters: (() => void)[] = [];
  readonly #stops = new Set<Stop>();
  #frame: number | undefined;
  #stallTimer: ReturnType<typeof setTimeout> | undefined;
  #isStalled = false;
  #isClosed = false;

  private constructor(client: Client, { id, name }: Descriptor, description: Description) {
    this.id = id;
    this.name = name;
    this.description = description;
    this.variables = new Map(description.variables.map((variable) => [variable.name, variable]));
    this.isInstructor = client.role === 'instructor';
    this.client = client;
    this.#tracker = client.tracker(id);
    this.subscribe('status', (status) => this.#takeStatus(status));
    if (this.isInstructor)
      this.subscribe('truth', ({ failures }) => (this.failures = new Map(failures.map((one) => [one.name, one]))));
    this.onClose(client.onState(() => this.repaint()));
  }

  static async open(client: Client, simulation: Descriptor): Promise<Room> {
    return new Room(client, simulation, await client.call('describe', { id: simulation.id }));
  }

  get isConnected(): boolean {
    return this.client.state === 'connected';
  }

  /** The server answers, but the simulation has stopped advancing, as it does while a controller hangs. */
  get isStalled(): boolean {
    return this.#isStalled;
  }

  /** Says why the simulation can take no command, if it cannot. */
  get whyNotLive(): string | undefined {
    if (!this.isConnected || !this.status) return disconnected().message;
    return this.status.verdict ? 'The run has ended.' : undefined;
  }

  /** Gives the latest value of a watched variable. */
  value(name: string): Value | undefined {
    return this.#tracker.values.get(name);
  }

  /** Nothing is sent to a silent server, which might carry it out much later. */
  call<Name extends MethodName>(method: Name, params: Omit<Params<Name>, 'id'>): Promise<Result<Name>> {
    if (!this.isConnected) return Promise.reject(disconnected());
    return this.client.call(method, { ...params, id: this.id } as Params<Name>);
  }

  /** Sends a command, and tells whether it was carried out. The user is told of a refusal, a warning or no effect. */
  async command(text: string): Promise<boolean> {
    const answer = await attempt(this.call('command', { text }));
    const remarks = [...(answer?.notes ?? []), ...(answer?.warnings ?? []).map(({ message }) => message)];
    if (remarks.length > 0) notify(remarks.slice(0, 3).join(' '), 'refused');
    return answer !== undefined;
  }

  watch(names: readonly string[], listener?: (change: Change) => void): Stop {
    const stops: Stop[] = [];
    for (let first = 0; first < names.length; first += NAMES_IN_A_REQUEST) {
      const some = names.slice(first, first + NAMES_IN_A_REQUEST);
      stops.push(this.#listen((receive) => this.#tracker.watch(some, receive), listener));
    }
    return () => stops.forEach((stop) => stop());
  }

  subscribe<Name extends Topic>(topic: Name, listener: (payload: Notifications[Name]) => unknown): Stop {
    return this.#listen((receive) => this.#tracker.subscribe(topic, receive), listener);
  }

  /** `paint` is called at most once for each frame of the screen, when anything may have changed. */
  onPaint(paint: () => void): void {
    this.#painters.push(paint);
    this.repaint();
  }

  repaint(): void {
    if (this.#frame !== undefined) return;
    this.#frame = requestAnimationFrame(() => {
      this.#frame = undefined;
      if (!this.#isClosed) for (const paint of this.#painters) paint();
    });
  }

  /** Calls `work` again and again, until the room is closed. */
  poll(milliseconds: number, work: () => Promise<void>): void {
    this.onClose(poll(milliseconds, work));
  }

  /** The listener is called when the simulation is killed or reloaded. */
  onGone(listener: () => void): void {
    this.onClose(this.#tracker.onKilled(listener));
  }

  onClose(stop: Stop): void {
    this.#stops.add(stop);
  }

  close(): void {
    this.#isClosed = true;
    for (const stop of [...this.#stops]) stop();
  }

  #takeStatus(status: Status): void {
    this.status = status;
    this.#isStalled = false;
    clearTimeout(this.#stallTimer);
    if (status.health !== 'running') return;
    const period = status.rate > 0 ? (1000 * this.description.cycle) / status.rate : 0;
    const stall = () => {
      this.#isStalled = true;
      this.repaint();
    };
    this.#stallTimer = setTimeout(stall, Math.min(STALL_MILLISECONDS + period, 2 ** 31 - 1));
  }

  /** A request that fails because the connection is lost is retried. */
  #listen<Payload>(
    start: (receive: (payload: Payload) => void) => Promise<Stop>,
    listener?: (payload: Payload) => unknown,
  ): Stop {
    let started: Stop | undefined;
    const stop = () => void (this.#stops.delete(stop) && started?.());
    const receive = (payload: Payload) => {
      if (!this.#stops.has(stop)) return;
      listener?.(payload);
      this.repaint();
    };
    const begin = async () => {
      if (!this.#stops.has(stop)) return;
      try {
        started = await start(receive);
        if (!this.#stops.has(stop)) started();
      } catch (error) {
        const isLost = error instanceof SimApiError && error.code === ERROR_CODES.disconnected;
        if (isLost) setTimeout(() => void begin(), RETRY_MILLISECONDS);
        else notify(explain(error), 'refused');
      }
    };
    if (!this.#isClosed) this.onClose(stop);
    void begin();
    return stop;
  }
}
