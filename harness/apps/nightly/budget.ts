// Works out how many runs, or how much time, each campaign gets.
import { countOf } from '../../core/words.ts';
import { formatElapsed } from '../../analysis/wording.ts';
import type { CampaignSettings } from '../api/campaign-settings.ts';
import type { Settings } from './settings.ts';

/** Every campaign is swept. The campaigns share the `minutes` equally. */
export function budgetOf({ runs, minutes, runsFactor }: Settings, campaigns: number): CampaignSettings {
  if (runs === undefined && minutes === undefined) return { sweep: true, runsFactor };
  return { sweep: true, ...(runs && { runs }), ...(minutes && { seconds: (minutes * 60) / Math.max(1, campaigns) }) };
}

export function describeBudget({ runs, runsFactor, seconds }: CampaignSettings): string {
  const limits = [
    runsFactor && `the whole plan, and a search of ${runsFactor} times its RUNS,`,
    runs && countOf(runs, 'run'),
    seconds && `${formatElapsed(seconds)} of wall time`,
  ];
  const least = (runs ?? seconds) ? ', or more where that would leave a failure mode untried' : '';
  return `${limits.filter(Boolean).join(' or ')} for each campaign${least}`;
}
