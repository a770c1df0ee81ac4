// Runs tests and campaigns on a project or on one mutant of it. It is the same in any thread.
import { applyEdit, type Edit } from './mutants.ts';
import type { Survey } from './plan.ts';
import type { Judgement, TestName } from './result.ts';
import type { TrialResult, TrialRunner } from '../trial.ts';
import { resultOf } from '../observer.ts';
import { compileProgram } from '../../goal/bytecode/compile.ts';
import { placeKey } from '../../core/location.ts';
import { runCampaign, trialSettingsOf } from '../run-campaign.ts';
import type { Prepared } from '../../project/prepared.ts';
import type { Project } from '../../project/project.ts';
import { TrialServer } from '../trial-server.ts';

interface Limits {
  /** Milliseconds of wall time for one run. */
  readonly runTimeout: number;
}

/** `stopped`: it came to no verdict. */
type Ending = { readonly kind: 'passed' } | { readonly kind: 'failed' | 'stopped'; readonly reason: string };

interface Sitting extends Limits {
  readonly project: Project;
  readonly prepared: Prepared;
  readonly signal: AbortSignal;
  readonly onRun?: (result: TrialResult) => void;
}

export async function surveyTest(
  project: Project,
  { test, runTimeout }: Limits & { test: TestName },
  signal: AbortSignal,
): Promise<Survey> {
  const survey = { test, cost: 0, reached: new Set<string>(), tripped: new Set<string>() };
  const prepared = prepareTest(project, test);
  if (typeof prepared === 'string') return { ...survey, failure: prepared };
  const places = compileProgram(prepared.checked).statements.map(({ at }) => placeKey(at));
  const onRun = ({ end, coverage }: TrialResult) => {
    survey.cost += end;
    for (let id = 0; id < coverage.length; id++) {
      if (coverage[id] !== '0') survey.reached.add(places[id]!);
      if (coverage[id] === '2') survey.tripped.add(places[id]!);
    }
  };
  const ending = await (test.campaign ? sitCampaign : sitTest)({ project, prepared, runTimeout, signal, onRun });
  return { ...survey, failure: ending.kind === 'passed' ? null : ending.reason };
}

/** Stops at the first test that notices. The mutant shares the project's compiled plants and its other files' trees. */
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
    const ending = await (test.campaign ? sitCampaign : sitTest)({ project, prepared, runTimeout, signal });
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

/** Or its first error. */
function prepareTest(project: Project, { file, program }: TestName): Prepared | string {
  const { program: prepared, diagnostics } = project.prepare({ file, program });
  return prepared ?? diagnostics.find(({ severity }) => severity === 'error')!.message;
}

async function sitTest({ prepared, runTimeout, signal, onRun }: Sitting): Promise<Ending> {
  const stopper = new AbortController();
  const stop = () => stopper.abort();
  const timer = setTimeout(stop, runTimeout);
  signal.throwIfAborted();
  signal.addEventListener('abort', stop);
  try {
    const outcome = await prepared.run({ signal: stopper.signal });
    onRun?.(resultOf(outcome));
    return outcome.whyNot ? { kind: 'failed', reason: outcome.whyNot.message } : { kind: 'passed' };
  } catch (error) {
    signal.throwIfAborted();
    if (!stopper.signal.aborted) throw error;
    return { kind: 'stopped', reason: `A run was stopped after ${runTimeout / 1000} s of wall time.` };
  } finally {
    clearTimeout(timer);
    signal.removeEventListener('abort', stop);
  }
}

/** With the seed and the budget that it has as a test. */
async function sitCampaign({ project, prepared, runTimeout, signal, onRun }: Sitting): Promise<Ending> {
  const server = new TrialServer(project, trialSettingsOf(prepared, { runTimeout }), prepared);
  // Only shrinking tells whether an ACCEPT covers a run. With none, the first run that fails settles it.
  const acceptsNothing = prepared.checked.header.campaign!.accepted.length === 0;
  let failed: TrialResult | undefined;
  const runner: TrialRunner = {
    async run(trials) {
      const results = [];
      for (const trial of trials) {
        const result = (await server.run([trial], { signal }))[0]!;
        if (trial.replay === undefined) onRun?.(result);
        if (acceptsNothing && !result.passed && !result.stopped) failed = result;
        if (failed) throw new Error('It has a finding.');
        results.push(result);
      }
      return results;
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
