// Gathers the steps, causes and plots of a test's run, or of a campaign's finding.
import { TimeoutError } from 'p-timeout';
import { chartThinnestMargins, chartVerdict } from '../../analysis/charts/charts.ts';
import { recordAgain, whyVerdict } from '../../analysis/investigation.ts';
import type { Recording } from '../../analysis/recording/recorder.ts';
import type { Cause } from '../../analysis/why/cause.ts';
import { REPLAY_FILE } from '../../campaign/replay.ts';
import type { Finding } from '../../campaign/result.ts';
import type { Outcome } from '../../executive/record.ts';
import type { Project } from '../../project/project.ts';
import type { Attachment, FindingEvidence } from '../../report/allure/evidence.ts';
import { plotMargin, plotTimeline, plotVerdict } from '../../report/plot/run-plots.ts';
import { DEFAULT_TIMEOUT, withDeadline } from '../../run/deadline.ts';
import type { Replay } from '../../run/replay-types.ts';
import { replayOf } from '../../run/replay.ts';
import { runProgram } from '../../run/run.ts';
import type { TestOptions } from './test-types.ts';

/**
 * Reruns the test for its causes and plots. The reruns share their own time limit, and running out of it never changes
 * the verdict.
 */
export async function gatherEvidence(
  outcome: Outcome,
  recorded: Recording | undefined,
  replayWithin: (signal: AbortSignal) => Replay,
  options: TestOptions,
) {
  const found = { recording: recorded, why: [] as Cause[], attachments: [] as Attachment[] };
  if (outcome.passed && !recorded) return found;
  const attach = (name: string, text: string | undefined) =>
    text && found.attachments.push({ name, type: 'image/svg+xml', text });
  try {
    await withDeadline(options, async (signal) => {
      const replay = replayWithin(signal);
      const recording = (found.recording ??= await recordAgain(outcome, replay));
      attach('Timeline', plotTimeline(outcome, recording.timeline));
      found.why = await whyVerdict(outcome, recording, replay);
      const decisive = await chartVerdict(outcome, recording, replay, found.why);
      attach('What decided it', decisive && plotVerdict(decisive, outcome, recording.timeline));
      const margins = await chartThinnestMargins(recorded ? (options.marginPlots ?? 0) : 0, outcome, recording, replay);
      for (const chart of margins) attach(`Margin of ${chart.statement.text}`, plotMargin(chart, recording.timeline));
    });
  } catch (error) {
    if (!(error instanceof TimeoutError)) throw error;
    found.attachments.push({
      name: 'Cut short',
      type: 'text/plain',
      text: 'The reruns for plots and causes ran out of wall time.',
    });
  }
  return found;
}

/** Runs a finding's replay, and looks into it as into a test that failed. */
export async function evidenceOfFinding(
  project: Project,
  finding: Finding,
  options: TestOptions,
): Promise<FindingEvidence> {
  const { timeout = DEFAULT_TIMEOUT, signal } = options;
  const { program: prepared } = project.prepare({ text: finding.replay, file: REPLAY_FILE });
  const outcome = prepared && (await runProgram(prepared, { timeout, signal }));
  // A controller need not behave the same twice, and another run is no evidence of this finding.
  if (!outcome || outcome.stopped || outcome.verdict !== finding.verdict || outcome.time !== finding.time)
    return { finding, why: [], attachments: [] };
  const replay = (stop: AbortSignal) => replayOf(prepared, { signal: stop }, outcome);
  return { finding, outcome, ...(await gatherEvidence(outcome, undefined, replay, options)) };
}
