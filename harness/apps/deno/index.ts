// This is `goal-harness/deno`, which registers a project's GOAL tests with Deno's own runner.
import { fileURLToPath } from 'node:url';
import type { CampaignSettings } from '../api/campaign-settings.ts';
import { testFilesOf } from '../nightly/plan.ts';
import { loadProject } from '../../project/load.ts';
import { goalTestsNotRun } from '../../project/not-run.ts';
import { watchHeap } from '../../run/heap.ts';
import { formatDiagnostics } from '../../report/terminal/diagnostics.ts';

export interface GoalTestOptions {
  /** The project's folder. By default, the current one. */
  readonly project?: string | URL;
  /** Milliseconds of wall time for each run. By default, two minutes. */
  readonly timeout?: number;
  /** Another seed or budget for every campaign. */
  readonly campaigns?: CampaignSettings;
}

declare const Deno: { test(name: string, body: () => void | Promise<void>): void } | undefined;

/** Registers each program of the project's `*.test.goal` files with `Deno.test`, as `file > NAME`. */
export function registerGoalTests({ project: folder = '.', timeout, campaigns }: GoalTestOptions = {}): void {
  if (typeof Deno === 'undefined')
    throw new Error('goal-harness/deno needs `deno test`. On Node, use `goal test` or goal-harness/vitest.');
  watchHeap();
  const project = loadProject(typeof folder === 'string' ? folder : fileURLToPath(folder));
  const files = testFilesOf(project);
  // Deno passes a run that has no tests, so a failing one is registered.
  if (files.size === 0)
    Deno.test('GOAL tests', () => {
      throw new Error(`NOT TESTED: there is no *.test.goal file in ${project.root}.`);
    });

  // TypeScript tests are left out, since Deno may be their runner.
  const notRun = goalTestsNotRun(project).filter(({ severity }) => severity === 'error');
  if (notRun.length > 0)
    Deno.test('GOAL tests that are not run', () => {
      throw new Error(formatDiagnostics(notRun, (file) => project.source(file)));
    });

  const warned = new Set<string>();
  for (const [path, file] of files) {
    for (const test of file.tests)
      Deno.test(`${path} > ${test.name}`, async () => {
        const { summary, failure } = await file.run(test, { timeout, campaigns });
        for (const warning of summary.diagnostics.filter(({ severity }) => severity === 'warning')) {
          const text = formatDiagnostics([warning], (source) => file.project.source(source));
          if (!warned.has(text)) console.warn(text);
          warned.add(text);
        }
        if (failure) throw failure;
      });
  }
}
