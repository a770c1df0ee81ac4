import type { CheckedPlant } from '../../model/check/plant.ts';
import { asOneSection } from '../../model/check/wired.ts';
import { compilePlant } from '../../model/compile.ts';
import { ACTIVITY } from '../../model/codegen/memory.ts';
import { firstProbes } from '../../model/schedule/probes.ts';
import { ProbedMachine } from '../../plant/wasm/probed.ts';
import { Simulation } from '../../executive/simulation.ts';
import type { Prepared } from '../../project/prepared.ts';
import { runToEnd } from '../../project/run-to-end.ts';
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

async function secondsOf(simulation: Simulation): Promise<number> {
  const started = performance.now();
  await runToEnd(simulation);
  return (performance.now() - started) / 1000;
}

/** Takes turns at timing the program on the ordinary plant and sampling it on one with probes, for about `seconds` in all. */
export async function measure(program: Prepared, plant: CheckedPlant, seconds: number): Promise<Measurement> {
  const machine = new ProbedMachine(
    compilePlant(asOneSection(plant), { timebase: program.timebase, skipping: true, profiling: true }),
    plant,
  );
  // Setting a run up and putting it away are not the run's time.
  machine.mark(ACTIVITY.idle);
  const start = () => new Simulation({ program: program.checked, names: plant, machine });
  const probedRun = async () => {
    const simulation = start();
    machine.mark(ACTIVITY.procedures);
    const taken = await secondsOf(simulation);
    machine.mark(ACTIVITY.idle);
    return taken;
  };
  const plainRun = () => program.use({}, secondsOf);

  const outcome = await runToEnd(start());
  const counts = firstProbes(plant)
    .slice(0, -1)
    .map((probe) => machine.counts(probe));
  const changes = plant.variables.map((_, variable) => machine.changes(variable));

  const turn = (seconds * 1000) / (2 * ROUNDS);
  // The engine optimises code only once it has run for a while.
  for (const run of [plainRun, probedRun]) await repeatFor(turn, run);

  const sampler = new Sampler(machine.probe);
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
