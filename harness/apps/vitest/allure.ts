// Sets up allure-vitest's reporter for GOAL tests.
import { existsSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import AllureReporter from 'allure-vitest/reporter';
import type { Reporter, Vitest } from 'vitest/node';
import { ALLURE_CONFIG, CATEGORIES } from '../../report/allure/categories.ts';

/** The names that Allure gives its own files. Nothing else in the folder is touched. */
const RESULT_FILE = /^[\da-f-]{36}-(result\.json|container\.json|globals\.json|attachment(\.\w+)?)$/;

export function hasAllureReporter({ config }: Vitest): boolean {
  return config.reporters.some((reporter) =>
    Array.isArray(reporter) ? /allure-vitest/.test(reporter[0]) : reporter.constructor.name === AllureReporter.name,
  );
}

/** Makes allure-vitest's reporter, and has it keep only the results of the latest run. */
export function allureReporter(resultsDir: string): Reporter {
  const reporter = new AllureReporter({ resultsDir, categories: [...CATEGORIES] });
  let vitest: Vitest;
  return {
    onInit: (started) => void (vitest = started),
    onTestRunStart() {
      // Shards share a folder, so none may delete what another has written.
      const stale = existsSync(resultsDir) && !vitest.config.shard ? readdirSync(resultsDir) : [];
      for (const name of stale.filter((each) => RESULT_FILE.test(each)))
        rmSync(join(resultsDir, name), { force: true });
      // If it is shown no projects, the reporter adds no setup file and no runner to them. GOAL tests need neither, and
      // both slow every other test.
      reporter.onInit(Object.create(vitest, { projects: { value: [] } }) as Vitest);
      writeFileSync(join(resultsDir, 'allurerc.json'), JSON.stringify(ALLURE_CONFIG, null, 2));
    },
    onTestRunEnd: (modules) => reporter.onTestRunEnd(modules),
  };
}
