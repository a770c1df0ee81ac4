// Runs tests and campaigns on a project or on one mutant of it. The code is the same in the main thread and in a pool.
import { applyEdit, type Edit } from './mutants.ts';
import type { Baseline } from './plan.ts';
import type { Judgement, TestName } from './result.ts';
import type { TrialResult } from '../trial.ts';
import type { TrialRunner } from '../trial-runner.ts';
import { resultOf } from '../observer.ts';
import { compileProgram } from '../../goal/bytecode/compile.ts';
import { placeKey } from '../../core/location.ts';
import { runCampaign, trialSettingsOf } from '../run-campaign.ts';
import type { Prepared } from '../../project/prepared.ts';
import type { Project } from '../../project/project.ts';
import { runProgram } from '../../run/run.ts';
import { TrialServer } from '../trial-server.ts';

interface Limits {
  /** The limit on one run, in milliseconds of wall time. */
  readonly runTimeout: number;
}

/** A test is `stopped` if it came to no verdict. */
type Ending = { readonly kind: 'passed' } | { readonly kind: 'failed' | 'stopped'; readonly reason: string };

interface TestContext extends Limits {
  readonly project: Project;
  readonly prepared: Prepared;
  readonly signal: AbortSignal;
  readonly onRun?: (result: TrialResult) => void;
}

export async function runBaseline(
  project: Project,
  { test, runTimeout }: Limits & { test: TestName },
  signal: AbortSignal,
): Promise<Baseline> {
  const baseline = { test, cost: 0, reached: new Set<string>(), tripped: new Set<string>() };
  const prepared = prepareTest(project, test);
  if (typeof prepared === 'string') return { ...baseline, failure: prepared };
  const places = compileProgram(prepared.checked).statements.map(({ at }) => placeKey(at));
  const onRun = ({ end, coverage }: TrialResult) => {
    baseline.cost += end;
    for (let id = 0; id < coverage.length; id++) {
      if (coverage[id] !== '0') baseline.reached.add(places[id]!);
      if (coverage[id] === '2') baseline.tripped.add(places[id]!);
    }
  };
  const ending = await (test.campaign ? runAsCampaign : runAsTest)({ project, prepared, runTimeout, signal, onRun });
  return { ...baseline, failure: ending.kind === 'passed' ? null : ending.reason };
}

/**
 * Stops at the first test that kills the mutant. The mutant reuses the project's compiled plants and the trees of its
 * other files.
 */
export async function judgeMutant(
  original: Project,
  { edit, tests, runTimeout }: Limits & { edit: Edit; tests: readonly TestName[] },
  signal: AbortSignal,
): Promise<Judgement> {
  const project = original.with({ [edit.file]: applyEdit(original.source(edit.file)!, edit) });
  let undecided: string | null = null;
  for (const [tried, test] of tests.entries()) {
    const prepared = prepareTest(project, test);
    if (typeof prepared === 'string') return { status: 'invalid', killedBy: null, reason: prepared, tried };
    const ending = await (test.campaign ? runAsCampaign : runAsTest)({ project, prepared, runTimeout, signal });
    if (ending.kind === 'failed') return { status: 'killed', killedBy: test, reason: ending.reason, tried: tried + 1 };
    if (ending.kind === 'stopped') undecided ??= `${test.program}: ${ending.reason}`;
  }
  return {
    status: undecided === null ? 'survived' : 'undecided',
    killedBy: null,
    reason: undecided,
    tried: tests.length,
  };
}

/** Gives the prepared test, or the message of its first error. */
function prepareTest(project: Project, { file, program }: TestName): Prepared | string {
  const { program: prepared, diagnostics } = project.prepare({ file, program });
  return prepared ?? diagnostics.find(({ severity }) => severity === 'error')!.message;
}

async function runAsTest({ prepared, runTimeout, signal, onRun }: TestContext): Promise<Ending> {
  const result = await runProgram(prepared, { timeout: runTimeout, signal });
  if (result.stopped) return { kind: 'stopped', reason: result.reason! };
  onRun?.(resultOf(result));
  return result.whyNot ? { kind: 'failed', reason: result.whyNot.message } : { kind: 'passed' };
}

/** The campaign runs with the seed and the budget that it has as a test. */
async function runAsCampaign({ project, prepared, runTimeout, signal, onRun }: TestContext): Promise<Ending> {
  const server = new TrialServer(project, trialSettingsOf(prepared, { runTimeout }), prepared);
  // Only shrinking tells whether an ACCEPT covers a run. If there is no ACCEPT, the first run that fails settles the
  // result.
  const acceptsNothing = prepared.checked.header.campaign!.accepted.length === 0;
  let failed: TrialResult | undefined;
  const judge = (result: TrialResult) => {
    if (acceptsNothing && !result.passed && !result.stopped) failed = result;
    if (failed) throw new Error('It has a finding.');
  };
  const runner: TrialRunner = {
    slots: 1,
    async run(trials) {
      const results = [];
      for (const trial of trials) {
        const result = (await server.run([trial], { signal }))[0]!;
        if (trial.replay === undefined) onRun?.(result);
        judge(result);
        results.push(result);
      }
      return results;
    },
    async decide(job) {
      const answer = await server.decide(job, signal);
      for (const result of answer.results) onRun?.(result);
      answer.results.forEach(judge);
      return answer;
    },
  };
  const { passed, findings, incomplete, diagnostics } = await runCampaign(project, prepared, {
    runner,
    signal,
    untilFinding: true,
  });
  signal.throwIfAborted();
  if (passed) return { kind: 'passed' };
  if (incomplete && !failed) return { kind: 'stopped', reason: incomplete.message };
  const found = failed ?? findings.find(({ accepted }) => accepted === null);
  return {
    kind: 'failed',
    reason: found
      ? `A run ended ${found.verdict}. ${found.reason ?? ''}`.trim()
      : (diagnostics[0]?.message ?? 'It has a finding.'),
  };
}
