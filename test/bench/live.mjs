// 200 clients watch 100 variables each of the countdown in real time, and one never reads. Build first.
//   node test/bench/live.mjs [--seconds 60] [--clients 200] [--cycle 20] [--cycle 5]
// The pad's own cycle is 20 ms, since its engines cannot run on a longer one.
// The server is a process of its own. Beside it, a bare timer in an idle thread shows how late this machine makes any tick.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { connect as connectSocket } from 'node:net';
import { cpus, loadavg, tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { isMainThread, parentPort, Worker, workerData } from 'node:worker_threads';
import { connect } from '../../dist/apps/live/client/index.js';

const SELF = fileURLToPath(import.meta.url);
const WATCHED = 100;

async function beServer(root) {
  const { serve } = await import('../../dist/apps/live/server/serve.js');
  const server = await serve({ root, cache: false });
  process.on('message', () =>
    process.send({ megabytes: process.memoryUsage.rss() / 2 ** 20, cpu: process.cpuUsage() }),
  );
  process.on('disconnect', () => server.close());
  process.send({ port: server.port, tokens: server.tokens });
}

async function beTimer({ period, seconds }) {
  const [start, ticks] = [performance.now(), (seconds * 1000) / period];
  let late = 0;
  for (let tick = 1; tick <= ticks; tick++) {
    const due = start + tick * period;
    while (performance.now() < due) await sleep(Math.ceil(due - performance.now()));
    if (performance.now() >= due + period) late++;
  }
  parentPort.postMessage(late / ticks);
}

/** Each client's hundred: the clock and those that change most, so that every cycle has news, then a share of the rest. */
async function chooseNames(instructor, tracker) {
  const { id } = tracker;
  const names = (await instructor.call('describe', { id })).variables.map(({ name }) => name);
  const counts = new Map(names.map((name) => [name, 0]));
  for (let step = 0; step < 200; step++) {
    await tracker.command('step');
    for (const name of (await instructor.call('inspect', { id })).changed) counts.set(name, counts.get(name) + 1);
  }
  const busy = ['CDT', ...names.toSorted((a, b) => counts.get(b) - counts.get(a))].slice(0, WATCHED / 2);
  const rest = names.filter((name) => !busy.includes(name));
  return (client) => [...busy, ...busy.map((_, index) => rest[(client * busy.length + index) % rest.length])];
}

async function measure(cycle, seconds, clients) {
  const root = mkdtempSync(join(tmpdir(), 'goal-live-'));
  for (const folder of ['models/pad', 'procedures'])
    cpSync(new URL(`../../${folder}`, import.meta.url), join(root, folder), { recursive: true });
  writeFileSync(join(root, 'procedures/paced.goal'), `USE (PAD); CYCLE ${cycle} MSEC; PERFORM PROGRAM (COUNTDOWN);`);
  const server = fork(SELF, ['--serve', root]);
  const open = [];
  try {
    const [{ port, tokens }] = await once(server, 'message');
    const usage = async () => (server.send('usage'), (await once(server, 'message'))[0]);
    const join = async () => {
      const client = await connect({ port, token: tokens.instructor });
      open.push(client);
      return client;
    };
    const instructor = await join();
    const { id } = await instructor.call('load', { file: 'procedures/paced.goal' });
    const tracker = instructor.tracker(id);
    let status;
    await tracker.subscribe('status', (latest) => (status = latest));
    await tracker.command('OPERATOR IS SIMULATED;');
    // The last minutes are the busiest.
    await instructor.call('runTo', { id, countdown: -(seconds + 15) });
    while (status.runningTo) await sleep(100);
    const namesOf = await chooseNames(instructor, tracker);

    const deaf = connectSocket(port, '127.0.0.1').pause();
    open.push({ close: () => deaf.destroy() });
    for (const [method, params] of Object.entries({
      connect: { token: tokens.instructor },
      watch: { id, names: namesOf(0) },
    }))
      deaf.write(`${JSON.stringify({ jsonrpc: '2.0', id: 1, method, params })}\n`);
    let notifications = 0;
    const readers = [];
    for (let client = 1; client < clients; client++) {
      readers.push((await join()).tracker(id));
      await readers.at(-1).watch(namesOf(client), () => notifications++);
    }

    const timer = once(new Worker(SELF, { workerData: { period: cycle, seconds } }), 'message');
    const samples = [await usage()];
    notifications = 0;
    const asked = performance.now();
    const { time: from } = await tracker.command(`resume 1`);
    const began = (asked + performance.now()) / 2;
    for (let quarter = 1; quarter <= 4; quarter++) {
      await sleep(began + quarter * seconds * 250 - performance.now());
      samples.push(await usage());
    }
    const stopping = performance.now();
    const { time: to } = await tracker.command('stop');
    const wall = (stopping + performance.now()) / 2 - began;

    // A figure counts only if the run went on to the end, and every reader has the true last values.
    await sleep(1000);
    const { values } = await instructor.call('inspect', { id });
    const stale = readers.filter(
      (reader) => reader.values.size !== WATCHED || [...reader.values].some(([name, value]) => values[name] !== value),
    );
    if (status.health !== 'stopped' || stale.length > 0)
      throw new Error(`The run is ${status.health}, and ${stale.length} readers have stale values.`);

    const percent = (share) => `${(share * 100).toFixed(2)}%`;
    const busy = ({ cpu }) => (cpu.user + cpu.system) / 1000;
    return {
      'late cycles': `${status.lateCycles} of ${status.pacedCycles}, ${percent(status.lateCycles / status.pacedCycles)}`,
      'late ticks of a bare timer': percent((await timer)[0]),
      'clock less wall, ms': ((to - from) * 1000 - wall).toFixed(1),
      'memory by quarters, MB': samples.map(({ megabytes }) => megabytes.toFixed(0)).join(' '),
      "server's share of a core": percent((busy(samples.at(-1)) - busy(samples[0])) / wall),
      'changes a second to each': (notifications / readers.length / seconds).toFixed(1),
    };
  } finally {
    for (const client of open) client.close();
    server.disconnect();
    await once(server, 'exit');
    rmSync(root, { recursive: true, force: true });
  }
}

if (!isMainThread) await beTimer(workerData);
else {
  const text = { type: 'string' };
  const { values } = parseArgs({
    options: { serve: text, seconds: text, clients: text, cycle: { ...text, multiple: true } },
  });
  const { serve, seconds = 60, clients = 200, cycle: cycles = [20, 5] } = values;
  if (serve) await beServer(serve);
  else {
    console.log(
      `${clients} clients for ${seconds} s; ${cpus().length} x ${cpus()[0]?.model}; load ${loadavg()[0].toFixed(1)}`,
    );
    for (const cycle of cycles) {
      console.log(`\nA cycle of ${cycle} ms`);
      for (const [what, figure] of Object.entries(await measure(Number(cycle), Number(seconds), Number(clients))))
        console.log(`  ${what.padEnd(28)}${figure}`);
    }
  }
}
