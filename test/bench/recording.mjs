// How the time and memory of `goal compare` grow with a recording, from one million cells to ten million. Build first.
//   node test/bench/recording.mjs
// The peer is csv-parse, which only splits the same file into rows and drops them. Times are processor times.
import { spawnSync } from 'node:child_process';
import { appendFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { findGoal, withProject } from './support/goal.mjs';

const GAUGES = Array.from({ length: 18 }, (_, index) => `PT_${index + 1}`);
const COLUMNS = GAUGES.length + 2;
const MODEL = `DATABANK RIG; :SYS RIG; :INIT C DEMAND /0/ BAR; ${GAUGES.map((name) => `:INIT C ${name} /0/ PSI;`).join(' ')}
  :BMOD; ${GAUGES.map((name, index) => `${name} = DEMAND * 14.50377 + ${index};`).join(' ')} :SYSEND;`;
const REPORT_USE =
  'data:text/javascript,process.on("exit", () => console.error(JSON.stringify(process.resourceUsage())))';
const PEER = `import { parse } from 'csv-parse/sync'; import { readFileSync } from 'node:fs';
  parse(readFileSync(process.argv[1]), { on_record: () => null });`;

/** The demand changes in every row, every gauge is converted from kPa, and one sample near the end is wrong. */
function record(path, rows) {
  appendFileSync(path, `Time (ms),Demand (bar),${GAUGES.map((name) => `${name} (kPa)`)}\n`);
  for (let from = 0; from < rows; from += 10_000) {
    const lines = Array.from({ length: 10_000 }, (_, step) => {
      const row = from + step;
      const demand = +(5 + 4 * Math.sin(row / 50)).toFixed(3);
      const gauges = GAUGES.map(
        (_, index) => demand * 100 + index * 6.894757 + (row === rows - 7 && index === 3 ? 50 : 0),
      );
      return `${row * 50},${demand},${gauges.map((value) => value.toFixed(3))}\n`;
    });
    appendFileSync(path, lines.join(''));
  }
}

function measure(...args) {
  const { stdout, stderr } = spawnSync(process.execPath, ['--import', REPORT_USE, ...args], { encoding: 'utf8' });
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(stderr);
  return { stdout, seconds: (userCPUTime + systemCPUTime) / 1e6, megabytes: maxRSS / 1024 };
}

const [small, large] = await withProject({ 'rig.model': MODEL }, (folder) =>
  [1e6, 1e7].map((cells) => {
    const [path, rows] = [join(folder, `${cells}.txt`), cells / COLUMNS];
    record(path, rows);
    const { stdout, ...ours } = measure(
      findGoal(),
      'compare',
      'rig.model',
      path,
      '--project',
      folder,
      '--tolerance',
      '0.01',
      '--json',
    );
    const failed = JSON.parse(stdout).measured.filter(({ passed }) => !passed);
    const correct = failed.length === 1 && failed[0].outside === 1 && failed[0].worst.line === rows - 5;
    const peer = measure('--input-type=module', '--eval', PEER, path);
    return {
      correct,
      ...ours,
      fileMegabytes: statSync(path).size / 2 ** 20,
      slowerThanPeer: ours.seconds / peer.seconds,
    };
  }),
);
const figures = {
  ...large,
  correct: small.correct && large.correct,
  growth: { time: large.seconds / small.seconds, memory: large.megabytes / small.megabytes },
};
console.log(JSON.stringify(figures, (_, value) => (typeof value === 'number' ? +value.toPrecision(3) : value)));
process.exitCode = figures.correct ? 0 : 1;
