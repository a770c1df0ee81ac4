// Says which procedure a paper is about, so that a signature holds for those sources and no others.
import type { Definition } from '../../goal/check/directory.ts';
import type { PlantNames } from '../../model/check/variable.ts';
import { packageVersion } from '../../project/package.ts';
import type { Project } from '../../project/project.ts';

export interface Identity {
  readonly title: string;
  readonly file: string;
  readonly revision: string | undefined;
  /** Those that the programs which it performs state. */
  readonly revisions: readonly (readonly [program: string, revision: string])[];
  readonly plant: string | undefined;
  /** The SHA-256 of all the project's sources, as the night's report gives it. */
  readonly sourcesHash: string;
  readonly harness: string;
}

export function identityOf(
  project: Project,
  [first, ...performed]: readonly Definition[],
  plant: PlantNames | undefined,
): Identity {
  const { file, program } = first!;
  return {
    title: program.name,
    file: file.file,
    revision: program.revision,
    revisions: performed.flatMap(({ program: { name, revision } }) => (revision ? [[name, revision] as const] : [])),
    plant: plant?.name,
    sourcesHash: project.hash,
    harness: packageVersion(),
  };
}
