// Refuses to put a program on a real stand unless the last night called its sources GO.
import { join } from 'node:path';
import { z } from 'zod';
import { firstOf } from '../../../analysis/readiness/coverage.ts';
import { placeKey } from '../../../core/location.ts';
import { UsageError } from '../../../core/usage-error.ts';
import { readTextFile } from '../../../formats/text.ts';
import { definitionsIn, isTest, type Definition } from '../../../goal/check/directory.ts';
import type { CheckedProgram } from '../../../goal/check/program.ts';
import { quote } from '../../../goal/syntax/quote.ts';
import { REPORTS } from '../../../project/listing.ts';
import type { Project } from '../../../project/project.ts';

const NIGHT = z.object({
  decision: z.enum(['GO', 'NO-GO']),
  certified: z.object({ started: z.string(), sourcesHash: z.string(), sources: z.record(z.string(), z.string()) }),
  coverage: z.array(
    z.object({
      file: z.string(),
      missed: z.array(z.object({ line: z.number(), text: z.string(), contingency: z.boolean() })),
    }),
  ),
});
type Night = z.infer<typeof NIGHT>;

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
  // A night can be GO with a procedure that no test performs, or only in a branch that is never taken.
  const tests = project.goalFiles().flatMap(definitionsIn).filter(isTest);
  const performed = project.performedBy(tests).find((each) => covers(each, program));
  if (!performed) throw refusal('no test performs it');
  if (wasMissed(performed, night)) throw refusal(`no test of the night of ${started} came to it`);
  return started;
}

/** A test is run in all of its cases, but a `PERFORM` runs only the case that it names. */
function covers(definition: Definition, { at, name }: CheckedProgram): boolean {
  return placeKey(definition.program.at) === placeKey(at) && (isTest(definition) || definition.program.name === name);
}

function wasMissed({ file, program }: Definition, { coverage }: Night): boolean {
  const first = firstOf(program.body);
  if (!first) return false;
  const missed = coverage.find((each) => each.file === file.file)?.missed ?? [];
  return missed.some(
    ({ line, text, contingency }) => !contingency && line === first.at.line && text === quote(file.text, first),
  );
}

/** Gives the night, or else why there is none. */
function readNight(path: string): Night | string {
  try {
    return NIGHT.parse(JSON.parse(readTextFile(path)));
  } catch (error) {
    const isMissing = (error as NodeJS.ErrnoException).code === 'ENOENT';
    return isMissing ? `there is no ${path}` : `${path} is not the report of a night`;
  }
}
