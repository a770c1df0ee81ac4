// Runs tasks on a pool of worker threads that each hold a copy of the project.
import { fileURLToPath } from 'node:url';
import pTimeout from 'p-timeout';
import { Piscina } from 'piscina';
import type { Project } from '../../project/project.ts';
import type { Task, Tasks, ThreadData } from './thread.ts';

const ATTEMPTS = 3;
const CLOSE_MILLISECONDS = 5000;

function threadEntry(): string {
  const fromSource = 'Deno' in globalThis ? 'thread.ts' : 'thread-from-source.mjs';
  return fileURLToPath(new URL(import.meta.url.endsWith('.ts') ? fromSource : 'thread.js', import.meta.url));
}

export class Pool {
  readonly size: number;
  readonly #piscina: Piscina;
  readonly #cancellations = new Int32Array(new SharedArrayBuffer(4));
  readonly #running = new Set<Promise<unknown>>();
  #isClosed = false;

  constructor(project: Project, size: number) {
    this.size = size;
    this.#piscina = new Piscina({
      filename: threadEntry(),
      minThreads: size,
      maxThreads: size,
      workerData: {
        snapshot: project.snapshot(),
        root: project.root,
        cancellations: this.#cancellations,
      } satisfies ThreadData,
      // A thread that waited in `Atomics.wait` could not be ended on Deno.
      atomics: 'disabled',
    });
    // An idle thread that dies is replaced, and a busy one rejects its task.
    this.#piscina.on('error', () => undefined);
  }

  /** A task is a pure function of its input, so it is retried if its thread dies. */
  async run<Name extends keyof Tasks>(
    name: Name,
    input: Parameters<Tasks[Name]>[0],
    signal?: AbortSignal,
  ): Promise<Awaited<ReturnType<Tasks[Name]>>> {
    const task: Task = { name, input, cancellations: Atomics.load(this.#cancellations, 0) };
    for (let attempt = 1; ; attempt++) {
      signal?.throwIfAborted();
      if (this.#isClosed) throw new Error('The worker threads have been closed.');
      const running = this.#piscina.run(task) as Promise<Awaited<ReturnType<Tasks[Name]>>>;
      this.#running.add(running);
      try {
        return await running;
      } catch (error) {
        signal?.throwIfAborted();
        if (attempt === ATTEMPTS || task.cancellations !== Atomics.load(this.#cancellations, 0))
          throw new Error(`A worker thread failed: ${(error as Error).message}`, { cause: error });
      } finally {
        this.#running.delete(running);
      }
    }
  }

  /** Cancels every task that has been submitted so far. */
  readonly cancelAll = (): void => void Atomics.add(this.#cancellations, 0, 1);

  /** Does `work`, and cancels its tasks as soon as the signal is aborted or the work fails. */
  async cancellable<Result>(signal: AbortSignal | undefined, work: () => Promise<Result>): Promise<Result> {
    // Each call has a listener of its own, since several may be under way.
    const cancel = () => this.cancelAll();
    signal?.addEventListener('abort', cancel);
    try {
      return await work();
    } catch (error) {
      this.cancelAll();
      throw error;
    } finally {
      signal?.removeEventListener('abort', cancel);
    }
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    this.cancelAll();
    const timeout = { milliseconds: CLOSE_MILLISECONDS, message: false } as const;
    await pTimeout(Promise.allSettled(this.#running), timeout);
    await pTimeout(this.#piscina.destroy(), timeout);
  }
}
