// Replays the findings of earlier nights on tonight's sources. A replay that passes closes its finding only if it also
// passes under the check and the header that it had, so that a limit that was widened is never taken for a fix.
import { TimeoutError } from 'p-timeout';
import type { TestFile } from '../../api/test-file.ts';
import { hasErrors } from '../../../core/diagnostic.ts';
import { NOT_RUN_CODES } from '../../../core/diagnostics/project.ts';
import { remember } from '../../../core/remember.ts';
import type { Outcome } from '../../../executive/record.ts';
import type { Project } from '../../../project/project.ts';
import { nameIn, placeOf, type Plan, type Recheck, type Risk } from '../../../analysis/readiness/evidence.ts';
import type { Standing } from '../../../analysis/readiness/memory.ts';
import { sourceOf, WrittenCampaign } from '../../../analysis/readiness/origin.ts';
import type { RecordedCampaign, TrackedFinding } from '../../../analysis/readiness/readiness.ts';
import { Statements } from '../../../analysis/readiness/statements.ts';
import { checkOf, heirOf, isAlike, type Candidate, type Heir } from './heir.ts';
import { headerOf, Subject, Unrunnable } from './subject.ts';

export interface Sources {
  readonly project: Project;
  readonly plan: Plan;
  readonly files: ReadonlyMap<string, TestFile>;
}

/** What the replays of one finding showed: why one did not pass or, with no `failure`, the `ACCEPT` that one needed. */
interface Result {
  readonly failure?: string | undefined;
  /** The failure is that they could not be run. */
  readonly isUnknown?: boolean;
  readonly risk?: Risk | undefined;
}

/** `timeout` is for each run, in milliseconds. */
export async function recheck(
  standing: Standing,
  { project, plan, files }: Sources,
  timeout: number,
): Promise<Recheck[]> {
  // Sources with errors prove nothing, not even that a campaign is gone.
  const ofSources = plan.diagnostics.filter(({ code }) => !NOT_RUN_CODES.includes(code));
  if (hasErrors(ofSources) || standing.findings.length === 0) return [];
  const statements = new Statements(plan.goalFiles);
  const names = new Set(Object.keys(standing.tests).map(nameIn));
  const candidates = plan.tests
    .filter(({ campaign }) => campaign)
    .map((test): Candidate => {
      const written = new WrittenCampaign(test.programs, statements);
      return { test, written, record: written.record(), isNew: !names.has(test.name) };
    });

  const subjects = new Map<string, Subject>();
  const subjectOf = ({ test, record }: Candidate) =>
    remember(subjects, test.key, () => Subject.of(files.get(test.at.file)!.project, record, timeout));
  const rechecks: Recheck[] = [];
  for (const finding of standing.findings) {
    const heir = heirOf(finding, candidates);
    const risks = (heir ? [heir] : candidates.filter((each) => isAlike(finding, each)))
      .flatMap(({ test }) => test.risks)
      .filter(({ variables }) => variables.every((name) => finding.variables.includes(name)));
    const old = finding.campaign
      ? Subject.of(project, withPresentHelpers(finding.campaign, project), timeout)
      : undefined;
    const sourcesHash = heir?.test.sourcesHash ?? project.hash;
    rechecks.push(await recheckOne(finding, { heir, present: heir && subjectOf(heir), old, risks, sourcesHash }));
  }
  return rechecks;
}

interface Setting {
  readonly heir: Heir | undefined;
  /** Its campaign as it is tonight, and as it was. */
  readonly present: Subject | undefined;
  readonly old: Subject | undefined;
  readonly risks: readonly Risk[];
  readonly sourcesHash: string;
}

type Ending = Pick<Recheck, 'status' | 'remark'>;

const open = (remark: string | null): Ending => ({ status: 'known', remark });

async function recheckOne(tracked: TrackedFinding, setting: Setting): Promise<Recheck> {
  const { heir, present, old, risks, sourcesHash } = setting;
  const finding = heir ? inherited(tracked, heir) : tracked;
  const subject = present ?? old;
  if (!subject) return { finding, accepted: null, ...open('Its campaign is gone, so its replay cannot be run.') };

  const tonight = await replayAll(finding, subject, risks, present && (() => presentHeader(finding, present)));
  if (tonight.isUnknown) return { finding, accepted: null, ...open(`Its replay cannot be run: ${tonight.failure}`) };
  if (!isFailure(tonight)) {
    // A campaign that only looks like its own gets the finding once the finding has failed in it.
    return {
      finding: heir?.isSure ? finding : tracked,
      accepted: null,
      ...(await judgePass(finding, subject, setting)),
    };
  }

  const { failure, risk } = tonight;
  const tags = [...new Set([...finding.tags, ...(risk ? [risk.tag] : [])])];
  return {
    finding: { ...finding, campaign: heir?.record ?? finding.campaign, tags, sourcesHash },
    accepted: risk?.reason ?? null,
    ...open(risk ? null : `Its replay${heir ? '' : ', on its campaign as it was,'} does not pass: ${failure}`),
  };
}

/** The replay passes on `subject`. What made it pass decides whether that is a fix. */
async function judgePass(
  finding: TrackedFinding,
  subject: Subject,
  { heir, old, risks, sourcesHash }: Setting,
): Promise<Ending> {
  if (sourcesHash === finding.sourcesHash)
    return open('Its replay passed, but on the very sources on which it failed, so nothing has been mended.');

  const isTestEdited = heir && old && isFailure(await replayAll(finding, old, risks));
  if (isTestEdited && !heir.isSure) return open('Its campaign is gone, and as it was it does not pass.');

  const restored = finding.check ? subject.withCheck(finding.check) : subject;
  const judged = restored ? await replayAll(finding, restored, risks) : undefined;
  if (!judged || isFailure(judged)) {
    const [edit, before] =
      restored === subject
        ? ['the header of its campaign was edited', changedIn(finding, await presentHeader(finding, subject))]
        : ['its check was edited, moved or removed', finding.check?.text];
    const remark =
      judged && !judged.isUnknown
        ? `Its replay passes only because ${edit}. Under ${before} it still fails.`
        : `Its replay passes, but ${edit}. It can no longer be judged under ${before}, so no fix has been shown.`;
    return { status: 'check-edited', remark };
  }
  if (!isTestEdited) return { status: 'fixed', remark: null };

  const [before, now] = [finding.campaign!.performs, heir.record.performs];
  const dropped = before.filter((name) => !now.includes(name));
  return dropped.length > 0 && now.every((name) => before.includes(name))
    ? open(`Its campaign no longer performs (${dropped.join('), (')}), and as it was it does not pass.`)
    : {
        status: 'fixed',
        remark: 'Its replay passes by an edit to its own campaign, which as it was still does not pass.',
      };
}

const isFailure = ({ failure, risk }: Result) => failure !== undefined || risk !== undefined;

/** By default under the header that the replay had. Every variant must pass. An `ACCEPT` lets a run go on, so what lies behind an accepted violation is judged too. */
async function replayAll(
  finding: TrackedFinding,
  subject: Subject,
  risks: readonly Risk[],
  header = async () => headerOf(finding.replay),
): Promise<Result> {
  let risk: Risk | undefined;
  try {
    for (const statements of [finding.statements, ...finding.variants]) {
      const outcome = await subject.replay({ header: await header(), risks, statements });
      if (!outcome.passed) return { failure: whyNot(outcome) };
      for (const { statement, tags, reason } of outcome.accepted) {
        const isOwn =
          outcome.statements[statement]!.text === finding.check?.text || tags.some((tag) => finding.tags.includes(tag));
        const covering = risks.find(
          ({ variables, tag }) => variables.length === finding.variables.length && tags.includes(tag),
        );
        if (isOwn && !covering) return { failure: reason };
        if (isOwn) risk = covering;
      }
    }
    return { risk };
  } catch (error) {
    if (!(error instanceof Unrunnable || error instanceof TimeoutError)) throw error;
    return { failure: error.message, isUnknown: true };
  }
}

function whyNot({ whyNot, reason }: Outcome): string {
  return (whyNot?.cause === 'verdict' && reason) || (whyNot?.message ?? '');
}

/** To drop `WITHOUT SCRUB` narrows what a campaign claims, and that closes no finding. */
async function presentHeader({ statements, replay }: TrackedFinding, subject: Subject): Promise<string[]> {
  const header = await subject.header(statements.length === 0);
  const expectation = headerOf(replay).filter((line) => line.startsWith('EXPECT'));
  return statements.length === 0 ? header : [...header.filter((line) => !line.startsWith('EXPECT')), ...expectation];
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

/** The finding under the present name of its campaign, and at the present place of its check. */
function inherited(finding: TrackedFinding, { test, written }: Heir): TrackedFinding {
  const check = checkOf(finding, written);
  const name = nameIn(finding.test);
  return {
    ...finding,
    test: test.key,
    at: check ? placeOf(check.statement.at) : finding.at,
    replay: finding.replay
      .replace(`BEGIN PROGRAM (${name} `, () => `BEGIN PROGRAM (${test.name} `)
      .replace(`PERFORM PROGRAM (${name});`, () => `PERFORM PROGRAM (${test.name});`),
  };
}

/** A procedure may be kept in a test file, and be mended there. So only the programs that are gone are taken as they were. */
function withPresentHelpers(campaign: RecordedCampaign, project: Project): RecordedCampaign {
  const programs = campaign.programs.map((recorded, index) => {
    const file = index === 0 ? undefined : project.goalFile(recorded.file);
    const program = file?.programs.find(({ name }) => name === recorded.name);
    return file && program ? { ...recorded, text: sourceOf({ file, program }) } : recorded;
  });
  return { ...campaign, programs };
}
