// Refuses an injection that comes too late to do what its test does.
import { formatClock, formatCountdown, type Moment } from '../../../core/time.ts';
import type { Outcome } from '../../../executive/record.ts';
import { containsReason } from '../../../executive/run/judge.ts';
import type { Statement } from '../../../goal/check/program.ts';
import { ERROR_CODES, SimApiError, type CheckpointInfo } from '../protocol.ts';
import { statementsOf, type GoalCommand } from './commands.ts';
import type { Injection } from './scenarios.ts';
import type { Session } from './session.ts';

/** The live simulation waits while a copy of it is tried, so the trial is given up after this long. */
const TRIAL_MILLISECONDS = 1500;
const TRIAL_BUDGET = 2000;

/** A time of the count, or an elapsed time, at which a test acts. */
interface Onset {
  readonly clock: 'CDT' | 'ELAPSED';
  readonly seconds: number;
}

/**
 * If the test expects the failure to stop the run, a copy of the run shows whether it still would. Otherwise, or if the
 * copy does not end in time or ends for another cause, it is too late once a time that the test waits for has passed.
 */
export function requireInTime(session: Session, injection: Injection, checkpoints: readonly CheckpointInfo[]): void {
  const { scenario, command } = injection;
  const { simulation, project } = session;
  const onsets = statementsOf(command).flatMap(onsetOf);
  const passed = onsets.find((onset) => isPast(simulation, onset));
  const { expected = ['go'], expectedReason = '' } = project.checkProgram(scenario).program?.header ?? {};
  const trial = simulation.time > 0 && !expected.includes('go') ? tryOnCopy(session, command) : undefined;
  const endsAsTested =
    expected.some((verdict) => verdict === trial?.verdict) && containsReason(trial?.reason ?? '', expectedReason);
  if (endsAsTested || (!passed && trial?.verdict !== 'go')) return;

  const when = passed && (passed.clock === 'CDT' ? formatCountdown : formatClock)(passed.seconds);
  const cause = when ? `It begins at ${when}, which has passed.` : 'From here the run would still end GO.';
  const checkpoint = passed
    ? checkpoints.findLast((point) => !onsets.some((onset) => isPast(point, onset)))
    : checkpoints[0];
  throw new SimApiError(ERROR_CODES.refused, `It is too late for ${scenario.program}. ${cause}`, {
    hint: checkpoint
      ? `Rewind to checkpoint ${checkpoint.checkpoint}, and inject it there.`
      : 'Reload, and inject it sooner.',
    ...(checkpoint && { checkpoint }),
  });
}

function onsetOf(statement: Statement): Onset[] {
  if (statement.kind === 'fail')
    return statement.onset?.kind === 'number' ? [{ clock: 'ELAPSED', seconds: statement.onset.value }] : [];
  const awaited = statement.kind === 'when' ? statement.condition : statement.kind === 'wait' ? statement.until : null;
  return awaited?.kind === 'clock' && awaited.time.kind === 'number'
    ? [{ clock: awaited.clock, seconds: awaited.time.value }]
    : [];
}

function isPast({ time, countdown }: Moment, { clock, seconds }: Onset): boolean {
  return (clock === 'CDT' ? (countdown ?? -Infinity) : time) > seconds + 1e-6;
}

/** Gives the outcome that the run would have if it were left to the simulated operator, or undefined if none is known. */
function tryOnCopy(
  { prepared, simulation, controllers, observer }: Session,
  { program }: GoalCommand,
): Outcome | undefined {
  if (controllers.length > 0) return undefined;
  const copy = prepared.start();
  try {
    copy.restore(simulation.checkpoint());
    copy.command({ kind: 'operator', isLive: false });
    if (!copy.outcome) copy.command({ kind: 'perform', program });
    const deadline = performance.now() + TRIAL_MILLISECONDS;
    const hasTime = () => performance.now() < deadline;
    if (observer.holds.hold?.resumable) {
      // People finish a poll before they resume the count.
      while (!copy.outcome && copy.prompts().length > 0 && hasTime()) copy.run({ toCycle: copy.cycle + 1 });
      if (!copy.outcome && copy.holding) copy.command({ kind: 'resumeCountdown' });
    }
    while (copy.run({ budget: TRIAL_BUDGET }) === 'budget' && hasTime());
    return copy.outcome;
  } finally {
    prepared.release(copy);
  }
}
