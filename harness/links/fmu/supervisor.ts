// This is the entry point of the thread that supervises an FMU's process. The thread that calls the FMU is blocked
// meanwhile, so this one starts the process, kills it if it hangs, and tells how it ended.
import { fork } from 'node:child_process';
import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { workerData, type MessagePort } from 'node:worker_threads';
import { Tail } from '../controller/output.ts';
import { guardFolder, guardProcess, OWN_GROUP } from '../controller/reaper.ts';
import { makePipes } from './channel.ts';

export interface SupervisorData {
  /** Any message on it kills the process. */
  readonly port: MessagePort;
  /** Its one element counts the messages that have been sent on the port. */
  readonly sent: Int32Array;
  /** Its one element is the milliseconds that the call under way has left, and is negative between calls. */
  readonly timeLeft: Int32Array;
  readonly entry: readonly [file: string, ...args: string[]];
}

/** How the process ended, worded to follow the FMU's name, and the last lines that it printed. */
export interface Exit {
  readonly ended: string;
  readonly printed: string;
}

/** First comes the process's scratch folder, and last its exit. */
export type Notice = { readonly folder: string } | Exit;

/** Time is counted in ticks, so that a harness which was suspended does not blame the FMU. */
const TICK_MILLISECONDS = 100;
/** The pipes of a process that has exited may still hold output, or be held open by a process that it started. */
const GRACE_MILLISECONDS = 250;

const HUNG =
  'hung: it gave no answer in the wall time that its link file allows. If it is only slow, give it a longer "timeout"';

const { port, sent, timeLeft, entry } = workerData as SupervisorData;
const tail = new Tail();

function send(notice: Notice): void {
  port.postMessage(notice);
  Atomics.add(sent, 0, 1);
  Atomics.notify(sent, 0);
}

async function supervise(): Promise<string> {
  // The process runs here, so that what it writes does not litter the project.
  const folder = mkdtempSync(join(tmpdir(), 'goal-fmu-'));
  const cleanUp = makePipes(folder, guardFolder(folder));
  const [file, ...args] = entry;
  const env = { ...process.env, NODE_OPTIONS: '' };
  const child = fork(file, args, { cwd: folder, env, execArgv: [], detached: OWN_GROUP, silent: true });
  const kill = guardProcess(child);
  for (const stream of [child.stdout, child.stderr])
    stream?.setEncoding('utf8').on('data', (text: string) => tail.add(text));
  child.stdin?.end();
  port.on('message', kill);
  send({ folder });

  let hasHung = false;
  const watchdog = setInterval(() => {
    const left = Atomics.load(timeLeft, 0);
    if (left > 0) Atomics.compareExchange(timeLeft, 0, left, Math.max(0, left - TICK_MILLISECONDS));
    if ((hasHung ||= left === 0)) kill();
  }, TICK_MILLISECONDS);

  const ended = await new Promise<string>((resolve) => {
    child.on('error', ({ message }) => resolve(`could not be started: ${message}`));
    child.on('exit', (status, signal) => {
      const how = signal ? `crashed: it was ended by ${signal}` : `exited with status ${status}`;
      const report = () => resolve(hasHung ? HUNG : how);
      child.on('close', report);
      setTimeout(report, GRACE_MILLISECONDS);
    });
  });
  clearInterval(watchdog);
  for (const stream of child.stdio) stream?.destroy();
  cleanUp();
  return ended;
}

void supervise()
  .catch((error: Error) => `could not be started: ${error.message}`)
  .then((ended) => {
    send({ ended, printed: String(tail) });
    port.unref();
  });
