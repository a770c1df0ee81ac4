// Runs one GOAL test, judges it and gathers its evidence, for any test runner.
import { TimeoutError } from 'p-timeout';
import type { TestEntry } from '../../goal/check/check.ts';
import type { Diagnostic } from '../../core/diagnostic.ts';
import { describeLocation } from '../../core/location.ts';
import type { SimulationOptions } from '../../executive/controls.ts';
import type { Outcome } from '../../executive/record.ts';
import type { Project } from '../../project/project.ts';
import { replayOf } from '../../run/replay.ts';
import type { Execution } from '../../run/execution.ts';
import { runProgram } from '../../run/run.ts';
import { formatLockstep } from '../../report/terminal/lockstep.ts';
import { Recorder } from '../../analysis/recording/recorder.ts';
import { findingsOf, NO_FINDINGS, requirementsOf, type TestSummary } from '../../analysis/summary.ts';
import { formatFacts } from '../../report/terminal/failure.ts';
import { formatMoment } from '../../analysis/wording.ts';
import { DEFAULT_TIMEOUT } from '../../run/deadline.ts';
import { gatherEvidence } from './evidence.ts';
import { failureAt, failureOfRun, failureOfSources, type TestFailure } from './test-failure.ts';
import { AsRunRecorder } from '../../analysis/paper/as-run.ts';
import { saveAsRun } from './save-as-run.ts';
import { checkShorterSteps } from './shorter-steps.ts';
import type { ReadyTest, TestOptions, TestResult } from './test-types.ts';

/** Rejects only if `signal` stops the test. Any other failure is in the result. */
export async function runTest(project: Project, test: TestEntry, options: TestOptions = {}): Promise<TestResult> {
  const { program: prepared, diagnostics } = project.prepare({ file: test.at.file, program: test.name });
  if (!prepared)
    return unfinished(
      test,
      'invalid',
      failureOfSources({ program: test.name, at: test.at }, diagnostics, project),
      diagnostics,
    );
  const ready = { project, test, prepared, diagnostics };
  const result = await runProgramTest(ready, options);
  if (!prepared.checked.header.campaign) return result;
  // This is loaded only now, since fast-check takes longer to load than most tests take to run.
  return (await import('./campaign-test.ts')).runCampaignTest(ready, options, result);
}

async function runProgramTest(ready: ReadyTest, options: TestOptions): Promise<TestResult> {
  const { project, test, prepared } = ready;
  const isFull = options.detail === 'full';
  let recorder: Recorder | undefined;
  let asRun: AsRunRecorder | undefined;
  const listening: SimulationOptions = {
    onEvent(event) {
      recorder?.take(event);
      asRun?.take(event);
    },
    wantsCheck: (...check) => (recorder?.wantsCheck(...check) ?? true) || (asRun?.wantsCheck(...check) ?? false),
  };
  const { timeout = DEFAULT_TIMEOUT, signal } = options;
  const onStart = ({ simulation }: Execution) => {
    recorder = new Recorder(simulation.statements);
    if (options.asRun !== undefined) asRun = new AsRunRecorder(project, prepared.checked, simulation);
  };
  const result = await runProgram(prepared, {
    isTest: true,
    timeout,
    signal,
    ...(isFull && { ...listening, onStart }),
  });
  if (result.stopped) return unfinished(test, 'stopped', failureOfWallTime(result, ready, timeout), ready.diagnostics);

  let outcome: Outcome = result;
  try {
    const stepProblem = outcome.passed && (await checkShorterSteps(ready, outcome, options));
    if (stepProblem) outcome = { ...outcome, passed: false, whyNot: { cause: 'steps', ...stepProblem } };
  } catch (error) {
    if (!(error instanceof TimeoutError)) throw error;
    const message = `STOPPED: the second run, with shorter steps, timed out after ${timeout} ms of wall time. Give the test a longer timeout.`;
    return unfinished(
      test,
      'stopped',
      failureAt(message, [{ program: test.name, at: test.at }], project),
      ready.diagnostics,
    );
  }

  const replay = (stop: AbortSignal) => replayOf(prepared, { isTest: true, signal: stop }, result);
  const { recording, why, attachments } = await gatherEvidence(outcome, recorder?.finish(outcome), replay, options);
  const { lockstep } = result;
  if (lockstep) attachments.push({ name: 'Controllers', type: 'text/plain', text: formatLockstep(lockstep) });
  const failure = outcome.passed ? undefined : failureOfRun(outcome, why, project);
  const summary: TestSummary = {
    version: 1,
    program: test.name,
    at: test.at,
    passed: outcome.passed,
    verdict: outcome.verdict,
    reason: failure ? firstLine(failure) : outcome.reason,
    location: outcome.whyNot?.at ?? outcome.location,
    diagnostics: [...ready.diagnostics, ...outcome.warnings],
    ...(recording ? findingsOf(outcome, recording) : { ...NO_FINDINGS, ...requirementsOf(outcome) }),
    why,
    ...(lockstep && { lockstep }),
    ...(asRun && { asRun: saveAsRun(options.asRun!, test, asRun.finish(outcome)) }),
  };
  return { summary, outcome, recording, attachments, failure };
}

function failureOfWallTime(stopped: Outcome, { project, test }: ReadyTest, timeout: number): TestFailure {
  const { chain } = stopped;
  const facts = formatFacts([
    ['when', [formatMoment(stopped)]],
    ['within', chain.map(({ program, at, text }) => `${program} (${describeLocation(at)}): ${text}`)],
    ['hint', ['Give the test a TIME LIMIT if it should have ended by then, or else a longer timeout.']],
  ]);
  const stackEntries = chain.length > 0 ? chain : [{ program: test.name, at: test.at }];
  return failureAt(`STOPPED: the run timed out after ${timeout} ms of wall time\n${facts}`, stackEntries, project);
}

/** Makes the result of a test that has no outcome. */
export function unfinished(
  test: TestEntry,
  verdict: 'invalid' | 'stopped',
  failure: TestFailure,
  diagnostics: readonly Diagnostic[],
): TestResult {
  const location = diagnostics.find(({ severity }) => severity === 'error') ?? test.at;
  const summary: TestSummary = {
    version: 1,
    program: test.name,
    at: test.at,
    passed: false,
    verdict,
    reason: firstLine(failure),
    location: { file: location.file, line: location.line, column: location.column },
    diagnostics,
    ...NO_FINDINGS,
    why: [],
  };
  return { summary, attachments: [], failure };
}

function firstLine({ message }: Error): string {
  return message.split('\n', 1).join('');
}
