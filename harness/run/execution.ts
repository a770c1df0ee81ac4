// Runs a simulation asynchronously. It waits for controllers and for a plant that advances in real time, and yields to
// the event loop.
import { setImmediate } from 'node:timers/promises';
import pTimeout from 'p-timeout';
import type { RunLimits, SimulationOptions, Stop } from '../executive/controls.ts';
import type { Outcome } from '../executive/record.ts';
import type { Simulation } from '../executive/simulation.ts';
import { Controllers, exchangesOf } from '../links/controller/controllers.ts';
import type { Tape } from '../links/controller/tape.ts';
import type { Prepared } from '../project/prepared.ts';

/** The run yields about this often, so that timers and time limits can fire. */
const SLICE_MILLISECONDS = 25;
const FIRST_BUDGET = 200;
const MAX_BUDGET = 2 ** 17;

/** What can start simulations of one program. */
export type Runnable = Pick<Prepared, 'links' | 'start' | 'release'>;

export interface ExecutionOptions extends SimulationOptions {
  /** The tape of an earlier run with the same options. It answers in place of the controllers. */
  readonly tape?: Tape | undefined;
}

/** A simulation with its controllers. It must be released after use. */
export class Execution {
  readonly simulation: Simulation;
  readonly controllers: Controllers | undefined;
  readonly #runnable: Runnable;

  constructor(runnable: Runnable, options: ExecutionOptions = {}) {
    const { links } = runnable;
    this.#runnable = runnable;
    this.simulation = runnable.start(links.length > 0 ? { ...options, exchanges: exchangesOf(links) } : options);
    this.controllers = links.length > 0 ? new Controllers(this.simulation, links, options.tape) : undefined;
  }

  /** Calls `Simulation.run`, and then waits for any exchange or advance that it paused for. */
  async run(limits?: RunLimits, signal?: AbortSignal): Promise<Stop> {
    const { simulation, controllers } = this;
    // Controllers that were closed have left an exchange unanswered, and the run must not go on without them.
    if (controllers?.areAwaited) simulation.abort('The run went on without its controllers.');
    const stop = simulation.run(limits);
    if (stop === 'exchange') await controllers?.answer();
    if (simulation.pendingAdvance && stop === 'advancing')
      await pTimeout(simulation.pendingAdvance, { milliseconds: Infinity, ...(signal && { signal }) });
    return stop;
  }

  /**
   * Runs until the cycle has ended, or the run has, without holding up the event loop. How the run is sliced never
   * changes its outcome. The signal stops it between two slices, and it then rejects with the signal's reason.
   */
  async runTo(toCycle: number, signal?: AbortSignal, { toScrub }: Pick<RunLimits, 'toScrub'> = {}): Promise<void> {
    let budget = FIRST_BUDGET;
    let yielded = performance.now();
    for (;;) {
      signal?.throwIfAborted();
      const started = performance.now();
      const stop = await this.run({ toCycle, toScrub, budget }, signal);
      if (stop === 'ended' || stop === 'cycle') return;
      const now = performance.now();

      // A cycle may cost nanoseconds or milliseconds, so the budget is adjusted to the wall time that a slice took.
      if (now - started > SLICE_MILLISECONDS) budget = Math.ceil(budget / 2);
      else if (stop === 'budget' && now - started < SLICE_MILLISECONDS / 4) budget = Math.min(budget * 2, MAX_BUDGET);

      if (now - yielded > SLICE_MILLISECONDS) {
        await setImmediate();
        yielded = performance.now();
      }
    }
  }

  /** Runs to the verdict, takes the controllers' last reports and shuts them down. */
  async runToEnd(signal?: AbortSignal): Promise<Outcome> {
    const close = () => void this.controllers?.close();
    signal?.addEventListener('abort', close);
    try {
      await this.runTo(Infinity, signal);
      if (!this.controllers) return this.simulation.outcome!;
      await this.controllers.finish();
      // A run that was stopped before its controllers had reported has no verdict yet.
      signal?.throwIfAborted();
      return this.simulation.outcome!;
    } finally {
      signal?.removeEventListener('abort', close);
      await this.controllers?.close();
    }
  }

  /** Frees the plant for reuse. The outcome stays valid, but the simulation can no longer be run or read. */
  release(): void {
    void this.controllers?.close();
    this.#runnable.release(this.simulation);
  }
}
