// Turns failing runs into findings. It shrinks them, removes duplicates, replays them, and matches them with `ACCEPT`s.
import type { AcceptedRisk } from '../goal/check/header.ts';
import type { CheckedProgram } from '../goal/check/program.ts';
import { groupBy } from '../core/collections.ts';
import type { Diagnostic } from '../core/diagnostic.ts';
import { acceptUnused, replayDiffers } from '../core/diagnostics/campaigns.ts';
import { CHECKS, type StatementInfo } from '../executive/record.ts';
import { CutSetTable } from './cut-sets.ts';
import { acceptsFor, describeScenario, modeText, replayName, replayText } from './replay.ts';
import type { CampaignResult, Finding } from './result.ts';
import { endingOf, endsAlike, Shrinker, type ShrinkSteps } from './shrink.ts';
import type { FailureSpace } from './space.ts';
import { splitEndings, type Scenario, type Trial, type TrialResult } from './trial.ts';

const MAX_FINDINGS_AT_A_LINE = 10;
const REFINEMENT = 4;
/**
 * Once this many runs have shrunk to a finding's variables, further runs with just those variables are counted without
 * shrinking. Accepted findings are always examined.
 */
const REPEATS_EXAMINED = 8;

export interface FailingRun {
  readonly scenario: Scenario;
  readonly result: TrialResult;
  /** The run's number, counted from 1. */
  readonly run: number;
  /** How many runs it stands for, if not just itself. */
  readonly count?: number;
}

interface KnownFinding {
  readonly ending: string;
  readonly variables: ReadonlySet<number>;
  readonly risk: AcceptedRisk | undefined;
  finding: Finding;
}

interface Suspect extends FailingRun {
  readonly shrinker: Shrinker;
}

/** Makes a batch of runs, and gives their results in order. */
export type RunBatch = (trials: readonly Trial[]) => Promise<TrialResult[]>;

/**
 * Gives the tags by which an `ACCEPT` may cover a run's ending. Only a failed check can be accepted. An error in the
 * check, or a wait with the same tag, cannot.
 */
export function acceptableTags(
  { verdict, statement, tags }: TrialResult,
  statements: readonly StatementInfo[],
): readonly string[] {
  return verdict !== 'error' && statement !== null && CHECKS.includes(statements[statement]!.kind) ? tags : [];
}

function eachFailing(run: FailingRun): FailingRun[] {
  return splitEndings(run.result).map((result) => ({ ...run, result }));
}

/** Collects the findings of one campaign. */
export class Findings {
  readonly #program: CheckedProgram;
  readonly #statements: readonly StatementInfo[];
  readonly #space: FailureSpace;
  readonly #run: RunBatch;
  /** It is undefined if the fault-free run has failed. */
  readonly #timeLimit: number | undefined;
  readonly #known = new Map<string, KnownFinding>();
  readonly #counted = new Map<string, CampaignResult['counted'][number]>();
  readonly #cutSets = new CutSetTable();
  /** Failing runs at lines that have findings enough. Each may still hold a cut set. */
  readonly #surplus: FailingRun[] = [];
  /** Failing runs that are not yet accounted for. */
  #waiting: FailingRun[] = [];

  constructor(
    program: CheckedProgram,
    statements: readonly StatementInfo[],
    space: FailureSpace,
    run: RunBatch,
    timeLimit: number | undefined,
  ) {
    this.#program = program;
    this.#statements = statements;
    this.#space = space;
    this.#run = run;
    this.#timeLimit = timeLimit;
  }

  get list(): Finding[] {
    return Array.from(this.#known.values(), ({ finding }) => finding);
  }

  /** The number of findings that are not accepted, and so fail the campaign. */
  get open(): number {
    return [...this.#known.values()].filter(({ risk }) => !risk).length;
  }

  /** Shrinks and records the runs that failed. Runs that passed are ignored. */
  async take(runs: readonly FailingRun[]): Promise<void> {
    this.#waiting.push(...runs.flatMap(eachFailing));
    for (let wave = this.#nextWave(); wave.length > 0; wave = this.#nextWave()) {
      await this.#shrinkInBatches(wave, (suspect) => this.#reduce(suspect.shrinker));
      const firsts = new Map(wave.toReversed().map((suspect) => [this.#keyOf(suspect.shrinker), suspect]));
      const fresh = [...firsts].filter(([key]) => !this.#known.has(key)).map(([, suspect]) => suspect);
      fresh.sort((a, b) => a.run - b.run);
      await this.#shrinkInBatches(fresh, ({ shrinker }) => shrinker.simplify());
      await this.#record(fresh);
      // A suspect may still have no finding, if it duplicated one that then lost a failure in simplifying. It stays in
      // the queue for the next wave.
      const done = wave.filter(({ shrinker }) => this.#known.has(this.#keyOf(shrinker)));
      for (const { shrinker, count: runs = 1 } of done) {
        if (shrinker.minimal || this.#known.get(this.#keyOf(shrinker))!.finding.minimal)
          this.#cutSets.add(shrinker.scenario, shrinker.result);
        const known = this.#known.get(this.#keyOf(shrinker))!;
        const modes = shrinker.scenario.faults.map(({ mode }) => modeText(this.#space, mode));
        const { count, modes: earlier } = known.finding;
        known.finding = { ...known.finding, count: count + runs, modes: [...new Set([...earlier, ...modes])] };
      }
      this.#waiting = this.#waiting.filter(({ result }) => !done.some((suspect) => suspect.result === result));
      await this.#retryWithoutAccepted(done);
    }
    if (this.#surplus.length === 0) return;
    await this.#findCutSets(this.#surplus.splice(0));
    await this.take([]);
  }

  /** Drops the needless failures of runs that will be no findings. Small sets go first, since they may explain the others. */
  async #findCutSets(runs: readonly FailingRun[]): Promise<void> {
    const bySize = groupBy(
      runs.toSorted((a, b) => a.scenario.faults.length - b.scenario.faults.length),
      ({ scenario }) => scenario.faults.length,
    );
    for (const same of bySize.values()) {
      const suspects = same
        .filter(({ scenario, result }) => !this.#cutSets.explains(scenario, result))
        .map((failing) => ({ ...failing, shrinker: new Shrinker(this.#space, failing.scenario, failing.result) }));
      await this.#shrinkInBatches(suspects, ({ shrinker }) => shrinker.dropFailures());
      for (const { shrinker } of suspects) if (shrinker.minimal) this.#cutSets.add(shrinker.scenario, shrinker.result);
    }
  }

  /**
   * A run that shrank to an accepted risk may also fail without that risk, so it is run again without each of its
   * variables.
   */
  async #retryWithoutAccepted(suspects: readonly Suspect[]): Promise<void> {
    const others = suspects.flatMap(({ scenario: { faults, values }, shrinker, run }) => {
      const accepted = this.#known.get(this.#keyOf(shrinker))!.risk?.variables ?? [];
      const without = (variable: number) => faults.filter(({ mode }) => this.#space.mode(mode).variable !== variable);
      return faults.length > accepted.length
        ? accepted.map((id) => ({ scenario: { faults: without(id), values }, run }))
        : [];
    });
    const results = await this.#run(others.map(({ scenario }) => ({ ...scenario, timeLimit: this.#timeLimit })));
    const runs = others.map((other, index) => ({ ...other, result: results[index]! }));
    this.#waiting.push(...runs.flatMap(eachFailing));
  }

  /** Gives the findings. Runs that are still queued, because the campaign was cut short, are only counted. */
  close(isComplete: boolean): Pick<CampaignResult, 'findings' | 'counted' | 'cutSets' | 'diagnostics'> {
    for (const failing of this.#waiting.splice(0)) this.count(failing.result, failing.count);
    const used = new Set(Array.from(this.#known.values(), ({ risk }) => risk));
    const diagnostics: Diagnostic[] = [
      ...this.#space.header.accepted
        .filter((risk) => isComplete && !used.has(risk))
        .map(({ at, tag }) => acceptUnused(at, tag)),
      ...this.list.filter(({ replayed }) => !replayed).map(({ name }) => replayDiffers(this.#program.at, name)),
    ];
    const cutSets = this.#cutSets.report(this.#space, this.#statements, this.#program.at);
    return { findings: this.list, counted: [...this.#counted.values()], cutSets, diagnostics };
  }

  /** Takes as many queued runs as could each become a finding without passing the limit of findings at a line. */
  #nextWave(): Suspect[] {
    const lineOf = ({ location }: Pick<TrialResult, 'location'>) => `${location?.file}:${location?.line}`;
    const open = new Map<string, number>();
    const add = (counts: Map<string, number>, line: string) => counts.set(line, (counts.get(line) ?? 0) + 1);
    for (const { finding, risk } of this.#known.values()) if (!risk) add(open, lineOf(finding));
    const isFull = (counts: Map<string, number>, line: string) => (counts.get(line) ?? 0) >= MAX_FINDINGS_AT_A_LINE;

    const reserved = new Map(open);
    const wave: Suspect[] = [];
    this.#waiting = this.#waiting.filter((failing) => {
      const line = lineOf(failing.result);
      if (isFull(open, line)) {
        this.count(failing.result, failing.count);
        this.#surplus.push(failing);
        return false;
      }
      if (isFull(reserved, line)) return true;
      add(reserved, line);
      return wave.push({ ...failing, shrinker: new Shrinker(this.#space, failing.scenario, failing.result) });
    });
    return wave;
  }

  /** Counts failing runs that will not be shrunk. */
  count(result: Pick<TrialResult, 'verdict' | 'location'>, count = 1): void {
    const runs = (this.#counted.get(endingOf(result))?.runs ?? 0) + count;
    this.#counted.set(endingOf(result), {
      verdict: result.verdict,
      location: result.location ?? this.#program.at,
      runs,
    });
  }

  /**
   * Drops needless failures. Most failing runs repeat a known finding, so that is tried first, at the cost of one run.
   */
  *#reduce(shrinker: Shrinker): ShrinkSteps {
    const ending = endingOf(shrinker.result);
    for (const known of this.#known.values()) {
      const { faults } = shrinker.scenario;
      const part = faults.filter(({ mode }) => known.variables.has(this.#space.mode(mode).variable));
      if (known.ending !== ending || part.length < known.variables.size || !(yield* shrinker.keepOnly(part))) continue;
      const isSame = shrinker.scenario.faults.length === part.length;
      if (isSame && !known.risk && known.finding.count > REPEATS_EXAMINED) return;
      break;
    }
    yield* shrinker.dropFailures();
  }

  async #shrinkInBatches(suspects: readonly Suspect[], work: (suspect: Suspect) => ShrinkSteps): Promise<void> {
    let turns = suspects.map(work).map((steps) => ({ steps, next: steps.next() }));
    while ((turns = turns.filter(({ next }) => !next.done)).length > 0) {
      const scenarios = turns.map(({ next }) => next.value as Scenario);
      const results = await this.#run(scenarios.map((scenario) => ({ ...scenario, timeLimit: this.#timeLimit })));
      turns.forEach((turn, index) => (turn.next = turn.steps.next(results[index]!)));
      const runs = results.map((result, index) => ({ scenario: scenarios[index]!, result, run: suspects[0]!.run }));
      for (const failing of runs.flatMap(eachFailing)) this.#queueIfNew(failing);
    }
  }

  /** Queues a run that was made in shrinking, if it fails in a way that the search has not met. */
  #queueIfNew(failing: FailingRun): void {
    if (this.#known.has(this.#keyOf(failing))) return;
    const ending = endingOf(failing.result);
    if (this.#counted.has(ending) || [...this.#known.values()].some((known) => known.ending === ending && !known.risk))
      return;
    // An `ACCEPT` covers only its own variables, so at such a line a queued run stands for this one only if it has them
    // all.
    const mayBeAccepted = this.#risksAt(failing.result).length > 0;
    const variables = this.#variablesOf(failing.scenario);
    const covers = ({ scenario, result }: FailingRun) =>
      endsAlike(result, failing.result) &&
      (!mayBeAccepted || variables.every((id) => this.#variablesOf(scenario).includes(id)));
    if (!this.#waiting.some(covers)) this.#waiting.push(failing);
  }

  async #record(suspects: readonly Suspect[]): Promise<void> {
    const drafts = suspects.map(({ shrinker, run }) => {
      const described = describeScenario(this.#space, shrinker.scenario);
      const name = replayName(this.#program, described);
      const passedBy = acceptsFor(this.#space, shrinker.scenario, shrinker.result.tags);
      const replay = replayText(this.#program, name, [...passedBy, ...described.statements], this.#timeLimit);
      return { shrinker, rest: { ...described, modes: [], name, replay, run, count: 0 } };
    });
    const results = await this.#run(
      drafts.flatMap(({ shrinker, rest }): Trial[] => [
        { faults: [], values: [], replay: rest.replay },
        {
          ...shrinker.scenario,
          timeLimit: this.#timeLimit,
          refinement: REFINEMENT,
          asTest: this.#timeLimit === undefined,
        },
      ]),
    );
    drafts.forEach(({ shrinker, rest }, index) => {
      const key = this.#keyOf(shrinker);
      if (this.#known.has(key)) return;
      const [again, fine] = [results[2 * index]!, results[2 * index + 1]!];
      const { verdict, time, countdown, reason, location, tags } = shrinker.result;
      const variables = new Set(this.#variablesOf(shrinker.scenario));
      const isCovered = (risk: AcceptedRisk) =>
        risk.variables.length === variables.size && risk.variables.every((id) => variables.has(id));
      // If the run stopped at the violation, it has not shown that nothing worse follows, so it cannot be accepted.
      const isComplete = shrinker.result.wentOn || verdict === 'scrub';
      const risk = shrinker.minimal && isComplete ? this.#risksAt(shrinker.result).find(isCovered) : undefined;
      const finding: Finding = {
        verdict,
        time,
        countdown,
        reason: reason ?? '',
        location: location ?? this.#program.at,
        tags,
        ...rest,
        replayed: !again.stopped && !again.passed && again.verdict === verdict && again.time === time,
        minimal: shrinker.minimal,
        refined: fine.stopped ? null : { refinement: REFINEMENT, verdict: fine.verdict, vanished: fine.passed },
        accepted: risk?.reason ?? null,
      };
      this.#known.set(key, { ending: endingOf(shrinker.result), variables, risk, finding });
    });
  }

  #risksAt(result: TrialResult): AcceptedRisk[] {
    const tags = acceptableTags(result, this.#statements);
    return this.#space.header.accepted.filter(({ tag }) => tags.includes(tag));
  }

  #variablesOf({ faults }: Scenario): number[] {
    return faults.map(({ mode }) => this.#space.mode(mode).variable).sort((a, b) => a - b);
  }

  /**
   * Identifies a finding. The accepted tags are included, because one line may hold two checks of which only one is
   * accepted.
   */
  #keyOf({ scenario, result }: Pick<FailingRun, 'scenario' | 'result'>): string {
    const accepted = this.#risksAt(result).map(({ tag }) => tag);
    return `${endingOf(result)} ${this.#variablesOf(scenario).join()} ${accepted.join()}`;
  }
}
