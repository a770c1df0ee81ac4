// Starts Vitest and Allure as child processes, and reports how they ended.
import { fork, type ChildProcess, type ForkOptions } from 'node:child_process';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

/** A file of one of the harness's own dependencies, wherever the harness is installed. `entry` is one that the package exports. */
export function fileBeside(entry: string, path: string): string {
  return join(dirname(createRequire(import.meta.url).resolve(entry)), path);
}

export interface ProcessExit {
  /** How the process ended, or undefined if that was with status 0. */
  readonly failure: string | undefined;
  readonly status: number | null;
  /** The end of what it printed, if that was piped. */
  readonly output: string;
}

const OUTPUT_KEPT = 1 << 20;

/** Starts a script on the runtime that runs the harness, be that Node or Deno. */
export function startScript(
  script: string,
  args: readonly string[],
  options: ForkOptions,
): { child: ChildProcess; ended: Promise<ProcessExit> } {
  const child = fork(script, args, { execArgv: [], ...options });
  let output = '';
  for (const stream of [child.stdout, child.stderr])
    stream?.setEncoding('utf8').on('data', (text: string) => (output = (output + text).slice(-OUTPUT_KEPT)));
  const ended = new Promise<ProcessExit>((resolve) => {
    child.on('error', (error) => resolve({ failure: `could not run (${error.message})`, status: null, output }));
    child.on('close', (status, signal) => {
      const failure = status === 0 ? undefined : signal ? `was killed by ${signal}` : `ended with status ${status}`;
      resolve({ failure, status, output });
    });
  });
  return { child, ended };
}

/** The line of a program's output that most likely says why it failed, after a colon. */
export function causeIn(output: string): string {
  const lines = output.split('\n').map((line) => line.trim());
  const line = lines.find((each) => /error\b.*:/i.test(each)) ?? lines.findLast(Boolean);
  return line ? `: ${line.slice(0, 300)}` : '.';
}
