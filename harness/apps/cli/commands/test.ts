// `goal test` runs the project's tests and campaigns under Vitest.
import type { Command } from 'commander';
import { existsSync, realpathSync } from 'node:fs';
import { hasErrors } from '../../../core/diagnostic.ts';
import { startVitest } from '../../nightly/vitest.ts';
import { testsNotRun } from '../../../project/not-run.ts';
import { formatDiagnostics } from '../../../report/terminal/diagnostics.ts';
import { EXIT, type Context } from '../context.ts';
import { openProject } from '../open.ts';

interface Options {
  readonly watch?: boolean;
  readonly testNamePattern?: string;
}

export function define(command: Command, context: Context): void {
  command
    .argument('[filters...]', "run only the files whose paths hold one of these; any other option is Vitest's")
    .option('-t, --test-name-pattern <pattern>', 'run only the programs whose names, in capitals, match')
    .option('-w, --watch', 'run the tests again that an edit affects')
    .allowUnknownOption()
    .action(async (words: string[], { watch, testNamePattern }: Options) => {
      const project = openProject(context);
      // Vitest starts in the project's folder, which need not be the current one.
      const fromHere = (word: string) =>
        /[\\/]/.test(word) && existsSync(context.resolve(word)) ? realpathSync(context.resolve(word)) : word;
      const args = [
        ...(watch ? ['watch', '--watch'] : ['run']),
        ...words.map(fromHere),
        ...(testNamePattern === undefined ? [] : [`--testNamePattern=${testNamePattern}`]),
        ...(context.options.json ? ['--reporter=json'] : []),
      ];
      // Tests that were not run are reported only if there is no filter, since a filtered pass does not speak for the
      // whole project.
      const isWhole = !watch && testNamePattern === undefined && (words[0]?.startsWith('-') ?? true);
      const { ended } = startVitest(
        project,
        args,
        { plugin: {}, relay: false, allowOnly: !isWhole },
        { stdio: ['inherit', 'inherit', 'inherit', 'ipc'] },
      );
      const { failure } = await ended;
      const notRun = isWhole ? testsNotRun(project) : [];
      for (const each of notRun) context.notify(`${formatDiagnostics([each], (file) => project.source(file))}\n`);
      context.status = failure || hasErrors(notRun) ? EXIT.failed : EXIT.passed;
    });
}
