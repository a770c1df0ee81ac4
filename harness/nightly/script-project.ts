// The Vitest project in which `goal test` and the night run a project's TypeScript and JavaScript tests.
import { existsSync, readFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import type { Plugin, TestProjectInlineConfiguration } from 'vitest/config';
import { DEFAULT_TIMEOUT } from '../api/deadline.ts';
import { CODE_FOLDER, PACKAGE_FOLDER } from '../project/package.ts';

const CONFIGS = ['vitest', 'vite'].flatMap((tool) =>
  ['ts', 'mts', 'cts', 'js', 'mjs', 'cjs'].map((end) => `${tool}.config.${end}`),
);

/** A path as a glob that matches only that path. */
export const literally = (path: string) => path.replace(/[()[\]{}*?!+@|\\]/g, '\\$&');

/** The tests may need the aliases and setup files of the project's own configuration, so that is extended. */
export function scriptProject(
  root: string,
  files: readonly string[],
  timeout = DEFAULT_TIMEOUT,
): TestProjectInlineConfiguration {
  const own = CONFIGS.map((name) => join(root, name)).find((path) => existsSync(path));
  const overriding: Plugin = {
    name: 'goal-harness:scripts',
    config: {
      order: 'post',
      handler(config) {
        // A list that is returned would be added to the project's own, which could then leave a test out.
        config.test = {
          ...{ globals: true, testTimeout: timeout, ...config.test },
          ...{ include: files.map(literally), includeSource: [], exclude: [], dir: root, pool: 'forks' },
        };
      },
    },
  };
  return {
    ...(own && { extends: own }),
    plugins: [overriding],
    resolve: { alias: aliases() },
    test: { name: 'Vitest' },
  };
}

/** The tests import the harness that runs them, which is the one that the report names. */
function aliases(): { find: RegExp; replacement: string }[] {
  const { exports } = JSON.parse(readFileSync(join(PACKAGE_FOLDER, 'package.json'), 'utf8')) as {
    exports: Record<string, string>;
  };
  return Object.entries(exports)
    .filter(([, target]) => target.endsWith('.js'))
    .map(([entry, target]) => ({
      find: new RegExp(`^goal-harness${entry.slice(1)}$`),
      replacement: join(CODE_FOLDER, target.replace(/^\.\/dist\/(.*)\.js$/, `$1${extname(import.meta.url)}`)),
    }));
}
