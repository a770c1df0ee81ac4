// Schedules the work of mutation testing, in this thread at first and then on a pool of threads.
import { setImmediate } from 'node:timers/promises';
import type { Baseline } from './plan.ts';
import type { Judgement } from './result.ts';
import type { Project } from '../../project/project.ts';
import type { Pool } from '../workers/pool.ts';
import { judgeMutant, runBaseline } from './judge.ts';

/** Work that has taken this long is likely to go on long enough to pay for threads. */
const ALONE_MILLISECONDS = 1000;

export class MutationRunner {
  readonly #project: Project;
  readonly #workers: number;
  readonly #signal: AbortSignal;
  readonly #threadsFrom: number;
  #pool: Pool | undefined;

  constructor(project: Project, workers: number, atOnce: boolean, signal: AbortSignal) {
    this.#project = project;
    this.#workers = workers;
    this.#signal = signal;
    this.#threadsFrom = workers === 1 ? Infinity : atOnce ? 0 : performance.now() + ALONE_MILLISECONDS;
  }

  /** Starts the items in their order, as many at once as there are workers. */
  async each<Item>(items: readonly Item[], work: (item: Item) => Promise<void>): Promise<void> {
    let next = 0;
    while (next < items.length && performance.now() < this.#threadsFrom) {
      await setImmediate();
      this.#signal.throwIfAborted();
      await work(items[next++]!);
    }
    if (next === items.length) return;

    const pool = (this.#pool ??= new (await import('../workers/pool.ts')).Pool(this.#project, this.#workers));
    const drain = async () => {
      while (next < items.length) await work(items[next++]!);
    };
    await pool.cancellable(this.#signal, () => Promise.all(Array.from({ length: pool.size }, drain)));
  }

  baseline(task: Parameters<typeof runBaseline>[1]): Promise<Baseline> {
    return this.#pool?.run('baseline', task, this.#signal) ?? runBaseline(this.#project, task, this.#signal);
  }

  judge(task: Parameters<typeof judgeMutant>[1]): Promise<Judgement> {
    return this.#pool?.run('mutant', task, this.#signal) ?? judgeMutant(this.#project, task, this.#signal);
  }

  async close(): Promise<void> {
    await this.#pool?.close();
  }
}
