// Steps of the Reference FMUs beside FMPy's `simulate_fmu`, in wall time: the best of three runs each. A run includes
// loading the FMU, but not starting Node or Python. Ours judges an ALWAYS in each cycle, and FMPy records its outputs.
//   node test/bench/fmu.mjs
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { loadProject } from '../../dist/project/load.js';
import { runProgram } from '../../dist/run/run.js';
import { packReferenceFmus, simulateWithFmpy } from '../fmpy/peer.mjs';
import { findGoal, goal, withProject } from './support/goal.mjs';

const [STEP, STEPS, CHANGES, RUNS] = [0.125, 100_000, 20, 3];
const stop = STEP * STEPS;

const INPUT = 'Float64_discrete_input';
const changes = Array.from({ length: CHANGES }, (_, index) => ({ time: (index * stop) / CHANGES, [INPUT]: index }));
const jobs = [2, 3].flatMap((version) => [
  { fmu: `VanDerPol${version}.fmu`, outputs: ['x0', 'x1'] },
  { fmu: `Feedthrough${version}.fmu`, outputs: ['Float64_discrete_output'], inputs: changes },
]);

/** Each change waits on a condition, so the FMU runs past it and has to be rewound. */
const programOf = ({ outputs, inputs = [] }) =>
  [
    `CYCLE ${STEP} SEC; AFTERMATH ${STEP} SEC; ALWAYS ACTUAL <${outputs[0]}> < 100;`,
    ...inputs.map((row) => `WAIT UNTIL <ELAPSED> >= ${row.time} SEC; APPLY ${row[INPUT]} TO <${INPUT}>;`),
    `WAIT UNTIL <ELAPSED> >= ${stop} SEC;`,
  ].join('\n');

const cases = await withProject({}, async (folder) => {
  packReferenceFmus(folder);
  const measured = [];
  for (const job of jobs) {
    const root = join(folder, job.fmu.replace('.fmu', ''));
    mkdirSync(root);
    await goal(findGoal(), root, ['import', join(folder, job.fmu)]);
    const { program } = loadProject(root).prepare({ text: programOf(job) });
    const theirs = simulateWithFmpy(folder, Array(RUNS).fill({ ...job, step: STEP, stop, rows: 1 }));
    const ours = [];
    let values;
    while (ours.length < RUNS) {
      const started = performance.now();
      await runProgram(program, { onEnd: (simulation) => (values = simulation.values()) });
      ours.push((performance.now() - started) / 1000);
    }
    const [own, peer] = [Math.min(...ours), Math.min(...theirs.map(({ seconds }) => seconds))];
    measured.push({
      fmu: job.fmu,
      correct: job.outputs.every((name) => values[name.toUpperCase()] === theirs[0].columns[name][0]),
      microsecondsAStep: +((own / STEPS) * 1e6).toFixed(2),
      fasterThanPeer: +(peer / own).toFixed(2),
    });
  }
  return measured;
});
console.log(JSON.stringify({ correct: cases.every(({ correct }) => correct), cases }));
