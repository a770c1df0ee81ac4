// Decides whether a replay that passes shows a fix. It does only if it also passes under the check, the limits and the
// header that it had, so that a test that was made easier is never taken for a procedure that was mended.
import type { Recheck, Risk } from '../../../analysis/readiness/evidence.ts';
import type { RecordedCampaign, TrackedFinding } from '../../../analysis/readiness/readiness.ts';
import { Statements } from '../../../analysis/readiness/statements.ts';
import { NOISE_SEED } from '../../../campaign/replay.ts';
import { NOISE_SEEDS } from '../../../campaign/space.ts';
import { SourceFile } from '../../../project/source-file.ts';
import { goalTree } from '../../../project/trees.ts';
import { checkOf, type CampaignMatch } from './match-campaign.ts';
import { isFailure, presentHeader, replayAll, type Result } from './replay.ts';
import { headerOf, type Subject } from './subject.ts';

/** This is several times the runs of a night's search, by which such a finding is found. */
const OTHER_NOISE_SEEDS = 10_000;

export interface RecheckContext {
  readonly match: CampaignMatch | undefined;
  /** The finding's campaign as it is tonight. `old` is that campaign as it was when the finding last failed. */
  readonly present: Subject | undefined;
  readonly old: Subject | undefined;
  readonly risks: readonly Risk[];
  readonly sourcesHash: string;
  /** The names of all the programs of the project. */
  readonly programs: ReadonlySet<string>;
}

type FindingStatus = Pick<Recheck, 'status' | 'remark'>;

export const open = (remark: string | null): FindingStatus => ({ status: 'known', remark });

/** The replay passes on `subject`. What made it pass decides whether that is a fix. */
export async function judgePass(
  finding: TrackedFinding,
  subject: Subject,
  tonight: Result,
  { match, old, risks, sourcesHash, programs }: RecheckContext,
): Promise<FindingStatus> {
  if (sourcesHash === finding.sourcesHash)
    return open('Its replay passed, but on the very sources on which it failed, so nothing has been mended.');

  const asItWas = match && old && (await replayAll(finding, old, risks));
  const isTestEdited = match && asItWas && isFailure(asItWas);
  if (isTestEdited && !match.isSure) return open('Its campaign is gone, and as it was it does not pass.');

  const restored = finding.check ? subject.withCheck(finding.check) : subject;
  const judged = restored ? await replayAll(finding, restored, risks) : undefined;
  if (!judged || isFailure(judged)) {
    const [edit, before] =
      restored === subject
        ? ['the header of its campaign was edited', changedIn(finding, await presentHeader(finding, subject))]
        : ['its check was edited, moved or removed', finding.check?.text];
    return checkEdited(edit, before, judged);
  }

  const dropped = isTestEdited ? await droppedBy(finding, match, subject, [asItWas, tonight], programs) : [];
  if (dropped.length > 0)
    return open(`Its campaign no longer performs (${dropped.join('), (')}), and as it was it does not pass.`);

  const underOldLimits = match && (await judgeLimits(finding, restored!, match, risks));
  if (underOldLimits) return underOldLimits;

  // A finding of the first release has no copy of its campaign, so any STOP AFTER may be new.
  const stop =
    match && stopsIn(match.record.programs).find((each) => !stopsIn(finding.campaign?.programs ?? []).includes(each));
  if (stop && (isTestEdited || !old))
    return {
      status: 'check-edited',
      remark: `Its replay passes, but ${stop} now cuts it short, so no fix has been shown.`,
    };
  const underOtherNoise = await judgeNoise(finding, restored!, risks);
  if (underOtherNoise?.status === 'known' || !isTestEdited) return underOtherNoise ?? { status: 'fixed', remark: null };
  return {
    status: 'fixed',
    remark: 'Its replay passes by an edit to its own campaign, which as it was still does not pass.',
  };
}

/** Any change of timing gives a replay other noise, so a finding that needed its own seed must pass under many. */
async function judgeNoise(
  { statements, replay }: TrackedFinding,
  subject: Subject,
  risks: readonly Risk[],
): Promise<FindingStatus | undefined> {
  if (!statements.some((statement) => statement.startsWith(NOISE_SEED))) return undefined;
  const seeds = Array.from({ length: OTHER_NOISE_SEEDS }, (_, index) => NOISE_SEEDS.min + index);
  const { passed, failing } = await subject.replayUnder(seeds, { header: headerOf(replay), risks, statements });
  if (failing !== undefined)
    return open(`Its replay passes with its own noise, but not with ${NOISE_SEED} ${failing}.`);
  if (passed === seeds.length) return undefined;
  return { status: 'fixed', remark: `It depends on noise, and there was time to try only ${passed} other seeds.` };
}

/**
 * The programs that a campaign ran when it failed, and runs no longer. One that has left the project counts only if
 * nothing has taken its place, since it may have been renamed.
 */
async function droppedBy(
  finding: TrackedFinding,
  match: CampaignMatch,
  subject: Subject,
  [before, now]: readonly [Result, Result],
  existing: ReadonlySet<string>,
): Promise<string[]> {
  const { performs } = finding.campaign!;
  const isReplaced = match.record.performs.some((name) => !performs.includes(name));
  const unnamed = performs.filter((name) => !match.record.performs.includes(name));
  // A scrub may now come before a program, so the fault-free run tells whether the campaign still leads to it.
  const unreached = performs.filter((name) => before.programs.includes(name) && !now.programs.includes(name));
  const faultFree = unreached.length > 0 ? await subject.programsRun() : [];
  return [...new Set([...unnamed, ...unreached.filter((name) => !faultFree.includes(name))])].filter(
    (name) => existing.has(name) || !isReplaced,
  );
}

/** If a variable that the check uses as a limit has another value, the replay must also pass under the value that it had. */
async function judgeLimits(
  finding: TrackedFinding,
  subject: Subject,
  { test, written }: CampaignMatch,
  risks: readonly Risk[],
): Promise<FindingStatus | undefined> {
  const { check } = finding;
  if (!check) return undefined;
  const at = checkOf(finding, written)?.statement.at;
  const present = (at ? test.limitsAt(at) : []).map((limit) => written.recordLimit(limit));
  const changed = check.limits.filter(
    ({ name, setting }) => !present.some((limit) => limit.name === name && limit.setting === setting),
  );
  if (changed.length === 0) return undefined;

  let restored = check.alone;
  for (const { name, value } of changed) {
    const use = new RegExp(`((ACTUAL|SEEN) )?<${name}>`, 'gi');
    restored = value !== null && restored?.match(use) ? restored.replace(use, value) : null;
  }
  const judged = restored === null ? undefined : await replayAll(finding, subject.withExtraCheck(restored), risks);
  if (judged && !isFailure(judged)) return undefined;
  const edit = `the limit ${changed.map(({ name }) => `<${name}>`).join(' or ')} of its check was edited`;
  return checkEdited(edit, restored ?? 'the limit that it had', judged);
}

/** `judged` is what the replay showed under the check as it was, if it could be put back. */
function checkEdited(edit: string, before: string | undefined, judged: Result | undefined): FindingStatus {
  const remark =
    judged && !judged.isUnknown
      ? `Its replay passes only because ${edit}. Under ${before} it still fails.`
      : `Its replay passes, but ${edit}. It can no longer be judged under ${before}, so no fix has been shown.`;
  return { status: 'check-edited', remark };
}

/** The words of each `STOP AFTER`, without its action. */
export function stopsIn(programs: RecordedCampaign['programs']): string[] {
  return programs.flatMap(({ file, text }) =>
    new Statements([goalTree(SourceFile.inMemory(file, text))]).all.flatMap(({ statement, text }) =>
      statement.kind === 'meanwhile' && statement.schedule?.moment === 'stop' ? text : [],
    ),
  );
}

/** The lines of its replay's header that are no longer so, for a message. */
function changedIn({ replay }: TrackedFinding, present: readonly string[]): string {
  const old = headerOf(replay);
  const hasAftermath = (header: readonly string[]) => header.some((line) => line.startsWith('AFTERMATH'));
  const lines = [
    ...old.filter((line) => !present.includes(line)).map((line) => line.replace(/;$/, '')),
    ...(hasAftermath(present) && !hasAftermath(old) ? ['the whole aftermath'] : []),
  ];
  return lines.join(' and ') || 'the header that it had';
}
