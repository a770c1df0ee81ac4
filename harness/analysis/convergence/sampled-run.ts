import { Sampler, type Trial } from './convergence.ts';
import type { Outcome, RunEvent } from '../../executive/record.ts';
import type { Simulation } from '../../executive/simulation.ts';
import type { Prepared, RunOptions } from '../../project/prepared.ts';
import { runToEnd } from '../../project/run-to-end.ts';

/** One run with the plant's values at its milestones, for `compareTrials`. `drive` takes the simulation to its end. */
export async function runTrial(
  program: Prepared,
  options: RunOptions = {},
  drive: (simulation: Simulation) => Promise<Outcome> = (simulation) => runToEnd(simulation, options),
): Promise<Trial> {
  const sampler = new Sampler();
  const onEvent = (event: RunEvent) => sampler.note(event, simulation);
  const simulation = program.start({ ...options, onEvent });
  try {
    await drive(simulation);
    return sampler.finish(simulation);
  } finally {
    program.release(simulation);
  }
}
