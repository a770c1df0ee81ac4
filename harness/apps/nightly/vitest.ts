// Starts Vitest on a project's tests. It gets a process of its own, so that the night can still say NO-GO if it
// crashes.
import type { ForkOptions } from 'node:child_process';
import { realpathSync } from 'node:fs';
import { extname } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Project } from '../../project/project.ts';
import { vitestFilesOf } from '../../project/script-tests.ts';
import { listingOf } from '../../project/listing.ts';
import { UsageError } from '../../core/usage-error.ts';
import type { InfrastructureError, TestReport } from '../../analysis/readiness/evidence.ts';
import type { GoalPluginOptions } from '../vitest/index.ts';
import { causeIn, fileBeside, startScript } from './child.ts';
import type { Message, VitestOptions } from './messages.ts';

const EXTENSION = extname(import.meta.url);
const CONFIG = fileURLToPath(new URL(`vitest-config${EXTENSION}`, import.meta.url));

export function findVitest(): string {
  try {
    return fileBeside('vitest/package.json', 'vitest.mjs');
  } catch {
    throw new UsageError('Vitest is not installed.', 'Run `npm install --save-dev vitest`.');
  }
}

/** Starts Vitest on the project's tests. A configuration of the project's own has no say in which are run. */
export function startVitest(
  project: Project,
  args: readonly string[],
  options: Pick<VitestOptions, 'plugin' | 'relay' | 'allowOnly'>,
  { stdio, env }: ForkOptions,
) {
  const root = realpathSync(project.root!);
  const all: VitestOptions = {
    ...options,
    root,
    ignored: listingOf(project).ignored,
    scripts: vitestFilesOf(project).map(({ path }) => path),
  };
  // Vite bundles a configuration into a file beside it, unless it can be imported as it is.
  const loader = EXTENSION === '.js' ? ['--configLoader', 'native'] : [];
  return startScript(findVitest(), [...args, '--config', CONFIG, ...loader], {
    cwd: root,
    stdio,
    env: { ...process.env, ...env, GOAL_VITEST_OPTIONS: JSON.stringify(all) },
  });
}

/** The results come straight from the process that was started here, and from no file that an earlier night could have left. */
export async function runAllTests(
  project: Project,
  plugin: GoalPluginOptions,
  onReport?: (report: TestReport) => void,
): Promise<{ reports: TestReport[]; infrastructureErrors: InfrastructureError[]; log: string }> {
  const { child, ended } = startVitest(
    project,
    ['run'],
    { plugin, relay: true, allowOnly: false },
    { stdio: ['ignore', 'pipe', 'pipe', 'ipc'], env: { NO_COLOR: '1', FORCE_COLOR: undefined } },
  );
  const reports: TestReport[] = [];
  let errors: readonly string[] | undefined;
  child.on('message', (message: Message) => {
    if ('errors' in message) errors = message.errors;
    else {
      reports.push(message.report);
      onReport?.(message.report);
    }
  });
  const { failure, status, output } = await ended;
  return { reports, infrastructureErrors: errorsOfRunner({ failure, status, output }, errors, reports), log: output };
}

/** `errors` is undefined if the run never came to its end. */
export function errorsOfRunner(
  { failure, status, output }: Awaited<ReturnType<typeof startScript>['ended']>,
  errors: readonly string[] | undefined,
  reports: readonly TestReport[],
): InfrastructureError[] {
  const isExplained = status === 1 && (errors?.length || reports.some(({ state }) => state === 'failed'));
  const messages = errors ? [...errors] : [`Vitest ${failure ?? 'ended'} before it had finished${causeIn(output)}`];
  if (errors && failure && !isExplained) messages.push(`Vitest ${failure}${causeIn(output)}`);
  return messages.map((message) => ({ code: 'runner-failed', message }));
}
