// Runs a simulation under the limit on wall time that `--timeout` sets.
import pTimeout from 'p-timeout';
import type { Outcome } from '../../executive/record.ts';
import type { Simulation } from '../../executive/simulation.ts';
import { runToEnd } from '../../project/run-to-end.ts';

/** Past `seconds` of wall time the run is stopped where it stands, and ends with the verdict `error`. */
export function runWithin(simulation: Simulation, seconds = Infinity): Promise<Outcome> {
  const stopper = new AbortController();
  return pTimeout(runToEnd(simulation, { signal: stopper.signal }), {
    milliseconds: seconds * 1000,
    fallback: () => {
      stopper.abort();
      const main = simulation.tasks().find(({ id }) => id === 0);
      simulation.abort(`The run was stopped after ${seconds} s of wall time (--timeout).`, main?.chain[0]?.at);
      return simulation.outcome!;
    },
  });
}
