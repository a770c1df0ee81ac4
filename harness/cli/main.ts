#!/usr/bin/env node
import { takeOverEngine } from '../project/engine.ts';
import { describeFault, runCli } from '../apps/cli/cli.ts';
import { EXIT } from '../apps/cli/context.ts';

takeOverEngine();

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
