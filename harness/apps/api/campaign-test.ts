// Runs a campaign as one test.
import { Budget, type BudgetOptions } from '../../campaign/budget.ts';
import { planStoreOf } from '../../campaign/plan/store.ts';
import { describePlan } from '../../report/terminal/plan.ts';
import { runsNeeded } from '../../campaign/claims.ts';
import type { CampaignResult, Finding } from '../../campaign/result.ts';
import { describeLocation, placeKey } from '../../core/location.ts';
import { runCampaign, trialSettingsOf } from '../../campaign/run-campaign.ts';
import type { FindingEvidence } from '../../report/allure/evidence.ts';
import { findingsOf, marginsOfCampaign, thinnestOf, type CheckMargin } from '../../analysis/summary.ts';
import { formatCoverage } from '../../report/terminal/campaign-coverage.ts';
import {
  describeCampaign,
  formatCounted,
  formatFinding,
  inOrderOfConcern,
  unmetClaimsOf,
} from '../../report/terminal/campaign.ts';
import { ThreadRunner } from '../../campaign/workers/thread-runner.ts';
import type { CampaignSettings } from './campaign-settings.ts';
import { evidenceOfFinding } from './evidence.ts';
import { failureAt } from './test-failure.ts';
import type { ReadyTest, TestOptions, TestResult } from './test-types.ts';

const FINDINGS_SHOWN = 10;
/** Each costs several reruns, and a part of the page. The others have only their replay. */
const FINDINGS_RECORDED = 30;

/** `faultFree` is the result of its program as a plain test. */
export async function runCampaignTest(
  ready: ReadyTest,
  options: TestOptions,
  faultFree: TestResult,
): Promise<TestResult> {
  const { project, prepared, test } = ready;
  const { campaigns, timeout: runTimeout, signal } = options;
  if (faultFree.summary.verdict === 'stopped') return faultFree;
  const { seed, seconds, workers, sweep, runsFactor } = campaigns ?? {};
  const saved = sweep && project.root ? planStoreOf(prepared, { root: project.root }) : undefined;
  const earlier = saved?.load();
  const earlierRuns = earlier?.tally.runs ?? 0;
  const store = saved && { load: () => earlier, save: saved.save.bind(saved) };
  const settings = { runs: budgetOf(ready, campaigns), runsFactor, seconds, sweep, store, seed, runTimeout, signal };
  const runner = new ThreadRunner(project, trialSettingsOf(prepared, settings), { ...settings, workers, prepared });
  const campaign = await runCampaign(project, prepared, { ...settings, runner }).finally(() => runner.close());
  signal?.throwIfAborted();

  const findings = inOrderOfConcern(campaign);
  const worst = findings.find(({ accepted }) => accepted === null);
  const place = worst?.location ?? unmetClaimsOf(campaign)[0];
  const stackEntries = [...(place ? [{ program: test.name, at: place }] : []), { program: test.name, at: test.at }];
  const failure =
    faultFree.failure ??
    (campaign.passed ? undefined : failureAt(explain(campaign, findings, worst, settings), stackEntries, project));
  const evidence = await recordFindings(ready, findings, options);
  const margins = [
    ...faultFree.summary.margins,
    ...marginsOfCampaign(campaign.coverage, faultFree.outcome?.statements ?? []),
    ...evidence.flatMap(marginsOfFinding),
  ];
  const covered = `${describeCampaign(campaign)}\n${describePlan(campaign.plan)}\n\n${formatCoverage(campaign, true)}`;
  return {
    ...faultFree,
    campaign,
    failure,
    summary: {
      ...faultFree.summary,
      passed: !failure,
      verdict: worst?.verdict ?? (campaign.incomplete ? 'stopped' : faultFree.summary.verdict),
      reason: failure?.message.split('\n', 1)[0] ?? describeCampaign(campaign),
      location: place ? { file: place.file, line: place.line, column: place.column } : faultFree.summary.location,
      diagnostics: [...faultFree.summary.diagnostics, ...campaign.diagnostics],
      margins: thinnestOf(margins),
      ...(campaign.plan && earlierRuns > 0 && { earlierRuns }),
    },
    underFailures: { covered, findings: evidence },
  };
}

async function recordFindings(
  { project }: ReadyTest,
  findings: readonly Finding[],
  options: TestOptions,
): Promise<FindingEvidence[]> {
  const evidence: FindingEvidence[] = [];
  for (const finding of findings) {
    const isWanted = options.detail === 'full' || (options.allure && finding.accepted === null);
    evidence.push(
      isWanted && evidence.length < FINDINGS_RECORDED
        ? await evidenceOfFinding(project, finding, options)
        : { finding, why: [], attachments: [] },
    );
  }
  return evidence;
}

/** A campaign follows no `VERIFY`'s margin from run to run, but one that made a finding must not seem to have held. */
function marginsOfFinding({ finding, outcome, recording }: FindingEvidence): CheckMargin[] {
  if (!outcome?.check || !recording) return [];
  return findingsOf(outcome, recording)
    .margins.filter(({ at }) => placeKey(at) === placeKey(finding.location))
    .map((margin) => ({ ...margin, failures: finding.statements }));
}

/** With any settings, every mode gets a run. */
function budgetOf({ prepared }: ReadyTest, settings: CampaignSettings | undefined): number | undefined {
  const header = prepared.checked.header.campaign!;
  const { stated } = new Budget(header, settings ?? {});
  return settings && stated !== undefined ? Math.max(runsNeeded({ header }), stated) : stated;
}

/** Writes the failure's message. Allure sorts failures by its first word. */
function explain(
  campaign: CampaignResult,
  findings: readonly Finding[],
  worst: Finding | undefined,
  budget: BudgetOptions,
): string {
  const { at, program, runs, seed } = campaign;
  const again = budget.sweep
    ? ' --sweep'
    : budget.runs === undefined
      ? ''
      : ` --runs ${budget.runs < Infinity ? budget.runs : runs}`;
  const unmet = unmetClaimsOf(campaign);
  return [
    `${worst?.verdict.toUpperCase() ?? (unmet.length > 0 ? 'NOT TESTED' : 'STOPPED')}: ${describeCampaign(campaign)}`,
    ...unmet.map((error) => `${describeLocation(error)}: ${error.message}. ${error.hint}`),
    ...findings.slice(0, FINDINGS_SHOWN).map((finding) => formatFinding(finding)),
    formatCounted(campaign),
    worst &&
      `To see them all, and keep their replays as tests:\n  goal campaign ${quoted(at.file)} --program ${quoted(program)}${again} --seed ${seed} --save`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

function quoted(word: string): string {
  return /^[\w./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
