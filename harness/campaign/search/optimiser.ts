// Minimises the margin of each ALWAYS with an evolution strategy. It favours the moves that have made gains, and
// restarts when none does.
import type { StatementId } from '../../executive/record.ts';
import type { Scenario, TrialResult } from '../trial.ts';
import { Moves, type Move, type Step } from './moves.ts';
import type { Proposal, SearchContext } from './tactic.ts';

const ELITE = 5;
const STARTS = 16;
/** A gain of less than this share of the remaining margin does not put off a restart. */
const WORTHWHILE = 0.01;

interface Scored extends Step {
  readonly margin: number;
}

interface Descent {
  readonly statement: StatementId;
  /** The best scenarios of the present attempt, with the best first. */
  elite: Scored[];
  attempt: number;
  startsLeft: number;
  /** The number of runs since the margin last improved to `mark`. */
  stale: number;
  mark: number;
  /** The scenario with the least margin of all attempts. */
  record: Scored;
  widest: number;
  violated: boolean;
}

export class Optimiser {
  readonly #context: SearchContext;
  readonly #moves: Moves;
  readonly #pay: Map<Move, number>;
  readonly #descents = new Map<StatementId, Descent>();
  readonly #patience: number;

  constructor(context: SearchContext) {
    this.#context = context;
    this.#moves = new Moves(context);
    this.#pay = new Map(this.#moves.all.map((move) => [move, 0.2]));
    this.#patience = 40 + 3 * (context.space.maxFaults + context.space.header.dispersions.length);
    this.take({ faults: [], values: context.space.nominal }, context.faultFree);
  }

  /** Records a run, whichever tactic proposed it. */
  take(scenario: Scenario, result: TrialResult): void {
    for (const [statement, margin] of result.margins) {
      const scored = { scenario, margin };
      const descent = this.#descents.get(statement) ?? {
        statement,
        elite: [],
        attempt: 0,
        startsLeft: STARTS,
        stale: 0,
        mark: Infinity,
        record: scored,
        widest: margin,
        violated: false,
      };
      this.#descents.set(statement, descent);
      descent.widest = Math.max(descent.widest, margin);
      if (result.verdict === 'hazard' && result.statement === statement) descent.violated = true;
      else if (result.passed && margin < descent.record.margin) this.#admit(descent, (descent.record = scored));
    }
  }

  propose(): Proposal | undefined {
    const { rng } = this.#context;
    const descent = rng.weighted([...this.#descents.values()], promiseOf);
    if (!descent) return { scenario: this.#moves.start() };
    if (descent.stale > this.#patience) this.#restart(descent);
    const { attempt, elite } = descent;
    const isStart = descent.startsLeft-- > 0 || elite.length === 0;
    const move = isStart ? undefined : rng.weighted(this.#moves.all, (each) => 0.04 + this.#pay.get(each)!);
    const scenario = move ? move(elite) : this.#moves.start();
    const parent = move && elite[0];
    return (
      scenario && {
        scenario,
        learn: (tried, result) => {
          const margin = result.margins.find(([statement]) => statement === descent.statement)?.[1] ?? Infinity;
          const gained = parent !== undefined && margin < parent.margin;
          if (move) this.#pay.set(move, 0.93 * this.#pay.get(move)! + (gained ? 0.07 : 0));
          if (attempt !== descent.attempt) return 0;
          descent.stale++;
          // A violation is already a finding, so the restart is brought forward to look for another.
          if (!result.passed && result.statement === descent.statement) descent.stale += this.#patience / 4;
          else if (result.passed && margin < Infinity)
            this.#admit(descent, { scenario: tried, from: parent?.scenario, margin });
          return gained && !descent.violated
            ? Math.min(1, (10 * (parent.margin - margin)) / Math.abs(parent.margin))
            : 0;
        },
      }
    );
  }

  #admit(descent: Descent, scored: Scored): void {
    // A new scenario replaces an old one with the same margin, so that the search drifts across a plateau.
    const others = descent.elite.filter(({ margin }) => margin !== scored.margin);
    descent.elite = [scored, ...others].sort((a, b) => a.margin - b.margin).slice(0, ELITE);
    if (scored.margin + WORTHWHILE * Math.abs(scored.margin) < descent.mark)
      [descent.mark, descent.stale] = [scored.margin, 0];
  }

  /** Every third attempt goes back to the best that was ever seen. */
  #restart(descent: Descent): void {
    const returns = ++descent.attempt % 3 === 0;
    Object.assign(descent, {
      elite: returns ? [descent.record] : [],
      startsLeft: returns ? 0 : 2 * STARTS,
      stale: 0,
      mark: Infinity,
    });
  }
}

/** Ranks an ALWAYS. It is likeliest to be violated if failures have already used up much of its margin. */
function promiseOf({ record, widest, attempt, violated }: Descent): number {
  const used = (widest - record.margin) / (Math.abs(record.margin) + widest - record.margin || 1);
  return ((0.03 + used) * (violated ? 0.05 : 1)) / (1 + attempt);
}
