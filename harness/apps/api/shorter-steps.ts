// Runs a passing test again with shorter steps, and keeps the pass only if the verdict is the same. Forward Euler can
// empty a tank in one step where a real vent takes seconds, so a pass may be an artefact of the step.
import { describeLocation, type Location } from '../../core/location.ts';
import type { Outcome } from '../../executive/record.ts';
import { headlineOf } from '../../report/terminal/failure.ts';
import type { Deadline } from '../../run/deadline.ts';
import { runInTime } from '../../run/run.ts';
import type { ReadyTest } from './test-types.ts';

const REFINEMENT = 4;

const HINT = "Shorten the T of the model's CMODs, or the CYCLE, until the two runs agree; or give the check more room";

/**
 * Tells why the pass depends on the length of the steps, or gives undefined if it does not. It may reject with a
 * TimeoutError.
 */
export async function checkShorterSteps(
  { project, test, prepared }: ReadyTest,
  passed: Outcome,
  { timeout, signal }: Deadline,
): Promise<{ message: string; at: Location } | undefined> {
  const { isRecording, cycle } = prepared.checked.header;
  if (isRecording) return undefined;
  const target = { file: test.at.file, program: test.name };
  const { program, diagnostics } = project.prepare(target, { refinement: REFINEMENT, keepsCycle: cycle !== undefined });
  if (!program) {
    const error = diagnostics.find(({ severity }) => severity === 'error')!;
    const message = `It could not be run again with steps ${REFINEMENT} times shorter, so its pass may hang on them. ${describeLocation(error)}: ${error.message} State the test's CYCLE, which the second run keeps`;
    return { message, at: test.at };
  }
  const fine = await runInTime(program, { isTest: true, timeout, signal });
  if (fine.passed && fine.verdict === passed.verdict) return undefined;
  const message = `It ends ${passed.verdict} with the model's own steps, but not with steps ${REFINEMENT} times shorter, so its pass shows only the error of integration. That run gave ${headlineOf(fine)}. ${HINT}`;
  return { message, at: fine.whyNot?.at ?? fine.location ?? test.at };
}
