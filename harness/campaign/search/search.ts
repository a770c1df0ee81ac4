// Chooses each batch of runs. It first tries every mode once, and then draws from several tactics as a multi-armed
// bandit, giving more runs to those that earn more reward.
import { anyFault, AnyScenario, anyValues } from '../arbitrary.ts';
import { Rng } from '../rng.ts';
import type { Strategy } from '../result.ts';
import type { Fault, Scenario, Trial, TrialResult } from '../trial.ts';
import { boundaries } from './boundary.ts';
import { commonCause, companion, late, single } from './combinations.ts';
import { Corpus, Memory } from './corpus.ts';
import { Guide, type Knowledge } from './guide.ts';
import { knownRisks } from './known-risks.ts';
import { Optimiser } from './optimiser.ts';
import { Responses } from './responses.ts';
import type { Proposal, Tactic, SearchContext } from './tactic.ts';

/** With more failures than this in a run, their combinations are too many to cover, and their amounts matter more. */
const MANY = 4;
const TRIES_FOR_A_NEW_RUN = 8;
/** A tactic's reward is averaged over about this many of its runs. */
const MEMORY = 60;

interface Arm {
  readonly tactic: Tactic;
  readonly share: number;
  pay: number;
}

export class Search {
  readonly #known: Knowledge;
  readonly #rng: Rng;
  readonly #random: () => Proposal;
  readonly #guided:
    { readonly context: SearchContext; readonly optimiser: Optimiser; readonly responses: Responses } | undefined;
  readonly #arms: readonly Arm[];
  readonly #tried = new Memory();
  /** The modes that have not yet begun in any run. */
  #untried: number[];
  /** True once a run has been planned with as many faults as are tolerated. */
  #hasCombined = false;
  #hasSearched = false;
  #hasProposed = false;
  #batch: (Proposal & { readonly arm?: Arm | undefined })[] = [];

  constructor(known: Knowledge, strategy: Strategy, seed: number) {
    const { space, faultFree } = known;
    const rng = (this.#rng = new Rng(seed));
    const anyScenario = new AnyScenario(space);
    this.#known = known;
    this.#random = () => ({ scenario: rng.draw(anyScenario) });
    this.#untried = rng.shuffled(space.modes);
    this.#arms = [];
    if (strategy === 'random') return;

    const context = { ...known, rng, guide: new Guide(known, rng), corpus: new Corpus(space, rng, faultFree) };
    const optimiser = new Optimiser(context);
    const responses = new Responses(context);
    const combined = space.maxFaults > 1 ? 1 : 0;
    const shares: [Tactic, number][] = [
      [this.#random, 8],
      [() => single(context), 32],
      [boundaries(context), 14],
      [() => responses.propose(), 24 * combined],
      [() => companion(context), 10 * combined],
      [() => commonCause(context), 8 * combined],
      [
        () => optimiser.propose(),
        (space.maxFaults + space.header.dispersions.length > MANY ? 250 : 12) *
          (faultFree.margins.length > 0 ? 1 : 0.2),
      ],
    ];
    if (space.header.accepted.length > 0) shares.push([knownRisks(context), 60]);
    if (space.header.dispersions.length > 0) shares.push([() => late(context), 12]);
    this.#guided = { context, optimiser, responses };
    this.#arms = shares.map(([tactic, share]) => ({ tactic, share, pay: 0.1 }));
  }

  /** True while some mode has not been tried, or no run has had as many faults as are tolerated. */
  get hasUntriedModes(): boolean {
    const { space, coverage } = this.#known;
    if (!this.#hasCombined && coverage.maxFaultsBegun < space.maxFaults) return true;
    const mustVary = space.header.dispersions.length > 0 || space.header.variesNoiseAt !== undefined;
    if (!this.#hasProposed && !coverage.hasVaried && mustVary) return true;
    return this.#untried.some((mode) => coverage.runsOf(mode) === 0);
  }

  /** Proposes at most `size` trials. `left` is the number of runs that remain in the budget. */
  propose(size: number, left: number): Trial[] {
    const { space, coverage } = this.#known;
    this.#untried = this.#untried.filter((mode) => coverage.runsOf(mode) === 0);
    this.#batch = [];
    // The tactics usually reach the tolerated number of faults by themselves. It is forced only after they have had a
    // batch, or when the budget is ending.
    let needsMost =
      space.maxFaults > 1 && coverage.maxFaultsBegun < space.maxFaults && (this.#hasSearched || left <= size);
    while (this.#batch.length < Math.min(size, left)) {
      const spare = left - this.#batch.length - this.#untried.length;
      const triesMany = this.#guided && space.maxFaults > MANY && !this.#hasProposed && spare > size;
      // A run with many failures tries many modes at once. Any that do not begin are tried in the next batch.
      if (triesMany) this.#batch.push(this.#fitted(this.#guided.optimiser.propose() ?? this.#random()));
      else if (this.#untried.length > 0)
        this.#batch.push(this.#fitted({ scenario: this.#firstTry(this.#untried.pop()!) }));
      else if (needsMost) {
        this.#batch.push(this.#fitted({ scenario: this.#withMaxFaults() }));
        [needsMost, this.#hasCombined] = [false, true];
      } else {
        this.#batch.push(this.#next());
        this.#hasSearched = true;
      }
    }
    this.#hasProposed = true;
    const mayBeBuiltOn = ({ faults }: Scenario) =>
      this.#guided !== undefined && faults.length < Math.min(space.maxFaults, MANY);
    return this.#batch.map(({ scenario }) =>
      space.maxFaults > 1 && mayBeBuiltOn(scenario) ? { ...scenario, observe: true } : scenario,
    );
  }

  /** Takes the results of the last batch, in the order of its trials. */
  learn(results: readonly TrialResult[]): void {
    if (!this.#guided) return;
    const { context, optimiser, responses } = this.#guided;
    this.#batch.forEach(({ scenario, learn, arm }, index) => {
      const result = results[index]!;
      const news = context.corpus.take(scenario, result);
      optimiser.take(scenario, result);
      responses.take(scenario, result);
      const reward = Math.max(news, learn?.(scenario, result) ?? 0);
      if (arm) arm.pay += (reward - arm.pay) / MEMORY;
    });
  }

  /** Makes a run in which the mode is sure to begin, if it can begin at all. */
  #firstTry(mode: number): Scenario {
    const { space } = this.#known;
    const guide = this.#guided?.context.guide;
    const fault: Fault = guide
      ? { ...guide.fault(mode), amount: guide.worstAmount(mode) }
      : this.#rng.draw(anyFault(space, mode));
    const values = this.#rng.draw(anyValues(space));
    // Dispersed values may end the run sooner, so the failure then begins at once. So does a slip, to meet its step.
    const onset =
      space.header.dispersions.length > 0 || space.mode(mode).slip ? 0 : Math.min(fault.onset, space.horizon);
    return { faults: [{ ...fault, onset }], values: space.onsets(mode).low > 0 ? space.nominal : values };
  }

  /**
   * Makes a run with as many faults as are tolerated. Each begins as early as it may, so that none can end the run
   * before the others begin.
   */
  #withMaxFaults(): Scenario {
    const { space } = this.#known;
    const modes = this.#rng.shuffled(space.modes).sort((a, b) => space.onsets(b).low - space.onsets(a).low);
    const faults = modes.map((mode) => ({ ...this.#rng.draw(anyFault(space, mode)), onset: 0 }));
    return { faults, values: space.nominal };
  }

  #next(): Proposal & { readonly arm?: Arm } {
    const mean = this.#arms.reduce((sum, { pay }) => sum + pay, 0) / this.#arms.length;
    // Every tactic keeps its base share, since a defect gives no sign before it is found.
    const weightOf = ({ share, pay }: Arm) => share * (1 + Math.min(2, pay / (mean + 0.01)));
    for (let tries = 0; tries < TRIES_FOR_A_NEW_RUN; tries++) {
      const arm = this.#rng.weighted(this.#arms, weightOf);
      const proposal = arm?.tactic();
      if (!arm || !proposal) continue;
      const fitted = this.#fitted(proposal);
      const { faults, values } = fitted.scenario;
      if (faults.length + values.length > 0 && this.#tried.add(JSON.stringify(fitted.scenario)))
        return { ...fitted, arm };
    }
    return this.#fitted(this.#random());
  }

  #fitted(proposal: Proposal): Proposal {
    return { ...proposal, scenario: this.#known.space.fit(proposal.scenario) };
  }
}
