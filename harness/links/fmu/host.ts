// Runs the process that hosts an FMU, since a thread would contain neither a crash, nor an exit, nor a hang. A plant
// settles synchronously, so each call blocks.
import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { fileURLToPath } from 'node:url';
import { MessageChannel, receiveMessageOnPort, Worker, type MessagePort } from 'node:worker_threads';
import { remember } from '../../core/remember.ts';
import { BadFmu, type FmuArchive } from '../../formats/fmu/archive.ts';
import type { FmuValue } from '../../formats/fmu/description.ts';
import { LinkFault } from '../link.ts';
import { Channel } from './channel.ts';
import type { Fmu, Reply, Request, Setup, Stepping } from './fmu.ts';
import { binaryOf } from './platform.ts';
import type { Exit, Notice, SupervisorData } from './supervisor.ts';

const LAUNCH_MILLISECONDS = 60_000;
const BETWEEN_CALLS = -1;
/** A process that has had no call for this long is ended. A run that goes on after that gets a new one. */
const IDLE_MILLISECONDS = 30_000;

/** The API's simulations are never released, so past this many processes, one is taken from another plant. */
const MAX_PROCESSES = 4;

/** One FMU of one plant. */
export interface Holder {
  readonly plant: object;
}

const running = new Set<Host>();

/** Gives the file to run for a module of this folder, and its arguments. */
function entryOf(name: string): [file: string, ...args: string[]] {
  const pathOf = (file: string) => fileURLToPath(new URL(file, import.meta.url));
  if (!import.meta.url.endsWith('.ts')) return [pathOf(`${name}.js`)];
  return 'Deno' in globalThis ? [pathOf(`${name}.ts`)] : [pathOf('entry-from-source.mjs'), `./${name}.ts`];
}

/** A process that holds one instance of an FMU at a time. */
export class Host {
  #holder: Holder | undefined;
  #lastCall = 0;
  readonly #port: MessagePort;
  readonly #sent = new Int32Array(new SharedArrayBuffer(4));
  readonly #timeLeft = new Int32Array(new SharedArrayBuffer(4)).fill(LAUNCH_MILLISECONDS);
  /** The process's scratch folder, which goes when it does. */
  readonly #folder: string;
  readonly #channel: Channel<Request, Reply> | undefined;
  readonly #unpacked = new Map<FmuArchive, string>();
  readonly #idleTimer = setTimeout(() => this.close(), IDLE_MILLISECONDS).unref();
  #setUpFor: readonly [Fmu, Stepping] | undefined;

  /** Gives a process that no run is using, or else the one that has gone longest without a call. @throws LinkFault */
  static take(holder: Holder): Host {
    const others = [...running].filter((host) => host.#holder?.plant !== holder.plant);
    const oldest = others.length < MAX_PROCESSES ? undefined : others.sort((a, b) => a.#lastCall - b.#lastCall)[0];
    const host = others.find((each) => !each.#holder) ?? oldest ?? new Host();
    running.add(host);
    host.#holder = holder;
    return host;
  }

  /** It is false once the process has ended, or has gone to another. */
  isHeldBy(holder: Holder): boolean {
    return this.#holder === holder;
  }

  private constructor() {
    const { port1, port2: port } = new MessageChannel();
    const [file, ...argv] = entryOf('supervisor');
    const workerData: SupervisorData = { port, sent: this.#sent, timeLeft: this.#timeLeft, entry: entryOf('child') };
    const supervisor = new Worker(file, { argv, execArgv: [], workerData, transferList: [port] });
    // A supervisor that fails sends nothing more, and the wait for it then runs out.
    supervisor.on('error', () => undefined).unref();
    this.#port = port1;
    const first = this.#nextNotice();
    if ('ended' in first) throw this.#closed(first);
    this.#folder = first.folder;
    try {
      this.#channel = new Channel(this.#folder, 'harness');
      // The process says when it is ready, so that its launch does not count against the FMU's timeout.
      if (this.#channel.receive()) return;
    } catch {
      // The supervisor knows the cause.
    }
    throw this.#kill();
  }

  /** Makes a new instance of the FMU, in place of any other. @throws LinkFault */
  start(fmu: Fmu, stepping: Stepping, inputs: readonly number[]): Reply {
    Atomics.store(this.#timeLeft, 0, BETWEEN_CALLS);
    const isSetUp = this.#setUpFor?.[0] === fmu && this.#setUpFor[1] === stepping;
    const setup = isSetUp ? undefined : this.#setupOf(fmu, stepping);
    this.#setUpFor = [fmu, stepping];
    return this.call({ kind: 'start', setup, inputs }, fmu.timeout);
  }

  /** After a reply with a fault, the process has been ended. @throws LinkFault if it ends or does not answer. */
  call(request: Request, seconds: number): Reply {
    this.#idleTimer.refresh();
    this.#lastCall = performance.now();
    Atomics.store(this.#timeLeft, 0, Math.ceil(seconds * 1000));
    let reply: Reply | undefined;
    try {
      this.#channel!.send(request);
      reply = this.#channel!.receive();
    } catch {
      // The supervisor knows the cause.
    }
    Atomics.store(this.#timeLeft, 0, BETWEEN_CALLS);
    if (!reply) throw this.#kill();
    return reply.fault === undefined ? reply : { ...reply, fault: this.#kill(reply.fault).message };
  }

  /** Frees the instance, and keeps the process for another run. */
  giveBack(seconds: number): void {
    this.#holder = undefined;
    try {
      this.call({ kind: 'free' }, seconds);
    } catch (error) {
      // The run is over, and a crash in the FMU's clean-up changes none of its values.
      if (!(error instanceof LinkFault)) throw error;
    }
  }

  close(): void {
    if (running.has(this)) this.#kill();
  }

  /** Waits until the process and its files have gone, and tells how it ended, unless the `cause` is known. */
  #kill(cause?: string): LinkFault {
    this.#port.postMessage('kill');
    return this.#closed(this.#nextNotice() as Exit, cause);
  }

  #closed({ ended, printed }: Exit, cause = ended): LinkFault {
    running.delete(this);
    this.#holder = undefined;
    clearTimeout(this.#idleTimer);
    this.#channel?.close();
    this.#port.close();
    return new LinkFault(printed ? `${cause}. Its last output: ${printed}` : cause);
  }

  #nextNotice(): Notice {
    for (;;) {
      const sent = Atomics.load(this.#sent, 0);
      const received = receiveMessageOnPort(this.#port);
      if (received) return received.message as Notice;
      if (Atomics.wait(this.#sent, 0, sent, LAUNCH_MILLISECONDS) === 'timed-out')
        return { ended: 'could not be run: the thread that supervises it did not answer', printed: '' };
    }
  }

  #setupOf(fmu: Fmu, stepping: Stepping): Setup {
    const { version, token, troubleLogs, variables } = fmu.description;
    const binary = binaryOf(fmu);
    const folder = remember(this.#unpacked, fmu.archive, () => this.#unpack(fmu.archive, posix.dirname(binary)));
    const valueOf = ({ name, type, reference, starts, index }: FmuValue) => ({ name, type, reference, starts, index });
    return {
      ...stepping,
      version,
      token,
      troubleLogs,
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
