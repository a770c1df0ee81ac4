// Holds the page's state of one simulation. The parts of the page read it, and it tells them when to draw.
import type { Client } from '../../live/client/client.ts';
import type { Change, Tracker } from '../../live/client/tracker.ts';
import { ERROR_CODES, SimApiError } from '../../live/protocol.ts';
import type { Description, Descriptor, Failure, MethodName, Notifications } from '../../live/protocol.ts';
import type { Params, Result, Status, Topic, Value, VariableInfo } from '../../live/protocol.ts';
import { attempt, explain, notify } from '../widgets/notice.ts';

/** Keeps a request well under the size of a message. */
const NAMES_IN_A_REQUEST = 2000;
const RETRY_MILLISECONDS = 500;

type Stop = () => void;

export class Room {
  readonly name: string;
  readonly description: Description;
  readonly variables: ReadonlyMap<string, VariableInfo>;
  readonly isInstructor: boolean;
  /** This is undefined until the first status has arrived. */
  status: Status | undefined;
  /** This is always empty for the crew. */
  failures: ReadonlyMap<string, Failure> = new Map();
  readonly #client: Client;
  readonly #tracker: Tracker;
  readonly #painters: (() => void)[] = [];
  readonly #stops = new Set<Stop>();
  #frame: number | undefined;
  #isClosed = false;

  private constructor(client: Client, { id, name }: Descriptor, description: Description) {
    this.name = name;
    this.description = description;
    this.variables = new Map(description.variables.map((variable) => [variable.name, variable]));
    this.isInstructor = client.role === 'instructor';
    this.#client = client;
    this.#tracker = client.tracker(id);
    this.subscribe('status', (status) => (this.status = status));
    if (this.isInstructor)
      this.subscribe('truth', ({ failures }) => (this.failures = new Map(failures.map((one) => [one.name, one]))));
    this.onClose(client.onState(() => this.repaint()));
  }

  static async open(client: Client, simulation: Descriptor): Promise<Room> {
    return new Room(client, simulation, await client.call('describe', { id: simulation.id }));
  }

  get isConnected(): boolean {
    return this.#client.state === 'connected';
  }

  /** True if the simulation can take a command. */
  get isLive(): boolean {
    return this.isConnected && this.status?.verdict === null;
  }

  /** Gives the latest value of a watched variable. */
  value(name: string): Value | undefined {
    return this.#tracker.values.get(name);
  }

  call<Name extends MethodName>(method: Name, params: Omit<Params<Name>, 'id'>): Promise<Result<Name>> {
    return this.#client.call(method, { ...params, id: this.#tracker.id } as Params<Name>);
  }

  /** Sends a command, and tells whether it was carried out. A refusal or a warning is shown to the user. */
  async command(text: string): Promise<boolean> {
    const answer = await attempt(this.#tracker.command(text));
    if (answer?.warnings?.[0]) notify(answer.warnings[0].message, 'refused');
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

  /** Calls `work` again and again, never twice at once, and less often if it is slow. */
  poll(milliseconds: number, work: () => Promise<void>): void {
    const turn = async () => {
      if (this.#isClosed) return;
      const started = performance.now();
      // Refusals are ignored, because the banner reports a lost connection and the lobby a simulation that is gone.
      if (!document.hidden) await work().catch(ignoreRefusal);
      setTimeout(() => void turn(), Math.max(milliseconds, 4 * (performance.now() - started)));
    };
    setTimeout(() => void turn());
  }

  onClose(stop: Stop): void {
    this.#stops.add(stop);
  }

  close(): void {
    this.#isClosed = true;
    for (const stop of [...this.#stops]) stop();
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

function ignoreRefusal(error: unknown): void {
  if (!(error instanceof SimApiError)) throw error;
}
