// Opens the project that the command line names, and finds a file in it.
import { existsSync, realpathSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { readContent } from '../../project/find.ts';
import { loadProject } from '../../project/load.ts';
import { pathIn } from '../../project/paths.ts';
import type { Project } from '../../project/project.ts';
import { kindOf } from '../../project/source-file.ts';
import { UsageError } from '../../core/usage-error.ts';
import type { Context } from './context.ts';

export function openProject(context: Context): Project {
  const { project: folder = '.', cache } = context.options;
  const root = context.resolve(folder);
  if (!existsSync(root) || !statSync(root).isDirectory())
    throw new UsageError(
      `${folder} is not a folder.`,
      'Give --project the folder that holds the models and procedures.',
    );
  return loadProject(root, { cache });
}

/**
 * Opens the project, and gives its path for a file that is named from the current folder or from the project's. A GOAL
 * file from elsewhere, such as a replay, joins the project for this command.
 */
export function openFile(context: Context, given: string): { project: Project; file: string } {
  const project = openProject(context);
  const root = project.root!;

  const existing = [context.resolve(given), resolve(root, given)].filter((path) => existsSync(path));
  const own = existing
    .flatMap((path) => [pathIn(root, path), pathIn(realpathSync(root), realpathSync.native(path))])
    .find((file) => project.files.includes(file));
  const [outside] = existing;
  if (own !== undefined || outside === undefined || kindOf(outside) !== 'goal')
    return { project, file: own ?? pathIn(root, resolve(root, given)) };

  const file = pathIn(root, outside);
  return { project: project.with({ [file]: readContent({ path: file, realPath: outside }) }), file };
}
