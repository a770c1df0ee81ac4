#!/usr/bin/env node
import { availableParallelism } from 'node:os';
import { setFlagsFromString } from 'node:v8';
import { describeFault, runCli } from './cli.ts';
import { EXIT } from './context.ts';

if (!('Deno' in globalThis)) {
  // By default V8 optimises a WebAssembly function after a few hundred calls. For long straight code, such as a bank of
  // gates, that costs more than a whole run and gains little. A function that is really hot still gets there in milliseconds.
  setFlagsFromString('--wasm-tiering-budget=50000000');
  // It would also do that on every core, the run's own included.
  setFlagsFromString(`--wasm-num-compilation-tasks=${Math.max(1, availableParallelism() - 1)}`);
}

// A reader that has seen enough, as `head` has, changes nothing about the verdict.
for (const stream of [process.stdout, process.stderr])
  stream.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') process.exit(EXIT.invalid);
  });

process.on('uncaughtException', (error) => {
  process.stderr.write(`goal: ${describeFault(error)}\n`);
  process.exit(EXIT.invalid);
});

// The process is left to end by itself, since `process.exit` would cut off what a pipe has not yet taken.
process.exitCode = await runCli(process.argv.slice(2), {
  cwd: '.',
  color: !process.env.NO_COLOR && (process.stdout.isTTY || (process.env.FORCE_COLOR ?? '0') !== '0'),
  out: (text) => void process.stdout.write(text),
  err: (text) => void process.stderr.write(text),
});
