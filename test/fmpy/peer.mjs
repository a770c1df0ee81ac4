// Calls peer.py with the Python that `.ci/run` installs, or with the one that $FMPY_PYTHON names.
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const pathOf = (file) => fileURLToPath(new URL(file, import.meta.url));

export const PYTHON = process.env.FMPY_PYTHON ?? pathOf('../../.goal/fmpy/bin/python');

const peer = (...args) =>
  execFileSync(PYTHON, ['-B', pathOf('peer.py'), ...args], { encoding: 'utf8', maxBuffer: 2 ** 28 });

export const packReferenceFmus = (folder) => peer('pack', folder);

export function simulateWithFmpy(folder, jobs) {
  const path = join(folder, 'jobs.json');
  writeFileSync(path, JSON.stringify(jobs.map((job) => ({ ...job, fmu: join(folder, job.fmu) }))));
  // FMPy prints its warnings first.
  return JSON.parse(peer('simulate', path).trim().split('\n').at(-1));
}
