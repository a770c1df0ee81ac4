import type { CheckedPlant } from '../../model/check/plant.ts';
import { asOneSection } from '../../model/check/wired.ts';
import { compilePlant } from '../../model/compile.ts';
import { ACTIVITY } from '../../model/codegen/memory.ts';
import { firstProbes } from '../../model/schedule/probes.ts';
import { ProbedPlant } from '../../plant/wasm/probed.ts';
import { Simulation } from '../../executive/simulation.ts';
import type { Prepared } from '../../project/prepared.ts';
import type { Runnable } from '../../run/execution.ts';
import { runProgram } from '../../run/run.ts';
import type { Measurement } from './tabulate.ts';
import { Sampler } from './sampler.ts';

const ROUNDS = 10;
/** Even a run that outlasts the whole budget is made this often, for its time to have a spread. */
const MIN_ROUNDS = 3;

/** Makes runs, at least one, until `milliseconds` have passed. Gives the mean of what they return. */
async function repeatFor(milliseconds: number, run: () => Promise<number>): Promise<number> {
  const deadline = performance.now() + milliseconds;
  let [total, runs] = [0, 0];
  do [total, runs] = [total + (await run()), runs + 1];
  while (performance.now() < deadline);
  return total / runs;
}

/** Setting a run up and putting it away are not the run's time, so `mark` is told when the run itself starts and ends. */
async function secondsOf(runnable: Runnable, mark?: (activity: number) => void): Promise<number> {
  let [started, ended] = [0, 0];
  await runProgram(runnable, {
    onStart() {
      mark?.(ACTIVITY.procedures);
      started = performance.now();
    },
    onEnd() {
      ended = performance.now();
      mark?.(ACTIVITY.idle);
    },
  });
  return (ended - started) / 1000;
}

/** Takes turns at timing the program on the ordinary plant and sampling it on one with probes, for about `seconds` in all. */
export async function measure(program: Prepared, plant: CheckedPlant, seconds: number): Promise<Measurement> {
  const probed = new ProbedPlant(
    compilePlant(asOneSection(plant), { timebase: program.timebase, profiling: true }),
    plant,
  );
  probed.mark(ACTIVITY.idle);
  const onProbed: Runnable = {
    links: program.links,
    start: (options) => new Simulation({ program: program.checked, names: plant, plant: probed }, options),
    release: () => undefined,
  };
  const probedRun = () => secondsOf(onProbed, (activity) => probed.mark(activity));
  const plainRun = () => secondsOf(program);

  const outcome = await runProgram(onProbed);
  const counts = firstProbes(plant)
    .slice(0, -1)
    .map((probe) => probed.counts(probe));
  const changes = plant.variables.map((_, variable) => probed.changes(variable));

  const turn = (seconds * 1000) / (2 * ROUNDS);
  // The engine optimises code only once it has run for a while.
  for (const run of [plainRun, probedRun]) await repeatFor(turn, run);

  const sampler = new Sampler(probed.probe);
  const deadline = performance.now() + seconds * 1000;
  const rounds = [];
  try {
    while (rounds.length < MIN_ROUNDS || (rounds.length < ROUNDS && performance.now() < deadline)) {
      const round = {
        seconds: await repeatFor(turn, plainRun),
        samples: await sampler.during(() => repeatFor(turn, probedRun)),
      };
      round.samples.delete(ACTIVITY.idle);
      rounds.push(round);
    }
  } finally {
    await sampler.close();
  }
  return { outcome, counts, changes, rounds };
}
