// The Vitest project in which `goal test` and the night run a project's TypeScript and JavaScript tests.
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { extname, join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { mergeConfig, type Plugin, type ViteUserConfig } from 'vitest/config';
import { DEFAULT_TIMEOUT } from '../../run/deadline.ts';
import { CODE_FOLDER, PACKAGE_FOLDER } from '../../project/package.ts';
import { BUILT_HARNESS } from '../vitest/external.ts';
import { fileBeside } from './child.ts';
import type { VitestOptions } from './messages.ts';

const API_RUNS = fileURLToPath(new URL(`api-runs${extname(import.meta.url)}`, import.meta.url));

const CONFIGS = ['vitest', 'vite'].flatMap((tool) =>
  ['ts', 'mts', 'cts', 'js', 'mjs', 'cjs'].map((end) => `${tool}.config.${end}`),
);

/** A path as a glob that matches only that path. */
export const literally = (path: string) => path.replace(/[()[\]{}*?!+@|\\]/g, '\\$&');

/** The tests may need the aliases, plugins and setup files of the project's own configuration. It has no say in which are run. */
export async function scriptProject({ root, scripts, plugin, allowOnly }: VitestOptions): Promise<ViteUserConfig> {
  const own = mergeConfig(await ownConfig(root), {
    resolve: { alias: aliases() },
    test: { server: { deps: { external: BUILT_HARNESS } } },
  }) as ViteUserConfig;
  const isGoal = (each: unknown) => (each as Plugin | undefined)?.name === 'goal-harness';
  return {
    ...own,
    root,
    plugins: (own.plugins ?? []).flat().filter((each) => !isGoal(each)),
    test: {
      globals: true,
      testTimeout: plugin.timeout ?? DEFAULT_TIMEOUT,
      ...own.test,
      name: 'Vitest',
      projects: undefined,
      retry: 0,
      allowOnly,
      setupFiles: [API_RUNS, ...[own.test?.setupFiles ?? []].flat()],
      include: scripts.map(literally),
      includeSource: [],
      exclude: [],
      root,
      dir: root,
      pool: 'forks',
    },
  };
}

/**
 * Loads the project's own configuration with Vite. Vitest's `extends` would import it natively, and Node cannot do that
 * for TypeScript.
 */
async function ownConfig(root: string): Promise<ViteUserConfig> {
  const path = CONFIGS.map((name) => join(root, name)).find((each) => existsSync(each));
  if (!path) return {};
  const vite = createRequire(fileBeside('vitest/package.json', 'vitest.mjs')).resolve('vite');
  const { loadConfigFromFile } = (await import(pathToFileURL(vite).href)) as typeof import('vite');
  return (await loadConfigFromFile({ command: 'serve', mode: 'test' }, path, root))?.config ?? {};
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
