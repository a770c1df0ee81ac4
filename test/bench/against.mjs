// This build against another one, such as the last release, in processor time. Each runs its own copy of the pad,
// and both take the other's single-fault campaign, so that they fail the same modes.
//   node test/bench/against.mjs FOLDER [--rounds 3]
// FOLDER is a built checkout. The two take turns, and the best round of each counts.
import { spawnSync } from 'node:child_process';
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { findGoal } from './support/goal.mjs';

const { values, positionals } = parseArgs({
  options: { rounds: { type: 'string', default: '3' } },
  allowPositionals: true,
});
const builds = { this: fileURLToPath(new URL('../..', import.meta.url)), other: positionals[0] };
const REPORT_CPU = 'data:text/javascript,process.on("exit",()=>console.error(JSON.stringify(process.cpuUsage())))';

const CAMPAIGN = 'procedures/campaigns/single-fault.test.goal';
const pads = { this: mkdtempSync(join(tmpdir(), 'goal-pad-')), other: builds.other };
for (const part of ['models', 'procedures'])
  cpSync(join(builds.this, part), join(pads.this, part), { recursive: true });
cpSync(join(builds.other, CAMPAIGN), join(pads.this, CAMPAIGN));
process.on('exit', () => rmSync(pads.this, { recursive: true }));

const JOBS = {
  countdown: ['run', 'procedures/countdown.test.goal'],
  singleFault: ['campaign', CAMPAIGN, '--runs', '450', '--workers', '1'],
};

function secondsOf(folder, args) {
  process.chdir(folder);
  const { stdout, stderr } = spawnSync(process.execPath, ['--import', REPORT_CPU, findGoal(), ...args, '--json'], {
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  });
  if (!JSON.parse(stdout).passed) throw new Error(`${args.join(' ')} did not pass in ${folder}`);
  const { user, system } = JSON.parse(stderr.trim().split('\n').at(-1));
  return (user + system) / 1e6;
}

for (const [name, args] of Object.entries(JOBS)) {
  const best = { this: Infinity, other: Infinity };
  for (let round = 0; round < Number(values.rounds); round++)
    for (const [build, folder] of Object.entries(builds))
      best[build] = Math.min(best[build], secondsOf(folder, [...args, '--project', pads[build]]));
  console.log(JSON.stringify({ name, seconds: best, timesAsFast: Number((best.other / best.this).toFixed(2)) }));
}
