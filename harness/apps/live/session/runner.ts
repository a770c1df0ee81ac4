import { formatCountdown, toCycles } from '../../../core/time.ts';
import type { Stop } from '../../../executive/controls.ts';
import { refusal } from '../errors.ts';
import type { Destination, Status } from '../protocol.ts';
import { Checkpoints } from './checkpoints.ts';
import type { Order } from './orders.ts';
import { Schedule } from './pacing.ts';
import type { Session } from './session.ts';
import { Baseline } from './values.ts';

/** Requests get their turn about this often, however fast it runs. */
const SLICE_MILLISECONDS = 10;
const MAX_BUDGET = 2 ** 17;
const CHECKPOINT_EVERY = { simulatedSeconds: 60, wallMilliseconds: 250 };

interface Waiting {
  readonly order: Order;
  resolve(time: number): void;
  reject(error: unknown): void;
}

/** Running as fast as it can: to a time, or to the next statement. */
type Dash = { readonly to: Destination } | { readonly to: null; readonly arrive: () => void };

/** Moves a session on by the wall clock, in milliseconds. Its caller never has two of its methods under way at once. */
export class Runner {
  readonly checkpoints: Checkpoints;
  readonly baseline: Baseline;
  readonly #session: Session;
  readonly #now: () => number;
  readonly #waiting: Waiting[] = [];
  #rate = 0;
  #schedule: Schedule | undefined;
  #dash: Dash | undefined;
  #budget = 64;
  #checkpointed = 0;
  #tally = { pacedCycles: 0, lateCycles: 0, lag: 0, rewinds: 0 };

  constructor(session: Session, now: () => number = () => performance.now()) {
    this.#session = session;
    this.#now = now;
    this.baseline = new Baseline(session.simulation);
    this.checkpoints = new Checkpoints(session);
    this.checkpoints.takeAutomatic('Loaded');
  }

  get isRunning(): boolean {
    return this.#rate > 0 || this.#dash !== undefined;
  }

  get status(): Status {
    const { simulation, scrubReason, pausedAt } = this.#session;
    const { time, countdown, holding, outcome } = simulation;
    return {
      time,
      countdown,
      holding,
      rate: this.#rate,
      health: outcome?.verdict ?? (this.isRunning ? 'running' : 'stopped'),
      verdict: outcome?.verdict ?? null,
      reason: outcome ? outcome.reason : scrubReason,
      runningTo: this.#dash?.to ?? null,
      pausedAt,
      ...this.#tally,
    };
  }

  /** How long until `tick` has something to do; undefined while it is stopped. */
  get delay(): number | undefined {
    if (this.#dash || (this.isRunning && this.#session.isMidCycle)) return 0;
    return this.#schedule && this.#schedule.dueAt(this.#session.simulation.cycle + 1) - this.#now();
  }

  /** Runs what is due, or a slice of it. */
  async tick(): Promise<void> {
    if (!((this.delay ?? 1) <= 0)) return;
    if (this.#dash?.to !== null && !this.#session.isMidCycle) this.baseline.takeIfWanted();
    if (this.#dash) await this.#runAhead(this.#dash);
    else if (this.#schedule) await this.#keepPace(this.#schedule);
    this.#checkpointNowAndThen();
  }

  /** Gives the time at which it took effect. */
  order(order: Order): Promise<number> {
    this.#session.requireUnfinished();
    return new Promise((resolve, reject) => {
      this.#waiting.push({ order, resolve, reject });
      if (!this.isRunning) this.stop();
    });
  }

  /** Orders that waited for the next cycle take effect at once. */
  stop(): void {
    this.#endDash();
    this.#setRate(0);
    for (const { order, resolve, reject } of this.#waiting.splice(0)) {
      try {
        this.#session.obeyNow(order);
        resolve(this.#session.simulation.time);
      } catch (error) {
        reject(error);
      }
    }
  }

  resume(rate: number): void {
    this.#session.requireUnfinished();
    // Asking again for the same rate must not move the anchor.
    if (rate === this.#rate && !this.#dash) return;
    this.#endDash();
    this.#setRate(rate);
  }

  /** To the end of the next cycle that has not ended. */
  async step(): Promise<void> {
    this.#beginStep();
    const { simulation, isMidCycle } = this.#session;
    await this.#session.run({ toCycle: simulation.cycle + (isMidCycle ? 0 : 1) });
    this.#checkpointNowAndThen();
  }

  /** `arrived` settles when it stands before a statement, or something else has stopped it. */
  async stepStatement(): Promise<{ arrived: Promise<void> }> {
    const session = this.#session;
    if (!session.program && session.simulation.tasks().length < 2)
      throw refusal('refused', 'No procedure is running.', 'Step by a cycle, or load a file.');
    this.#beginStep();
    if (session.isMidCycle && (await session.run({ toCycle: session.simulation.cycle, statements: 1 })) !== 'cycle')
      return { arrived: Promise.resolve() };
    return { arrived: new Promise((arrive) => (this.#dash = { to: null, arrive })) };
  }

  runTo(to: Destination): void {
    const { simulation, program } = this.#session;
    this.#session.requireUnfinished();
    if ('countdown' in to && simulation.countdown === null && !program)
      throw refusal('refused', 'The count has not started.', 'Command START COUNTDOWN AT T-9:00; first.');
    const name = 'time' in to ? `${to.time} s` : formatCountdown(to.countdown);
    if (this.#cyclesTo(to) === 0) throw refusal('refused', `It has already reached ${name}.`, 'Rewind it to go back.');
    this.checkpoints.takeAutomatic(`Before running to ${name}`);
    this.#endDash();
    this.#dash = { to };
  }

  rewind(checkpoint: number): void {
    this.checkpoints.rewind(checkpoint);
    const overtaken = refusal('refused', 'The simulation was rewound before the command took effect.');
    for (const { reject } of this.#waiting.splice(0)) reject(overtaken);
    this.stop();
    this.baseline.take();
    this.#tally.rewinds++;
  }

  #beginStep(): void {
    this.stop();
    this.#session.requireUnfinished();
    if (!this.#session.isMidCycle) this.baseline.take();
  }

  async #keepPace(schedule: Schedule): Promise<void> {
    const { simulation } = this.#session;
    const from = simulation.cycle;
    await this.#advance(Math.max(from + (this.#session.isMidCycle ? 0 : 1), schedule.dueBy(this.#now())));
    const [to, now] = [simulation.cycle, this.#now()];
    this.#tally.pacedCycles += to - from;
    this.#tally.lateCycles += schedule.countLate(from, to, now);
    this.#tally.lag = Math.max(0, now - schedule.dueAt(to)) / 1000;
  }

  async #runAhead(dash: Dash): Promise<void> {
    const session = this.#session;
    const { simulation, scrubReason } = session;
    // The count can be started again at any moment, so it is looked at every simulated second.
    const stride = dash.to && 'countdown' in dash.to ? toCycles(1, simulation.timebase) : Infinity;
    for (const until = this.#now() + SLICE_MILLISECONDS; this.#dash === dash && this.#now() < until;) {
      if (!dash.to) await this.#advance(Infinity, 0);
      else {
        await this.#advance(simulation.cycle + Math.min(stride, this.#cyclesTo(dash.to)));
        // A scrubbed count will never get there, and its safing is worth watching.
        const isScrubbed = 'countdown' in dash.to && session.scrubReason !== scrubReason;
        if (this.#dash !== dash || (this.#cyclesTo(dash.to) > 0 && !isScrubbed)) continue;
        this.#endDash();
        if (this.#rate > 0) this.#setRate(this.#rate);
        else this.stop();
      }
    }
  }

  async #advance(toCycle: number, statements?: number): Promise<void> {
    const session = this.#session;
    const { cycle } = session.simulation;
    const started = this.#now();
    let stop: Stop;
    if (session.isMidCycle) stop = await session.run({ toCycle: cycle, statements });
    else if (this.#waiting.length > 0) {
      const orders = this.#waiting.splice(0);
      for (const { order } of orders) session.obeyNext(order);
      stop = await session.run({ toCycle: cycle + 1, statements });
      for (const { resolve } of orders) resolve(session.simulation.time);
    } else stop = await session.run({ toCycle, statements, budget: this.#budget });

    // A cycle may cost nanoseconds or milliseconds, so the budget follows the clock.
    const spent = this.#now() - started;
    if (spent > SLICE_MILLISECONDS) this.#budget = Math.ceil(this.#budget / 2);
    else if (stop === 'budget' && spent < SLICE_MILLISECONDS / 4) this.#budget = Math.min(this.#budget * 2, MAX_BUDGET);
    if (stop !== 'cycle' && stop !== 'budget') this.stop();
  }

  /** The fewest that can bring it there. */
  #cyclesTo(to: Destination): number {
    const { cycle, countdown, timebase } = this.#session.simulation;
    if ('time' in to) return Math.max(0, toCycles(to.time, timebase) - cycle);
    return countdown === null ? 1 : toCycles(to.countdown - countdown - 1e-7, timebase);
  }

  #setRate(rate: number): void {
    const { cycle, timebase } = this.#session.simulation;
    this.#rate = rate;
    this.#schedule = rate > 0 ? new Schedule(this.#now(), cycle, timebase.cycleMicroseconds, rate) : undefined;
    this.#tally.lag = 0;
  }

  #endDash(): void {
    if (this.#dash?.to === null) this.#dash.arrive();
    this.#dash = undefined;
  }

  #checkpointNowAndThen(): void {
    const { time, outcome } = this.#session.simulation;
    const { simulatedSeconds, wallMilliseconds } = CHECKPOINT_EVERY;
    if (outcome || time - this.checkpoints.latestTime < simulatedSeconds) return;
    if (this.#now() - this.#checkpointed < wallMilliseconds) return;
    this.checkpoints.takeAutomatic('Automatic');
    this.#checkpointed = this.#now();
  }
}
