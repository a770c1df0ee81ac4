// Holds a night to its campaigns' plans. It is GO only if each is complete for the present sources.
import { isPlanComplete, type PlanProgress } from '../../campaign/result.ts';
import { countOf, grouped } from '../../core/words.ts';
import type { JudgedTest } from './evidence.ts';
import { reason, type Reason } from './readiness.ts';

/** Adds up the plans of all the campaigns. It is null if none made one. */
export function totalPlanOf(tests: readonly JudgedTest[]): PlanProgress | null {
  const plans = tests.flatMap(({ campaign }) => campaign?.plan ?? []);
  const sum = (field: keyof PlanProgress) => plans.reduce((total, plan) => total + plan[field], 0);
  return plans.length > 0 ? { cells: sum('cells'), decided: sum('decided'), simulated: sum('simulated') } : null;
}

export function reasonsOfPlans(tests: readonly JudgedTest[]): Reason[] {
  return tests.flatMap(({ row, campaign }) => {
    // A campaign that made no plan has failed for that, unless its record is wrong.
    if (!campaign || (!campaign.plan && row.status !== 'passed')) return [];
    const { plan } = campaign;
    if (isPlanComplete(plan)) return [];
    const message = plan
      ? `Only ${grouped(plan.decided)} of the ${countOf(plan.cells, 'cell')} of its plan are decided.`
      : 'It made no plan.';
    const cure =
      'A night with no limit of runs or minutes decides them all. Each night goes on where the last one stopped.';
    return reason('plan-incomplete', message, { details: [cure], subject: row.name, test: row.key, at: row.at });
  });
}
