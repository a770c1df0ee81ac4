// Tries the night's sample of mutants.
import type { Project } from '../../project/project.ts';
import { placeOf, type Evidence } from '../../analysis/readiness/evidence.ts';

/** Mutants measure the tests and not the procedures, so they do not affect the decision. */
export async function findMutants(
  project: Project,
  seed: number,
  minutes: number,
): Promise<Pick<Evidence, 'mutants' | 'notes'>> {
  const { mutateProject } = await import('../../campaign/mutation/mutate.ts');
  const { mutants, total, counts, failing, diagnostics } = await mutateProject(project, {
    seed,
    seconds: minutes * 60,
  });
  if (failing.length > 0 || diagnostics.some(({ severity }) => severity === 'error'))
    return { mutants: null, notes: ['No mutant was tried: the sources must check and every test must pass first.'] };
  const survivors = mutants
    .filter(({ status }) => status === 'survived' || status === 'unreached' || status === 'undecided')
    .map(({ at, change, status }) => ({ at: placeOf(at), change, reached: status !== 'unreached' }));
  return { mutants: { total, tried: total - counts.invalid - counts.untried, survivors }, notes: [] };
}
