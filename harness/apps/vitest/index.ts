// This is `goal-harness/vitest`, the plugin that makes GOAL tests run under Vitest.
import { realpathSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { configDefaults, type Plugin } from 'vitest/config';
import type { CampaignSettings } from '../api/campaign-settings.ts';
import { TestFile } from '../api/test-file.ts';
import { isTestPath } from '../../core/location.ts';
import { withSlashes } from '../../project/paths.ts';
import { allureReporter, hasAllureReporter } from './allure.ts';
import { BUILT_HARNESS } from './external.ts';
import { moduleOf } from './module.ts';
import type { FileSettings } from './runtime.ts';
import { workerSharing } from './sharing.ts';
import { Sources } from './sources.ts';
import { watchSources } from './watch.ts';

export interface GoalPluginOptions {
  /** The project's folder, from Vitest's root. By default, that root. */
  readonly project?: string;
  /** Milliseconds of wall time for each run. By default, Vitest's `testTimeout` if one is set, or else two minutes. */
  readonly timeout?: number;
  /** `brief`, the default, records steps and plots only for the tests that fail. `full` records them for all. */
  readonly detail?: 'brief' | 'full';
  /** With `detail: 'full'`, how many of each test's thinnest margins to plot. Each costs a rerun. By default, none. */
  readonly marginPlots?: number;
  /** The folder for Allure's results, from Vitest's root, or false for none. By default, `reports/allure-results`. */
  readonly allure?: string | false;
  /** With `detail: 'full'`, a folder for the as-run log of each test, from Vitest's root. By default, none is written. */
  readonly asRun?: string;
  /** Another seed or budget for every campaign, as for a nightly run. */
  readonly campaigns?: CampaignSettings;
}

const TEST_FILES = '**/*.[tT][eE][sS][tT].[gG][oO][aA][lL]';
const SOURCE_FILES = '**/*.{model,goal,csv,xlsx,link.json}';
const VITEST_DEFAULT_TIMEOUT = 5000;
const USES_API = /\bfrom\s*['"]goal-harness['"]/;

/** Runs each program of a `*.test.goal` file as a Vitest test. */
export function goal(options: GoalPluginOptions = {}): Plugin {
  const readers = new Set<string>();
  let sources: Sources;
  let settings: Omit<FileSettings, 'file'>;
  let isWatching = false;
  let statedTimeout: number | undefined;
  let statesIsolation = false;

  return {
    name: 'goal-harness',
    enforce: 'pre',

    config({ test }) {
      statedTimeout = test?.testTimeout;
      // Options from the command line are merged in later, and then look like the defaults.
      statesIsolation = test?.isolate !== undefined || process.argv.some((word) => /^--isolate\b/.test(word));
      const namesGoalFiles = test?.include?.some((pattern) => /\.goal\b/i.test(pattern));
      const pattern = withSlashes(join(options.project ?? '.', TEST_FILES));
      const include = [...(test?.include ? [] : configDefaults.include), ...(namesGoalFiles ? [] : [pattern])];
      return { test: { include, server: { deps: { external: BUILT_HARNESS } } } };
    },

    configureVitest({ vitest, project }) {
      const { root, testTimeout } = project.config;
      sources = new Sources(realpathSync(resolve(root, options.project ?? '.')));
      const ownReporter = hasAllureReporter(vitest);
      if (options.allure !== false && !ownReporter && !reported.has(vitest.config)) {
        vitest.config.reporters.push(allureReporter(resolve(root, options.allure ?? 'reports/allure-results')));
        reported.add(vitest.config);
      }
      if (project.config.isolate && !statesIsolation && project.config.setupFiles.length === 0)
        vitest.config.reporters.push(workerSharing(project));
      const timeout = options.timeout ?? (testTimeout === VITEST_DEFAULT_TIMEOUT ? statedTimeout : testTimeout);
      settings = {
        root: sources.root,
        // Vitest's 0 means no limit, and JSON has no Infinity.
        timeout: timeout === 0 || timeout === Infinity ? Number.MAX_SAFE_INTEGER : timeout,
        detail: options.detail,
        marginPlots: options.marginPlots,
        asRun: options.asRun && resolve(root, options.asRun),
        campaigns: options.campaigns,
        allure: ownReporter || options.allure !== false,
      };
      isWatching = vitest.config.watch;
      if (isWatching) watchSources(vitest, sources, readers);
      // `--changed` and `related` follow imports, and no import leads to a model.
      if (vitest.config.changed || vitest.config.related) vitest.config.forceRerunTriggers.push(SOURCE_FILES);
    },

    // The file may be in any encoding, so the project reads it, not Vite.
    load(id) {
      if (!isTestPath(id) || !sources.holds(id)) return null;
      const file = sources.pathOf(id);
      const { project, tests } = new TestFile(sources.project, file);
      if (isWatching) sources.watch(id);
      // The plant is compiled here and cached, so that the workers, which start together, do not each compile it again.
      if (sources.hasSeveralTestFiles) project.prepare({ file, program: tests[0]?.name });
      // In watch mode a module outlives the sources that it was made with, so it carries no hash of them.
      const sourcesHash = isWatching ? undefined : sources.project.hash;
      return { code: moduleOf(tests, { ...settings, file, sourcesHash }), map: null, moduleType: 'js' };
    },

    transform(code, id) {
      if (isWatching && USES_API.test(code)) readers.add(id);
    },
  };
}

/** Several of Vitest's projects may use the plugin, and they share one list of reporters. */
const reported = new WeakSet<object>();
