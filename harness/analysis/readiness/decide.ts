// Makes the night's decision, GO or NO-GO, from its evidence and from what earlier nights left open.
import { NOT_RUN_CODES } from '../../core/diagnostics/project.ts';
import { reviewOf } from '../safety/fault-trees.ts';
import { cautionsOf } from './cautions.ts';
import { changesOf } from './changes.ts';
import { coverageOf } from './coverage.ts';
import { placeOf, type Evidence, type JudgedTest } from './evidence.ts';
import { acceptedRisksOf, findingsOf, reasonsOfFindings } from './findings.ts';
import { marginsOf } from './margins.ts';
import type { PastNights } from './past-nights.ts';
import { reasonsOfPlans, totalPlanOf } from './plans.ts';
import { ALLURE_PAGE, reason, type CampaignRow, type Readiness } from './readiness.ts';
import { judgeRequirements, pollOf } from './requirements.ts';
import { Statements } from './statements.ts';
import { judgeTests } from './tests.ts';
import { warningsOf } from './warnings.ts';
import { casesOf } from './cases.ts';

/**
 * The decision is GO only if there is no reason against it. Earlier nights can add an open finding as a reason, and can
 * never take a reason away.
 */
export function decide(evidence: Evidence, past: PastNights): Readiness {
  const { plan, certificate: certified } = evidence;
  const { nights, standing } = past;
  const now = certified.started;
  const statements = new Statements(plan.goalFiles);
  const { tests, unexpected } = judgeTests(evidence, statements);

  const findings = findingsOf(tests, evidence, standing.findings, statements);
  const failures = [...tests.flatMap(({ reasons }) => reasons), ...reasonsOfFindings(findings)];
  const requirements = judgeRequirements(tests, {
    plan,
    statements,
    failures,
    findings,
    trippedBefore: standing.tripped,
    now,
  });
  const reasons = [
    ...plan.diagnostics
      .filter(({ severity }) => severity === 'error')
      .map((error) =>
        reason(NOT_RUN_CODES.includes(error.code) ? 'test-not-run' : 'project-error', error.message, {
          details: [error.hint],
          at: placeOf(error),
        }),
      ),
    ...evidence.infrastructureErrors.map(({ code, message, details = [] }) => reason(code, message, { details })),
    ...(tests.length === 0 ? [reason('no-tests', 'The project has no *.test.goal file.')] : []),
    ...failures,
    ...unexpected,
    ...reasonsOfPlans(tests),
    ...requirements.reasons,
  ];

  const tonight = {
    tests: tests.map(({ row }) => row),
    requirements: requirements.rows,
    margins: marginsOf(tests, nights),
    findings,
    campaigns: tests.flatMap(campaignRowOf),
    certified,
  };
  const cases = casesOf(tests, plan);
  return {
    version: 1,
    decision: reasons.length === 0 ? 'GO' : 'NO-GO',
    reasons,
    cautions: cautionsOf(tonight, plan, standing),
    warnings: warningsOf(tests, plan),
    title: evidence.title,
    notes: evidence.notes,
    changes: changesOf(tonight, past),
    nights: nights.map(({ started, decision }) => ({ started, decision })),
    acceptedRisks: acceptedRisksOf(plan, tests, findings),
    poll: pollOf(requirements.rows),
    ...tonight,
    ...(cases.length > 0 && { cases }),
    plan: totalPlanOf(tests),
    unplannedModes: plan.unplannedModes,
    coverage: coverageOf(tests, plan, statements),
    mutants: evidence.mutants,
    allure: evidence.allureIds ? ALLURE_PAGE : null,
  };
}

function campaignRowOf({ row, summary, campaign }: JudgedTest): CampaignRow[] {
  if (!campaign) return [];
  const { seed, tolerate, plan, runs, verdicts, coverage } = campaign;
  const pairs = coverage.pairs && { possible: coverage.pairs.possible, tried: coverage.pairs.tried };
  return [
    {
      test: row.key,
      seed,
      tolerate,
      plan,
      runs,
      earlierRuns: summary?.earlierRuns ?? 0,
      verdicts,
      pairs,
      modes: coverage.modes,
      stretches: coverage.stretches,
      review: reviewOf(campaign),
    },
  ];
}
