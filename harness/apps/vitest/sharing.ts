// Lets GOAL test files share Vitest's workers.
import type { Reporter, TestProject } from 'vitest/node';
import { isTestPath } from '../../core/location.ts';

/**
 * Lets the files of a run share workers, which then load the harness and the plant once, if all of the project's are GOAL
 * files. Those leave nothing behind for the next, so a process for each would only cost time.
 */
export function workerSharing(project: TestProject): Reporter {
  return {
    onTestRunStart(specifications) {
      const own = specifications.filter((each) => each.project === project);
      project.config.isolate = !own.every(({ moduleId }) => isTestPath(moduleId));
    },
  };
}
