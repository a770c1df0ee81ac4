// Works out how many runs, or how much time, each campaign gets.
import { countOf } from '../../core/words.ts';
import { formatElapsed } from '../../analysis/wording.ts';
import type { Settings } from './settings.ts';

export interface Budget {
  readonly runs?: number;
  readonly runsFactor?: number;
  readonly seconds?: number;
}

/** Gives the budget of each campaign. The campaigns share the `minutes` equally. */
export function budgetOf({ runs, minutes, runsFactor }: Settings, campaigns: number): Budget {
  if (runs === undefined && minutes === undefined) return { runsFactor };
  return { ...(runs && { runs }), ...(minutes && { seconds: (minutes * 60) / Math.max(1, campaigns) }) };
}

export function describeBudget({ runs, runsFactor, seconds }: Budget): string {
  const limits = [
    runsFactor && `${runsFactor} times its RUNS`,
    runs && countOf(runs, 'run'),
    seconds && `${formatElapsed(seconds)} of wall time`,
  ];
  return `${limits.filter(Boolean).join(' or ')} for each campaign`;
}
