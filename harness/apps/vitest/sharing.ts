// Lets GOAL test files share Vitest's workers.
import type { Reporter, TestProject } from 'vitest/node';
import { isTestPath } from '../../core/location.ts';

/**
 * Turns off Vitest's isolation if all of a project's files are GOAL tests, so that each worker loads the harness and
 * the plant once. GOAL tests leave no state behind, so a process for each would only cost time.
 */
export function workerSharing(project: TestProject): Reporter {
  return {
    onTestRunStart(specifications) {
      const own = specifications.filter((each) => each.project === project);
      project.config.isolate = !own.every(({ moduleId }) => isTestPath(moduleId));
    },
  };
}
