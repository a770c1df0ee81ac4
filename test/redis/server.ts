import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import { Redis } from 'ioredis';
import { onTestFinished, vi } from 'vitest';
import { folderOf } from '../support/project.ts';

export const PASSWORD = 'open-sesame';

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** Resolves once it has printed `ready`. It is killed when the test ends. */
async function start(command: string, args: string[], ready: string) {
  const child = spawn(command, args);
  onTestFinished(() => void child.kill('SIGKILL'));
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (data) => (output += data));
  const exited = once(child, 'close').then(([status]) => status);
  await once(child, 'spawn');
  await vi.waitUntil(() => output.includes(ready), { timeout: 30_000 });
  return { child, exited, output: () => output };
}

export async function startRedis(...settings: string[]) {
  const port = await freePort();
  const args = [
    '--port',
    `${port}`,
    '--bind',
    '127.0.0.1',
    '--requirepass',
    PASSWORD,
    '--save',
    '',
    '--dir',
    folderOf({}),
  ];
  const { child } = await start('redis-server', [...args, ...settings], 'Ready to accept');
  const client = new Redis({ host: '127.0.0.1', port, password: PASSWORD, retryStrategy: () => null });
  client.on('error', () => undefined);
  onTestFinished(() => client.disconnect());
  return { child, client, url: `redis://:${PASSWORD}@127.0.0.1:${port}` };
}

/** The built command, since a worker serves only its own build. */
export async function goal(cwd: string, ...args: string[]) {
  const { output, exited } = await start(process.execPath, ['dist/cli/main.js', '--project', cwd, ...args], '');
  return { status: await exited, output: output() };
}

export async function goalJson(cwd: string, ...args: string[]) {
  const { status, output } = await goal(cwd, ...args, '--json');
  return { status, ...JSON.parse(/^\{.*/m.exec(output)![0]) };
}

export function startWorker(url: string) {
  const args = ['dist/cli/main.js', 'worker', '--queue', url, '--workers', '1'];
  return start(process.execPath, args, 'Waiting for campaigns');
}
