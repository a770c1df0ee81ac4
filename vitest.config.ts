import { defineConfig } from 'vitest/config';
import { goal } from './harness/apps/vitest/index.ts';

/** These need a browser, a server, another program, a packed build or minutes. `vitest run --mode NAME` runs one of them. */
const SEPARATE_SUITES = ['browser', 'redis', 'scram', 'modbus', 'fmpy', 'deno', 'package', 'vitest5', 'slow'];

/** These replace modules, methods or globals, so each needs a process of its own. */
const MOCKING = ['test/project/cache.test.ts', 'test/cli/cli.test.ts', 'test/live/client.test.ts'];

const EXECUTIVE = ['test/executive/!(plants).test.ts', 'test/spec/procedures/*.test.ts'];

/** Vitest's default leaves a core free, which on a small machine is half of it. */
const maxWorkers = '100%';

/** A busy machine must not fail a test, or the sweep that a `beforeAll` runs. */
const patience = { testTimeout: 120_000, hookTimeout: 300_000 };

export default defineConfig(({ mode }) => {
  if (SEPARATE_SUITES.includes(mode)) {
    return { test: { include: [`test/${mode}/**/*.test.ts`], ...patience, maxWorkers } };
  }
  const procedures = {
    plugins: [goal({ timeout: 300_000 })],
    // Each GOAL test has a fresh plant anyway, so their files can share a worker, which then loads the harness once.
    test: { name: 'procedures', include: ['procedures/**/*.test.goal'], isolate: false },
  };
  const exclude = [
    '**/node_modules/**',
    ...MOCKING,
    ...[...SEPARATE_SUITES, 'bench'].map((suite) => `test/${suite}/**`),
  ];
  // Loading the harness afresh for each file would take a third of the time.
  const harness = {
    test: { name: 'harness', include: ['test/**/*.test.ts'], exclude, ...patience, isolate: false },
  };
  const mocking = { test: { name: 'harness (isolated)', include: MOCKING, ...patience } };
  // The executive must mean the same on any plant, so its tests run again on one with no compiled conditions.
  const interpreted = {
    test: { ...harness.test, name: 'executive (interpreted)', include: EXECUTIVE, provide: { plant: 'interpreted' } },
  };
  return { test: { projects: [procedures, harness, interpreted, mocking], maxWorkers } };
});
