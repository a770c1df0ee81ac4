// Removes child processes and temporary folders, even if this thread is terminated or this process is killed.
// Such an end runs no clean-up, but it does close pipes, so a small reaper process at the far end of one cleans up
// instead. That also avoids signal handlers, which belong to the program that embeds the harness.
import { spawn, spawnSync, type ChildProcess } from 'node:child_process';
import { rmSync } from 'node:fs';
import type { Socket } from 'node:net';

/** The id of a process group, or the path of a temporary folder. */
type Leftover = number | string;

/** The `detached` option of a process to be guarded. In a group of its own, whatever it starts can be killed with it. */
export const OWN_GROUP = process.platform !== 'win32';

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
      else if (process.kill(leftover, 0))
        require('node:child_process').spawnSync('taskkill', ['/T', '/F', '/PID', String(leftover)]);
    } catch {}
  }
});`;

const guarded = new Set<Leftover>();
let pipe: Socket | undefined;
let idleTimer: NodeJS.Timeout | undefined;

/** Makes sure that a folder is removed, however this thread ends. The function that it gives removes it at once. */
export function guardFolder(path: string): () => void {
  return guard(path, () => rmSync(path, { recursive: true, force: true, maxRetries: 3 }));
}

/** Makes sure that neither `child` nor what it starts outlives this thread. The function that it gives kills them at once. */
export function guardProcess(child: ChildProcess): () => void {
  const { pid } = child;
  if (pid === undefined) return () => undefined;
  const kill = guard(pid, () => {
    if (process.platform !== 'win32') process.kill(-pid, 'SIGKILL');
    // Windows has no groups, and may give the id of a process that has exited to any other.
    else if (child.exitCode === null && child.signalCode === null)
      spawnSync('taskkill', ['/T', '/F', '/PID', String(pid)]);
  });
  child.once('exit', kill);
  return kill;
}

function guard(leftover: Leftover, remove: () => void): () => void {
  clearTimeout(idleTimer);
  guarded.add(leftover);
  (pipe ??= startReaper()).write(`+${JSON.stringify(leftover)}\n`);
  return () => {
    if (!guarded.delete(leftover)) return;
    try {
      remove();
    } catch {
      // It has gone already.
    }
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
