// A thread that is terminated, or a process that is killed, runs no clean-up. But its pipes close, so a small process
// at the far end of one can clean up for it. That also spares us signal handlers, which belong to whoever embeds us.
import { spawn, spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import type { Socket } from 'node:net';

/** A process with all of its group, or a scratch folder. */
export type Leftover = number | string;

/** Long enough for the runs of a campaign to share one reaper. */
const LINGER_MILLISECONDS = 2000;

const REAPER = `
const left = new Set();
const input = require('node:readline').createInterface({ input: process.stdin });
input.on('line', (line) => (line[0] === '+' ? left.add(line.slice(1)) : left.delete(line.slice(1))));
input.on('close', () => {
  for (const leftover of [...left].reverse().map((text) => JSON.parse(text))) {
    try {
      if (typeof leftover === 'string') require('node:fs').rmSync(leftover, { recursive: true, force: true });
      else if (process.platform !== 'win32') process.kill(-leftover, 'SIGKILL');
      else require('node:child_process').spawnSync('taskkill', ['/T', '/F', '/PID', String(leftover)]);
    } catch {}
  }
});`;

const guarded = new Set<Leftover>();
let pipe: Socket | undefined;
let dismissal: NodeJS.Timeout | undefined;

/** Sees to it that `leftover` goes, however this thread ends. The function that it gives removes it now. */
export function guard(leftover: Leftover): () => void {
  clearTimeout(dismissal);
  guarded.add(leftover);
  (pipe ??= startReaper()).write(`+${JSON.stringify(leftover)}\n`);
  return () => {
    if (!guarded.delete(leftover)) return;
    remove(leftover);
    pipe?.write(`-${JSON.stringify(leftover)}\n`);
    if (guarded.size === 0) dismissal = setTimeout(dismiss, LINGER_MILLISECONDS).unref();
  };
}

function startReaper(): Socket {
  const reaper = spawn(process.execPath, ['-e', REAPER], {
    stdio: ['pipe', 'ignore', 'ignore'],
    env: { ...process.env, NODE_OPTIONS: '' },
    detached: true,
    windowsHide: true,
  });
  const input = reaper.stdin as Socket;
  // Without it, runs still clean up after themselves.
  for (const source of [reaper, input]) source.on('error', () => undefined);
  reaper.unref();
  input.unref?.();
  return input;
}

function dismiss(): void {
  pipe?.end();
  pipe = undefined;
}

function remove(leftover: Leftover): void {
  try {
    if (typeof leftover === 'string') rmSync(leftover, { recursive: true, force: true, maxRetries: 3 });
    else if (process.platform === 'win32') spawnSync('taskkill', ['/T', '/F', '/PID', String(leftover)]);
    else process.kill(-leftover, 'SIGKILL');
  } catch {
    // It has gone already.
  }
}
