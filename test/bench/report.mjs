// What a report costs. Build first.
//   node --expose-gc test/bench/report.mjs [PROJECT FILE]
// Time: a test with `detail: 'full'` and its Allure messages, against the same test unrecorded; the least CPU time of five rounds.
// Memory: the heap that a recorded test holds at its end, for ten and a hundred times the simulated time.
import { TestFile } from '../../dist/apps/api/test-file.js';
import { loadProject } from '../../dist/project/load.js';
import { Project } from '../../dist/project/project.js';
import { allureMessages } from '../../dist/report/allure/messages.js';

const MAX_RATIO = 2;
const MAX_MEGABYTES = 10;

const tanks = Array.from({ length: 200 }, (_, i) => i);
const plant = Project.fromFiles({
  'tanks.model': `DATABANK TANKS; :SYS TANKS;
    ${tanks.map((i) => `:INIT C LEVEL${i} /50/ PCT; :INIT D FILL${i} /ON/;`).join('\n')}
    :INIT C SPARE /0/; :INIT D LAMP /OFF/;
    ${tanks.map((i) => `:CMOD; CALL INTGRL(LEVEL${i}, LFS(FILL${i}, ${1 + i / 100}, -1)); :DMOD; FILL${i} = (FILL${i} + (LEVEL${i} .LT. 20)) & (LEVEL${i} .LT. 80);`).join('\n')}
    :SYSEND;`,
});
const testOf = (text) => new TestFile(plant.with({ 'a.test.goal': text }), 'a.test.goal');
const redlines = tanks
  .slice(0, 20)
  .map((i) => `ALWAYS <LEVEL${i}> IS BETWEEN 10 PCT AND 90 PCT;`)
  .join('\n');
const checking = (period, minutes, more = '') =>
  testOf(
    `START COUNTDOWN AT T-9:00; ${redlines} EVERY ${period} CONCURRENTLY VERIFY <LEVEL1> .LT. 90 PCT ${more}; WAIT ${minutes} MIN;`,
  );

async function run(file, options) {
  const result = await file.run(file.tests[0], { ...options, timeout: Infinity });
  if (result.failure) throw result.failure;
  return { result, messages: options.detail && allureMessages(result, [], 0) };
}

async function ratios(name, file) {
  const modes = { plain: {}, recorded: { detail: 'full' }, plotted: { detail: 'full', marginPlots: 1 } };
  const least = { plain: Infinity, recorded: Infinity, plotted: Infinity };
  for (let round = 0; round < 5; round++) {
    for (const [mode, options] of Object.entries(modes)) {
      const before = process.cpuUsage();
      await run(file, options);
      const { user, system } = process.cpuUsage(before);
      least[mode] = Math.min(least[mode], (user + system) / 1000);
    }
  }
  const against = (mode) => +(least[mode] / least.plain).toFixed(2);
  return {
    name,
    plainMilliseconds: Math.round(least.plain),
    recorded: against('recorded'),
    withMarginPlot: against('plotted'),
  };
}

async function memory(minutes) {
  const file = checking(
    '1 SEC',
    minutes,
    'AND FAIL <SPARE> FOR 0.5 SEC AND TURN ON <LAMP> AND HOLD COUNTDOWN AND RESUME COUNTDOWN',
  );
  const heap = () => (globalThis.gc(), process.memoryUsage().heapUsed / 2 ** 20);
  const before = heap();
  // The recorder is sampled while it runs too, since it lets go of some things at the end.
  let peak = 0;
  const sampler = setInterval(() => (peak = Math.max(peak, heap())), 200);
  const { messages } = await run(file, { detail: 'full', marginPlots: 1 });
  clearInterval(sampler);
  return {
    minutes,
    megabytes: +(Math.max(peak, heap()) - before).toFixed(2),
    resultKilobytes: Math.round(JSON.stringify(messages).length / 1024),
  };
}

if (!globalThis.gc) throw new Error('Run this with node --expose-gc.');
const [folder, file] = process.argv.slice(2);
const time = [
  await ratios('redlines, and a check each second', checking('1 SEC', 120)),
  await ratios('redlines, and a check each cycle', checking('50 MSEC', 60)),
  ...(file ? [await ratios(file, new TestFile(loadProject(folder), file))] : []),
];
const sizes = [await memory(10), await memory(100), await memory(1000)];
const met =
  time.every(({ recorded }) => recorded <= MAX_RATIO) && sizes.every(({ megabytes }) => megabytes <= MAX_MEGABYTES);
console.log(JSON.stringify({ time, memory: sizes, met }, null, 2));
process.exitCode = met ? 0 : 1;
