// This is the entry point of a relay thread. It starts an FMU's process, and passes messages between that and a thread
// which is blocked, and so cannot serve the pipes itself.
import { fork } from 'node:child_process';
import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { workerData, type MessagePort } from 'node:worker_threads';
import { guardFolder, guardProcess, OWN_GROUP } from '../controller/reaper.ts';
import type { Exit, Request } from './fmu.ts';

export interface RelayData {
  readonly port: MessagePort;
  readonly sent: Int32Array;
  readonly entry: readonly [file: string, ...args: string[]];
}

const TAIL_CHARACTERS = 2000;
/** The pipes of a process that has exited may still hold output, or be held open by a process that it started. */
const GRACE_MILLISECONDS = 250;

const { port, sent, entry } = workerData as RelayData;
const [file, ...args] = entry;
let printed = '';

// The process runs here, so that what it writes does not litter the project.
const folder = mkdtempSync(join(tmpdir(), 'goal-fmu-'));
const removeFolder = guardFolder(folder);

function send(message: unknown): void {
  port.postMessage(message);
  Atomics.add(sent, 0, 1);
  Atomics.notify(sent, 0);
}

function end(ended: string): void {
  removeFolder();
  send({ ended, printed } satisfies Exit);
  for (const stream of child.stdio) stream?.destroy();
  port.unref();
}

const child = fork(file, args, {
  cwd: folder,
  env: { ...process.env, NODE_OPTIONS: '' },
  execArgv: [],
  detached: OWN_GROUP,
  serialization: 'advanced',
  stdio: ['ignore', 'pipe', 'pipe', 'ipc'],
});
const kill = guardProcess(child);
for (const stream of [child.stdout, child.stderr])
  stream?.setEncoding('utf8').on('data', (text: string) => (printed = (printed + text).slice(-TAIL_CHARACTERS)));

child.on('message', send);
child.on('error', ({ message }) => end(`could not be started: ${message}`));
child.on('exit', (status, signal) => {
  const report = () => end(signal ? `crashed: it was ended by ${signal}` : `exited with status ${status}`);
  const timer = setTimeout(report, GRACE_MILLISECONDS);
  child.on('close', () => {
    clearTimeout(timer);
    report();
  });
});
// A message to a process that has exited fails. That error is ignored, because the exit status says more.
port.on('message', (request: Request | 'kill') => (request === 'kill' ? kill() : child.send(request, () => undefined)));
