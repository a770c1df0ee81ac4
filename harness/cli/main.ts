#!/usr/bin/env node
// The `goal` executable. It prepares its own process, and then carries out the command line.
import { describeFault, runCli } from '../apps/cli/cli.ts';
import { EXIT } from '../apps/cli/context.ts';
import { watchHeap } from '../run/heap.ts';
import { setV8Flags } from './v8-flags.ts';

setV8Flags();
watchHeap();

// A reader that has seen enough, as `head` has, changes nothing about the verdict.
for (const stream of [process.stdout, process.stderr])
  stream.on('error', (error: NodeJS.ErrnoException) => {
    // A run on a stand listens for a hang-up, since it must make the stand safe before it ends.
    if (error.code !== 'EPIPE' && !process.emit('SIGHUP', 'SIGHUP')) process.exit(EXIT.invalid);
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
