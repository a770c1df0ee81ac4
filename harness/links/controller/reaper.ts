// Removes controllers' processes and temporary folders, even if this thread is terminated or this process is killed.
// Such an end runs no clean-up, but it does close pipes, so a small reaper process at the far end of one cleans up
// instead. That also avoids signal handlers, which belong to the program that embeds the harness.
import { spawn, spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import type { Socket } from 'node:net';

/** The id of a process group, or the path of a temporary folder. */
export type Leftover = number | string;

/** An idle reaper stays this long, so that the runs of a campaign share one. */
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
let idleTimer: NodeJS.Timeout | undefined;

/** Makes sure that `leftover` is removed, however this thread ends. The function that it gives removes it at once. */
export function guard(leftover: Leftover): () => void {
  clearTimeout(idleTimer);
  guarded.add(leftover);
  (pipe ??= startReaper()).write(`+${JSON.stringify(leftover)}\n`);
  return () => {
    if (!guarded.delete(leftover)) return;
    remove(leftover);
    pipe?.write(`-${JSON.stringify(leftover)}\n`);
    if (guarded.size === 0) idleTimer = setTimeout(stopReaper, LINGER_MILLISECONDS).unref();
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
  // A reaper that fails is ignored, because runs still clean up after themselves.
  for (const source of [reaper, input]) source.on('error', () => undefined);
  reaper.unref();
  input.unref?.();
  return input;
}

function stopReaper(): void {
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
