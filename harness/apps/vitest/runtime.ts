// Runs GOAL tests in Vitest's workers. The module that the plugin makes of each `*.test.goal` file calls this.
import type { RuntimeMessage } from 'allure-js-commons/sdk';
import type { TestContext } from 'vitest';
import type { TestOptions } from '../api/test-types.ts';
import { TestFile } from '../api/test-file.ts';
import type { CampaignResult } from '../../campaign/result.ts';
import type { Diagnostic } from '../../core/diagnostic.ts';
import { loadProject } from '../../project/load.ts';
import type { Project } from '../../project/project.ts';
import { watchHeap } from '../../run/heap.ts';
import { allureMessages } from '../../report/allure/messages.ts';
import type { TestSummary } from '../../analysis/summary.ts';
import { formatDiagnostics } from '../../report/terminal/diagnostics.ts';

export interface FileSettings extends Omit<TestOptions, 'signal'> {
  readonly root: string;
  readonly file: string;
  readonly allure: boolean;
  /** The hash of the project when the run began. There is none in watch mode. */
  readonly sourcesHash?: string | undefined;
}

/** What a GOAL test leaves in its task's `meta`. */
export interface GoalMeta {
  /** The hash of the project as the worker read it, with `detail: 'full'`. */
  sourcesHash?: string;
  /** The summary is there with `detail: 'full'`, or if the test failed or has controllers. */
  goal?: TestSummary;
  /** Only a campaign has this. */
  campaign?: CampaignResult;
  /** Where allure-vitest's reporter looks for a test's steps, labels and attachments. */
  allureRuntimeMessages?: RuntimeMessage[];
}

const WARNINGS_SHOWN = 20;

let latest: Project | undefined;

/**
 * Reads the sources again for each file, so that no test gets a stale plant. That is skipped if the worker already has
 * the sources that the run began with. If none has changed, what was compiled is kept.
 */
function projectFor({ root, sourcesHash }: FileSettings): Project {
  if (latest?.root === root && latest.hash === sourcesHash) return latest;
  watchHeap();
  const project = loadProject(root);
  if (latest?.root !== project.root || latest?.hash !== project.hash) latest = project;
  return latest;
}

/** The tests of one file share a project, which is loaded when the first of them runs. */
export function openTestFile(
  settings: FileSettings,
): (name: string, line: number) => (context: TestContext) => Promise<void> {
  let loaded: TestFile | undefined;
  let byName: Map<string, TestFile['tests'][number]> | undefined;
  const warned = new Set<string>();

  const warn = (diagnostics: readonly Diagnostic[], { project }: TestFile) => {
    const fresh = diagnostics.filter(({ severity, file, line, message }) => {
      const key = `${file}:${line} ${message}`;
      return severity === 'warning' && !warned.has(key) && warned.add(key);
    });
    if (fresh.length === 0) return;
    const more =
      fresh.length > WARNINGS_SHOWN ? `\n\nRun \`goal check\` for the other ${fresh.length - WARNINGS_SHOWN}.` : '';
    console.warn(formatDiagnostics(fresh.slice(0, WARNINGS_SHOWN), (file) => project.source(file)) + more);
  };

  return (name, line) =>
    async ({ task, signal }) => {
      const start = Date.now();
      const file = (loaded ??= new TestFile(projectFor(settings), settings.file));
      byName ??= new Map(file.tests.map((test) => [`${test.at.line} ${test.name}`, test]));
      const test = byName.get(`${line} ${name}`);
      if (!test) throw new Error(`${settings.file} changed while its tests were starting. Run them again.`);
      const result = await file.run(test, { ...settings, signal });

      const meta = task.meta as GoalMeta;
      if (settings.detail === 'full' || result.failure || result.summary.lockstep) meta.goal = result.summary;
      if (result.campaign) meta.campaign = result.campaign;
      if (settings.allure)
        (meta.allureRuntimeMessages ??= []).push(...allureMessages(result, file.project.requirements(), start));
      if (settings.detail === 'full') meta.sourcesHash = file.project.hash;
      warn(result.summary.diagnostics, file);
      if (result.failure) throw result.failure;
    };
}
