// Defines the options that say where a command's runs are made, in threads or on remote workers, and opens that runner.
import { Option, type Command } from 'commander';
import type { TrialRunner } from '../../campaign/trial-runner.ts';
import { trialSettingsOf, type RunCampaignOptions } from '../../campaign/run-campaign.ts';
import type { Prepared } from '../../project/prepared.ts';
import type { Project } from '../../project/project.ts';
import { UsageError } from '../../core/usage-error.ts';
import { QueueError } from '../../campaign/workers/queue/address.ts';
import { ThreadRunner } from '../../campaign/workers/thread-runner.ts';
import { numberBetween } from './arguments.ts';
import type { Context } from './context.ts';

export interface RunnerOptions {
  readonly workers?: number;
  readonly queue?: string;
  readonly queueWait: number;
}

export function workersOption(byDefault = 'every core, if the work is long enough'): Option {
  return new Option('--workers <n>', `how many threads (default: ${byDefault})`).argParser(
    numberBetween(1, 256, 'whole number'),
  );
}

export function defineRunnerOptions(command: Command): void {
  command
    .addOption(workersOption().conflicts('queue'))
    .option('--queue <url>', 'have the runs made by `goal worker`, through the Redis at this URL')
    .option('--queue-wait <seconds>', 'how long to go on with no worker', numberBetween(0, 1e6), 30);
}

export async function openRunner(
  context: Context,
  { project, prepared }: { project: Project; prepared: Prepared },
  campaign: RunCampaignOptions,
  { workers, queue, queueWait }: RunnerOptions,
): Promise<TrialRunner & { close(): Promise<void> }> {
  const settings = trialSettingsOf(prepared, campaign);
  if (queue === undefined) return new ThreadRunner(project, settings, { ...campaign, workers, prepared });
  const { QueueRunner } = await import('../../campaign/workers/queue/queue-runner.ts');
  const options = { url: queue, wait: queueWait, onNotice: (text: string) => context.notify(text) };
  return QueueRunner.open(project, settings, options, campaign.signal).catch(asUsageError);
}

export function asUsageError(error: unknown): never {
  throw error instanceof QueueError ? new UsageError(error.message, error.hint) : error;
}
