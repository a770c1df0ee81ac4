import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { createInterface } from 'node:readline';
import { onTestFinished } from 'vitest';
import { BUILT_GOAL, execute } from '../support/process.ts';

const client = await import('../../dist/apps/live/client/index.js');
export const HOST = '127.0.0.1';

/** Starts `goal` as a process of its own, which is killed when the test ends. */
export function start(cwd, ...args) {
  const child = spawn(process.execPath, [BUILT_GOAL, ...args], { cwd, env: { ...process.env, NO_COLOR: '1' } });
  onTestFinished(() => void child.kill('SIGKILL'));
  return child;
}

/** Serves a project's plant on a free Modbus port, and signs in as its instructor. */
export async function serveDevice(cwd, ...args) {
  const child = start(cwd, 'serve', '--port', '0', '--modbus-port', '0', '--json', ...args);
  const [line] = await once(createInterface({ input: child.stdout }), 'line');
  const { port, tokens, modbusPort } = JSON.parse(line);
  if (!modbusPort) throw new Error(line);
  const instructor = await client.connect({ host: HOST, port, token: tokens.instructor });
  onTestFinished(() => instructor.close());
  return {
    child,
    port: modbusPort,
    command: (text) => instructor.call('command', { id: 1, text }),
    read: async (name) => (await instructor.call('get', { id: 1, names: [name] })).values[name].value,
  };
}

/** Starts `goal run --on --json`. `onLine` is given each line of its progress. */
export function runOn(cwd, port, args, onLine = () => {}) {
  const child = start(cwd, 'run', ...args, '--on', `modbus://${HOST}:${port}`, '--json');
  let stdout = '';
  child.stdout.on('data', (text) => (stdout += text));
  createInterface({ input: child.stderr }).on('line', (line) => onLine(line, child));
  return once(child, 'close').then(([status]) => ({ status, ...JSON.parse(stdout) }));
}

export async function mbpoll(port, line) {
  const [options, values = ''] = line.split(' = ');
  const args = [
    '-0',
    '-B',
    '-1',
    '-o',
    '10',
    '-p',
    String(port),
    ...options.split(' '),
    HOST,
    ...values.split(' ').filter(Boolean),
  ];
  const { status, output } = await execute('.', ['mbpoll', ...args]).catch(() => {
    throw new Error('These tests need mbpoll on the PATH. On Debian: apt-get install mbpoll');
  });
  return status === 0
    ? Array.from(output.matchAll(/^\[\d+\]:\s+(\S+)/gm), ([, value]) => Number(value))
    : /failed: (.*)/.exec(output)[1];
}

/** A cable to a port, which the test can cut and mend. */
export async function cableTo(port) {
  const sockets = new Set();
  let isCut = false;
  const server = createServer((near) => {
    if (isCut) return void near.resetAndDestroy();
    const far = connect(port, HOST);
    for (const socket of [near, far]) sockets.add(socket.setNoDelay().on('error', () => {}));
    near.pipe(far).pipe(near);
  });
  await once(server.listen(0, HOST), 'listening');
  const cut = () => {
    isCut = true;
    for (const socket of sockets) socket.destroy();
  };
  onTestFinished(() => void (cut(), server.close()));
  return { port: server.address().port, cut, mend: () => (isCut = false) };
}
