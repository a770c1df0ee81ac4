// Mutation testing of a project, from start to end.
import { availableParallelism } from 'node:os';
import { mutantsOf, type Mutant } from './mutants.ts';
import { testsFor, type Survey } from './plan.ts';
import { procedureSites } from './procedures.ts';
import { tally, type Judgement, type MutantKind, type MutationResult, type TestName } from './result.ts';
import { isTestPath } from '../../core/location.ts';
import { hashData } from '../../project/hash.ts';
import type { Project } from '../../project/project.ts';
import { DEFAULT_RUN_TIMEOUT } from '../trial-server.ts';
import { Bench } from './bench.ts';

export interface MutationProgress {
  /** First the tests are run on the unchanged procedures. */
  readonly stage: 'tests' | 'mutants';
  readonly done: number;
  readonly total: number;
  readonly unnoticed: number;
}

export interface MutationOptions {
  /** Only the procedures in these files, by their paths in the project. */
  readonly files?: readonly string[] | undefined;
  readonly kinds?: readonly MutantKind[] | undefined;
  /** False leaves the campaigns out, and judges by the tests alone. */
  readonly campaigns?: boolean | undefined;
  /** The budget: so many mutants, and no new one after so many seconds of mutants. */
  readonly most?: number | undefined;
  readonly seconds?: number | undefined;
  /** Mutants are taken in an order drawn from it, so that those within a budget are a fair sample. */
  readonly seed?: number | undefined;
  /** With none: every core, once the work has shown itself long enough. */
  readonly workers?: number | undefined;
  /** Milliseconds of wall time for one run. */
  readonly runTimeout?: number | undefined;
  /** Ends it with a partial result. */
  readonly signal?: AbortSignal | undefined;
  readonly onProgress?: ((progress: MutationProgress) => void) | undefined;
}

const unjudged = (status: 'unreached' | 'untried'): Judgement => ({ status, killedBy: null, reason: null, tried: 0 });

export async function mutateProject(project: Project, options: MutationOptions = {}): Promise<MutationResult> {
  const { seed = 1, most, seconds = Infinity, runTimeout = DEFAULT_RUN_TIMEOUT, onProgress } = options;
  const { signal = new AbortController().signal, workers } = options;
  const diagnostics = project.check().filter(({ severity }) => severity === 'error');
  const mutants = diagnostics.length > 0 ? [] : listMutants(project, options);
  const tests = project
    .tests()
    .filter(({ campaign }) => !campaign || options.campaigns !== false)
    .map(({ name, at, campaign }): TestName => ({ file: at.file, program: name, campaign }));
  const surveys = new Map<TestName, Survey>();
  const judgements = new Map<Mutant, Judgement>();
  const failing = () =>
    tests.flatMap((test) => {
      const reason = surveys.get(test)?.failure ?? null;
      return reason === null ? [] : { ...test, reason };
    });

  const bench = new Bench(project, workers ?? availableParallelism(), workers !== undefined, signal);
  try {
    await bench.each(mutants.length > 0 ? tests : [], async (test) => {
      surveys.set(test, await bench.survey({ test, runTimeout }));
      onProgress?.({ stage: 'tests', done: surveys.size, total: tests.length, unnoticed: 0 });
    });
    const known = tests.flatMap((test) => surveys.get(test) ?? []);
    const sample = failing().length > 0 ? [] : shuffled(mutants, seed).slice(0, most);
    const deadline = performance.now() + seconds * 1000;
    let unnoticed = 0;
    await bench.each(sample, async (mutant) => {
      if (performance.now() > deadline) return;
      const tests = testsFor(mutant, known);
      const judgement = tests ? await bench.judge({ edit: mutant.edit, tests, runTimeout }) : unjudged('unreached');
      judgements.set(mutant, judgement);
      if (judgement.status !== 'killed' && judgement.status !== 'invalid') unnoticed++;
      onProgress?.({ stage: 'mutants', done: judgements.size, total: sample.length, unnoticed });
    });
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    await bench.close();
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
    .map((mutant) => ({ mutant, lot: hashData([seed, mutant.edit]) }))
    .sort((a, b) => (a.lot < b.lot ? -1 : 1))
    .map(({ mutant }) => mutant);
}
