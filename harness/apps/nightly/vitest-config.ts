// The configuration that `goal test` and `goal nightly` give Vitest. It is loaded in Vitest's process.
import { join } from 'node:path';
import type { Plugin, ViteUserConfig } from 'vitest/config';
import type { Reporter } from 'vitest/node';
import { goal } from '../vitest/index.ts';
import { Sources } from '../vitest/sources.ts';
import { endWithParent } from './end-with-parent.ts';
import type { VitestOptions } from './messages.ts';
import { relayReporter } from './relay.ts';
import { literally, scriptProject } from './script-project.ts';

const options = JSON.parse(process.env.GOAL_VITEST_OPTIONS ?? '') as VitestOptions;
const { root, ignored, scripts, plugin, relay } = options;

/** Fails a run in which a name filter skipped every test, which Vitest itself would pass. */
const noTestsReporter: Reporter = {
  onTestRunEnd(modules, _, reason) {
    if (reason !== 'passed' || modules.some((module) => !module.children.allTests('passed').next().done)) return;
    console.error('No test was run.');
    process.exitCode = 1;
  },
};

/** A reporter that a plugin adds stays even when the command line names others. */
const reporting: Plugin = {
  name: 'goal-harness:reporting',
  configureVitest({ vitest }) {
    const sources = new Sources(root);
    vitest.config.reporters.push(relay ? relayReporter((moduleId) => sources.pathOf(moduleId)) : noTestsReporter);
  },
};

endWithParent();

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
            { cacheDir: common.cacheDir, ...(await scriptProject(options)) },
          ],
        },
      };

export default config;
