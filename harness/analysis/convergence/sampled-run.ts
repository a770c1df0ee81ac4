import type { Simulation } from '../../executive/simulation.ts';
import type { Runnable } from '../../run/execution.ts';
import { runProgram, type RunOptions } from '../../run/run.ts';
import { Sampler, type SampledRun } from './convergence.ts';

/** One run with the plant's values at its milestones, for `compareRuns`. */
export async function runSampled(program: Runnable, options: RunOptions = {}): Promise<SampledRun> {
  const sampler = new Sampler();
  let view: Simulation;
  let sampled: SampledRun;
  await runProgram(program, {
    ...options,
    onStart: ({ simulation }) => void (view = simulation),
    onEvent: (event) => sampler.note(event, view),
    onEnd: (simulation) => void (sampled = sampler.finish(simulation)),
  });
  return sampled!;
}
