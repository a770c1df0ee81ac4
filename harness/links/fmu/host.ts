// Runs the process that hosts an FMU, since a thread would contain neither a crash, nor an exit, nor a hang. A plant
// settles synchronously, so each call blocks while a relay thread talks to the process.
import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { fileURLToPath } from 'node:url';
import { MessageChannel, receiveMessageOnPort, Worker, type MessagePort } from 'node:worker_threads';
import { remember } from '../../core/remember.ts';
import { BadFmu, type FmuArchive } from '../../formats/fmu/archive.ts';
import type { FmuValue } from '../../formats/fmu/description.ts';
import { Tail } from '../controller/output.ts';
import { LinkFault } from '../link.ts';
import type { Exit, Fmu, Reply, Request, Setup, Stepping } from './fmu.ts';
import { binaryOf } from './platform.ts';
import type { RelayData } from './relay.ts';

const LAUNCH_SECONDS = 60;
const KILL_SECONDS = 2;
/** A process that has had no call for this long is ended. A run that goes on after that gets a new one. */
const IDLE_MILLISECONDS = 30_000;

const spare: Host[] = [];

/** Gives the file to run for a module of this folder, and its arguments. */
function entryOf(name: string): [file: string, ...args: string[]] {
  const pathOf = (file: string) => fileURLToPath(new URL(file, import.meta.url));
  if (!import.meta.url.endsWith('.ts')) return [pathOf(`${name}.js`)];
  return 'Deno' in globalThis ? [pathOf(`${name}.ts`)] : [pathOf('entry-from-source.mjs'), `./${name}.ts`];
}

/** A process that holds one instance of an FMU at a time. */
export class Host {
  isClosed = false;
  readonly #port: MessagePort;
  /** It counts the messages that the relay has sent. */
  readonly #sent = new Int32Array(new SharedArrayBuffer(4));
  /** The process's scratch folder, which goes when it does. */
  readonly #folder: string;
  readonly #unpacked = new Map<FmuArchive, string>();
  readonly #idleTimer = setTimeout(() => this.close(), IDLE_MILLISECONDS).unref();
  #setUpFor: readonly [Fmu, Stepping] | undefined;

  /** Gives a process that no run is using. @throws LinkFault */
  static take(): Host {
    for (let host = spare.pop(); host; host = spare.pop()) if (!host.isClosed) return host;
    return new Host();
  }

  private constructor() {
    const { port1, port2 } = new MessageChannel();
    const [file, ...argv] = entryOf('relay');
    const workerData: RelayData = { port: port2, sent: this.#sent, entry: entryOf('child') };
    const relay = new Worker(file, { argv, execArgv: [], workerData, transferList: [port2] });
    // A relay that fails sends nothing more, and the wait for it then runs out.
    relay.on('error', () => undefined).unref();
    this.#port = port1;
    this.#folder = this.#receive<{ folder: string }>(LAUNCH_SECONDS).folder;
  }

  /** Makes a new instance of the FMU, in place of any other. @throws LinkFault */
  start(fmu: Fmu, stepping: Stepping, inputs: readonly number[]): Reply {
    const isSetUp = this.#setUpFor?.[0] === fmu && this.#setUpFor[1] === stepping;
    const setup = isSetUp ? undefined : this.#setupOf(fmu, stepping);
    this.#setUpFor = [fmu, stepping];
    return this.call({ kind: 'start', setup, inputs }, fmu.timeout);
  }

  /** After a reply with a fault, the process has been ended. @throws LinkFault if it ends or does not answer. */
  call(request: Request, seconds: number): Reply {
    this.#idleTimer.refresh();
    this.#port.postMessage(request);
    const reply = this.#receive<Reply>(seconds);
    if (reply.fault !== undefined) this.close();
    return reply;
  }

  /** Frees the instance, and keeps the process for another run. */
  giveBack(seconds: number): void {
    try {
      if (!this.isClosed) this.call({ kind: 'free' }, seconds);
      if (!this.isClosed) spare.push(this);
    } catch (error) {
      // The run is over, and a crash in the FMU's clean-up changes none of its values.
      if (!(error instanceof LinkFault)) throw error;
    }
  }

  /** Kills the process, waits until it has gone, and removes its files. */
  close(): void {
    if (this.isClosed) return;
    this.#port.postMessage('kill');
    for (let last = this.#next(KILL_SECONDS); last && !('ended' in last);) last = this.#next(KILL_SECONDS);
    this.#cleanUp();
  }

  #cleanUp(): void {
    this.isClosed = true;
    clearTimeout(this.#idleTimer);
    this.#port.close();
  }

  #receive<Message extends object>(seconds: number): Message {
    const message = this.#next(seconds);
    if (!message) {
      this.close();
      throw new LinkFault(
        `hung: it gave no answer within ${seconds} s of wall time. If it is only slow, give its link file a longer "timeout"`,
      );
    }
    if (!('ended' in message)) return message as Message;
    this.#cleanUp();
    const { ended, printed } = message as Exit;
    const tail = new Tail();
    tail.add(printed);
    throw new LinkFault(String(tail) ? `${ended}. Its last output: ${String(tail)}` : ended);
  }

  #next(seconds: number): object | undefined {
    const deadline = performance.now() + seconds * 1000;
    for (let isLate = false; ;) {
      const sent = Atomics.load(this.#sent, 0);
      const received = receiveMessageOnPort(this.#port);
      if (received || isLate) return received?.message as object | undefined;
      isLate = Atomics.wait(this.#sent, 0, sent, deadline - performance.now()) === 'timed-out';
    }
  }

  #setupOf(fmu: Fmu, stepping: Stepping): Setup {
    const { version, token, variables } = fmu.description;
    const binary = binaryOf(fmu);
    const folder = remember(this.#unpacked, fmu.archive, () => this.#unpack(fmu.archive, posix.dirname(binary)));
    const valueOf = ({ name, type, reference, starts, index }: FmuValue) => ({ name, type, reference, starts, index });
    return {
      ...stepping,
      version,
      token,
      name: fmu.name,
      binary: join(folder, binary),
      resources: join(folder, 'resources'),
      inputs: fmu.inputs.map((input) => ({ ...valueOf(input), isParameter: input.causality !== 'input' })),
      outputs: fmu.outputs.map(valueOf),
      published: variables
        .filter(({ causality, variability }) => causality !== 'independent' && variability !== 'constant')
        .map(valueOf),
    };
  }

  #unpack(archive: FmuArchive, binaries: string): string {
    try {
      const folder = mkdtempSync(join(this.#folder, 'unpacked-'));
      const isNeeded = (path: string) => path.startsWith(`${binaries}/`) || path.startsWith('resources/');
      for (const [path, content] of archive.unpack(isNeeded)) {
        mkdirSync(dirname(join(folder, path)), { recursive: true });
        // An FMU may start a program of its own, so its files are executable.
        writeFileSync(join(folder, path), content, { mode: 0o700 });
      }
      return folder;
    } catch (error) {
      this.close();
      const { message, code } = error as NodeJS.ErrnoException;
      throw new LinkFault(`could not be unpacked: ${error instanceof BadFmu ? message : code}`);
    }
  }
}
