// Says how much of a campaign's plan is decided, and how long the rest will take.
import type { PlanProgress } from '../../campaign/result.ts';
import { formatClock } from '../../core/time.ts';
import { countOf, grouped } from '../../core/words.ts';

/** An estimate from less time than this would mostly measure the start. */
const MIN_SECONDS_TO_ESTIMATE = 5;
const NOTICE_SECONDS = 60;

/** It is rounded down, so that only a plan that is complete shows 100%. */
export function formatShare({ cells, decided }: Pick<PlanProgress, 'cells' | 'decided'>): string {
  return `${decided >= cells ? 100 : Math.floor((1000 * decided) / cells) / 10}%`;
}

/** `100% of the plan was decided: 1,200 of 1,200 cells, 85 by a run of their own.` */
export function describePlan(plan: PlanProgress | null): string {
  if (!plan) return 'No plan was made.';
  const { cells, decided, simulated } = plan;
  const size = `${grouped(decided)} of ${countOf(cells, 'cell')}${decided < cells ? ' so far planned' : ''}`;
  return `${formatShare(plan)} of the plan was decided: ${size}, ${grouped(simulated)} by a run of their own.`;
}

/** Estimates the time that is left from the pace since it was first asked. */
export class PlanPace {
  #first: { readonly time: number; readonly decided: number } | undefined;
  #noticed = -Infinity;

  describe({ cells, decided }: PlanProgress): string {
    const first = (this.#first ??= { time: performance.now(), decided });
    const seconds = (performance.now() - first.time) / 1000;
    const left = (seconds * (cells - decided)) / (decided - first.decided);
    const isKnown = seconds >= MIN_SECONDS_TO_ESTIMATE && Number.isFinite(left) && decided < cells;
    return `${grouped(decided)} of ${countOf(cells, 'cell')}${isKnown ? `, about ${formatClock(Math.ceil(left))} left` : ''}`;
  }

  /** Gives a line for a log at the start and then once a minute, and otherwise undefined. */
  notice(program: string, plan: PlanProgress): string | undefined {
    if (performance.now() - this.#noticed < 1000 * NOTICE_SECONDS) return undefined;
    this.#noticed = performance.now();
    return `Sweeping ${program}: decided ${this.describe(plan)}.`;
  }
}
