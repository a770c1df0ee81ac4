// The configuration that `goal test` and `goal nightly` give Vitest. It is loaded in Vitest's process.
import { join } from 'node:path';
import type { Plugin, ViteUserConfig } from 'vitest/config';
import type { Reporter } from 'vitest/node';
import { isTestPath } from '../../core/location.ts';
import { pathIn } from '../../project/paths.ts';
import type { TestReport } from '../../analysis/readiness/evidence.ts';
import { goal, type GoalPluginOptions } from '../vitest/index.ts';
import type { GoalMeta } from '../vitest/runtime.ts';
import { literally, scriptProject } from './script-project.ts';

export interface Orders {
  readonly root: string;
  /** Folders in which no test is looked for. */
  readonly ignored: readonly string[];
  /** The Vitest files that import the package. */
  readonly scripts: readonly string[];
  readonly plugin: GoalPluginOptions;
  /** Send each result to the parent process. */
  readonly relay: boolean;
}

/** `errors` comes last, and lists those that belong to no test. */
export type Message = { readonly report: TestReport } | { readonly errors: readonly string[] };

const { root, ignored, scripts, plugin, relay } = JSON.parse(process.env.GOAL_VITEST_ORDERS ?? '') as Orders;

const send = (message: Message) => new Promise<void>((sent) => process.send?.(message, undefined, {}, () => sent()));

const relaying: Reporter = {
  onTestCaseResult(test) {
    const { state, errors } = test.result();
    const { goal: summary, campaign, sourcesHash } = test.meta() as GoalMeta;
    const file = pathIn(root, test.module.moduleId);
    const seconds = (test.diagnostic()?.duration ?? 0) / 1000;
    const result = { file, state, error: errors?.[0]?.message, seconds };
    return send({
      report: isTestPath(file)
        ? { ...result, name: test.name, sourcesHash, summary, campaign }
        : { ...result, name: test.fullName, line: test.location?.line },
    });
  },
  onTestRunEnd(modules, unhandled, reason) {
    const errors = [
      ...modules.flatMap((module) =>
        module.errors().map(({ message }) => `${pathIn(root, module.moduleId)}: ${message}`),
      ),
      ...unhandled.map(({ message }) => message),
      ...(reason === 'interrupted' ? ['The run was interrupted.'] : []),
    ];
    return send({ errors });
  },
};

/** To Vitest, a run in which a name filter skipped every test has passed. */
const insisting: Reporter = {
  onTestRunEnd(modules, _, reason) {
    if (reason !== 'passed' || modules.some((module) => !module.children.allTests('passed').next().done)) return;
    console.error('No test was run.');
    process.exitCode = 1;
  },
};

/** Added this way, a reporter stays when the command line names others. */
const reporting: Plugin = {
  name: 'goal-harness:reporting',
  configureVitest: ({ vitest }) => void vitest.config.reporters.push(relay ? relaying : insisting),
};

// A command that is killed takes its tests with it.
process.on('disconnect', () => process.exit(1));
process.channel?.unref?.();

const common = { root, cacheDir: join(root, '.goal', 'vite'), envDir: false, css: { postcss: {} } } as const;

const goalTests = {
  ...common,
  plugins: [goal(plugin), reporting],
  test: {
    include: ['**/*.[tT][eE][sS][tT].[gG][oO][aA][lL]'],
    exclude: [
      '**/node_modules/**',
      '**/.*/**',
      '**/.*',
      '**/~$*',
      ...ignored.map((folder) => `${literally(folder)}/**`),
    ],
    // Deno has no other pool.
    pool: 'forks',
    // Each test has a fresh plant anyway, so files can share a worker, which then loads the plant once.
    isolate: false,
  },
} satisfies ViteUserConfig;

const reporters = relay ? { reporters: ['default'] } : {};

// Vitest's projects cost a server each, so they are used only if there are tests of both kinds to keep apart.
const config: ViteUserConfig =
  scripts.length === 0
    ? { ...goalTests, test: { ...goalTests.test, ...reporters } }
    : {
        ...common,
        test: {
          ...reporters,
          includeTaskLocation: true,
          projects: [
            { ...goalTests, test: { ...goalTests.test, name: 'GOAL' } },
            { cacheDir: common.cacheDir, ...(await scriptProject(root, scripts, plugin.timeout)) },
          ],
        },
      };

export default config;
