// Runs a campaign from start to end: the fault-free run, the search, the shrinking of findings and the verdict. Which
// runs are made depends only on the sources, the seed and the results so far, so a campaign is repeatable.
import type { CheckedPlant } from '../model/check/plant.ts';
import type { CheckedProgram } from '../goal/check/program.ts';
import { compileProgram } from '../goal/bytecode/compile.ts';
import { NEVER, toSeconds, type Timebase } from '../core/time.ts';
import type { Diagnostic } from '../core/diagnostic.ts';
import { vacuousClaims, unmetClaims } from './claims.ts';
import { Coverage, cutSetsOf } from './coverage.ts';
import { Findings, type RunBatch } from './findings.ts';
import { stoppedResult } from './observer.ts';
import { describeScenario } from './replay.ts';
import type { CampaignResult, Strategy } from './result.ts';
import { Influence } from './search/influence.ts';
import { Search } from './search/search.ts';
import { FailureSpace, FAULT_FREE } from './space.ts';
import type { Trial, TrialResult, TrialRunner } from './trial.ts';

export const DEFAULT_SEED = 1;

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
  readonly runs: number;
  readonly extraRuns: number;
  /** This counts only the findings that fail the campaign. */
  readonly findings: number;
}

export interface CampaignOptions {
  /** The budget of runs. The default is the header's, and it may be Infinity. */
  readonly runs?: number | undefined;
  /** The budget of wall time. It is checked between batches, and only after each mode has had one run. */
  readonly seconds?: number | undefined;
  readonly seed?: number | undefined;
  readonly strategy?: Strategy | undefined;
  /** Ends the search after the first batch that gives a finding that is not accepted. */
  readonly untilFinding?: boolean | undefined;
  /** Ends the campaign with a partial result, which does not pass. */
  readonly signal?: AbortSignal | undefined;
  readonly onProgress?: ((progress: Progress) => void) | undefined;
}

class LostRun extends Error {}

/** Runs a campaign, and has `runner` make each batch of runs. */
export async function conductCampaign(
  { program, plant, timebase }: CampaignSubject,
  runner: TrialRunner,
  options: CampaignOptions = {},
): Promise<CampaignResult> {
  const header = program.header.campaign;
  if (!header) throw new RangeError(`${program.name} is not a campaign: it has no MAY FAIL and no MAY VARY.`);
  const { runs: budget = header.runs, seed = DEFAULT_SEED, strategy = 'guided', signal } = options;
  const { statements } = compileProgram(program);
  const deadline = performance.now() + 1000 * (options.seconds ?? Infinity);
  const made = { runs: 0, extraRuns: 0 };
  let findings: Findings | undefined;
  let space = new FailureSpace(header, plant, timebase, 0);
  let coverage = new Coverage(space, statements, stoppedResult(''));
  let vacuous: Diagnostic[] = [];
  let incomplete: CampaignResult['incomplete'] = null;

  const batchOf =
    (counter: keyof typeof made): RunBatch =>
    async (trials) => {
      if (trials.length === 0) return [];
      const before = made[counter];
      const onProgress = (done: number) => {
        made[counter] = Math.min(made[counter] + done, before + trials.length);
        options.onProgress?.({ ...made, findings: findings?.open ?? 0 });
      };
      const results = await runner.run(trials, { signal, onProgress }).catch((error: unknown) => {
        throw new LostRun(error instanceof Error ? error.message : String(error));
      });
      requireAllResults(space, trials, results);
      onProgress(trials.length);
      return results;
    };

  try {
    const influence = new Influence(plant);
    const watch = strategy === 'guided' ? influence.discretesNear(header.modes.map(({ variable }) => variable)) : [];
    const faultFree = (await batchOf('runs')([{ ...FAULT_FREE, asTest: true, observe: true, watch }]))[0]!;
    space = new FailureSpace(header, plant, timebase, faultFree.end);
    coverage = new Coverage(space, statements, faultFree);
    coverage.take(FAULT_FREE, faultFree);
    vacuous = vacuousClaims({ program, space, influence, faultFree });
    const timeLimit = timeLimitOf(program, timebase, faultFree.end);
    findings = new Findings(program, statements, space, batchOf('extraRuns'), faultFree.passed ? timeLimit : undefined);
    if (!faultFree.passed) await findings.take([{ scenario: FAULT_FREE, result: faultFree, run: 1 }]);
    else {
      const search = new Search({ space, program, plant, influence, faultFree, coverage }, strategy, seed);
      const hasTime = () => search.isSweeping || performance.now() < deadline;
      while (coverage.runs < budget && hasTime() && !(options.untilFinding && findings.open > 0)) {
        const first = coverage.runs + 1;
        const grown = Math.max(first * BATCH.shareOfRunsMade, header.modes.length * BATCH.shareOfModes);
        const size = Math.min(BATCH.max, Math.max(BATCH.min, Math.floor(grown)));
        const trials = search.propose(size, budget - coverage.runs).map((trial) => ({ ...trial, timeLimit }));
        const results = await batchOf('runs')(trials);
        const runs = results.map((result, index) => ({ scenario: trials[index]!, result, run: first + index }));
        for (const { scenario, result } of runs) coverage.take(scenario, result);
        search.learn(results);
        await findings.take(runs);
      }
    }
    if (signal?.aborted) throw new LostRun();
  } catch (error) {
    if (!(error instanceof LostRun)) throw error;
    incomplete = signal?.aborted
      ? { cause: 'interrupted', message: 'It was stopped before the end of its budget.' }
      : { cause: 'lost', message: error.message };
  }

  const isComplete = !incomplete && !findings?.list.some(({ run }) => run === 1);
  const found = findings?.close(isComplete) ?? { findings: [], counted: [], diagnostics: [] };
  const covered = coverage.report();
  const unmet =
    isComplete && !(options.untilFinding && findings?.open)
      ? [...vacuous, ...unmetClaims(program, space, coverage)]
      : [];
  return {
    version: 1,
    program: program.name,
    at: program.at,
    passed: !incomplete && findings?.open === 0 && found.counted.length === 0 && unmet.length === 0,
    incomplete,
    seed,
    strategy,
    tolerate: header.tolerate,
    withoutScrub: header.withoutScrub,
    runs: coverage.runs,
    verdicts: coverage.verdicts,
    extraRuns: made.extraRuns,
    ...found,
    cutSets: cutSetsOf(found.findings, statements),
    coverage: covered,
    diagnostics: [...unmet, ...found.diagnostics],
  };
}

/** Gives a run's limit in simulated seconds: the stated one, or else 10 times the fault-free run plus an hour. */
export function timeLimitOf({ header }: CheckedProgram, timebase: Timebase, faultFreeTime: number): number {
  return header.timeLimit ?? Math.min(Math.ceil(10 * faultFreeTime + 3600), Math.floor(toSeconds(NEVER - 1, timebase)));
}

/**
 * Throws if a run was lost or stopped, since it might have been a finding. Replays and refined runs are exempt, because
 * stopping one only leaves its finding unconfirmed.
 */
function requireAllResults(
  space: FailureSpace,
  trials: readonly Trial[],
  results: readonly (TrialResult | undefined)[],
): void {
  trials.forEach((trial, index) => {
    const result = results.length === trials.length ? results[index] : undefined;
    if (!result) throw new LostRun('A run was lost: its result never came back.');
    if (!result.stopped || trial.replay !== undefined || trial.refinement !== undefined) return;
    const { statements } = describeScenario(space, trial);
    throw new LostRun(`${result.reason} It had ${statements.length > 0 ? statements.join(' ') : 'no failures.'}`);
  });
}
