// The Vitest reporter that sends each test's result to the night, which runs in the parent process.
import type { Reporter, TestCase, TestModule } from 'vitest/node';
import type { TestReport } from '../../analysis/readiness/evidence.ts';
import { isTestPath } from '../../core/location.ts';
import type { GoalMeta } from '../vitest/runtime.ts';
import { UNREAD_VERDICT, type ApiRunsMeta, type Message } from './messages.ts';

const send = (message: Message) => new Promise<void>((sent) => process.send?.(message, undefined, {}, () => sent()));

/** `pathOf` gives the project's name for the file that Vitest knows by a module id. */
export function relayReporter(pathOf: (moduleId: string) => string): Reporter {
  return {
    async onTestCaseResult(test) {
      const file = pathOf(test.module.moduleId);
      if (!isTestPath(file)) return;
      const { goal: summary, campaign, sourcesHash } = test.meta() as GoalMeta;
      await send({ report: { ...resultOf(test), file, name: test.name, sourcesHash, summary, campaign } });
    },
    async onTestModuleEnd(module) {
      const file = pathOf(module.moduleId);
      if (!isTestPath(file)) for (const report of reportsOfScript(module, file)) await send({ report });
    },
    onTestRunEnd(modules, unhandled, reason) {
      const errors = [
        ...modules.flatMap((module) =>
          module
            .errors()
            .filter(({ name }) => name !== UNREAD_VERDICT)
            .map(({ message }) => `${pathOf(module.moduleId)}: ${message}`),
        ),
        ...unhandled.map(({ message }) => message),
        ...(reason === 'interrupted' ? ['The run was interrupted.'] : []),
      ];
      return send({ errors });
    },
  };
}

function resultOf(test: TestCase): Pick<TestReport, 'state' | 'error' | 'seconds'> {
  const { state, errors } = test.result();
  return { state, error: errors?.[0]?.message, seconds: (test.diagnostic()?.duration ?? 0) / 1000 };
}

/** The first test of a file answers for the runs that were made outside any test. */
function reportsOfScript(module: TestModule, file: string): TestReport[] {
  const { apiRuns } = module.meta() as { apiRuns?: ApiRunsMeta };
  const tests = [...module.children.allTests()];
  return tests.map((test) => {
    const isOwn = (run: { test: string | undefined }) => (run.test ?? tests[0]!.id) === test.id;
    const result = resultOf(test);
    const unread = result.state === 'failed' ? undefined : apiRuns?.unread.find(isOwn);
    return {
      ...result,
      ...(unread && { state: 'failed', error: unread.message }),
      file,
      name: test.fullName,
      line: test.location?.line,
      warnings: apiRuns?.warnings.filter(isOwn).map(({ warning }) => warning),
    };
  });
}
