// What each optimisation gains on one program: the processor time without it, over the time with all of them.
//   node test/bench/optimizations.mjs PROJECT FILE [OPTIMIZATION ...]
// The builds take turns, and the best round of each counts. All must end with the same values. Build first.
import { OPTIMIZATIONS } from '../../dist/model/optimize/optimizations.js';
import { loadProject } from '../../dist/project/load.js';
import { runProgram } from '../../dist/run/run.js';

const ROUNDS = 12;
/** A build that has used this many seconds makes no more rounds. */
const MAX_SECONDS = 6;

const [folder, file, ...chosen] = process.argv.slice(2);
const project = loadProject(folder, { cache: false });
const builds = [undefined, ...(chosen.length > 0 ? chosen : OPTIMIZATIONS)].map((name) => ({
  name,
  program: project.prepare({ file }, { without: name && [name] }).program,
  times: [],
}));

const answers = new Set();
for (let round = 0; round < ROUNDS; round++)
  for (const { program, times } of builds) {
    if (times.reduce((sum, time) => sum + time, 0) > MAX_SECONDS) continue;
    const before = process.cpuUsage();
    let values;
    const { passed, time } = await runProgram(program, {
      onEnd(simulation) {
        const { user, system } = process.cpuUsage(before);
        times.push((user + system) / 1e6);
        values = program.names.variables.map((_, id) => simulation.read(id));
      },
    });
    answers.add(passed && JSON.stringify([time, values]));
  }

const [all, ...others] = builds.map(({ name, times }) => ({ name, seconds: Math.min(...times) }));
const gains = Object.fromEntries(others.map(({ name, seconds }) => [name, +(seconds / all.seconds).toPrecision(3)]));
const correct = answers.size === 1 && !answers.has(false);
console.log(JSON.stringify({ correct, seconds: all.seconds, gains }));
process.exitCode = correct ? 0 : 1;
