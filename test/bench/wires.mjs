// A served plant runs in real time, and one Modbus client polls it: alone, beside clients of Modbus and 1553 that keep
// asking and never read, and beside as many that ask as fast and do read. Build first.
//   node test/bench/wires.mjs [--seconds 3] [--deaf 8]
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { connect } from 'node:net';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { ModbusClient } from '../../dist/links/stand/client.js';
import { findGoal, withProject } from './support/goal.mjs';

const HOST = '127.0.0.1';
const ROUNDS = 3;
const { values: args } = parseArgs({
  options: { seconds: { type: 'string', default: '3' }, deaf: { type: 'string', default: '8' } },
});

// The spare sensors make the answers long, so that a client which does not read them soon fills its buffers.
const spares = Array.from(
  { length: 60 },
  (_, index) =>
    `S${index},C,,sensor,input ${2 + index * 2} float32,${index < 16 ? `rt 5 sa 1 word ${index * 2} float32` : ''}`,
);
const FILES = {
  'rig.csv': ['name,type,unit,role,modbus,bus1553', 'AGE,C,,sensor,input 0 float32,', ...spares].join('\n'),
  'rig.model': 'DATABANK RIG (0.02); :SYS RIG; :CMOD AGEING(0.02); CALL INTGRL(AGE, 1); :SYSEND;',
};
const REQUESTS = { modbusPort: '00010000000601040000007a', bus1553Port: '2c20' };

/** It asks as fast as the server takes its requests. */
function eagerClient(port, request, reads) {
  const requests = Buffer.from(request.repeat(1000), 'hex');
  const socket = connect(port, HOST);
  if (reads) socket.resume();
  const ask = () => socket.write(requests, (error) => error || setImmediate(ask));
  ask();
  return socket.on('error', () => {});
}

/** Polls every 10 ms, as a PLC would. It gives the median time for an answer, and the plant's seconds in one of ours. */
async function poll(client) {
  const age = async () => (await client.read('input', 0, 2)).readFloatBE();
  const [from, started, times] = [await age(), performance.now(), []];
  let to = from;
  while (performance.now() - started < args.seconds * 1000) {
    await sleep(10);
    const asked = performance.now();
    to = await age();
    times.push(performance.now() - asked);
  }
  return { answer: median(times), pace: ((to - from) * 1000) / (performance.now() - started) };
}

const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

await withProject(FILES, async (cwd) => {
  const options = ['--port', '0', '--modbus-port', '0', '--bus1553-port', '0', '--json'];
  const server = spawn(process.execPath, [findGoal(), 'serve', ...options], {
    cwd,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  try {
    const [line] = await once(createInterface({ input: server.stdout }), 'line');
    const ports = JSON.parse(line);
    if (!ports.modbusPort) throw new Error(line);
    const client = new ModbusClient({ host: HOST, port: ports.modbusPort, unit: 1 }, 60);
    await poll(client);
    const beside = async (reads) => {
      const others = Object.entries(REQUESTS).flatMap(([wire, request]) =>
        Array.from({ length: args.deaf / 2 }, () => eagerClient(ports[wire], request, reads)),
      );
      return poll(client).finally(() => others.forEach((socket) => socket.resetAndDestroy()));
    };
    const rounds = [];
    for (let round = 0; round < ROUNDS; round++)
      rounds.push({ alone: await poll(client), deaf: await beside(false), reading: await beside(true) });
    client.close();
    const of = (which, figure) => median(rounds.map((round) => round[which][figure]));
    console.log(
      JSON.stringify({
        correct: of('alone', 'pace') > 0,
        paceOverAlone: of('deaf', 'pace') / of('alone', 'pace'),
        answerOverAlone: of('deaf', 'answer') / of('alone', 'answer'),
        answerOverReading: of('deaf', 'answer') / of('reading', 'answer'),
      }),
    );
  } finally {
    server.kill();
    await once(server, 'exit');
  }
});
