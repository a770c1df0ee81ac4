// Judges each planned GOAL test by the result that Vitest reported for it.
import type { CampaignResult } from '../../campaign/result.ts';
import { placeKey } from '../../core/location.ts';
import { countOf } from '../../core/words.ts';
import type { TestSummary } from '../summary.ts';
import { formatChain, likeliestChains } from '../why/cause.ts';
import { placeOf, testKey, type Evidence, type JudgedTest, type PlannedTest, type TestReport } from './evidence.ts';
import { AS_RUN_FOLDER, linkTo, reason, type Reason, type ReasonCode, type TestRow } from './readiness.ts';
import { judgeScriptTests } from './script-tests.ts';
import type { Statements } from './statements.ts';

/** It goes through the plan and not the reports, so that a test which left no report cannot be overlooked. */
export function judgeTests(
  evidence: Pick<Evidence, 'plan' | 'reports' | 'allureIds' | 'certificate'>,
  statements: Statements,
): { tests: JudgedTest[]; unexpected: Reason[] } {
  const unclaimed = new Map<string, TestReport[]>();
  for (const report of evidence.reports.filter(({ file }) => !evidence.plan.scripts.includes(file))) {
    const key = testKey(report.file, report.name);
    if (!unclaimed.get(key)?.push(report)) unclaimed.set(key, [report]);
  }

  const tests = evidence.plan.tests.map((test): JudgedTest => {
    const { key } = test;
    const report = unclaimed.get(key)?.shift();
    const { status, reasons } = judge(test, report, evidence.certificate.seed, statements);
    const { summary, campaign } = status === 'passed' || status === 'failed' ? report! : ({} as Partial<TestReport>);
    const row: TestRow = {
      key,
      name: test.name,
      at: placeOf(test.at),
      campaign: test.campaign,
      status,
      verdict: test.campaign ? null : (summary?.verdict ?? null),
      aftermath: test.aftermath ?? null,
      stop: test.isRecording ? null : stopOf(summary, campaign, statements),
      error: status === 'passed' ? null : (report?.error ?? reasons[0]?.message ?? null),
      seconds: report?.seconds ?? 0,
      link: linkTo(evidence.allureIds?.get(key)),
      asRun: summary?.asRun && `${AS_RUN_FOLDER}/${summary.asRun}`,
    };
    const about = (each: Reason) => ({ ...each, subject: test.name, test: key, at: each.at ?? row.at });
    return { row, reasons: reasons.map(about), summary, campaign };
  });

  const unexpected = [...unclaimed.values()].flat().map(({ file, name }) =>
    reason('unexpected-result', "It has a result that the project's list of tests does not account for.", {
      subject: name,
      at: { file, line: 1 },
    }),
  );
  return { tests: [...tests, ...judgeScriptTests(evidence)], unexpected };
}

function judge(
  test: PlannedTest,
  report: TestReport | undefined,
  seed: number,
  statements: Statements,
): { status: TestRow['status']; reasons: Reason[] } {
  const lacking = (code: ReasonCode, message: string) => ({
    status: code === 'test-skipped' ? ('skipped' as const) : ('missing' as const),
    reasons: [reason(code, message)],
  });
  if (!report || report.state === 'pending') return lacking('no-result', 'It left no result.');
  const { state, summary, campaign, sourcesHash } = report;
  if (state === 'skipped') return lacking('test-skipped', 'It was skipped or filtered out.');
  if (state === 'failed' && !summary && !campaign)
    return lacking('no-result', `It crashed: ${report.error?.split('\n', 1)[0] ?? 'no cause was given'}`);
  if (state === 'passed' && !(test.campaign ? campaign : summary))
    return lacking(
      'no-result',
      `It is said to have passed, but left no record of ${test.campaign ? 'a search' : 'a run'}.`,
    );
  if (sourcesHash !== test.sourcesHash) return lacking('stale-result', "It ran on other sources than tonight's.");
  if (campaign && campaign.seed !== seed) return lacking('stale-result', "It ran with another seed than tonight's.");

  const reasons = campaign ? shortfallsOf(campaign) : [];
  const hasFindings = campaign?.findings.some(({ accepted }) => accepted === null) ?? false;
  const allAgree = state === 'passed' && summary?.passed !== false && campaign?.passed !== false;
  if (reasons.length > 0 || hasFindings) return { status: 'failed', reasons };
  return allAgree && !campaign?.counted.length
    ? { status: 'passed', reasons }
    : { status: 'failed', reasons: [failureOf(report, statements)] };
}

/** The first `STOP AFTER` that a run of the test came to. One that it did not come to cut nothing short. */
function stopOf(
  summary: TestSummary | undefined,
  campaign: CampaignResult | undefined,
  statements: Statements,
): TestRow['stop'] {
  const neverRun = campaign && new Set(campaign.coverage.neverRun.map(placeKey));
  for (const { kind, reached, at } of summary?.statements ?? []) {
    const isReached = reached > 0 || neverRun?.has(placeKey(at)) === false;
    const written = kind === 'meanwhile' && isReached ? statements.at(at) : undefined;
    if (written?.statement.kind === 'meanwhile' && written.statement.schedule?.moment === 'stop')
      return { at: placeOf(at), text: written.text };
  }
  return null;
}

function shortfallsOf({ incomplete, coverage, findings }: CampaignResult): Reason[] {
  if (incomplete) return [reason('campaign-incomplete', `The campaign was cut short: ${incomplete.message}`)];
  // If the fault-free run fails there is no search, and that finding says all there is to say.
  if (findings.some(({ run, accepted }) => run === 1 && accepted === null)) return [];
  const untried = coverage.modes.filter(({ runs }) => runs === 0);
  if (untried.length === 0) return [];
  return [
    reason('campaign-incomplete', `${countOf(untried.length, 'failure mode')} never began in any run.`, {
      details: untried.map(({ text }) => text),
      at: placeOf(untried[0]!.at),
    }),
  ];
}

function failureOf({ summary, error }: TestReport, statements: Statements): Reason {
  const own = summary?.passed === false ? summary : undefined;
  const location = own?.location;
  return reason('test-failed', own?.reason ?? error?.split('\n', 1)[0] ?? 'Its record says that it did not pass.', {
    details: likeliestChains(own?.why ?? []).map(formatChain),
    at: location ? placeOf(location) : null,
    requirements: (location && own.verdict !== 'invalid' && statements.at(location)?.tags) || [],
  });
}
