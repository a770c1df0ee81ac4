// Runs mutation testing on a project. It runs the tests on the unchanged procedures, and then on each mutant.
import { availableParallelism } from 'node:os';
import { mutantsOf, type Mutant } from './mutants.ts';
import { testsFor, type Baseline } from './plan.ts';
import { procedureSites } from './procedures.ts';
import { tally, type Judgement, type MutantKind, type MutationResult, type TestName } from './result.ts';
import { isTestPath } from '../../core/location.ts';
import { hashData } from '../../project/hash.ts';
import type { Project } from '../../project/project.ts';
import { DEFAULT_TIMEOUT } from '../../run/deadline.ts';
import { MutationRunner } from './mutation-runner.ts';

export interface MutationProgress {
  /** In the stage `tests`, the tests are run on the unchanged procedures. */
  readonly stage: 'tests' | 'mutants';
  readonly done: number;
  readonly total: number;
  readonly unnoticed: number;
}

export interface MutationOptions {
  /** Only the procedures in these files are mutated. The paths are relative to the project. */
  readonly files?: readonly string[] | undefined;
  readonly kinds?: readonly MutantKind[] | undefined;
  /** If this is false, only the tests judge the mutants, and the campaigns are left out. */
  readonly campaigns?: boolean | undefined;
  /** These two are the budget. At most this many mutants are tried, and none is started after `seconds`. */
  readonly maxMutants?: number | undefined;
  readonly seconds?: number | undefined;
  /** The seed shuffles the mutants, so that those within a budget are a fair sample. */
  readonly seed?: number | undefined;
  /** By default every core is used, once the work has proved long enough. */
  readonly workers?: number | undefined;
  /** The limit on one run, in milliseconds of wall time. */
  readonly runTimeout?: number | undefined;
  /** Aborting it ends the work with a partial result. */
  readonly signal?: AbortSignal | undefined;
  readonly onProgress?: ((progress: MutationProgress) => void) | undefined;
}

const unjudged = (status: 'unreached' | 'untried'): Judgement => ({ status, killedBy: null, reason: null, tried: 0 });

export async function mutateProject(project: Project, options: MutationOptions = {}): Promise<MutationResult> {
  const { seed = 1, maxMutants, seconds = Infinity, runTimeout = DEFAULT_TIMEOUT, onProgress } = options;
  const { signal = new AbortController().signal, workers } = options;
  const diagnostics = project.check().filter(({ severity }) => severity === 'error');
  const mutants = diagnostics.length > 0 ? [] : listMutants(project, options);
  const tests = project
    .tests()
    .filter(({ campaign }) => !campaign || options.campaigns !== false)
    .map(({ name, at, campaign }): TestName => ({ file: at.file, program: name, campaign }));
  const baselines = new Map<TestName, Baseline>();
  const judgements = new Map<Mutant, Judgement>();
  const failing = () =>
    tests.flatMap((test) => {
      const reason = baselines.get(test)?.failure ?? null;
      return reason === null ? [] : { ...test, reason };
    });

  const runner = new MutationRunner(project, workers ?? availableParallelism(), workers !== undefined, signal);
  try {
    await runner.each(mutants.length > 0 ? tests : [], async (test) => {
      baselines.set(test, await runner.baseline({ test, runTimeout }));
      onProgress?.({ stage: 'tests', done: baselines.size, total: tests.length, unnoticed: 0 });
    });
    const known = tests.flatMap((test) => baselines.get(test) ?? []);
    const sample = failing().length > 0 ? [] : shuffled(mutants, seed).slice(0, maxMutants);
    const deadline = performance.now() + seconds * 1000;
    let unnoticed = 0;
    await runner.each(sample, async (mutant) => {
      if (performance.now() > deadline) return;
      const tests = testsFor(mutant, known);
      const judgement = tests ? await runner.judge({ edit: mutant.edit, tests, runTimeout }) : unjudged('unreached');
      judgements.set(mutant, judgement);
      if (judgement.status !== 'killed' && judgement.status !== 'invalid') unnoticed++;
      onProgress?.({ stage: 'mutants', done: judgements.size, total: sample.length, unnoticed });
    });
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    await runner.close();
  }

  const results = mutants.map((mutant) => {
    const { kind, at, change, tags } = mutant;
    return { kind, at, change, tags, ...(judgements.get(mutant) ?? unjudged('untried')) };
  });
  const campaigns = tests.filter(({ campaign }) => campaign).length;
  return {
    version: 1,
    ...tally(results),
    tests: tests.length - campaigns,
    campaigns,
    seed,
    interrupted: signal.aborted,
    failing: failing(),
    diagnostics,
    mutants: results,
  };
}

export function listMutants(
  project: Project,
  { files, kinds }: Pick<MutationOptions, 'files' | 'kinds'> = {},
): Mutant[] {
  return procedureSites(project.goalFiles(), isTestPath)
    .filter(({ file }) => files?.includes(file.file) ?? true)
    .flatMap(mutantsOf)
    .filter(({ kind }) => kinds?.includes(kind) ?? true);
}

function shuffled(mutants: readonly Mutant[], seed: number): Mutant[] {
  return mutants
    .map((mutant) => ({ mutant, sortKey: hashData([seed, mutant.edit]) }))
    .sort((a, b) => (a.sortKey < b.sortKey ? -1 : 1))
    .map(({ mutant }) => mutant);
}
