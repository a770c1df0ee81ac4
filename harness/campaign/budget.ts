// Shares a campaign's budget among the first order of its plan, the second order and the search.
import type { CampaignHeader } from '../goal/check/header.ts';

/** These hold when nothing states a budget. */
const DEFAULT_PLAN_RUNS = 20_000;
const DEFAULT_SEARCH_RUNS = 200;

/** Where the plan cannot hold all that the header allows, the search is left a part of a stated budget. */
const FIRST_ORDER_SHARE = 3 / 4;
/** The more failures are tolerated, the more of the space only the search can reach. */
const secondOrderShare = ({ tolerate }: CampaignHeader) => 1 / (tolerate + 1);

/** A sweep leaves the search little, but enough to try as many faults at once as the header claims. */
const SWEEP_SHARE = 0.9;

export interface BudgetOptions {
  /** The budget of runs, in place of the header's `RUNS`. It may be Infinity. */
  readonly runs?: number | undefined;
  /** The budget of wall time. By itself it lifts the limit on runs. Each mode gets a run, however short it is. */
  readonly seconds?: number | undefined;
  /** Unless `runs` or `seconds` is given, the whole plan is decided, and `RUNS` is the budget of the search alone. */
  readonly sweep?: boolean | undefined;
  /** Multiplies the header's `RUNS`, or else the runs that the search gets by default. */
  readonly runsFactor?: number | undefined;
}

type Stage = 'firstOrder' | 'secondOrder' | 'search';

export interface Share {
  readonly runs: number;
  /** On the clock of `performance.now`. */
  readonly deadline: number;
}

export class Budget {
  readonly #stated: number | undefined;
  readonly #deadline: number;
  readonly #planRuns: number;
  readonly #searchRuns: number;
  readonly #shares: Readonly<Record<Stage, number>>;
  #spent = 0;

  constructor(header: CampaignHeader, { runs, seconds, sweep, runsFactor = 1 }: BudgetOptions) {
    const own = header.runs && Math.ceil(header.runs * runsFactor);
    this.#stated = runs ?? (seconds === undefined ? (sweep ? undefined : own) : Infinity);
    this.#deadline = performance.now() + 1000 * (seconds ?? Infinity);
    this.#planRuns = sweep ? Infinity : DEFAULT_PLAN_RUNS;
    this.#searchRuns = own ?? Math.ceil(DEFAULT_SEARCH_RUNS * runsFactor);
    const needsSearch = header.tolerate > 1 || header.dispersions.length > 0 || header.hasNoise;
    const [first, second] = sweep ? [SWEEP_SHARE, SWEEP_SHARE] : [FIRST_ORDER_SHARE, secondOrderShare(header)];
    this.#shares = { firstOrder: needsSearch ? first : 1, secondOrder: second, search: 1 };
  }

  /** The runs that were stated, in the header or as an option. */
  get stated(): number | undefined {
    return this.#stated;
  }

  spend(runs: number): void {
    this.#spent += runs;
  }

  /** Gives what a stage may use of all that is left now. */
  shareOf(stage: Stage): Share {
    if (this.#stated === undefined)
      return { runs: stage === 'search' ? this.#searchRuns : this.#planRuns - this.#spent, deadline: Infinity };
    const share = this.#shares[stage];
    const now = performance.now();
    return { runs: Math.floor(share * (this.#stated - this.#spent)), deadline: now + share * (this.#deadline - now) };
  }
}
