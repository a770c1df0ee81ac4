import { setImmediate } from 'node:timers/promises';
import type { Outcome } from '../executive/record.ts';
import type { Simulation } from '../executive/simulation.ts';
import type { Controllers } from '../links/controller/controllers.ts';
import { controllersOf } from '../links/controller/linked-simulation.ts';

/** Timers, and with them time limits, get their turn about this often. */
const SLICE_MILLISECONDS = 25;
const FIRST_BUDGET = 200;
const MAX_BUDGET = 2 ** 17;

export interface DriveOptions {
  /** Stops the run between two slices, and rejects with the signal's reason. */
  readonly signal?: AbortSignal | undefined;
}

/** Runs to the verdict without holding up the event loop. How the run is sliced never changes its outcome. */
export async function runToEnd(simulation: Simulation, { signal }: DriveOptions = {}): Promise<Outcome> {
  const controllers = controllersOf(simulation);
  if (!controllers) return runInSlices(simulation, signal);
  const close = () => void controllers.close();
  signal?.addEventListener('abort', close);
  try {
    await runInSlices(simulation, signal, controllers);
    await controllers.finish();
    // A run that was stopped before its controllers had reported has no verdict yet.
    signal?.throwIfAborted();
    return simulation.outcome!;
  } finally {
    signal?.removeEventListener('abort', close);
    await controllers.close();
  }
}

async function runInSlices(simulation: Simulation, signal?: AbortSignal, controllers?: Controllers): Promise<Outcome> {
  let budget = FIRST_BUDGET;
  let yielded = performance.now();
  while (!simulation.outcome) {
    signal?.throwIfAborted();
    const started = performance.now();
    const stop = simulation.run({ budget });
    const now = performance.now();
    if (stop === 'exchange') await controllers?.answer();

    // A cycle may cost nanoseconds or milliseconds, so the budget follows the clock.
    if (now - started > SLICE_MILLISECONDS) budget = Math.ceil(budget / 2);
    else if (stop === 'budget' && now - started < SLICE_MILLISECONDS / 4) budget = Math.min(budget * 2, MAX_BUDGET);

    if (stop !== 'ended' && now - yielded > SLICE_MILLISECONDS) {
      await setImmediate();
      yielded = performance.now();
    }
  }
  return simulation.outcome;
}
