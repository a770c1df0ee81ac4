import type { Outcome } from '../executive/record.ts';
import { decisionBehind } from '../analysis/focus.ts';
import { plotCheck } from './plot/run-plots.ts';
import { Recorder, type Recording } from '../analysis/recording/recorder.ts';
import type { Replay } from '../run/replay-types.ts';
import { likeliestChains, type Cause } from '../analysis/why/cause.ts';
import { why } from '../analysis/why/why.ts';
import { describeMargin } from '../analysis/wording.ts';

/** The recording of a run that was made without one. */
export async function recordAgain(outcome: Outcome, replay: Replay): Promise<Recording> {
  const recorder = new Recorder(outcome.statements);
  await replay.play({ onEvent: recorder.take });
  return recorder.finish(outcome);
}

/** The commands and failures behind a failed check, a scrub or an endless wait. */
export async function whyVerdict(outcome: Outcome, recording: Recording, replay: Replay): Promise<Cause[]> {
  const decision = decisionBehind(outcome, recording);
  return decision ? why(decision, { replay, statements: outcome.statements, clock: recording.timeline.clock }) : [];
}

/** The condition behind the verdict, above the variables that `causes` blames. Undefined if there is no such condition. */
export async function plotVerdict(
  outcome: Outcome,
  recording: Recording,
  replay: Replay,
  causes: readonly Cause[],
): Promise<string | undefined> {
  const decision = decisionBehind(outcome, recording);
  const statement = decision && outcome.statements[decision.statement];
  if (!decision || !statement) return undefined;
  const { result } = decision;
  const event =
    result?.passed === false ? 'failed' : outcome.verdict === 'scrub' ? 'called the scrub' : 'still waiting';
  const account = result
    ? `expected ${result.subject} ${result.expected}, was ${result.actual}`
    : (outcome.reason ?? '');
  // From each end of a chain: the nearest cause, and the variable where it all began.
  const chains = likeliestChains(causes).map((chain) =>
    chain.flatMap(({ variable }) => replay.names.ids.get(variable ?? '') ?? []),
  );
  const related = chains.flatMap((chain) => (chain.length > 4 ? [...chain.slice(0, 3), ...chain.slice(-1)] : chain));
  return plotCheck({ statement, decision, event, tone: 'bad', account, related }, replay, recording.timeline);
}

/** The checks that held with the least to spare, each by a rerun up to its thinnest moment. */
export async function plotThinnestMargins(
  count: number,
  outcome: Outcome,
  recording: Recording,
  replay: Replay,
): Promise<{ name: string; svg: string }[]> {
  const thinnest = [...recording.checks]
    .flatMap(([id, { margin, result }]) => (margin && margin.share >= 0 ? [{ id, margin, result }] : []))
    .sort((a, b) => a.margin.share - b.margin.share)
    .slice(0, count);
  const plots = [];
  for (const { id, margin, result } of thinnest) {
    const statement = outcome.statements[id];
    if (!statement) continue;
    const decision = { statement: id, time: margin.time, ...(result && { result }) };
    const account = `was ${margin.actual}, ${describeMargin(margin)}`;
    const event = margin.of === 'time' ? 'came true' : 'least margin';
    const svg = await plotCheck(
      { statement, decision, event, tone: 'good', account, related: [] },
      replay,
      recording.timeline,
    );
    if (svg) plots.push({ name: statement.text, svg });
  }
  return plots;
}
