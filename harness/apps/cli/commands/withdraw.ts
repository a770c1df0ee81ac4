// `goal withdraw` closes an open finding that no longer applies, and records who closed it and why.
import type { Command } from 'commander';
import { existsSync } from 'node:fs';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { countOf } from '../../../core/words.ts';
import { formatWithdrawals, readWithdrawals, WITHDRAWALS } from '../../nightly/findings/withdrawals.ts';
import { readHistory } from '../../nightly/history.ts';
import { gitUserOf } from '../../nightly/provenance.ts';
import { REPORTS } from '../../../project/listing.ts';
import { UsageError } from '../../../core/usage-error.ts';
import { nameIn } from '../../../analysis/readiness/evidence.ts';
import type { TrackedFinding } from '../../../analysis/readiness/readiness.ts';
import { printable } from '../../../report/terminal/colors.ts';
import { EXIT, type Context } from '../context.ts';
import { openProject } from '../open.ts';
import { writeWhole } from '../output-file.ts';

interface Options {
  readonly why?: string;
  readonly by?: string;
  readonly history?: string;
}

export function define(command: Command, context: Context): void {
  command
    .argument('[ids...]', 'the findings, by the ids that the readiness page gives them; with none, lists them')
    .option('--why <reason>', 'why they no longer apply')
    .option('--by <name>', "who says so (default: git's user.name, or the login name)")
    .option('--history <file>', `the history of nights that ran elsewhere (default: ${REPORTS}/history.json)`)
    .action(async (ids: string[], options: Options) => {
      const root = openProject(context).root!;
      const before = readWithdrawals(root);
      const open = findingsIn(context, root, options).filter(({ id }) => !before.some((each) => each.id === id));
      if (ids.length === 0 && options.why === undefined) return list(context, open);

      const why = options.why?.trim();
      if (!why)
        throw new UsageError('A withdrawal needs its reason.', 'Add --why "...", which the readiness page will show.');
      if (ids.length === 0)
        throw new UsageError('No finding is named.', 'Give its id. `goal withdraw` alone lists them.');
      const by = options.by?.trim() || gitUserOf(root) || userInfo().username;
      const withdrawals = [...new Set(ids.map((id) => id.toLowerCase()))].map((id) => {
        const finding = open.find((each) => each.id === id);
        if (finding) return { id, finding: describe(finding), by, at: new Date().toISOString(), why };
        if (before.some((each) => each.id === id))
          throw new UsageError(`${id} is withdrawn already.`, `See ${WITHDRAWALS}.`);
        throw new UsageError(
          `No open finding has the id ${id}.`,
          '`goal withdraw` alone lists them. If the nights run elsewhere, give their history with --history.',
        );
      });
      await writeWhole(join(root, WITHDRAWALS), (write) => write(formatWithdrawals([...before, ...withdrawals])));
      context.status = EXIT.passed;
      if (context.options.json) return context.printJson({ withdrawals });
      context.print(
        ...withdrawals.map(({ id, finding }) => printable(`Withdrew ${id}  ${finding}`)),
        `Commit ${WITHDRAWALS}. If a campaign finds the same again, that is a new finding.`,
      );
    });
}

function findingsIn(context: Context, root: string, { history: given }: Options): readonly TrackedFinding[] {
  const path = given === undefined ? join(root, REPORTS, 'history.json') : context.resolve(given);
  const { history, unusable } = readHistory(
    path,
    given === undefined ? join(root, REPORTS, 'latest', 'readiness.json') : undefined,
  );
  if (unusable === 'damaged' || unusable === 'newer' || (given !== undefined && !existsSync(path)))
    throw new UsageError(
      `${given ?? `${REPORTS}/history.json`} is not a history that this release can read.`,
      'Give --history the history.json of the last night.',
    );
  return history.standing.findings;
}

function list(context: Context, findings: readonly TrackedFinding[]): void {
  context.status = EXIT.passed;
  if (context.options.json)
    return context.printJson({ findings: findings.map((each) => ({ id: each.id, finding: describe(each) })) });
  context.print(
    ...findings.map((each) => printable(`${each.id}  ${describe(each)}`)),
    `${countOf(findings.length, 'finding')} on record.`,
  );
}

function describe({ test, verdict, reason, statements }: TrackedFinding): string {
  return `${nameIn(test)}: ${verdict.toUpperCase()}: ${reason} (${statements.join(' ') || 'with no failure'})`;
}
