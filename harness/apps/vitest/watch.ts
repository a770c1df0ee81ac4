// Reruns tests when a source changes, in Vitest's watch mode.
import type { Vitest } from 'vitest/node';
import { withSlashes } from '../../project/paths.ts';
import type { Sources } from './sources.ts';

/** Editors save in several steps, and a checkout touches many files. */
const SETTLE_MILLISECONDS = 50;

/** Reruns the GOAL tests that an edit affects, and all `readers`: the modules that use the TypeScript API. */
export function watchSources(vitest: Vitest, sources: Sources, readers: ReadonlySet<string>): void {
  let timer: NodeJS.Timeout | undefined;
  const rerun = () => {
    try {
      for (const file of [...sources.affected(), ...readers]) vitest.watcher.onFileChange(file);
    } catch (error) {
      vitest.logger.printError(error);
    }
  };
  vitest.vite.watcher.add(sources.root);
  vitest.vite.watcher.on('all', (event, path) => {
    if (event.endsWith('Dir') || !sources.isSource(path)) return;
    if (event === 'unlink') sources.unwatch(withSlashes(path));
    sources.forget();
    clearTimeout(timer);
    timer = setTimeout(rerun, SETTLE_MILLISECONDS);
  });
  vitest.onClose(() => clearTimeout(timer));
}
