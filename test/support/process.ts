import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { PACKAGE_FOLDER } from '../../harness/project/package.ts';

export const BUILT_GOAL = join(PACKAGE_FOLDER, 'dist', 'cli', 'main.js');

/** As a user's shell has it: without what this npm script and this Vitest have set. */
const env = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !/^(npm_(package|lifecycle|config_local)|VITEST|FORCE_COLOR|NODE_(ENV|PATH))/.test(name),
    ),
  ),
  PATH: process.env.PATH.split(':')
    .filter((folder) => !folder.includes('node_modules'))
    .join(':'),
  NO_COLOR: '1',
};

/** `output` is both streams together. */
export function execute(cwd: string, [command, ...args]: string[], options = {}) {
  const child = spawn(command, args, {
    cwd,
    stdio: ['ignore', 'pipe', 'pipe'],
    ...options,
    env: { ...env, ...options.env },
  });
  let [stdout, stderr, output] = ['', '', ''];
  child.stdout.setEncoding('utf8').on('data', (text) => (stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text) => (stderr += text));
  for (const stream of [child.stdout, child.stderr]) stream.setEncoding('utf8').on('data', (text) => (output += text));
  return new Promise<{ status: number | null; stdout: string; stderr: string; output: string }>((resolve, reject) => {
    child.on('error', reject).on('close', (status) => resolve({ status, stdout, stderr, output }));
  });
}

/** Runs a line of the shell, which must succeed, and gives what it printed. */
export async function shell(cwd: string, line: string, options = {}): Promise<string> {
  const { status, output } = await execute(cwd, ['sh', '-c', line], options);
  if (status !== 0) throw new Error(`\`${line}\` ended with status ${status}:\n${output}`);
  return output;
}
