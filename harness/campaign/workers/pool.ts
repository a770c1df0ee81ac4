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

/** Threads that each hold one project. */
export class Pool {
  readonly size: number;
  readonly #piscina: Piscina;
  readonly #recalls = new Int32Array(new SharedArrayBuffer(4));
  readonly #running = new Set<Promise<unknown>>();
  #isClosed = false;

  constructor(project: Project, size: number) {
    this.size = size;
    this.#piscina = new Piscina({
      filename: threadEntry(),
      minThreads: size,
      maxThreads: size,
      workerData: { snapshot: project.snapshot(), root: project.root, recalls: this.#recalls } satisfies ThreadData,
      // A thread that waited in `Atomics.wait` could not be ended on Deno.
      atomics: 'disabled',
    });
    // An idle thread that dies is replaced, and a busy one rejects its task.
    this.#piscina.on('error', () => undefined);
  }

  /** A task is a pure function of its input, so one whose thread has died is given again. */
  async run<Name extends keyof Tasks>(
    name: Name,
    input: Parameters<Tasks[Name]>[0],
    signal?: AbortSignal,
  ): Promise<Awaited<ReturnType<Tasks[Name]>>> {
    const task: Task = { name, input, recalls: Atomics.load(this.#recalls, 0) };
    for (let attempt = 1; ; attempt++) {
      signal?.throwIfAborted();
      if (this.#isClosed) throw new Error('The worker threads have been closed.');
      const running = this.#piscina.run(task) as Promise<Awaited<ReturnType<Tasks[Name]>>>;
      this.#running.add(running);
      try {
        return await running;
      } catch (error) {
        signal?.throwIfAborted();
        if (attempt === ATTEMPTS || task.recalls !== Atomics.load(this.#recalls, 0))
          throw new Error(`A worker thread failed: ${(error as Error).message}`, { cause: error });
      } finally {
        this.#running.delete(running);
      }
    }
  }

  /** Calls off every task given so far. */
  readonly recall = (): void => void Atomics.add(this.#recalls, 0, 1);

  /** Does `work`, and calls off its tasks as soon as the signal is aborted or it fails. */
  async recallable<Result>(signal: AbortSignal | undefined, work: () => Promise<Result>): Promise<Result> {
    signal?.addEventListener('abort', this.recall);
    try {
      return await work();
    } catch (error) {
      this.recall();
      throw error;
    } finally {
      signal?.removeEventListener('abort', this.recall);
    }
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    this.recall();
    const patience = { milliseconds: CLOSE_MILLISECONDS, message: false } as const;
    await pTimeout(Promise.allSettled(this.#running), patience);
    await pTimeout(this.#piscina.destroy(), patience);
  }
}
