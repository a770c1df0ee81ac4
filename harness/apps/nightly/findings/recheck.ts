// Replays the open findings of earlier nights on tonight's sources, and says what has become of each.
import { nameIn, placeOf, type Plan, type Recheck } from '../../../analysis/readiness/evidence.ts';
import type { Standing } from '../../../analysis/readiness/past-nights.ts';
import { sourceOf, WrittenCampaign } from '../../../analysis/readiness/origin.ts';
import type { RecordedCampaign, TrackedFinding } from '../../../analysis/readiness/readiness.ts';
import { Statements } from '../../../analysis/readiness/statements.ts';
import { hasErrors } from '../../../core/diagnostic.ts';
import { NOT_RUN_CODES } from '../../../core/diagnostics/project.ts';
import { remember } from '../../../core/remember.ts';
import type { Project } from '../../../project/project.ts';
import type { TestFile } from '../../api/test-file.ts';
import { checkOf, matchCampaign, isAlike, type Candidate, type CampaignMatch } from './match-campaign.ts';
import { judgePass, open, stopsIn, type RecheckContext } from './judge-pass.ts';
import { isFailure, presentHeader, replayAll } from './replay.ts';
import { Subject } from './subject.ts';

export interface Sources {
  readonly project: Project;
  readonly plan: Plan;
  readonly files: ReadonlyMap<string, TestFile>;
}

/** `timeout` is for each run, in milliseconds. */
export async function recheck(
  standing: Standing,
  { project, plan, files }: Sources,
  timeout: number,
): Promise<Recheck[]> {
  // Nothing can be learned from sources with errors, not even that a campaign is gone.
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

  const programs = new Set(plan.goalFiles.flatMap((file) => file.programs.map(({ name }) => name)));
  const subjects = new Map<string, Subject>();
  const subjectOf = ({ test, record }: Candidate) =>
    remember(subjects, test.key, () => Subject.of(files.get(test.at.file)!.project, record, timeout));
  const rechecks: Recheck[] = [];
  for (const finding of standing.findings) {
    const match = matchCampaign(finding, candidates);
    const risks = (match ? [match] : candidates.filter((each) => isAlike(finding, each)))
      .flatMap(({ test }) => test.risks)
      .filter(({ variables }) => variables.every((name) => finding.variables.includes(name)));
    const old = finding.campaign
      ? Subject.of(project, withPresentHelpers(finding.campaign, project), timeout)
      : undefined;
    const sourcesHash = match?.test.sourcesHash ?? project.hash;
    const present = match && subjectOf(match);
    rechecks.push(await recheckOne(finding, { match, present, old, risks, sourcesHash, programs }));
  }
  return rechecks;
}

async function recheckOne(tracked: TrackedFinding, context: RecheckContext): Promise<Recheck> {
  const { match, present, old, risks, sourcesHash } = context;
  const finding = match ? movedTo(tracked, match) : tracked;
  const subject = present ?? old;
  if (!subject) return { finding, accepted: null, ...open('Its campaign is gone, so its replay cannot be run.') };

  const tonight = await replayAll(finding, subject, risks, present && (() => presentHeader(finding, present)));
  if (tonight.isUnknown) return { finding, accepted: null, ...open(`Its replay cannot be run: ${tonight.failure}`) };
  if (!isFailure(tonight)) {
    // A finding moves to a campaign that only resembles its own once it has failed in that campaign too.
    return {
      finding: match?.isSure ? finding : tracked,
      accepted: null,
      ...(await judgePass(finding, subject, tonight, context)),
    };
  }

  const { failure, risk } = tonight;
  const tags = [...new Set([...finding.tags, ...(risk ? [risk.tag] : [])])];
  return {
    finding: { ...finding, campaign: match?.record ?? finding.campaign, tags, sourcesHash },
    accepted: risk?.reason ?? null,
    ...open(risk ? null : `Its replay${match ? '' : ', on its campaign as it was,'} does not pass: ${failure}`),
  };
}

/** The finding under the present name of its campaign, and at the present place of its check. */
function movedTo(finding: TrackedFinding, { test, written }: CampaignMatch): TrackedFinding {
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
    const definition = index === 0 ? undefined : project.definition(recorded.file, recorded.name);
    const present = definition ? { ...recorded, text: sourceOf(definition) } : recorded;
    // A new STOP AFTER is an edit to the test, wherever it stands.
    return stopsIn([present]).every((stop) => stopsIn([recorded]).includes(stop)) ? present : recorded;
  });
  return { ...campaign, programs };
}
