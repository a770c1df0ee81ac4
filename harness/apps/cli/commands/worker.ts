// `goal worker` makes the runs of campaigns that other machines announce in Redis.
import type { Command } from 'commander';
import { availableParallelism } from 'node:os';
import { countOf } from '../../../core/words.ts';
import { printable } from '../../../report/terminal/colors.ts';
import type { WorkerEvent } from '../../../campaign/workers/queue/queue-worker.ts';
import { EXIT, type Context } from '../context.ts';
import { interruptibly } from '../interruption.ts';
import { asUsageError, workersOption } from '../runner-options.ts';

interface Options {
  readonly queue: string;
  readonly workers?: number;
  readonly allowControllers?: boolean;
}

export function define(command: Command, context: Context): void {
  command
    .requiredOption('--queue <url>', 'the Redis that campaigns use, as redis://host:port')
    .addOption(workersOption('every core'))
    .option(
      '--allow-controllers',
      'let campaigns start controllers and FMUs here: anyone who can write to that Redis then can',
    )
    .action((options: Options) => work(context, options));
}

async function work(context: Context, options: Options): Promise<void> {
  const { queue: url, workers: threads = availableParallelism(), allowControllers = false } = options;
  const served = { campaigns: 0, runs: 0 };
  const onEvent = (event: WorkerEvent) => {
    if (event.kind === 'served')
      Object.assign(served, { campaigns: served.campaigns + 1, runs: served.runs + event.runs });
    if (context.options.json) context.notify(describe(event));
    else context.print(printable(describe(event)));
  };
  const { serveQueue } = await import('../../../campaign/workers/queue/queue-worker.ts');
  await interruptibly((signal) => serveQueue({ url, threads, allowControllers, signal, onEvent })).catch(asUsageError);
  if (context.options.json) context.printJson(served);
  context.status = EXIT.passed;
}

function describe(event: WorkerEvent): string {
  switch (event.kind) {
    case 'listening':
      return `Waiting for campaigns at ${event.queue}, with ${countOf(event.threads, 'thread')} (goal-harness ${event.harness}). Ctrl-C stops.`;
    case 'serving':
      return `Serving ${event.program} (sources ${event.sources.slice(0, 12)}).`;
    case 'refused':
      return `Refused a campaign. ${event.reason}`;
    case 'served':
      return `Made ${countOf(event.runs, 'run')} of ${event.program}.`;
  }
}
