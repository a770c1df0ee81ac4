// Samples a probe in shared memory from another thread, to learn where a run spends its time.
import { once } from 'node:events';
import { Worker } from 'node:worker_threads';

/** Looks at the probe about every 0.1 ms. The gaps are random, so that it cannot fall into step with a run. */
const SAMPLING_LOOP = `
  const { parentPort, workerData: { probe, sampling } } = require('node:worker_threads');
  parentPort.on('message', () => {
    const samples = new Map();
    parentPort.postMessage('started');
    while (Atomics.wait(sampling, 0, 1, Math.random() * 0.1) === 'timed-out') {
      const seen = Atomics.load(probe, 0);
      samples.set(seen, (samples.get(seen) ?? 0) + 1);
    }
    parentPort.postMessage(samples);
  });`;

/** A thread that samples one integer of shared memory. */
export class Sampler {
  readonly #sampling = new Int32Array(new SharedArrayBuffer(4));
  readonly #worker: Worker;

  constructor(probe: Int32Array) {
    this.#worker = new Worker(SAMPLING_LOOP, {
      eval: true,
      execArgv: [],
      workerData: { probe, sampling: this.#sampling },
    });
  }

  /** Samples while the work runs, and gives how often it saw each value. */
  async during(work: () => Promise<unknown>): Promise<Map<number, number>> {
    Atomics.store(this.#sampling, 0, 1);
    this.#worker.postMessage('start');
    await once(this.#worker, 'message');
    const finished = once(this.#worker, 'message') as Promise<[Map<number, number>]>;
    try {
      await work();
    } finally {
      Atomics.store(this.#sampling, 0, 0);
    }
    return (await finished)[0];
  }

  async close(): Promise<void> {
    await this.#worker.terminate();
  }
}
