// Looks into a run that has ended, by running it again.
import type { Outcome } from '../executive/record.ts';
import { decisionBehind } from './decision.ts';
import { Recorder, type Recording } from './recording/recorder.ts';
import type { Replay } from '../run/replay-types.ts';
import type { Cause } from './why/cause.ts';
import { why } from './why/why.ts';

/** Makes the recording of a run that was made without one. */
export async function recordAgain(outcome: Outcome, replay: Replay): Promise<Recording> {
  const recorder = new Recorder(outcome.statements);
  await replay.play({ onEvent: recorder.take });
  return recorder.finish(outcome);
}

/** Finds the commands and failures behind a failed check, a scrub or an endless wait. */
export async function whyVerdict(outcome: Outcome, recording: Recording, replay: Replay): Promise<Cause[]> {
  const decision = decisionBehind(outcome, recording);
  return decision ? why(decision, { replay, statements: outcome.statements, clock: recording.timeline.clock }) : [];
}
