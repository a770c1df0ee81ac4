import { symlinkSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { createVitest } from 'vitest/node';
import { PACKAGE_FOLDER } from '../../harness/project/package.ts';

const require = createRequire(import.meta.url);
const ENTRY_POINTS = ['goal-harness', 'goal-harness/chai', 'goal-harness/vitest'];

/**
 * The built plugin. With the one in the sources, each inner Vitest would first transform the whole harness. It is loaded
 * by its path, since the night runs every test that imports the package by name.
 */
export const plugin = (options?: object) => require(require.resolve('goal-harness/vitest')).goal(options);

/** A Vitest of its own for a scratch folder, in which `goal-harness` is this build. `runs` fills with each run's tests. */
export async function vitestIn(folder: string, plugins, options = {}, config: object = { isolate: false }) {
  symlinkSync(join(PACKAGE_FOLDER, 'node_modules'), join(folder, 'node_modules'), 'junction');
  const [runs, logs] = [[], []];
  const reporter = {
    onUserConsoleLog: ({ content }) => void logs.push(content),
    onTestRunEnd(modules) {
      const tests = modules.flatMap((module) => [...module.children.allTests()]);
      runs.push(
        tests.map((test) => ({
          name: test.name,
          line: test.location?.line,
          state: test.result().state,
          error: test.result().errors?.[0],
          meta: test.meta(),
        })),
      );
    },
  };
  const alias = ENTRY_POINTS.map((name) => ({ find: new RegExp(`^${name}$`), replacement: require.resolve(name) }));
  const vitest = await createVitest(
    'test',
    { root: folder, config: false, watch: false, maxWorkers: 1, reporters: [reporter], ...options },
    { test: config, plugins, resolve: { alias }, cacheDir: join(folder, '.vite') },
  );
  onTestFinished(async () => {
    await vitest.close();
    // The inner run's failures are not this one's.
    process.exitCode = undefined;
  });
  return { vitest, runs, logs };
}
