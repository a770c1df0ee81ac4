// This is the entry point of one simulation's worker thread. It alternates between the server's calls and the cycles
// that are due.
import { parentPort } from 'node:worker_threads';
import { watchHeap } from '../../../run/heap.ts';
import { toWire } from '../errors.ts';
import type { Calls, FromThread, Start, ToThread } from '../messages.ts';
import { Deferred, Service } from './service.ts';

/** `setTimeout` takes no more than 2^31 - 1, and a very slow rate could ask for it. */
const MAX_SLEEP_MILLISECONDS = 60_000;
/**
 * A port delivers all its messages before any timer fires, so a flood of calls is interrupted this often to run the
 * cycles that are due.
 */
const CALLS_MILLISECONDS = 4;
const READS: ReadonlySet<keyof Calls> = new Set([
  'readWire',
  'takeFrames',
  'get',
  'history',
  'record',
  'scenarios',
  'checkpoints',
  'source',
  'inspect',
]);

watchHeap();

const port = parentPort!;
const post = (message: FromThread) => port.postMessage(message);

let service: Service | undefined;
let queue = Promise.resolve();
let cancelTick: (() => void) | undefined;
let serverIsReady = true;
let hasChanges = false;
let lastTick = 0;

/** Work is done one piece at a time, since a cycle may wait for a controller. An error here ends only this thread. */
function inTurn(work: () => Promise<void> | void): void {
  queue = queue.then(work).then(planTick);
}

function planTick(): void {
  cancelTick?.();
  const delay = service?.runner.delay;
  if (delay === undefined) return;
  if (delay <= 0) {
    const immediate = setImmediate(() => inTurn(tick));
    cancelTick = () => clearImmediate(immediate);
  } else {
    const timer = setTimeout(() => inTurn(tick), Math.min(Math.ceil(delay), MAX_SLEEP_MILLISECONDS));
    cancelTick = () => clearTimeout(timer);
  }
}

async function tick(): Promise<void> {
  if (!service || (service.runner.delay ?? 1) > 0) return;
  await service.tick();
  lastTick = performance.now();
  hasChanges = true;
  if (serverIsReady || !service.runner.isRunning) publish();
}

/** Updates wait until the server is ready, so a busy server gets the latest values and never slows the simulation. */
function publish(): void {
  if (!service) return;
  serverIsReady = hasChanges = false;
  post({ kind: 'update', update: service.update() });
}

async function answer({ call, method, params, by }: ToThread & { kind: 'call' }): Promise<void> {
  // What a call changed is published before its answer, so a client that has the answer has also seen the change.
  const reply = (outcome: { result: unknown } | { error: ReturnType<typeof toWire> }) => {
    if (!READS.has(method)) publish();
    post({ kind: 'answer', call, ...outcome });
  };
  try {
    if (method === 'load') service = await Service.load(params as Start);
    const result = await service?.call(method, params, by);
    if (!(result instanceof Deferred)) return reply({ result });
    (result as Deferred<unknown>).promise.then(
      (late) => inTurn(() => reply({ result: late })),
      (error: unknown) => inTurn(() => reply({ error: toWire(error) })),
    );
    if (method !== 'command') publish();
  } catch (error) {
    reply({ error: toWire(error) });
  }
}

port.on('message', (message: ToThread) => {
  // A silent controller may be blocking the queue, so `close` kills the controllers without waiting for its turn.
  if (message.kind === 'call' && message.method === 'close') void service?.killControllers();
  inTurn(async () => {
    if (performance.now() - lastTick > CALLS_MILLISECONDS) await tick();
    if (message.kind === 'call') return answer(message);
    serverIsReady = true;
    if (hasChanges) publish();
  });
});
