// The nominal count against real time: the first run in a process, as `npm start` makes it, and the best of ten, as a campaign does.
//   node test/bench/countdown.mjs
import { loadProject } from '../../dist/project/load.js';
import { runProgram } from '../../dist/run/run.js';

const { program } = loadProject('.').prepare({ file: 'procedures/countdown.test.goal' });
const runs = [];
while (runs.length < 10) {
  const started = performance.now();
  const { passed, time } = await runProgram(program);
  runs.push({ passed, time, speed: Math.round(time / ((performance.now() - started) / 1000)) });
}
const [first, warm] = [runs[0].speed, Math.max(...runs.map(({ speed }) => speed))];
console.log(
  JSON.stringify({
    correct: runs.every(({ passed }) => passed),
    hours: +(runs[0].time / 3600).toFixed(2),
    first,
    warm,
  }),
);
