// Refuses to put a program on a real stand unless the last night called its sources GO.
import { join } from 'node:path';
import { z } from 'zod';
import { placeKey } from '../../../core/location.ts';
import { UsageError } from '../../../core/usage-error.ts';
import { readTextFile } from '../../../formats/text.ts';
import type { CheckedProgram } from '../../../goal/check/program.ts';
import { REPORTS } from '../../../project/listing.ts';
import { unperformedIn } from '../../../project/not-run.ts';
import type { Project } from '../../../project/project.ts';

const NIGHT = z.object({
  decision: z.enum(['GO', 'NO-GO']),
  certified: z.object({ started: z.string(), sourcesHash: z.string(), sources: z.record(z.string(), z.string()) }),
});

const MAX_FILES_NAMED = 5;

/** Gives the time at which that night started. @throws UsageError */
export function requireCertified(project: Project, program: CheckedProgram, given: string | undefined): string {
  const refusal = (cause: string) =>
    new UsageError(
      `${program.name} is not certified for the stand: ${cause}.`,
      'Run goal nightly until it is GO. To run without that, add --uncertified.',
    );
  const path = given ?? join(project.root!, REPORTS, 'latest', 'readiness.json');
  const night = readNight(path);
  if (typeof night === 'string') throw refusal(night);
  const { decision, certified } = night;
  const started = certified.started.replace(/T(\d+:\d+).*/, ' $1 UTC');
  if (decision !== 'GO') throw refusal(`the night of ${started} was NO-GO`);
  if (certified.sourcesHash !== project.hash) {
    const changed = project
      .snapshot()
      .files.flatMap(({ path, hash }) => (certified.sources[path] === hash ? [] : path));
    throw refusal(
      `${changed.slice(0, MAX_FILES_NAMED).join(', ') || 'the list of sources'} changed after the night of ${started}`,
    );
  }
  // A night can be GO with a procedure that no test performs.
  if (unperformedIn(project).some((each) => placeKey(each.program.at) === placeKey(program.at)))
    throw refusal('no test performs it');
  return started;
}

/** Gives the night, or else why there is none. */
function readNight(path: string): z.infer<typeof NIGHT> | string {
  try {
    return NIGHT.parse(JSON.parse(readTextFile(path)));
  } catch (error) {
    const isMissing = (error as NodeJS.ErrnoException).code === 'ENOENT';
    return isMissing ? `there is no ${path}` : `${path} is not the report of a night`;
  }
}
