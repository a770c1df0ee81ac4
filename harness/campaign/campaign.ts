// Runs a campaign from start to end: the fault-free run, the plan, the search, and the shrinking of what they find. Which
// runs are made depends only on the sources, the seed and the results so far, so a campaign is repeatable.
import type { Diagnostic } from '../core/diagnostic.ts';
import { planTooLarge } from '../core/diagnostics/campaigns.ts';
import type { Timebase } from '../core/time.ts';
import type { StatementInfo } from '../executive/record.ts';
import { compileProgram } from '../goal/bytecode/compile.ts';
import type { CampaignHeader } from '../goal/check/header.ts';
import type { CheckedProgram } from '../goal/check/program.ts';
import type { CheckedPlant } from '../model/check/plant.ts';
import type { VariableId } from '../model/check/variable.ts';
import { Budget, type BudgetOptions } from './budget.ts';
import { CampaignRuns, LostRun } from './campaign-runs.ts';
import { hasNothingToTry, unmetClaims, vacuousClaims } from './claims.ts';
import { Coverage } from './coverage.ts';
import { Findings } from './findings.ts';
import { stoppedResult } from './observer.ts';
import { Amounts } from './plan/amounts.ts';
import { carryOut, type Workers } from './plan/carry-out.ts';
import type { DecidedCell } from './plan/job.ts';
import { Plan, type PlanState, type SurveyRuns } from './plan/plan.ts';
import { describeScenario } from './replay.ts';
import type { CampaignResult, PlanProgress, Strategy } from './result.ts';
import type { Knowledge } from './search/guide.ts';
import { Influence } from './search/influence.ts';
import { Search } from './search/search.ts';
import { FailureSpace, FAULT_FREE } from './space.ts';
import { inOrder } from './tally.ts';
import { timeLimitOf } from './time-limit.ts';
import type { Scenario, Trial, TrialResult } from './trial.ts';
import type { TrialRunner } from './trial-runner.ts';

export const DEFAULT_SEED = 1;

/** A sweep of more cells than this is refused: at its start, or else when its second order has been planned. */
export const MAX_CELLS = 50_000_000;

/** A job takes at most half a minute, so a sweep that is killed loses less than a minute. */
const SAVE_MILLISECONDS = 15_000;

/**
 * Small batches let the search learn often, and large ones keep many workers busy. So a batch grows with the number of
 * runs made and with the number of modes.
 */
const BATCH = { min: 16, max: 128, shareOfRunsMade: 1 / 48, shareOfModes: 1 / 5 };

/** The program that a campaign runs, with its plant. */
export interface CampaignSubject {
  /** The program must have a campaign header. */
  readonly program: CheckedProgram;
  readonly plant: CheckedPlant;
  readonly timebase: Timebase;
}

export interface Progress {
  readonly stage: 'plan' | 'search';
  /** These leave out the runs of an earlier sitting. */
  readonly runs: number;
  readonly extraRuns: number;
  /** This counts only the findings that fail the campaign. */
  readonly findings: number;
  readonly plan: PlanProgress | null;
}

/** Keeps a plan's state between sittings. It must give back only what was saved for the same sources. */
export interface PlanStore {
  load(): PlanState | undefined;
  save(state: PlanState): void;
}

export interface CampaignOptions extends BudgetOptions {
  readonly seed?: number | undefined;
  /** `random` makes no plan, except in a sweep. */
  readonly strategy?: Strategy | undefined;
  readonly store?: PlanStore | undefined;
  /** Ends the campaign soon after it has a finding that is not accepted. */
  readonly untilFinding?: boolean | undefined;
  /** Ends the campaign with a partial result, which does not pass. */
  readonly signal?: AbortSignal | undefined;
  readonly onProgress?: ((progress: Progress) => void) | undefined;
  readonly onCell?: ((cell: DecidedCell, result: TrialResult) => void) | undefined;
}

/** Runs a campaign, and has `runner` make its runs. */
export async function conductCampaign(
  subject: CampaignSubject,
  runner: TrialRunner,
  options: CampaignOptions = {},
): Promise<CampaignResult> {
  const { header, name } = subject.program;
  if (!header.campaign) throw new RangeError(`${name} is not a campaign: it has no MAY FAIL and no MAY VARY.`);
  const campaign = new Campaign(subject, header.campaign, runner, options);
  try {
    await campaign.conduct();
    if (options.signal?.aborted) throw new LostRun();
    return campaign.report(null);
  } catch (error) {
    if (!(error instanceof LostRun)) throw error;
    return campaign.report(
      options.signal?.aborted
        ? { cause: 'interrupted', message: 'It was stopped before the end of its budget.' }
        : { cause: 'lost', message: error.message },
    );
  }
}

class Campaign {
  readonly #subject: CampaignSubject;
  readonly #header: CampaignHeader;
  readonly #options: CampaignOptions;
  readonly #runner: TrialRunner;
  readonly #runs: CampaignRuns;
  readonly #budget: Budget;
  readonly #statements: readonly StatementInfo[];
  readonly #made = { runs: 0, extraRuns: 0 };
  /** The failing cells that have been handed to the findings. */
  readonly #examined = new Set<string>();
  #space: FailureSpace;
  #coverage: Coverage;
  #findings: Findings | undefined;
  #plan: Plan | undefined;
  #stage: Progress['stage'] = 'plan';
  #timeLimit = 0;
  #savedAt = performance.now();
  #known: Knowledge | undefined;
  #refusal: Diagnostic | undefined;
  #faultFreeFailed = false;

  constructor(subject: CampaignSubject, header: CampaignHeader, runner: TrialRunner, options: CampaignOptions) {
    this.#subject = subject;
    this.#header = header;
    this.#options = options;
    this.#runner = runner;
    this.#runs = new CampaignRuns(runner, options.signal, (each) => describeScenario(this.#space, each).statements);
    this.#budget = new Budget(header, options);
    this.#statements = compileProgram(subject.program).statements;
    this.#space = new FailureSpace(header, subject.plant, subject.timebase, 0);
    this.#coverage = new Coverage(this.#space, compileProgram(subject.program), stoppedResult(''));
  }

  async conduct(): Promise<void> {
    const { program, plant, timebase } = this.#subject;
    const { strategy = 'guided', sweep, store } = this.#options;
    const influence = new Influence(plant);
    const failing = [...new Set(this.#header.modes.map(({ variable }) => variable))];
    const partners = failing.flatMap((variable) => influence.partnersOf(variable));
    const watch =
      strategy === 'guided' || sweep ? [...new Set([...partners, ...influence.discretesNear(failing)])] : [];
    const faultFree = (
      await this.#run('runs', [{ ...FAULT_FREE, asTest: true, observe: true, survey: true, watch }])
    )[0]!;
    const saved = faultFree.passed ? store?.load() : undefined;
    const space = (this.#space = new FailureSpace(this.#header, plant, timebase, faultFree.end));
    const coverage = new Coverage(space, compileProgram(program), faultFree, saved && structuredClone(saved.tally));
    const known = { space, program, plant, influence, faultFree, coverage };
    coverage.take(FAULT_FREE, faultFree);
    this.#coverage = coverage;
    this.#budget.spend(1);
    this.#known = known;
    this.#timeLimit = timeLimitOf(program, timebase, faultFree.end);
    this.#faultFreeFailed = !faultFree.passed;
    const limit = faultFree.passed ? this.#timeLimit : undefined;
    this.#findings = new Findings(program, this.#statements, space, (trials) => this.#run('extraRuns', trials), limit);

    if (!faultFree.passed) return this.#findings.take([{ scenario: FAULT_FREE, result: faultFree, run: 1 }]);
    if (hasNothingToTry(this.#header)) return;
    if (strategy === 'guided' || sweep) await this.#carryOutPlan(known, watch, saved);
    if (!this.#refusal) await this.#search(known, strategy);
  }

  report(incomplete: CampaignResult['incomplete']): CampaignResult {
    const { program } = this.#subject;
    const { seed = DEFAULT_SEED, strategy = 'guided' } = this.#options;
    const { tally } = this.#coverage;
    const ranToItsEnd = !incomplete && !this.#faultFreeFailed && !this.#refusal && !this.#hasEnough;
    for (const { ending, count } of this.#unexamined) this.#findings?.count(ending, count);
    const found = this.#findings?.close(ranToItsEnd) ?? { findings: [], counted: [], cutSets: [], diagnostics: [] };
    const unmet = ranToItsEnd && this.#known ? [...vacuousClaims(this.#known), ...unmetClaims(this.#known)] : [];
    return {
      version: 1,
      program: program.name,
      at: program.at,
      passed: ranToItsEnd && this.#findings?.open === 0 && found.counted.length === 0 && unmet.length === 0,
      incomplete,
      seed,
      strategy,
      tolerate: this.#header.tolerate,
      withoutScrub: this.#header.withoutScrub,
      plan: this.#plan?.progress ?? null,
      runs: tally.runs,
      verdicts: inOrder(tally.verdicts),
      extraRuns: this.#made.extraRuns,
      ...found,
      coverage: this.#coverage.report(),
      diagnostics: [...(this.#refusal ? [this.#refusal] : unmet), ...found.diagnostics],
    };
  }

  get #unexamined(): Plan['failing'] {
    return this.#plan?.failing.filter(({ key }) => !this.#examined.has(key)) ?? [];
  }

  get #hasEnough(): boolean {
    return Boolean(this.#options.untilFinding && this.#findings?.open);
  }

  async #carryOutPlan(
    { space, program, plant, influence, faultFree, coverage }: Knowledge,
    watch: readonly VariableId[],
    saved?: PlanState,
  ) {
    const { sweep, store } = this.#options;
    const parts = { space, influence, amounts: new Amounts(space, program, plant, faultFree) };
    const survey: SurveyRuns = (scenarios) => {
      const trialOf = (scenario: Scenario): Trial => {
        const watching = scenario.faults.length === 0 && { observe: true, watch };
        return { ...scenario, timeLimit: this.#timeLimit, survey: true, ...watching };
      };
      return this.#run('extraRuns', scenarios.map(trialOf));
    };
    const plan = (this.#plan = await Plan.open(parts, faultFree, coverage, survey, saved));
    const isRefused = () => {
      const { cells } = plan.progress;
      if (!sweep || cells <= MAX_CELLS) return false;
      const { modes, dispersions, tolerate } = this.#header;
      const moments = faultFree.survey!.moments.length;
      const sizes = { modes: modes.length, moments, dispersions: dispersions.length, tolerate };
      this.#refusal = planTooLarge(program.at, cells, MAX_CELLS, sizes);
      return true;
    };
    if (isRefused()) return;
    try {
      await this.#decide(plan, 'firstOrder');
      if (this.#hasEnough) return;
      await plan.planSecondOrder(survey);
      if (plan.isInSecondOrder && !isRefused()) await this.#decide(plan, 'secondOrder');
    } finally {
      store?.save(plan.state);
    }
  }

  async #decide(plan: Plan, stage: 'firstOrder' | 'secondOrder'): Promise<void> {
    const { store, onCell } = this.#options;
    const runner = this.#runner;
    const onJob = (runs: number) => {
      this.#count('runs', runs);
      if (performance.now() - this.#savedAt < SAVE_MILLISECONDS) return;
      store?.save(plan.state);
      this.#savedAt = performance.now();
    };
    const decide: Workers['decide'] = async (job) => {
      const answer = await this.#runs.decide({ ...job, timeLimit: this.#timeLimit });
      if (onCell) for (const cell of answer.cells) onCell(cell, answer.results[cell.result]!);
      return answer;
    };
    const afterRound = async () => {
      await this.#examineFailingCells();
      return !this.#hasEnough;
    };
    this.#count('runs', 0);
    // An earlier sitting may have left failing cells, and nobody should wait for the rest of the plan to see them.
    await this.#examineFailingCells();
    const workers = { decide, slots: () => runner.slots };
    this.#budget.spend(await carryOut(plan, workers, { ...this.#budget.shareOf(stage), onJob, afterRound }));
  }

  /** A failing cell may have been decided by another's run, so each kind gets a run of its own before it is shrunk. */
  async #examineFailingCells(): Promise<void> {
    const fresh = this.#unexamined;
    const results = await this.#run(
      'extraRuns',
      fresh.map(({ scenario }) => ({ ...scenario, timeLimit: this.#timeLimit })),
    );
    const passing = fresh.find((_, index) => results[index]!.passed);
    if (passing) {
      const statements = describeScenario(this.#space, passing.scenario).statements.join(' ');
      throw new LostRun(`A cell of the plan failed, and passed when it was run again. It had ${statements}`);
    }
    for (const { key } of fresh) this.#examined.add(key);
    await this.#findings!.take(fresh.map((failing, index) => ({ ...failing, result: results[index]! })));
  }

  async #search(known: Knowledge, strategy: Strategy): Promise<void> {
    const { coverage } = known;
    const { runs: budget, deadline } = this.#budget.shareOf('search');
    this.#stage = 'search';
    if (budget < 1 || this.#hasEnough) return;
    const search = new Search(known, strategy, this.#options.seed ?? DEFAULT_SEED);
    for (let made = 0; made < budget && (search.hasUntriedModes || performance.now() < deadline) && !this.#hasEnough;) {
      const grown = Math.max((made + 2) * BATCH.shareOfRunsMade, this.#header.modes.length * BATCH.shareOfModes);
      const size = Math.min(BATCH.max, Math.max(BATCH.min, Math.floor(grown)));
      const trials = search.propose(size, budget - made).map((trial) => ({ ...trial, timeLimit: this.#timeLimit }));
      const results = await this.#run('runs', trials);
      const first = coverage.tally.runs + 1;
      const runs = results.map((result, index) => ({ scenario: trials[index]!, result, run: first + index }));
      for (const { scenario, result } of runs) coverage.take(scenario, result);
      made += runs.length;
      search.learn(results);
      await this.#findings!.take(runs);
    }
  }

  #run(counter: 'runs' | 'extraRuns', trials: readonly Trial[]): Promise<TrialResult[]> {
    return this.#runs.run(trials, (done) => this.#count(counter, done));
  }

  #count(counter: 'runs' | 'extraRuns', done: number): void {
    this.#made[counter] += done;
    const plan = this.#plan?.progress ?? null;
    this.#options.onProgress?.({ stage: this.#stage, ...this.#made, findings: this.#findings?.open ?? 0, plan });
  }
}
