// `goal mutate` runs mutation testing on the procedures, and lists the mutants that no test kills.
import { Option, type Command } from 'commander';
import { resolve } from 'node:path';
import { MUTANT_KINDS, type MutantKind, type MutationResult } from '../../../campaign/mutation/result.ts';
import { countOf } from '../../../core/words.ts';
import { pathIn } from '../../../project/paths.ts';
import type { Project } from '../../../project/project.ts';
import { UsageError } from '../../../core/usage-error.ts';
import { formatMutation } from '../../../report/terminal/mutation.ts';
import { mutateProject, type MutationOptions, type MutationProgress } from '../../../campaign/mutation/mutate.ts';
import { numberBetween } from '../arguments.ts';
import { EXIT, type Context } from '../context.ts';
import { refuse } from '../diagnostics.ts';
import { interruptibly } from '../interruption.ts';
import { openProject } from '../open.ts';
import { ProgressLine } from '../progress.ts';
import { workersOption } from '../runner-options.ts';

interface Options {
  readonly kind?: MutantKind[];
  readonly mutants?: number;
  readonly time?: number;
  readonly seed: number;
  readonly campaigns: boolean;
  readonly minScore: number;
  readonly timeout?: number;
  readonly workers?: number;
}

export function define(command: Command, context: Context): void {
  command
    .argument('[paths...]', 'mutate only the procedures in these files or folders')
    .addOption(new Option('--kind <kinds...>', 'make only these kinds of mutant').choices(MUTANT_KINDS))
    .option('--mutants <n>', 'try a sample of so many', numberBetween(1, 1e9, 'whole number'))
    .option('--time <seconds>', 'start no mutant after this much wall time', numberBetween(0.001, 1e7))
    .option('--seed <n>', 'another seed draws another sample', numberBetween(0, 2 ** 32 - 1, 'whole number'), 1)
    .option('--no-campaigns', 'judge by the tests alone, which is much quicker')
    .option('--min-score <percent>', 'pass if this share is noticed', numberBetween(0, 100), 100)
    .option('--timeout <seconds>', 'the most wall time for one run (default: 120)', numberBetween(0.001, 1e6))
    .addOption(workersOption())
    .action((paths: string[], options: Options) => mutate(context, paths, options));
}

async function mutate(context: Context, paths: readonly string[], options: Options): Promise<void> {
  const { kind: kinds, mutants: maxMutants, time: seconds, timeout, seed, campaigns, workers, minScore } = options;
  const started = performance.now();
  const project = openProject(context);
  const files = paths.length > 0 ? paths.flatMap((path) => filesUnder(context, project, path)) : undefined;
  const line = new ProgressLine();
  const onProgress = ({ stage, done, total, unnoticed }: MutationProgress) =>
    line.draw(
      done / total,
      stage === 'tests'
        ? `${done} of ${countOf(total, 'test')}, unchanged`
        : `${done} of ${countOf(total, 'mutant')}, ${unnoticed} unnoticed`,
    );
  const settings: MutationOptions = {
    files,
    kinds,
    maxMutants,
    seconds,
    seed,
    campaigns,
    workers,
    runTimeout: timeout && timeout * 1000,
  };
  const result = await interruptibly((signal) => mutateProject(project, { ...settings, signal, onProgress })).finally(
    () => line.clear(),
  );
  if (result.diagnostics.length > 0) return refuse(context, project, result.diagnostics);
  requireSomethingToJudge(result);

  const wall = (performance.now() - started) / 1000;
  const passed = !result.interrupted && result.score !== null && result.score >= minScore / 100;
  if (context.options.json) context.printJson({ passed, ...result, wall });
  else context.print(...formatMutation(result, { passed, wall }, (file) => project.source(file), context.colors));
  context.status = passed ? EXIT.passed : EXIT.failed;
}

function filesUnder(context: Context, project: Project, given: string): string[] {
  for (const path of [context.resolve(given), resolve(project.root!, given)]) {
    const own = pathIn(project.root!, path);
    const files = project
      .goalFiles()
      .map(({ file }) => file)
      .filter((file) => own === '' || file === own || file.startsWith(`${own}/`));
    if (files.length > 0) return files;
  }
  throw new UsageError(
    `${given} is no GOAL file of the project, and holds none.`,
    'Name a *.goal file, or a folder of them.',
  );
}

function requireSomethingToJudge({ failing, total, tests, campaigns }: MutationResult): void {
  if (failing.length > 0)
    throw new UsageError(
      [
        'Not every test passes on the unchanged procedures, so a failure would say nothing about a mutant.',
        ...failing.map(({ file, program, reason }) => `  ${file}: ${program}: ${reason}`),
      ].join('\n'),
      failing.every(({ campaign }) => campaign) ? 'Make them pass, or add --no-campaigns.' : 'Make them pass first.',
    );
  if (tests + campaigns === 0)
    throw new UsageError('The project has no tests to notice a mutant.', 'A test is a PROGRAM in a *.test.goal file.');
  if (total === 0)
    throw new UsageError(
      'There is nothing to mutate.',
      "A test's own checks are left alone. Put the procedure in a *.goal file that is no test, and PERFORM it.",
    );
}
