// Finds the statements to mutate. It tells the procedures under test from the tests' own statements, which judge them.
import { isCampaignStatement } from '../../goal/check/directory.ts';
import { actionsOf, hasTrait } from '../../goal/syntax/kinds.ts';
import type { Action, GoalFile, Program, Statement } from '../../goal/syntax/tree.ts';

export interface Site {
  readonly file: GoalFile;
  readonly statement: Statement;
  /** The statement's own tags, and those of the statements around it. */
  readonly tags: readonly string[];
  /** True if the statement runs on a scrub, or on the way to one. */
  readonly isSafing: boolean;
}

export const scrubs = (action: Action = []): boolean => action.some(({ kind }) => kind === 'scrub');

type Visit = Omit<Site, 'file'> & { readonly isTestsOwn: boolean };

function* walk(action: Action, around: Omit<Visit, 'statement'>): Generator<Visit> {
  for (const statement of action) {
    const tags = [...around.tags, ...statement.tags.map(({ name }) => name)];
    const visit = { ...around, tags, statement, isTestsOwn: around.isTestsOwn || hasTrait(statement, 'belongsToTest') };
    yield visit;
    for (const inner of actionsOf(statement))
      yield* walk(inner, { ...visit, isSafing: around.isSafing || statement.kind === 'onScrub' || scrubs(inner) });
  }
}

/**
 * A procedure is any program outside the test files, or a test that another program performs as its subject. A program
 * that only `MEANWHILE` and `FINALLY` perform belongs to the tests, wherever it is.
 */
export function procedureSites(files: readonly GoalFile[], isTestFile: (file: string) => boolean): Site[] {
  const programs = files.flatMap((file) =>
    file.programs.map((program) => ({
      file,
      program,
      visits: [...walk(program.body, { tags: [], isSafing: false, isTestsOwn: false })],
    })),
  );
  const calls = programs.flatMap(({ program, visits }) =>
    visits.flatMap(({ statement, ...visit }) =>
      statement.kind === 'perform' ? { ...visit, from: program.name, to: statement.program.name } : [],
    ),
  );
  const callsOf = (name: string) => calls.filter(({ to }) => to === name);
  const grow = (belongs: (name: string, members: ReadonlySet<string>) => boolean) => {
    const members = new Set<string>();
    for (let size = -1; size < members.size;) {
      size = members.size;
      for (const { to } of calls) if (belongs(to, members)) members.add(to);
    }
    return members;
  };
  const testsOwn = grow((name, own) => callsOf(name).every(({ isTestsOwn, from }) => isTestsOwn || own.has(from)));
  const safing = grow((name, known) => callsOf(name).some(({ isSafing, from }) => isSafing || known.has(from)));
  const isSubject = ({ kind, name, header }: Program) =>
    kind === 'program' && callsOf(name).length > 0 && !header.some(isCampaignStatement);

  return programs
    .filter(({ file, program }) => !testsOwn.has(program.name) && (!isTestFile(file.file) || isSubject(program)))
    .flatMap(({ file, program, visits }) =>
      visits
        .filter(({ isTestsOwn }) => !isTestsOwn)
        .map(({ statement, tags, isSafing }) => ({
          file,
          statement,
          tags,
          isSafing: isSafing || safing.has(program.name),
        })),
    );
}
