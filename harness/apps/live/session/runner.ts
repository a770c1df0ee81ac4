// Advances a session in step with the wall clock, or as fast as it can, and applies commands between cycles.
import { formatClock, formatCountdown, toCycles, type Moment } from '../../../core/time.ts';
import type { Stop } from '../../../executive/controls.ts';
import { refusal } from '../errors.ts';
import { LIMITS } from '../limits.ts';
import type { Destination, Status } from '../protocol.ts';
import { openPrompts, operatorOf } from './answers.ts';
import { Checkpoints } from './checkpoints.ts';
import type { GoalCommand } from './commands.ts';
import { Schedule } from './pacing.ts';
import type { Session } from './session.ts';
import { ChangeTracker } from './values.ts';

/** The runner yields to requests about this often, however fast it runs. */
const SLICE_MILLISECONDS = 10;
const MAX_BUDGET = 2 ** 17;
const CHECKPOINT_EVERY = { simulatedSeconds: 60, wallMilliseconds: 250 };

interface Waiting {
  readonly command: GoalCommand;
  resolve(time: number): void;
  reject(error: unknown): void;
}

/** The runner is going as fast as it can, either to a time or to the next statement. */
type FastForward = RunAhead | { readonly to: null; readonly arrive: () => void };

interface RunAhead {
  readonly to: Destination;
  /** Where the count last moved to, and when. */
  moved: Moment;
}

/** Wall times are in milliseconds. The caller must wait for each method to finish before it calls another. */
export class Runner {
  readonly checkpoints: Checkpoints;
  readonly changes: ChangeTracker;
  readonly #session: Session;
  readonly #now: () => number;
  readonly #waiting: Waiting[] = [];
  #rate = 0;
  #lastRate = 1;
  #schedule: Schedule | undefined;
  #fastForward: FastForward | undefined;
  #budget = 64;
  #checkpointed = 0;
  #tally = { pacedCycles: 0, lateCycles: 0, lag: 0, rewinds: 0 };

  constructor(session: Session, now: () => number = () => performance.now()) {
    this.#session = session;
    this.#now = now;
    this.changes = new ChangeTracker(session.simulation);
    this.checkpoints = new Checkpoints(session);
    this.checkpoints.takeAutomatic('Loaded', 'load');
  }

  get isRunning(): boolean {
    return this.#rate > 0 || this.#fastForward !== undefined;
  }

  get status(): Status {
    const { simulation, observer, pausedAt } = this.#session;
    const { time, countdown, holding, outcome } = simulation;
    return {
      time,
      countdown,
      holding,
      hold: observer.holds.hold,
      noGo: observer.noGo('instructor'),
      operator: operatorOf(simulation),
      prompts: openPrompts(simulation, 'instructor'),
      rate: this.#rate,
      lastRate: this.#lastRate,
      health: outcome?.verdict ?? (this.isRunning ? 'running' : 'stopped'),
      verdict: outcome?.verdict ?? null,
      reason: observer.reason,
      runningTo: this.#fastForward?.to ?? null,
      pausedAt,
      debriefShared: observer.isDebriefShared,
      ...this.#tally,
    };
  }

  /** The milliseconds until `tick` has something to do. It is undefined while the simulation is stopped. */
  get delay(): number | undefined {
    if (this.#fastForward || (this.isRunning && this.#session.isMidCycle)) return 0;
    return this.#schedule && this.#schedule.dueAt(this.#session.simulation.cycle + 1) - this.#now();
  }

  /** Runs the cycles that are due, or one slice of them. */
  async tick(): Promise<void> {
    if (!((this.delay ?? 1) <= 0)) return;
    if (this.#fastForward?.to !== null) this.changes.takeIfWanted();
    if (this.#fastForward) await this.#runAhead(this.#fastForward);
    else if (this.#schedule) await this.#keepPace(this.#schedule);
    this.#checkpointNowAndThen();
  }

  /** Applies a command, and gives the simulated time at which it took effect. */
  apply(command: GoalCommand): Promise<number> {
    this.#session.requireUnfinished();
    return new Promise((resolve, reject) => {
      this.#waiting.push({ command, resolve, reject });
      if (!this.isRunning) this.stop();
    });
  }

  /** Commands that were waiting for the next cycle take effect at once. */
  stop(): void {
    this.#endFastForward();
    this.#setRate(0);
    for (const { resolve } of this.#takeWaiting((command) => this.#session.applyNow(command)))
      resolve(this.#session.simulation.time);
  }

  resume(rate: number): void {
    this.#session.requireUnfinished();
    this.#session.reopenFirstCycle();
    this.#lastRate = rate;
    // Asking again for the same rate must not move the anchor.
    if (rate === this.#rate && !this.#fastForward) return;
    this.#endFastForward();
    this.#setRate(rate);
  }

  /** Runs to the end of the present cycle if that is unfinished, and otherwise runs one whole cycle. */
  async step(): Promise<void> {
    this.#beginStep();
    const { simulation, isMidCycle } = this.#session;
    await this.#session.run({ toCycle: simulation.cycle + (isMidCycle ? 0 : 1) });
    this.#checkpointNowAndThen();
  }

  /** `arrived` settles when the simulation is paused before a statement, or something else has stopped it. */
  async stepStatement(): Promise<{ arrived: Promise<void> }> {
    const session = this.#session;
    if (!session.program && session.simulation.tasks().length < 2)
      throw refusal('refused', 'No procedure is running.', 'Step by a cycle, or load a file.');
    this.#beginStep();
    const wasMidCycle = session.isMidCycle;
    if (wasMidCycle && (await session.run({ toCycle: session.simulation.cycle, statements: 1 })) !== 'cycle')
      return { arrived: Promise.resolve() };
    // The next statement may come only when the step's time has run out.
    if (wasMidCycle && session.hasAsked) return { arrived: Promise.resolve() };
    return { arrived: new Promise((arrive) => (this.#fastForward = { to: null, arrive })) };
  }

  runTo(to: Destination): void {
    const { simulation, program, observer } = this.#session;
    this.#session.requireUnfinished();
    if ('countdown' in to && simulation.countdown === null && !program)
      throw refusal('refused', 'The count has not started.', 'Command START COUNTDOWN AT T-9:00; first.');
    const name = 'time' in to ? formatClock(to.time) : formatCountdown(to.countdown);
    if (this.#cyclesTo(to) === 0) throw refusal('refused', `It has already reached ${name}.`, 'Rewind it to go back.');
    const obstacle = 'countdown' in to && observer.holds.obstacle;
    if (obstacle) {
      const remedy = observer.holds.state?.isScrub ? 'Rewind it' : 'Resume it first';
      throw refusal('refused', obstacle, `${remedy}, or run ahead to an elapsed time.`);
    }
    const [prompt] = 'countdown' in to ? openPrompts(simulation, 'crew') : [];
    if (prompt)
      throw refusal(
        'refused',
        `(${prompt.step}) needs an answer.`,
        'Answer it, or command OPERATOR IS SIMULATED; first.',
      );
    this.checkpoints.takeAutomatic(`Before running to ${name}`, 'runAhead');
    this.#session.reopenFirstCycle();
    this.#endFastForward();
    this.#fastForward = { to, moved: observer.now };
  }

  rewind(checkpoint: number): void {
    this.checkpoints.rewind(checkpoint);
    const overtaken = refusal('refused', 'The simulation was rewound before the command took effect.');
    for (const { reject } of this.#waiting.splice(0)) reject(overtaken);
    this.stop();
    this.changes.take();
    this.#lastRate = 1;
    this.#tally.rewinds++;
  }

  /** Applies the commands that wait, rejects those that are refused, and gives the others. */
  #takeWaiting(apply: (command: GoalCommand) => void): Waiting[] {
    return this.#waiting.splice(0).filter(({ command, reject }) => {
      try {
        apply(command);
        return true;
      } catch (error) {
        reject(error);
        return false;
      }
    });
  }

  #beginStep(): void {
    this.stop();
    this.#session.requireUnfinished();
    this.#session.reopenFirstCycle();
    this.changes.take();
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

  async #runAhead(fastForward: FastForward): Promise<void> {
    const { simulation, scrubReason } = this.#session;
    // The count can be restarted at any moment, so it is checked every simulated second.
    const stride = fastForward.to && 'countdown' in fastForward.to ? toCycles(1, simulation.timebase) : Infinity;
    for (const until = this.#now() + SLICE_MILLISECONDS; this.#fastForward === fastForward && this.#now() < until;) {
      if (!fastForward.to) await this.#advance(Infinity, 0);
      else {
        await this.#advance(simulation.cycle + Math.min(stride, this.#cyclesTo(fastForward.to)));
        if (this.#fastForward !== fastForward) continue;
        if (this.#cyclesTo(fastForward.to) > 0 && !this.#givesUp(fastForward, scrubReason)) continue;
        this.#endFastForward();
        if (this.#rate > 0) this.#setRate(this.#rate);
        else this.stop();
      }
    }
  }

  /** Tells whether the count will not reach the destination, and logs why. Running on would only end in a timeout. */
  #givesUp(runAhead: RunAhead, earlierScrub: string | null): boolean {
    if ('time' in runAhead.to) return false;
    const { observer } = this.#session;
    // The scrub is in the log already, and its safing is worth watching at the usual rate.
    if (observer.scrubReason !== earlierScrub) return true;
    const { now } = observer;
    if (now.countdown !== runAhead.moved.countdown) runAhead.moved = now;
    const isStuck = now.time - runAhead.moved.time >= LIMITS.hoursHeld * 3600;
    const obstacle = isStuck ? `The count has not moved for ${LIMITS.hoursHeld} hours.` : observer.holds.obstacle;
    if (obstacle) observer.note(`Stopped running ahead to ${formatCountdown(runAhead.to.countdown)}. ${obstacle}`);
    return obstacle !== undefined;
  }

  async #advance(toCycle: number, statements?: number): Promise<void> {
    const session = this.#session;
    const { cycle } = session.simulation;
    const started = this.#now();
    let stop: Stop;
    if (session.isMidCycle) stop = await session.run({ toCycle: cycle, statements });
    else if (this.#waiting.length > 0) {
      const commands = this.#takeWaiting((command) => session.applyNext(command));
      stop = await session.run({ toCycle: cycle + 1, statements });
      for (const { resolve } of commands) resolve(session.simulation.time);
    } else stop = await session.run({ toCycle, statements, budget: this.#budget });

    // A cycle may cost nanoseconds or milliseconds, so the budget follows the clock.
    const spent = this.#now() - started;
    if (spent > SLICE_MILLISECONDS) this.#budget = Math.ceil(this.#budget / 2);
    else if (stop === 'budget' && spent < SLICE_MILLISECONDS / 4) this.#budget = Math.min(this.#budget * 2, MAX_BUDGET);
    if (stop !== 'cycle' && stop !== 'budget') this.stop();
    else if (session.hasAsked) this.#slowForPerson();
  }

  /** A person needs real time to answer. */
  #slowForPerson(): void {
    const [prompt] = openPrompts(this.#session.simulation, 'crew').toReversed();
    if (!prompt || (!this.#fastForward && this.#rate <= 1)) return;
    const change = this.#fastForward?.to ? 'Stopped running ahead' : this.#rate > 1 && 'Slowed to real time';
    if (change) this.#session.observer.note(`${change}, since (${prompt.step}) needs an answer`);
    this.#lastRate = Math.min(this.#lastRate, 1);
    if (this.#rate > 0) this.resume(this.#lastRate);
    else this.stop();
  }

  /** Gives the fewest cycles in which the destination can be reached. */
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

  #endFastForward(): void {
    if (this.#fastForward?.to === null) this.#fastForward.arrive();
    this.#fastForward = undefined;
  }

  #checkpointNowAndThen(): void {
    const { time, outcome } = this.#session.simulation;
    const { simulatedSeconds, wallMilliseconds } = CHECKPOINT_EVERY;
    if (outcome || time - this.checkpoints.latestTime < simulatedSeconds) return;
    if (this.#now() - this.#checkpointed < wallMilliseconds) return;
    this.checkpoints.takeAutomatic('Automatic', 'time');
    this.#checkpointed = this.#now();
  }
}
